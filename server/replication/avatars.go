package replication

import (
	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

const (
	// maxDriftBlocks is how far an avatar may deviate from its extrapolated motion before that is replaced.
	maxDriftBlocks = 0.1
	// maxLookDrift is how far the look may turn before the motion is replaced: about six degrees.
	maxLookDrift = 1 << 10
	// idleTicks is how long an avatar's motion is extrapolated while its client sends no controls.
	idleTicks = 16
	// maxLagTicks is how far a client's count of steps may drift from the server's ticks before the motion is replaced.
	maxLagTicks = 8
)

// Profile is the state of an avatar other than its body. It is immutable.
type Profile struct {
	Player world.PlayerID
	Name   string
	// Radius is the view radius, in columns.
	Radius int
	// Staff are seen by everyone in range, however large the crowd.
	Staff bool
	// Data is a visitor's custom JSON.
	Data string
}

// Avatar is the conit of one player's position. Its updates are changes of motion, so
// a player who walks straight or stands still makes none.
type Avatar struct {
	id      world.PlayerID
	profile *Profile
	// viewer is nil for a visitor, which has neighbours instead, and for a remote avatar.
	viewer     *Viewer
	neighbours []*Avatar
	isRemote   bool

	body     world.Body
	checksum uint16

	motion protocol.Motion
	// version counts the motions.
	version uint32
	// steps counts the controls applied since the motion began. The motion is checked against steps and not ticks, so
	// that jitter in the arrival of controls is not mistaken for a turn.
	steps   uint32
	movedAt uint32
	// leadTicks is how many ticks the player's own client is ahead of body.
	leadTicks float64
}

// clientAvatarSubscription is one viewer's subscription to an avatar.
type clientAvatarSubscription = AvatarSubscription[clientAvatarState]

type clientAvatarState struct {
	// isShown is set once the client may have the avatar.
	isShown bool
}

// Profile returns the avatar's profile.
func (a *Avatar) Profile() *Profile { return a.profile }

// Body returns the avatar's body after the last step. A remote avatar's is extrapolated, and has only Feet and Look.
func (a *Avatar) Body() world.Body { return a.body }

func (a *Avatar) setBody(body world.Body, tick uint32) {
	a.body, a.checksum = body, protocol.Checksum(body)
	a.restartMotion(world.Point{}, tick)
}

// estimateMotion returns the avatar's motion at tick, assuming that it has repeated stride for leadTicks.
func (a *Avatar) estimateMotion(stride world.Point, tick uint32) protocol.Motion {
	if !a.body.Flying {
		// A jump or a fall ends too soon to be worth extrapolating.
		stride.Y = 0
	}
	feet := a.body.Feet
	feet.X += int32(float64(stride.X) * a.leadTicks)
	feet.Y += int32(float64(stride.Y) * a.leadTicks)
	feet.Z += int32(float64(stride.Z) * a.leadTicks)
	return protocol.Motion{Tick: tick, Feet: feet, Velocity: stride, Look: a.body.Look}.Rounded()
}

func (a *Avatar) restartMotion(stride world.Point, tick uint32) {
	motion := a.estimateMotion(stride, tick)
	a.steps = 0
	if a.version == 0 || motion != a.motion.At(tick) {
		a.version++
	}
	a.motion = motion
}

// applyMove applies the result of one step. If exact is set, nothing is extrapolated and every change is an update.
func (a *Avatar) applyMove(moved engine.Avatar, tick uint32, exact bool) {
	a.body = moved.Body
	a.checksum = protocol.Checksum(moved.Body)
	a.movedAt = tick
	a.steps += uint32(moved.Steps)
	if exact {
		a.restartMotion(world.Point{}, tick)
		return
	}
	now := a.estimateMotion(moved.Stride, tick)
	extrapolated := a.motion.At(a.motion.Tick + a.steps)
	lag := int32(tick - extrapolated.Tick)
	moving := extrapolated.Velocity != world.Point{}
	turned := func(a, b int16) bool { return a-b > maxLookDrift || b-a > maxLookDrift }
	if moving && (now.Velocity == world.Point{} || max(lag, -lag) > maxLagTicks) ||
		extrapolated.Feet.Vec().Sub(now.Feet.Vec()).Length() > maxDriftBlocks ||
		turned(int16(extrapolated.Look.Yaw), int16(now.Look.Yaw)) || turned(extrapolated.Look.Pitch, now.Look.Pitch) {
		a.restartMotion(moved.Stride, tick)
	}
}

func (r *Replicator) applyAvatarMoves(moved []engine.Avatar) {
	for _, m := range moved {
		r.byID[m.Player].applyMove(m, r.tick, r.boundScale == 0)
	}
	for _, v := range r.viewers {
		// The drift that the bounds have allowed is corrected once an avatar is idle.
		if r.tick == v.movedAt+idleTicks {
			v.restartMotion(world.Point{}, r.tick)
		}
	}
	for _, a := range r.remote {
		a.body.Feet = a.motion.At(r.tick).Feet
	}
}
