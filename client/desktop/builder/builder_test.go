package builder

import (
	"testing"
	"time"

	"gatecraft/world"
)

func newHotbarWith(k world.Kind, logicInterval time.Duration) *Hotbar {
	h := NewHotbar(logicInterval)
	h.SelectBlock(NewBlock(k, logicInterval))
	return &h
}

func TestHotbarHoldsEveryKind(t *testing.T) {
	for k := world.Air + 1; k < world.KindCount; k++ {
		for h, i := newHotbarWith(k, 0), 0; i < 10 && k != world.Chip; i++ {
			if b := h.Block(world.North); b.Kind != k || b.Check() != nil {
				t.Errorf("holding %v gives %+v: %v", k, b, b.Check())
			}
			h.CycleColor()
			h.Rotate(false)
			h.AdvanceTap()
		}
	}
}

func TestHotbarRotationCycle(t *testing.T) {
	h := newHotbarWith(world.And, 0)
	for i, expected := range []world.Dir{
		world.East, world.South, world.West, world.North, world.Up, world.Down, world.East,
	} {
		if actual := h.Block(world.East).Facing; actual != expected {
			t.Errorf("after %d turns it faces %v, expected %v", i, actual, expected)
		}
		h.Rotate(false)
	}
}

func TestNewBlockClockPeriod(t *testing.T) {
	for interval, expected := range map[time.Duration]uint32{
		50 * time.Millisecond: 10, 100 * time.Microsecond: 5000, 2 * time.Second: 1, 0: 10,
	} {
		if actual := newHotbarWith(world.Clock, interval).Block(world.North).Every; actual != expected {
			t.Errorf("at %v it flips every %d ticks, expected %d", interval, actual, expected)
		}
	}
}

// newRayToward returns the line of sight of a player who stands at 0,10,0.
func newRayToward(x, y, z float64) Ray {
	eye := world.Vec{X: 0.5, Y: 11.6, Z: 0.5}
	along := world.Vec{X: x, Y: y, Z: z}.Sub(eye)
	return Ray{eye, along.Scale(1 / along.Length())}
}

func newGroundWith(x, z int32) world.Pos { return world.Pos{X: x, Y: 10, Z: z} }

func TestFindTarget(t *testing.T) {
	wire := newGroundWith(0, -3)
	lever := newGroundWith(3, 0)
	blocks := func(p world.Pos) world.Block {
		if p.Y < 10 {
			return world.Block{Kind: world.Stone}
		}
		return world.Block{Kind: map[world.Pos]world.Kind{wire: world.Wire, lever: world.Switch}[p]}
	}
	for name, c := range map[string]struct {
		ray       Ray
		pos, next world.Pos
	}{
		"over a wire":             {newRayToward(0.5, 10, -3.6), newGroundWith(0, -4).Step(world.Down), newGroundWith(0, -4)},
		"the ground by a wire":    {newRayToward(0.9, 10, -2.5), wire, newGroundWith(1, -3)},
		"the top of a wire":       {newRayToward(0.5, 10.27, -2.5), wire, wire.Step(world.Up)},
		"the far end of a switch": {newRayToward(3.8, 10.47, 0.5), lever, newGroundWith(4, 0)},
		"the side of a switch":    {newRayToward(3.13, 10.2, 0.5), lever, newGroundWith(2, 0)},
	} {
		if actual, found := FindTarget(blocks, c.ray); !found || actual.Pos != c.pos || actual.Placement != c.next {
			t.Errorf(
				"%s: points at %v (%v) and places at %v, expected %v and %v",
				name,
				actual.Pos,
				found,
				actual.Placement,
				c.pos,
				c.next,
			)
		}
	}
	if actual, found := FindTarget(blocks, newRayToward(0.5, 10, -9)); found {
		t.Errorf("points at %v, which is out of reach", actual.Pos)
	}
}
