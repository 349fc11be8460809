package logic_test

import (
	"cmp"
	"maps"
	"math/rand/v2"
	"slices"

	"gatecraft/world"
)

// randomBuilder makes random edits in a box.
type randomBuilder struct {
	*rand.Rand
	box world.Box
	// wires and air are the shares of those blocks; they decide how large nets and constructs grow.
	wires, air float64
	slowClocks bool
	// buses is the share of parts that deal in numbers, and designs lists the chips to place.
	buses   float64
	designs []*world.Design
	known   knownStates
}

func newRandomBuilder(seed uint64) *randomBuilder {
	r := rand.New(rand.NewPCG(seed, 1))
	// Every box straddles chunk borders; the long ones have chunks in the middle that an edit does not touch.
	half := []world.Pos{
		{X: 3, Y: 2, Z: 3}, {X: 7, Y: 0, Z: 7}, {X: 36, Y: 0, Z: 1}, {X: 1, Y: 18, Z: 1}, {X: 5, Y: 3, Z: 4},
	}[seed%5]
	centre := world.Pos{X: -16 * r.Int32N(2), Y: 32, Z: -16 * r.Int32N(2)}
	return &randomBuilder{
		Rand:       r,
		box:        world.Box{Min: centre.Sub(half), Max: centre.Add(half)},
		known:      knownStates{},
		wires:      0.15 + 0.6*r.Float64(),
		air:        0.35 * r.Float64(),
		slowClocks: r.IntN(2) == 0,
		buses:      []float64{0, 0.3, 0.7}[seed%3],
	}
}

func (g *randomBuilder) randomPos() world.Pos {
	size := g.box.Max.Sub(g.box.Min)
	return g.box.Min.Add(world.Pos{X: g.Int32N(size.X + 1), Y: g.Int32N(size.Y + 1), Z: g.Int32N(size.Z + 1)})
}

func (g *randomBuilder) randomBlock() world.Block {
	switch {
	case g.Float64() < g.air:
		return world.Block{Kind: []world.Kind{world.Air, world.Stone}[g.IntN(2)]}
	case g.Float64() < g.wires && g.IntN(3) == 0:
		return world.Block{Kind: world.Bridge}
	case g.Float64() < g.buses:
		return g.randomBusPart()
	case g.Float64() < g.wires:
		return world.Block{Kind: world.Wire, Color: world.Color(g.IntN(4))}
	}
	b := world.Block{Kind: world.Switch + world.Kind(g.IntN(int(world.DFF-world.Switch)+1))}
	if g.buses > 0 && g.IntN(12) == 0 {
		b.Kind = world.Button
	}
	role := b.Kind.Role()
	b.On = role.Drives() && g.IntN(4) == 0
	if role.IsGate() {
		b.Facing = world.Dirs[g.IntN(6)]
	}
	if role == world.RoleFlipFlop && g.IntN(3) == 0 {
		b.LastClock = world.ClockSample(g.IntN(3))
	}
	if role.IsTimed() {
		b.Every = 1
		if g.slowClocks {
			b.Every += g.Uint32N(5)
			b.Elapsed = g.Uint32N(b.Every)
		}
	}
	return b
}

func (g *randomBuilder) randomBusPart() world.Block {
	width := []uint8{1, 1, 2, 3, 8, 32}[g.IntN(6)]
	switch n := g.IntN(20); {
	case g.Float64() < g.wires:
		return world.Block{Kind: world.Bus, Color: world.Color(g.IntN(3))}
	case n < 11:
		return world.Block{
			Kind:   world.Tap,
			Facing: world.Dirs[g.IntN(6)],
			Width:  width,
			Bit:    uint16(min(g.IntN(3)*g.IntN(3), 32-int(width))),
		}
	case n < 15:
		return world.Block{Kind: world.Number, Width: width, State: world.State{Value: g.Uint32() >> (32 - width)}}
	case n < 18:
		return world.Block{Kind: world.Display, Width: width}
	default:
		return world.Block{Kind: []world.Kind{world.Segments, world.Sign}[n-18]}
	}
}

// placeRandomChip sets the row of a chip, and at most of its ports something that serves them.
func (g *randomBuilder) placeRandomChip(set func(world.Pos, world.Block)) {
	first := g.designs[g.IntN(len(g.designs))].Block(
		[]world.Dir{world.East, world.West, world.North, world.South}[g.IntN(4)],
	)
	first.Mirrored = g.IntN(2) == 0
	for p, b := range first.Row(g.randomPos()) {
		set(p, b)
		back, front := b.Ports()
		if back != nil && g.IntN(5) > 0 {
			set(p.Step(b.Facing.Opposite()), g.randomPortNeighbor(back, world.Switch, world.Number))
		}
		if front != nil && g.IntN(5) > 0 {
			set(p.Step(b.Facing), g.randomPortNeighbor(front, world.Lamp, world.Display))
		}
	}
}

func (g *randomBuilder) randomPortNeighbor(port *world.Port, one, many world.Kind) world.Block {
	choices := []world.Block{{Kind: world.Bridge}, {Kind: world.Wire}, {Kind: one}, {Kind: one}}
	if port.Bus {
		end := world.Block{Kind: many, Width: uint8(len(port.Pins))}
		choices = []world.Block{{Kind: world.Bridge}, {Kind: world.Bus}, end, end}
	}
	return choices[g.IntN(len(choices))]
}

func (g *randomBuilder) randomFlip(p world.Pos, b *part) world.Flip {
	if b.Kind == world.Number {
		return world.Flip{Pos: p, Value: g.Uint32() & lowBits(b.bits())}
	}
	return world.Flip{Pos: p, On: g.IntN(2) == 0}
}

func (m model) sortedPositions() []world.Pos {
	return slices.SortedFunc(
		maps.Keys(m),
		func(a, b world.Pos) int { return cmp.Or(int(a.X-b.X), int(a.Y-b.Y), int(a.Z-b.Z)) },
	)
}

// randomBatch sets some blocks and chips, sometimes clears a whole chunk or mends a chip, and sets some of the inputs
// that remain.
func (g *randomBuilder) randomBatch(m model, blocks int) *world.Batch {
	var w world.BatchBuilder
	touched := map[world.Pos]bool{}
	set := func(p world.Pos, b world.Block) { w.Set(p, b); touched[p] = true }
	for range blocks {
		set(g.randomPos(), g.randomBlock())
	}
	for n := (blocks + g.IntN(30)) / 30; n > 0 && len(g.designs) > 0; n-- {
		g.placeRandomChip(set)
	}
	cleared := g.randomPos().Chunk()
	clearing := g.IntN(60) == 0
	positions := m.sortedPositions()
	for _, p := range positions {
		if clearing && p.Chunk() == cleared {
			set(p, world.Block{})
		} else if b := m[p]; b.chip != nil && g.IntN(6) == 0 {
			for at, piece := range b.Row(p) {
				if m.at(at).Block != piece {
					set(at, piece)
				}
			}
		}
	}
	batch := w.Batch()
	for _, p := range positions {
		if m[p].Kind.Role().IsInput() && !touched[p] && g.IntN(3) == 0 {
			batch.Flips = append(batch.Flips, g.randomFlip(p, m[p]))
		}
	}
	return batch
}
