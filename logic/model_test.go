package logic_test

import (
	"maps"

	"gatecraft/world"
)

// model is the judge: the rules of docs/logic.md, block by block, with nothing compiled. It shares no code with
// the engine, not even the catalogue's faces and truth tables. A part never changes once it is in a model.
type model map[world.Pos]*part

type part struct {
	world.Block
	// chip is the state of the chip whose first block this is.
	chip *modelChip
}

var air part

func (m model) at(p world.Pos) *part {
	if b := m[p]; b != nil {
		return b
	}
	return &air
}

func (m model) updatePart(p world.Pos, how func(*part)) {
	b := *m[p]
	how(&b)
	m[p] = &b
}

func boolToBit(on bool) uint32 {
	if on {
		return 1
	}
	return 0
}

func toClockSample(on bool) world.ClockSample {
	if on {
		return world.ClockWasOn
	}
	return world.ClockWasOff
}

// modelOf returns some blocks as they are just after they were placed.
func modelOf(batch *world.Batch, known knownStates) model {
	m := model{}
	m.apply(batch, known)
	return m
}

func (m model) apply(batch *world.Batch, known knownStates) {
	for p, b := range batch.Blocks {
		m[p] = &part{b, known.chipOf(b)}
	}
	live := m.computeLevels()
	for p, b := range m {
		if b.Kind == world.DFF && b.LastClock == world.ClockUnsampled {
			left, right := live.sideInputs(p)
			m.updatePart(p, func(b *part) { b.LastClock = toClockSample(left || right) })
		}
		if _, whole := m.chipAt(p); b.chip != nil && !whole {
			m.updatePart(p, func(b *part) { b.chip = b.chip.withoutOscillationMark() })
		}
	}
	for _, f := range batch.Flips {
		m.set(f.Pos, f.Value|boolToBit(f.On))
	}
}

func (m model) set(p world.Pos, value uint32) {
	m.updatePart(p, func(b *part) {
		b.Elapsed = 0
		if b.Kind == world.Number {
			b.Value = value
		} else {
			b.On = value != 0
		}
	})
}

// tick returns the model one tick on. Clocks and buttons count it only if time passes.
func (m model) tick(timePasses bool) model {
	live := m.computeLevels()
	next := maps.Clone(m)
	for p, was := range m {
		b := *was
		switch b.Kind {
		case world.Not, world.Buffer, world.And, world.Or, world.Xor, world.Nand, world.Nor, world.Xnor, world.DFF:
			left, right := live.sideInputs(p)
			b.evaluateGate(live.inputOn(p, b.Facing.Opposite()) != 0, left, right)
		case world.Clock, world.Button:
			if !timePasses || b.Kind == world.Button && !b.On {
				continue
			}
			b.Elapsed++
			if b.Elapsed == b.Every {
				b.On = !b.On
				b.Elapsed = 0
			}
		default:
			if b.chip == nil {
				continue
			}
			if _, whole := m.chipAt(p); whole {
				b.chip = b.chip.tick(live.pinsOf(p))
			}
		}
		if b != *was {
			next[p] = new(b)
		}
	}
	return next
}

func (b *part) evaluateGate(back, left, right bool) {
	switch b.Kind {
	case world.Not:
		b.On = !back
	case world.Buffer:
		b.On = back
	case world.And:
		b.On = left && right
	case world.Or:
		b.On = left || right
	case world.Xor:
		b.On = left != right
	case world.Nand:
		b.On = !left || !right
	case world.Nor:
		b.On = !left && !right
	case world.Xnor:
		b.On = left == right
	default:
		if (left || right) && b.LastClock == world.ClockWasOff {
			b.On = back
		}
		b.LastClock = toClockSample(left || right)
	}
}

// countGates counts the gates, the flip-flops and the chips that are whole.
func (m model) countGates() (n int) {
	for p, b := range m {
		if _, whole := m.chipAt(p); b.Kind >= world.Not && b.Kind <= world.DFF || whole && b.Piece == 0 {
			n++
		}
	}
	return n
}
