package wiring

import (
	"slices"

	"gatecraft/world"
)

// segmentBit is one bit of a segment, which is the piece of a net within one chunk, or one bit of the bus at a tap's
// back.
type segmentBit struct {
	index       *chunkIndex
	signal, bit int
}

// noBit is a bit that no part drives and no tap forwards, so a flood fill of it stays within one net.
const noBit = world.BusBits

// net is one bit of a connected set of segments and taps.
type net struct {
	segmentBits []segmentBit
	// drivers has each part once, however many of its faces touch the net.
	drivers []world.Pos
	// unbounded is set if the net reaches an unknown chunk, which may hold more drivers.
	unbounded bool
}

func (n *net) isUndriven() bool { return len(n.drivers) == 0 && !n.unbounded }

func (n *net) hasMultipleDrivers() bool { return len(n.drivers) > 1 }

// countPinBits counts the bits that a device reads or drives on one of its pins.
func countPinBits(b world.Block, face world.Dir) int {
	switch back, front := b.Ports(); {
	case back != nil && face == b.Facing.Opposite():
		return len(back.Pins)
	case front != nil && face == b.Facing:
		return len(front.Pins)
	case b.Kind == world.Tap:
		return int(b.Width)
	default:
		return max(b.Bits(), 1)
	}
}

// findNetAtPin returns the net that one bit of a face of the part at p is joined to. A bare output counts as a net of
// its own.
func (a *Analyzer) findNetAtPin(p world.Pos, from world.Block, face world.Dir, bit int) *net {
	n := new(net)
	if start, conducts := a.crossFace(n, p, from, face, bit); conducts {
		return a.floodFillNet(start)
	}
	return n
}

// crossFace follows bit out of the block at p through face. It returns the segment bit that it enters, or else records
// a driver or an unknown chunk in n.
func (a *Analyzer) crossFace(n *net, p world.Pos, from world.Block, face world.Dir, bit int) (segmentBit, bool) {
	p = p.Step(face)
	to, c := a.getBlock(p)
	if c == nil {
		n.unbounded = true
	}
	if !from.Joins(face, to) {
		return segmentBit{}, false
	}
	signal, _ := c.layout.Signal(p.Cell(), face)
	switch low := int(to.Bit); {
	case to.Kind.Role().Conducts():
		return segmentBit{c, signal, bit}, true
	case to.Kind == world.Tap && face == to.Facing:
		return segmentBit{c, signal, bit}, bit >= low && bit < low+int(to.Width)
	case to.Kind == world.Tap:
		return segmentBit{c, signal, low + bit}, bit < int(to.Width)
	case to.Pins().Out.Has(face.Opposite()) && bit < countPinBits(to, face.Opposite()):
		n.drivers = append(n.drivers, p)
	}
	return segmentBit{}, false
}

// floodFillNet returns the net of start, following taps and chunk borders. Results are cached for one analysis.
func (a *Analyzer) floodFillNet(start segmentBit) *net {
	if n := a.nets[start]; n != nil {
		return n
	}
	if len(a.nets) >= maxSegmentBits {
		return &net{unbounded: true}
	}
	n := &net{segmentBits: []segmentBit{start}}
	a.nets[start] = n
	for i := 0; i < len(n.segmentBits); i++ {
		at := n.segmentBits[i]
		for _, e := range at.index.ends[at.signal] {
			from := at.index.blocks.Block(e.cell)
			bit := at.bit
			if from.Kind == world.Tap && e.face == from.Facing {
				bit -= int(from.Bit)
			}
			next, conducts := a.crossFace(n, at.index.pos.At(e.cell), from, e.face, bit)
			if known := a.nets[next]; conducts && known == nil && len(a.nets) < maxSegmentBits {
				a.nets[next] = n
				n.segmentBits = append(n.segmentBits, next)
			} else if conducts && known != n {
				n.unbounded = true
			}
		}
	}
	n.drivers = removeDuplicates(n.drivers)
	return n
}

func removeDuplicates(list []world.Pos) []world.Pos {
	if len(list) < 2 {
		return list
	}
	seen := map[world.Pos]bool{}
	return slices.DeleteFunc(list, func(p world.Pos) (again bool) {
		again = seen[p]
		seen[p] = true
		return again
	})
}
