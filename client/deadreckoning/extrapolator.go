// Package deadreckoning is the client's half of dead reckoning. An [Extrapolator] computes the current positions of
// other players from the last motion that the server sent for each, and an [Uplink] schedules the datagrams with the
// player's own inputs. Neither reads a clock, so both also run in virtual time.
package deadreckoning

import (
	"cmp"
	"math"
	"slices"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/world"
)

const (
	// smoothingDuration is how long a correction takes to fade out.
	smoothingDuration = 150 * time.Millisecond
	// maxSmoothedDistance is the distance, in blocks, from which a correction is applied at once.
	maxSmoothedDistance = 8
)

// Player is another player in view.
type Player struct {
	ID   world.PlayerID
	Feet world.Vec
	Look world.Look
}

// Extrapolator tracks the other players in view. The zero value is ready to use. It is not safe for concurrent use.
type Extrapolator struct {
	players map[world.PlayerID]trackedPlayer
	// epoch is the estimated local time of server tick 0.
	epoch time.Time
}

type trackedPlayer struct {
	motion protocol.Motion
	// offset and yawOffset are the error of the previous extrapolation at receivedAt, when motion arrived.
	offset     world.Vec
	yawOffset  int16
	receivedAt time.Time
}

// HandleUpdate records the motion in update, which arrived at now over a connection with the round-trip time rtt.
func (e *Extrapolator) HandleUpdate(update *protocol.Update, now time.Time, rtt time.Duration) {
	epoch := now.Add(-protocol.GetExtrapolationTime(rtt) - time.Duration(update.Tick)*world.Tick)
	if drift := epoch.Sub(e.epoch); drift.Abs() < 4*world.Tick {
		epoch = e.epoch.Add(drift / 8)
	}
	e.epoch = epoch
	if e.players == nil {
		e.players = map[world.PlayerID]trackedPlayer{}
	}
	for _, id := range update.Gone {
		delete(e.players, id)
	}
	for _, a := range update.Avatars {
		next := trackedPlayer{motion: a.Motion, receivedAt: now}
		if previous, ok := e.players[a.Player]; ok {
			from := e.extrapolate(previous, now)
			to := e.extrapolate(next, now)
			if offset := from.Feet.Sub(to.Feet); offset.Length() < maxSmoothedDistance {
				next.offset = offset
				next.yawOffset = int16(from.Look.Yaw - to.Look.Yaw)
			}
		}
		e.players[a.Player] = next
	}
}

func (e *Extrapolator) extrapolate(p trackedPlayer, now time.Time) Player {
	ticks := float64(now.Sub(e.epoch))/float64(world.Tick) - float64(p.motion.Tick)
	fade := max(1-float64(now.Sub(p.receivedAt))/float64(smoothingDuration), 0)
	look := p.motion.Look
	look.Yaw += uint16(int16(float64(p.yawOffset) * fade))
	feet := p.motion.Feet.Vec().Add(p.motion.Velocity.Vec().Scale(ticks))
	return Player{Feet: feet.Add(p.offset.Scale(fade)), Look: look}
}

// Players returns the players whose horizontal distance from center at now is at most radius blocks, in order of their
// IDs. The server sends players shortly before they come in range, so that they appear on time.
func (e *Extrapolator) Players(now time.Time, center world.Vec, radius float64) []Player {
	players := make([]Player, 0, len(e.players))
	for id, p := range e.players {
		player := e.extrapolate(p, now)
		if math.Hypot(player.Feet.X-center.X, player.Feet.Z-center.Z) <= radius {
			player.ID = id
			players = append(players, player)
		}
	}
	slices.SortFunc(players, func(a, b Player) int { return cmp.Compare(a.ID, b.ID) })
	return players
}
