package editor

import (
	"cmp"
	"fmt"
	"slices"

	"gatecraft/logic/circuit"
	"gatecraft/world"
)

// Clip is an immutable group of blocks that is not part of any world.
type Clip struct {
	// Blocks has no air, and its lowest north-west corner is 0,0,0.
	Blocks *world.Batch
	Size   world.Pos
}

// NewClip returns a clip of blocks without the air.
func NewClip(blocks *world.Batch) Clip {
	box := blocks.Bounds()
	size := box.Max.Sub(box.Min).Add(world.Pos{X: 1, Y: 1, Z: 1})
	return Clip{blocks, size}.transformBlocks(func(p world.Pos, _ *world.Block) world.Pos { return p.Sub(box.Min) })
}

func (c Clip) transformBlocks(move func(world.Pos, *world.Block) world.Pos) Clip {
	var builder world.BatchBuilder
	for p, b := range c.Blocks.Blocks {
		if b.Kind != world.Air {
			p = move(p, &b)
			builder.Set(p, b)
		}
	}
	return Clip{builder.Batch(), c.Size}
}

// Rotated returns the clip after a quarter turn to the right, as seen from above.
func (c Clip) Rotated() Clip {
	c.Size.X, c.Size.Z = c.Size.Z, c.Size.X
	return c.transformBlocks(func(p world.Pos, b *world.Block) world.Pos {
		if b.Kind.Role().HasFront() {
			b.Facing = b.Facing.Right()
		}
		return world.Pos{X: c.Size.X - 1 - p.Z, Y: p.Y, Z: p.X}
	})
}

// Mirrored returns the clip with east and west swapped.
func (c Clip) Mirrored() Clip {
	return c.transformBlocks(func(p world.Pos, b *world.Block) world.Pos {
		if b.Kind.Role().HasFront() && b.Facing.Axis() == 0 {
			b.Facing = b.Facing.Opposite()
		}
		b.Mirrored = b.Design != nil && !b.Mirrored
		return world.Pos{X: c.Size.X - 1 - p.X, Y: p.Y, Z: p.Z}
	})
}

// Box returns the region that c covers when it is pasted at corner.
func (c Clip) Box(corner world.Pos) world.Box {
	return world.Box{Min: corner, Max: corner.Add(c.Size).Sub(world.Pos{X: 1, Y: 1, Z: 1})}
}

// BuildPasteBatch returns the edit that pastes c at corner.
func (c Clip) BuildPasteBatch(corner world.Pos) *world.Batch {
	var builder world.BatchBuilder
	builder.SetAll(c.Blocks, corner)
	return builder.Batch()
}

// BuildStackBatch returns the edit that adds copies of c, which is at corner, in the direction toward, with gap empty
// blocks before each.
func (c Clip) BuildStackBatch(corner world.Pos, toward world.Dir, copies, gap int) (*world.Batch, error) {
	if copies*c.Blocks.Size() > world.MaxBatchBlocks {
		return nil, fmt.Errorf("%d copies would be more than %d blocks", copies, world.MaxBatchBlocks)
	}
	var builder world.BatchBuilder
	pitch := int([3]int32{c.Size.X, c.Size.Y, c.Size.Z}[toward.Axis()]) + gap
	for i := range copies {
		builder.SetAll(c.Blocks, corner.Toward(toward, (i+1)*pitch))
	}
	return builder.Batch(), nil
}

// Plan returns the clip as a circuit whose pins are its labelled inputs and outputs, from north to south.
func (c Clip) Plan(name string) circuit.Plan {
	plan := circuit.Plan{Name: name, Blocks: c.Blocks}
	for pos, b := range c.Blocks.Blocks {
		if b.Label != "" && b.Kind.Role().IsInput() {
			plan.Inputs = append(plan.Inputs, pos)
		} else if b.Label != "" && b.Kind.Role().IsOutput() {
			plan.Outputs = append(plan.Outputs, pos)
		}
	}
	compareNorthToSouth := func(a, b world.Pos) int {
		return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X), cmp.Compare(a.Y, b.Y))
	}
	slices.SortFunc(plan.Inputs, compareNorthToSouth)
	slices.SortFunc(plan.Outputs, compareNorthToSouth)
	return plan
}

// Labelled returns c with a generated label on every input and output that has none.
func (c Clip) Labelled() Clip {
	return c.transformBlocks(func(p world.Pos, b *world.Block) world.Pos {
		if role := b.Kind.Role(); b.Label == "" && (role.IsInput() || role.IsOutput()) {
			b.Label = fmt.Sprintf("%v %d,%d", b.Kind, p.X+1, p.Z+1)
			if p.Y > 0 {
				b.Label += fmt.Sprint(",", p.Y+1)
			}
		}
		return p
	})
}

// Chip returns the design in c, and whether c consists of exactly that one chip.
func (c Clip) Chip() (*world.Design, bool) {
	design := c.Blocks.Palette[0].Design
	hasOtherBlocks := slices.ContainsFunc(c.Blocks.Palette, func(b world.Block) bool { return b.Design != design })
	return design, design != nil && !hasOtherBlocks && c.Blocks.Size() == design.Length()
}
