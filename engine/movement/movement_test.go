package movement_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gatecraft/engine/movement"
	"gatecraft/world"
)

// blockMap is solid below y = 16 and air above, except for the blocks that a test sets.
type blockMap map[world.ChunkPos]*world.Chunk

func (s blockMap) Chunk(pos world.ChunkPos) *world.Chunk {
	if c, ok := s[pos]; ok {
		return c
	}
	if pos.Y == 0 {
		return world.UniformChunk(world.Stone)
	}
	return world.UniformChunk(world.Air)
}

func (s blockMap) setBlock(p world.Pos, kind world.Kind) {
	s[p.Chunk()] = s.Chunk(p.Chunk()).Clone()
	s[p.Chunk()].Set(p.Cell(), world.Block{Kind: kind})
}

func simulateMovement(s blockMap, from world.Pos, keys world.Keys, ticks int) world.Vec {
	body := world.Body{Feet: from.BottomCenter(), OnGround: true}
	for range ticks {
		body = movement.Step(body, world.Controls{Keys: keys}, s)
	}
	return body.Feet.Vec()
}

func TestStepSpeedIsIndependentOfDirection(t *testing.T) {
	start := world.Pos{X: -999_000, Y: 16}
	for _, keys := range []world.Keys{
		world.KeyForward, world.KeyBack | world.KeyLeft, world.KeyFly | world.KeyRight, world.KeyFly | world.KeyJump,
	} {
		end := simulateMovement(blockMap{}, start, keys, world.TickRate)
		distance := end.Sub(start.BottomCenter().Vec()).Length()
		if math.Abs(distance-6) > 0.02 {
			t.Errorf("the keys %07b cover %.3f blocks in a second", keys, distance)
		}
	}
}

func TestStepCollisions(t *testing.T) {
	const ahead, jumping = world.KeyForward, world.KeyForward | world.KeyJump
	for _, c := range []struct {
		kind   world.Kind
		height int32
		keys   world.Keys
		passes bool
	}{
		{world.Stone, 1, ahead, false}, {world.Stone, 1, jumping, true}, {world.Glass, 2, jumping, false},
		{world.Wire, 2, ahead, true}, {world.Stone, 2, ahead | world.KeyFly, false},
	} {
		s := blockMap{}
		for y := range c.height {
			s.setBlock(world.Pos{Y: 16 + y, Z: -3}, c.kind)
		}
		if z := simulateMovement(s, world.Pos{Y: 16}, c.keys, 60).Z; z < -3 != c.passes {
			t.Errorf("%+v: the player got to z = %.2f", c, z)
		}
	}
	if z := simulateMovement(blockMap{{Y: 1, Z: -1}: nil}, world.Pos{Y: 16}, ahead, 60).Z; z < 0 {
		t.Errorf("the player walked into a chunk that is not loaded, to z = %.2f", z)
	}
	if z := simulateMovement(blockMap{}, world.Pos{Y: 16, Z: 2 - world.Extent}, ahead, 60).Z; z < -world.Extent {
		t.Errorf("the player left the world, to z = %.2f", z)
	}
}

func TestStepLandsOnFloorAndLeavesSolid(t *testing.T) {
	s := blockMap{}
	s.setBlock(world.Pos{Y: 30}, world.Glass)
	if y := simulateMovement(s, world.Pos{Y: 250}, 0, 400).Y; y != 31 {
		t.Errorf("the fall ended at y = %v", y)
	}
	if y := simulateMovement(s, world.Pos{Y: 5}, 0, 40).Y; y != 16 {
		t.Errorf("the buried player is at y = %v", y)
	}
}

func TestStepNeverEntersSolid(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	s := blockMap{}
	for range 900 {
		s.setBlock(world.Pos{X: random.Int32N(24) - 12, Y: 16 + random.Int32N(8), Z: random.Int32N(24) - 12}, world.Stone)
	}
	body := world.Body{Feet: world.Pos{Y: 26}.BottomCenter()}
	controls := world.Controls{}
	for tick := range 20_000 {
		if tick%7 == 0 {
			controls = world.Controls{Keys: world.Keys(random.Uint32()), Look: world.Look{Yaw: uint16(random.Uint32())}}
		}
		body = movement.Step(body, controls, s)
		for _, p := range []world.Pos{body.Box().Min, body.Box().Max, body.Feet.Block().Step(world.Up)} {
			if s.Chunk(p.Chunk()).Kind(p.Cell()) == world.Stone {
				t.Fatalf("at tick %d the player is in the wall at %v", tick, p)
			}
		}
		if body.Feet.Vec().Length() > 32 {
			body.Feet = world.Pos{Y: 26}.BottomCenter()
		}
	}
}
