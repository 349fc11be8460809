package editor

import (
	"math/bits"
	"slices"

	"gatecraft/world"
)

// maxTapAttempts is the maximum number of positions that are tried for a tap.
const maxTapAttempts = 4

// routeThroughTap connects a bus and a single bit, given in either order, through a tap next to the single bit. The tap
// selects the lowest bit that no other tap on the bus uses.
func (v *View) routeThroughTap(busEnd, bitEnd terminal, color world.Color) (*world.Batch, error) {
	if bitEnd.isBus {
		busEnd, bitEnd = bitEnd, busEnd
	}
	var used uint32
	for _, p := range busEnd.ports {
		if b := v.Block(p.pos.Step(p.face)); b.Kind == world.Tap && b.Facing == p.face {
			used |= (1<<b.Width - 1) << b.Bit
		}
	}
	positions := slices.DeleteFunc(slices.Clone(bitEnd.ports), func(p port) bool {
		return p.face.Axis() == 1 || p.pos.Y != busEnd.pos.Y || v.Block(p.pos.Step(p.face)).Kind != world.Air
	})
	estimateCost := func(p port) int {
		return 2*manhattanDistance(p.pos, bitEnd.pos) + manhattanDistance(p.pos.Step(p.face), busEnd.pos)
	}
	slices.SortStableFunc(positions, func(a, b port) int { return estimateCost(a) - estimateCost(b) })

	defer func() { v.planned = nil }()
	for _, p := range positions[:min(len(positions), maxTapAttempts)] {
		at := p.pos.Step(p.face)
		tap := world.Block{
			Kind:   world.Tap,
			Facing: p.face.Opposite(),
			Width:  1,
			Bit:    uint16(bits.TrailingZeros32(^used) % world.BusBits),
		}
		v.planned = map[world.Pos]world.Block{at: tap}
		// Skip a position at which the tap's back would connect to another net.
		if back := (port{at.Step(p.face), p.face.Opposite()}); v.isConnected(at, p.face) && !busEnd.portSet[back] {
			continue
		}
		target := terminal{pos: at}
		target.addPort(port{at, p.face})
		if bus, err := v.routeBetween(busEnd, target, color); err == nil {
			var builder world.BatchBuilder
			builder.SetAll(bus, world.Pos{})
			builder.Set(at, tap)
			return builder.Batch(), nil
		}
	}
	return nil, errNoRoute
}
