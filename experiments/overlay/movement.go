package overlay

import (
	"math"
	"math/rand/v2"
	"time"

	"gatecraft/world"
)

const (
	// groundHeight is the height of every player's feet, in blocks.
	groundHeight = 8
	// sideBlocks is the side length of the world's square, in blocks.
	sideBlocks = worldSide * blocksPerUnit
	// retargetTicks is the interval at which a player with an arrival time recomputes its stride, which is rounded.
	retargetTicks = 10 * world.TickRate
)

// movementModel is the true position of a player. Like an avatar it moves by whole strides, and it is interpolated
// between them.
type movementModel struct {
	scenario *Scenario
	random   *rand.Rand
	// body is as of the time steppedAt, and stride is the step that led to it.
	body      world.Body
	stride    world.Point
	steppedAt time.Duration
	// nextStride is the displacement of each of the next remainingStrides steps.
	nextStride       world.Point
	remainingStrides int
	// origin is the player's starting position in a [Scenario] with OnePoint.
	origin world.Vec
}

func newMovementModel(s *Scenario, random *rand.Rand, now time.Duration) movementModel {
	w := movementModel{scenario: s, random: random, steppedAt: now}
	w.teleport()
	w.body.OnGround, w.origin = true, w.body.Feet.Vec()
	return w
}

func toPoint(v world.Vec) world.Point {
	round := func(blocks float64) int32 { return int32(math.Round(blocks * world.Unit)) }
	return world.Point{X: round(v.X), Y: round(v.Y), Z: round(v.Z)}
}

func (w *movementModel) pickRandomPosition() world.Vec {
	return world.Vec{X: w.random.Float64() * sideBlocks, Y: groundHeight, Z: w.random.Float64() * sideBlocks}
}

func (w *movementModel) teleport() { w.body.Feet = toPoint(w.pickRandomPosition()) }

// getPosition returns the player's position in blocks, at a time no later than the next step.
func (w *movementModel) getPosition(now time.Duration) world.Vec {
	return w.body.Feet.Vec().Add(w.nextStride.Vec().Scale(float64(now-w.steppedAt) / float64(world.Tick)))
}

// step finishes one stride and starts the next.
func (w *movementModel) step(now time.Duration) {
	if w.nextStride != w.stride && w.nextStride != (world.Point{}) {
		w.body.Look = world.LookAlong(w.nextStride.Vec())
	}
	w.body.Feet.X += w.nextStride.X
	w.body.Feet.Z += w.nextStride.Z
	w.stride = w.nextStride
	w.steppedAt = now
	w.remainingStrides--
	if w.remainingStrides > 0 {
		return
	}
	if w.scenario.OnePoint {
		w.stepOnePoint(now)
		return
	}
	if w.remainingStrides == 0 && w.random.Float64() < w.scenario.Portals {
		w.teleport()
	}
	direction := w.pickRandomPosition().Sub(w.body.Feet.Vec())
	strides := direction.Length() / (w.scenario.Speed * blocksPerUnit / world.TickRate)
	w.nextStride = toPoint(direction.Scale(1 / max(strides, 1)))
	w.remainingStrides = max(int(strides), 1)
}

// stepOnePoint waits for the measurement, then moves to the center, and then back to origin.
func (w *movementModel) stepOnePoint(now time.Duration) {
	s := w.scenario
	goal := w.origin
	due := s.measurementEnd()
	switch meeting := s.measurementStart() + s.Measuring/2; {
	case now < s.measurementStart():
		return
	case now+world.Tick <= meeting:
		goal = world.Vec{X: sideBlocks / 2, Y: groundHeight, Z: sideBlocks / 2}
		due = meeting
	}
	strides := max(int((due-now)/world.Tick), 1)
	w.nextStride = toPoint(goal.Sub(w.body.Feet.Vec()).Scale(1 / float64(strides)))
	w.remainingStrides = min(strides, retargetTicks)
}
