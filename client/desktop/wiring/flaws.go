package wiring

import (
	"iter"
	"maps"

	"gatecraft/world"
)

// findFlaws returns the flaws of a device that follow from blocks alone.
func (a *Analyzer) findFlaws(p world.Pos, b world.Block) Mark {
	m := Mark{Pos: p}
	pins := b.Pins()
	var joined, mismatched, driven world.Faces
	for _, d := range world.Dirs {
		other, c := a.getBlock(p.Step(d))
		if c != nil && isRowBroken(b, d, other) {
			m.Faces[MissingBlock] |= d.Face()
		}
		if !(pins.A | pins.B | pins.Out).Has(d) {
			continue
		}
		if c == nil || b.Joins(d, other) {
			joined |= d.Face()
		} else if other.Kind.Role().HasColor() {
			mismatched |= d.Face()
		}
		for bit := range countPinBits(b, d) {
			if pins.Out.Has(d) && a.findNetAtPin(p, b, d, bit).hasMultipleDrivers() {
				m.Faces[JoinedOutput] |= d.Face()
			} else if !pins.Out.Has(d) && needsInput(b) && !driven.Has(d) && !a.findNetAtPin(p, b, d, bit).isUndriven() {
				driven |= d.Face()
			}
		}
	}
	// A pin with several faces is in use if one is connected, and a mismatched conductor on another is no flaw.
	for _, pin := range [...]world.Faces{pins.A, pins.B, pins.Out} {
		if wrong := pin & mismatched; wrong != 0 && pin&joined == 0 {
			m.Faces[WireOnBusPin] |= wrong & pins.Bus
			m.Faces[BusOnWirePin] |= wrong &^ pins.Bus
		} else if needsInput(b) && pin&driven == 0 {
			m.Faces[OpenInput] |= pin &^ pins.Out
		}
	}
	return m
}

func needsInput(b world.Block) bool { return b.Kind.Role().IsGate() || b.Kind.Role() == world.RoleChip }

// isRowBroken reports whether b is part of a chip whose row should go on at a face, but has another block there.
func isRowBroken(b world.Block, face world.Dir, other world.Block) bool {
	switch {
	case b.Design == nil:
		return false
	case face == b.RowDirection():
		return int(b.Piece) < b.Design.Length()-1 && !other.ContinuesRow(b)
	default:
		return face == b.RowDirection().Opposite() && b.Piece > 0 && !b.ContinuesRow(other)
	}
}

// maxUpstream limits the parts that one analysis searches for clocks. Beyond it, a clock is assumed.
const maxUpstream = 1 << 14

// mayBeClocked reports whether a clock, or something unknown, drives the part at p through any number of others.
func (a *Analyzer) mayBeClocked(p world.Pos) bool {
	seen := map[world.Pos]bool{p: true}
	followed := map[*net]bool{}
	for queue := []world.Pos{p}; len(queue) > 0; queue = queue[1:] {
		if a.unclocked[queue[0]] {
			continue
		}
		part, _ := a.getBlock(queue[0])
		for at, b := range part.Row(queue[0]) {
			a.upstreamCount++
			if b.Kind == world.Clock || a.upstreamCount > maxUpstream {
				return true
			}
			for n := range a.iterateInputNets(at, b) {
				if n.unbounded {
					return true
				}
				for i := 0; !followed[n] && i < len(n.drivers); i++ {
					if driver := n.drivers[i]; !seen[driver] {
						seen[driver] = true
						queue = append(queue, driver)
					}
				}
				followed[n] = true
			}
		}
	}
	maps.Copy(a.unclocked, seen)
	return false
}

// iterateInputNets yields the net on each bit that a device reads.
func (a *Analyzer) iterateInputNets(p world.Pos, b world.Block) iter.Seq[*net] {
	return func(yield func(*net) bool) {
		pins := b.Pins()
		for _, d := range world.Dirs {
			for bit := 0; (pins.A | pins.B).Has(d) && bit < countPinBits(b, d); bit++ {
				if !yield(a.findNetAtPin(p, b, d, bit)) {
					return
				}
			}
		}
	}
}
