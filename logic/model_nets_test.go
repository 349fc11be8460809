package logic_test

import "gatecraft/world"

// levels is a model with the 32 bits of each of its strands: a wire, a bus or a tap (lane 0), or one lane of a bridge.
type levels struct {
	model
	strands map[strand]uint32
}

type strand struct {
	pos  world.Pos
	lane int
}

// signalKinds is what a face deals in. Two faces connect if they have a sort in common.
type signalKinds uint8

const (
	oneBit signalKinds = 1 + iota
	manyBits
)

func lowBits(n int) uint32 { return uint32(uint64(1)<<n - 1) }

func (b *part) bits() int {
	if b.Kind == world.Segments {
		return 8
	}
	return max(int(b.Width), 1)
}

func (b *part) signalKindsOn(face world.Dir) signalKinds {
	switch b.Kind {
	case world.Bridge:
		return oneBit | manyBits
	case world.Bus, world.Number, world.Display, world.Segments:
		return manyBits
	case world.Tap:
		if face == b.Facing && b.Width == 1 {
			return oneBit
		} else if face.Axis() == b.Facing.Axis() {
			return manyBits
		}
		return 0
	case world.Chip, world.RAM, world.ROM:
		if port := b.port(face); port == nil {
			return 0
		} else if port.Bus {
			return manyBits
		}
		return oneBit
	default:
		return oneBit
	}
}

func (m model) connects(p world.Pos, face world.Dir) bool {
	a := m.at(p)
	b := m.at(p.Step(face))
	return a.signalKindsOn(face)&b.signalKindsOn(face.Opposite()) != 0 &&
		(a.Color == world.Plain || b.Color == world.Plain || a.Color == b.Color)
}

// outputOn returns the bits that a block has on one of its faces for its neighbour.
func (l levels) outputOn(p world.Pos, face world.Dir) uint32 {
	switch b := l.at(p); b.Kind {
	case world.Wire, world.Bus:
		return l.strands[strand{p, 0}]
	case world.Bridge:
		return l.strands[strand{p, face.Axis()}]
	case world.Tap:
		if face == b.Facing {
			return l.strands[strand{p, 0}]
		}
		return l.strands[strand{p, 0}] << b.Bit
	case world.Switch, world.Clock, world.Button, world.Number:
		return boolToBit(b.On) | b.Value
	case world.Chip, world.RAM, world.ROM:
		if chip, whole := l.chipAt(p); face == b.Facing && whole && b.port(face) != nil {
			return chip.outputBits(b.port(face))
		}
		return 0
	default:
		return boolToBit(b.On && b.Facing == face)
	}
}

// computeLevels spreads the bits from every part that drives.
func (m model) computeLevels() levels {
	l := levels{m, map[strand]uint32{}}
	for p, b := range m {
		if b.On || b.Value != 0 || b.Design != nil {
			l.propagateNet(p)
		}
	}
	return l
}

func (l levels) propagateNet(from world.Pos) {
	for _, d := range world.Dirs {
		s := strand{pos: from.Step(d)}
		bits := l.outputOn(from, d)
		if bits == 0 {
			continue
		}
		switch to := l.at(s.pos); {
		case to.Kind == world.Bridge:
			s.lane = d.Axis()
		case to.Kind == world.Tap && to.Facing == d:
			bits = bits >> to.Bit & lowBits(to.bits())
		case to.Kind == world.Tap:
			bits &= lowBits(to.bits())
		case to.Kind != world.Wire && to.Kind != world.Bus:
			continue
		}
		if bits&^l.strands[s] != 0 && l.connects(from, d) {
			l.strands[s] |= bits
			l.propagateNet(s.pos)
		}
	}
}

func (l levels) inputOn(p world.Pos, faces ...world.Dir) (bits uint32) {
	for _, d := range faces {
		if actual := l.outputOn(p.Step(d), d.Opposite()); actual != 0 && l.connects(p, d) {
			bits |= actual
			if l.at(p).signalKindsOn(d) == oneBit {
				bits &= 1
			}
		}
	}
	return bits
}

func (l levels) sideInputs(p world.Pos) (a, b bool) {
	switch l.at(p).Facing {
	case world.East, world.West:
		return l.inputOn(p, world.North) != 0, l.inputOn(p, world.South) != 0
	case world.North, world.South:
		return l.inputOn(p, world.East) != 0, l.inputOn(p, world.West) != 0
	default:
		return l.inputOn(p, world.East, world.West) != 0, l.inputOn(p, world.North, world.South) != 0
	}
}

// displayedOn returns the bits that a viewer is shown on one face of a block.
func (l levels) displayedOn(p world.Pos, face world.Dir) uint32 {
	switch b := l.at(p); b.Kind {
	case world.Lamp, world.Display, world.Segments:
		return l.inputOn(p, world.Dirs[:]...) & lowBits(b.bits())
	case world.Chip, world.RAM, world.ROM:
		chip, whole := l.chipAt(p)
		return boolToBit(whole && chip.oscillating)
	case world.Bridge:
		return l.outputOn(p, face)
	default:
		return l.outputOn(p, b.Facing)
	}
}
