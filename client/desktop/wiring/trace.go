package wiring

import "gatecraft/world"

// Net is one whole net, as far as the loaded chunks show it.
type Net struct {
	// Conductors has its wires, buses and bridge lanes. It ends at taps.
	Conductors []Conductor
	// Drivers has the parts that drive any of its bits, directly or through taps.
	Drivers []world.Pos
	// Partial is set if the net may continue beyond the loaded chunks or the limits of an analysis.
	Partial bool
}

// Conductor is a wire or a bus, with all its faces, or one lane of a bridge, with its two.
type Conductor struct {
	Pos   world.Pos
	Faces world.Faces
}

// Trace returns the net of the conductor at p, where the face picks a bridge's lane. For any
// other part it returns the net that is joined to that face.
func (a *Analyzer) Trace(p world.Pos, face world.Dir) (found Net) {
	a.resetState()
	b, c := a.getBlock(p)
	if c == nil {
		return Net{Partial: true}
	}
	signal, known := c.layout.Signal(p.Cell(), face)
	if !known {
		return Net{}
	}
	netOf := func(bit int) *net { return a.floodFillNet(segmentBit{c, signal, bit}) }
	if !b.Kind.Role().Conducts() {
		netOf = func(bit int) *net { return a.findNetAtPin(p, b, face, bit) }
	}
	found.Conductors = listConductors(netOf(noBit))
	for bit := range world.BusBits {
		n := netOf(bit)
		found.Drivers = append(found.Drivers, n.drivers...)
		found.Partial = found.Partial || n.unbounded
	}
	found.Drivers = removeDuplicates(found.Drivers)
	return found
}

func listConductors(n *net) (pieces []Conductor) {
	var indexes []*chunkIndex
	within := map[*chunkIndex]map[int]bool{}
	for _, s := range n.segmentBits {
		if within[s.index] == nil {
			indexes = append(indexes, s.index)
			within[s.index] = map[int]bool{}
		}
		within[s.index][s.signal] = true
	}
	for _, c := range indexes {
		for _, cell := range c.conductors {
			for d := world.East; d <= world.South; d += 2 {
				signal, known := c.layout.Signal(cell, d)
				switch {
				case !known || !within[c][signal]:
				case c.blocks.Kind(cell) == world.Bridge:
					pieces = append(pieces, Conductor{c.pos.At(cell), d.Face() | d.Opposite().Face()})
				case d == world.East:
					pieces = append(pieces, Conductor{c.pos.At(cell), world.AllFaces})
				}
			}
		}
	}
	return pieces
}
