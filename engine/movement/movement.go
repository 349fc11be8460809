// Package movement moves an avatar by one tick. The server and the client call the same
// function on whole numbers, so a client's prediction is exact wherever it knows the blocks.
package movement

import (
	"math"

	"gatecraft/world"
)

// Speeds are in units a tick. None reaches a whole block, so no step can skip a wall.
const (
	// Speed is that of walking and flying: 6 blocks a second.
	Speed = 6 * world.Unit / world.TickRate
	// jumpSpeed with gravity clears a little more than one block.
	jumpSpeed    = 490
	gravity      = 80
	maxFallSpeed = world.Unit - 1
	maxAltitude  = (world.Height + 16) * world.Unit
)

// Blocks supplies the chunks that an avatar collides with.
type Blocks interface {
	// Chunk returns nil for a chunk that is not loaded.
	Chunk(world.ChunkPos) *world.Chunk
}

// Step returns the body after one tick under the given controls. Chunks that are not
// loaded are walls, and an avatar inside one stands still.
func Step(b world.Body, c world.Controls, blocks Blocks) world.Body {
	b.Look = c.Look
	b.Flying = c.Keys&world.KeyFly != 0
	collision := collider{blocks: blocks}
	if collision.collides(b.Box()) {
		// Someone built where the avatar stands: it rises until it is free.
		if !collision.hitUnloaded {
			b.Feet.Y = (b.Feet.Block().Y + 1) * world.Unit
			b.Rise = 0
		}
		return b
	}

	switch {
	case b.Flying:
		b.Rise = Speed * readAxis(c.Keys, world.KeyJump, world.KeySink)
	case b.OnGround && c.Keys&world.KeyJump != 0:
		b.Rise = jumpSpeed
	default:
		b.Rise = max(b.Rise-gravity, -maxFallSpeed)
	}
	b.Rise = min(b.Rise, maxAltitude-b.Feet.Y)
	stopped := collision.moveAlongAxis(&b, &b.Feet.Y, b.Rise, 0, world.BodyHeight)
	b.OnGround = stopped && b.Rise < 0
	if stopped {
		b.Rise = 0
	}

	dx, dz := computeStride(c)
	collision.moveAlongAxis(&b, &b.Feet.X, dx, world.BodyRadius, world.BodyRadius)
	collision.moveAlongAxis(&b, &b.Feet.Z, dz, world.BodyRadius, world.BodyRadius)
	return b
}

// computeStride returns the horizontal step that the controls ask for.
func computeStride(c world.Controls) (dx, dz int32) {
	forward := float64(readAxis(c.Keys, world.KeyForward, world.KeyBack))
	right := float64(readAxis(c.Keys, world.KeyRight, world.KeyLeft))
	if forward == 0 && right == 0 {
		return 0, 0
	}
	yaw, _ := c.Look.Radians()
	sin, cos := math.Sincos(yaw + math.Atan2(right, forward))
	return int32(math.Round(sin * Speed)), int32(math.Round(-cos * Speed))
}

func readAxis(pressed, plus, minus world.Keys) int32 {
	return int32(min(pressed&plus, 1)) - int32(min(pressed&minus, 1))
}

// collider tests a body against blocks. It caches the last chunk that it looked up.
type collider struct {
	blocks      Blocks
	chunkPos    world.ChunkPos
	chunk       *world.Chunk
	hitUnloaded bool
}

// moveAlongAxis moves one coordinate of the body's feet by delta, or up to the wall in the way,
// and reports whether there was one. The body spans below and above that coordinate.
func (s *collider) moveAlongAxis(b *world.Body, coordinate *int32, delta, below, above int32) bool {
	if delta == 0 {
		return false
	}
	*coordinate += delta
	if !s.collides(b.Box()) {
		return false
	}
	const whole = ^int32(world.Unit - 1)
	if delta > 0 {
		*coordinate = (*coordinate+above-1)&whole - above
	} else {
		*coordinate = (*coordinate-below)&whole + world.Unit + below
	}
	return true
}

func (s *collider) collides(box world.Box) bool {
	for y := box.Min.Y; y <= box.Max.Y; y++ {
		for z := box.Min.Z; z <= box.Max.Z; z++ {
			for x := box.Min.X; x <= box.Max.X; x++ {
				if s.isSolid(world.Pos{X: x, Y: y, Z: z}) {
					return true
				}
			}
		}
	}
	return false
}

func (s *collider) isSolid(p world.Pos) bool {
	if !p.InBounds() {
		return !world.Pos{X: p.X, Z: p.Z}.InBounds() || p.Y < 0
	}
	if s.chunk == nil || s.chunkPos != p.Chunk() {
		s.chunkPos = p.Chunk()
		s.chunk = s.blocks.Chunk(s.chunkPos)
		if s.chunk == nil {
			s.hitUnloaded = true
			return true
		}
	}
	return s.chunk.Kind(p.Cell()).Spec().Solid
}
