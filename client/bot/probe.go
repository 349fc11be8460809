package bot

import (
	"context"
	"math/rand/v2"
	"time"

	"gatecraft/world"
)

// probeInterval is the time between the probe's switches, each of which is two edits and a flip. It is not a multiple
// of the tick, so samples cover every phase.
const probeInterval = 333 * time.Millisecond

var probeSwitch = []placement{{block: world.Block{Kind: world.Switch}}}

// runProbe makes random bots place a switch overhead, flip it and remove it, while their models continue.
func (s *Swarm) runProbe() {
	bots := s.listBots()
	// The probe draws from a stream of its own, so that it does not change what the models choose.
	random := rand.New(rand.NewPCG(s.options.Seed, probeStream))
	s.runPeriodically(probeInterval, func() {
		b := bots[random.IntN(len(bots))]
		if !b.Client.Connected() || b.probeSwitchPos.Load() != nil {
			return
		}
		site, ok := b.reserveSite(probeSwitch, overheadHeights, random)
		if !ok {
			return
		}
		pos := site[0].pos
		b.probeSwitchPos.Store(&pos)
		s.samplers.Go(func() {
			defer s.reservations.release(site)
			defer b.probeSwitchPos.Store(nil)
			s.probePosition(b, pos)
		})
	})
}

func (s *Swarm) probePosition(b *Bot, pos world.Pos) {
	placed := b.sendPlace(pos, probeSwitch[0].block)
	if s.waitForEdit(placed) {
		if observer := s.findObserver(pos, b); observer != nil {
			s.measureFlipDelay(b, observer, pos)
		}
	}
	// A switch without a result may still be placed, so it is removed too.
	if !placed.failed.Load() {
		sleepRandomPhase()
		s.waitForEdit(b.sendPlace(pos, world.Block{}))
	}
}

// sleepRandomPhase sleeps for a random fraction of a tick. Results arrive just after the server's tick, so a request
// sent at once would always wait longest for the next.
func sleepRandomPhase() { time.Sleep(rand.N(world.Tick)) }

// waitForEdit waits for an edit's result, and reports whether it succeeded.
func (s *Swarm) waitForEdit(e *trackedEdit) bool {
	select {
	case <-e.receipt.Done():
		return e.recordResult()
	case <-s.measuring.Done():
		return false
	}
}

// findObserver returns a random bot other than author that is near pos and receives its edits, or nil.
func (s *Swarm) findObserver(pos world.Pos, author *Bot) *Bot {
	bots := s.listBots()
	first := rand.N(len(bots))
	for i := range bots {
		b := bots[(first+i)%len(bots)]
		if b.isWithinRadius(pos, 1) && s.isMeasuredPair(b, author) && b.isNear(pos) && b.Client.Connected() &&
			b.receivesEdits(pos) {
			return b
		}
	}
	return nil
}

func (b *Bot) isNear(pos world.Pos) bool { return pos.Center().Sub(b.Feet()).Length() <= nearDistance }

func (s *Swarm) measureFlipDelay(author, observer *Bot, pos world.Pos) {
	ctx, cancel := context.WithTimeout(s.measuring, responseTimeout)
	defer cancel()
	c := observer.Client
	isOutOfRange := func() bool { return !observer.isWithinRadius(pos, observer.radius) }
	if c.Await(ctx, func() bool { return isOutOfRange() || c.Block(pos).Kind == world.Switch }) != nil {
		return
	}
	sleepRandomPhase()
	if !observer.isNear(pos) {
		return
	}
	flip := author.sendFlip(pos, true)
	flip.window.addPendingFlip(flip)
	s.samplers.Go(func() {
		if !s.waitForEdit(flip) {
			cancel()
		}
	})
	seen := false
	// A timeout leaves seen false, so the error adds nothing.
	_ = c.Await(ctx, func() bool {
		seen = c.Lit(pos)
		return seen || isOutOfRange()
	})
	flip.window.completeFlip(flip, seen, time.Now())
}
