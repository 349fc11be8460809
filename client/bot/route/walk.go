// Package route walks an avatar over the terrain. It walks straight, jumps up single blocks, and searches only around
// obstacles, so that most ticks cost one trial step and change no control.
package route

import (
	"math"

	"gatecraft/engine/movement"
	"gatecraft/world"
)

const (
	// stepLength is the length of one tick's walk, in blocks.
	stepLength = float64(movement.Speed) / world.Unit
	// arrivalTolerance is the distance at which a goal counts as reached, in blocks. It is more than half of
	// stepLength, and keeps a body within the block whose center is the goal.
	arrivalTolerance = 0.19
	// blockedGoalTolerance replaces arrivalTolerance if a block occupies the goal.
	blockedGoalTolerance = 3
	// maxStallTicks is how long an avatar may move without getting nearer, which allows for a jump.
	maxStallTicks = 20
	// maxFailedDetours is the number of consecutive detours without progress after which a walk fails.
	maxFailedDetours = 4
	// maxFlightTicks bounds a flight over an obstacle. It is enough to rise from the floor to the sky.
	maxFlightTicks = 2 * world.Height * world.Unit / movement.Speed
)

// Avatar is a body to be walked, and the blocks around it.
type Avatar interface {
	movement.Blocks
	Body() world.Body
	// Step runs one tick, and reports whether the walk may continue.
	Step(world.Controls) bool
}

// Distance returns the horizontal distance between a and b, in blocks.
func Distance(a, b world.Vec) float64 {
	dx, dz := a.X-b.X, a.Z-b.Z
	return math.Sqrt(dx*dx + dz*dz)
}

// IsAtRest reports whether the column of a is loaded and a would not move without input.
func IsAtRest(a Avatar) bool {
	body := a.Body()
	idleControls := world.Controls{Look: body.Look}
	if body.Flying {
		idleControls.Keys = world.KeyFly
	}
	return a.Chunk(body.Feet.Column().Chunk(0)) != nil && movement.Step(body, idleControls, a) == body
}

// Walk moves a to the position to, ignoring its height. It reports whether a arrived, or came as close as a block on
// that position allows. It runs at least one tick.
func Walk(a Avatar, to world.Vec) bool {
	w := walker{Avatar: a}
	arrived := w.walkTo(to)
	if body := a.Body(); w.tickCount == 0 {
		w.runTick(world.Controls{Look: body.Look})
	}
	return arrived
}

type walker struct {
	Avatar
	tickCount int
	isStopped bool
}

func (w *walker) runTick(c world.Controls) bool {
	w.tickCount++
	w.isStopped = w.isStopped || !w.Step(c)
	return !w.isStopped
}

func (w *walker) getDistanceTo(to world.Vec) float64 { return Distance(w.Body().Feet.Vec(), to) }

func (w *walker) walkTo(to world.Vec) bool {
	// Every detour must end closer than any earlier stop, so the walk cannot loop.
	bestDistance := math.Inf(1)
	for failedDetours := 0; failedDetours < maxFailedDetours; failedDetours++ {
		if w.walkStraight(to) || w.isStopped {
			return !w.isStopped
		}
		remaining := w.getDistanceTo(to)
		if remaining < bestDistance-stepLength {
			bestDistance = remaining
			failedDetours = 0
		}
		path := findPath(w, w.Body().Feet.Block(), to, bestDistance-detourGain)
		switch {
		case path != nil:
			for _, waypoint := range path {
				if !w.walkStraight(waypoint.Center()) {
					break
				}
			}
		case remaining <= blockedGoalTolerance:
			return true
		default:
			w.flyOver(to, max(bestDistance-detourGain, stepLength))
		}
	}
	return !w.isStopped && w.getDistanceTo(to) <= blockedGoalTolerance
}

// chooseLook returns the look from body toward to. It keeps body.Look if that passes close to the goal, since every
// change costs a datagram.
func chooseLook(body world.Body, to world.Vec) world.Look {
	ahead := to.Sub(body.Feet.Vec())
	ahead.Y = 0
	along := body.Look.Vec()
	lateralError := math.Abs(ahead.X*along.Z - ahead.Z*along.X)
	if body.Look.Pitch == 0 && ahead.Dot(along) > 0 && lateralError < max(arrivalTolerance/2, ahead.Length()/8) {
		return body.Look
	}
	return world.LookAlong(ahead)
}

// predictProgress returns how far one tick under c would move body forward, as a fraction of stepLength.
func (w *walker) predictProgress(body world.Body, c world.Controls) float64 {
	moved := movement.Step(body, c, w.Avatar).Feet.Vec().Sub(body.Feet.Vec())
	return moved.Dot(c.Look.Vec()) / stepLength
}

// walkStraight walks in a straight line, jumping up single blocks, and reports whether the avatar reached to.
func (w *walker) walkStraight(to world.Vec) bool {
	bestDistance := math.Inf(1)
	stalledTicks := 0
	var previous world.Body
	for stalledTicks < maxStallTicks {
		body := w.Body()
		switch remaining := Distance(body.Feet.Vec(), to); {
		case remaining < arrivalTolerance:
			return true
		case remaining < bestDistance-stepLength/8:
			bestDistance = remaining
			stalledTicks = 0
		case body.Feet.Y >= previous.Feet.Y && (body != previous || !body.OnGround):
			// A fall is not a stall, nor is standing still because the server accepts no input.
			stalledTicks++
		}
		previous = body

		c := world.Controls{Keys: world.KeyForward, Look: chooseLook(body, to)}
		if body.OnGround {
			if progress := w.predictProgress(body, c); progress < 0.9 {
				raised := body
				raised.Feet.Y += world.Unit
				switch {
				case w.predictProgress(raised, world.Controls{Keys: c.Keys | world.KeyFly, Look: c.Look}) > progress+0.1:
					c.Keys |= world.KeyJump
				case progress < 0.3:
					return false
				}
			}
		}
		if !w.runTick(c) {
			return false
		}
	}
	return false
}

// flyOver flies over obstacles until the avatar is within tolerance of to. It stops under a roof.
func (w *walker) flyOver(to world.Vec, tolerance float64) {
	for range maxFlightTicks {
		body := w.Body()
		c := world.Controls{Keys: world.KeyFly | world.KeyForward, Look: chooseLook(body, to)}
		if w.predictProgress(body, c) < 0.9 {
			c.Keys = world.KeyFly | world.KeyJump
		}
		if w.getDistanceTo(to) <= tolerance || movement.Step(body, c, w.Avatar).Feet == body.Feet || !w.runTick(c) {
			return
		}
	}
}
