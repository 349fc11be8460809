package bot

import (
	"slices"
	"time"

	"gatecraft/client"
	"gatecraft/world"
)

const (
	// minIdleTicks is how long a bot must have stood still for its next move to be timed.
	minIdleTicks = 6
	// movementThreshold is the displacement, in blocks, from which an observer counts an avatar as moving.
	movementThreshold = 0.05
	// movePollInterval is the time between an observer's checks, and so the maximum error of a sample.
	movePollInterval = 4 * time.Millisecond
	// maxTimedMoveStarts is the number of moves that are timed concurrently. Further ones are skipped.
	maxTimedMoveStarts = 4
)

// detectMoveStart has the step between from and to timed if it ends an idle period and the probe is enabled.
func (b *Bot) detectMoveStart(from, to world.Point) {
	if from == to {
		b.idleTickCount++
		return
	}
	s := b.swarm
	idleTickCount := b.idleTickCount
	b.idleTickCount = 0
	if idleTickCount < minIdleTicks || !s.options.Probe {
		return
	}
	select {
	case s.moveStarts <- moveStart{b, from.Vec(), time.Now(), s.window.Load()}:
	default:
	}
}

// moveStart is a bot's first step after standing at from.
type moveStart struct {
	bot       *Bot
	from      world.Vec
	startTime time.Time
	window    *measurementWindow
}

// measureMoveDelays times one move after another, each until a nearby bot shows it.
func (s *Swarm) measureMoveDelays() {
	for {
		select {
		case step := <-s.moveStarts:
			if observer := s.findObserver(step.from.Block(), step.bot); observer != nil {
				s.measureMoveDelay(step, observer.Client)
			}
		case <-s.measuring.Done():
			return
		}
	}
}

func (s *Swarm) measureMoveDelay(step moveStart, observer *client.Client) {
	for first := true; s.measuring.Err() == nil; first = false {
		players := observer.Players()
		i := slices.IndexFunc(players, func(p client.Player) bool { return p.ID == step.bot.id })
		if i < 0 {
			return
		}
		waited := time.Since(step.startTime)
		if players[i].Feet.Sub(step.from).Length() > movementThreshold || waited > responseTimeout {
			// The sample is valid only if the observer first showed the bot at rest.
			if !first {
				step.window.moveDelay.add(toMilliseconds(waited))
			}
			return
		}
		time.Sleep(movePollInterval)
	}
}
