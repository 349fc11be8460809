package logic_test

import (
	"maps"
	"slices"

	"gatecraft/world"
)

// modelChip is the state of one chip, RAM or ROM. It never changes.
type modelChip struct {
	design *world.Design
	// inside is a chip's blocks, and words a memory's contents.
	inside model
	words  []uint32
	// pins is the inputs of its last tick. outputs is nil until it has settled once.
	pins, outputs []bool
	oscillating   bool
}

// knownStates says what the states that the engine has written stand for, so that the model need not read them.
type knownStates map[writtenState]*modelChip

type writtenState struct {
	design *world.Design
	inside string
}

func (k knownStates) chipOf(b world.Block) *modelChip {
	if b.Design == nil || b.Piece != 0 {
		return nil
	}
	key := writtenState{b.Design, string(b.ChipState.Encode())}
	if k[key] == nil {
		k[key] = (&modelChip{design: b.Design})
		if b.Design.Circuit != nil {
			k[key].inside = modelOf(b.Design.Circuit.Blocks, k)
		} else {
			k[key].words = make([]uint32, 1<<b.Design.Memory.AddressBits)
			copy(k[key].words, b.Design.Memory.ListWords(b.Design.Memory.CountWords()))
		}
	}
	return k[key]
}

func (b *part) port(face world.Dir) *world.Port {
	ports := b.Design.Back
	if face == b.Facing {
		ports = b.Design.Front
	}
	if face.Axis() != b.Facing.Axis() || b.Piece%2 == 1 || int(b.Piece/2) >= len(ports) {
		return nil
	}
	return &ports[b.Piece/2]
}

// piece returns where piece n belongs, given one block of a chip and its place.
func (b *part) piece(p world.Pos, n int) world.Pos {
	front := b.Facing.Offset()
	steps := int32(n) - int32(b.Piece)
	if b.Mirrored {
		steps = -steps
	}
	return p.Add(world.Pos{X: -front.Z * steps, Z: front.X * steps})
}

// chipAt returns the chip that a block is part of, if it is whole.
func (m model) chipAt(p world.Pos) (chip *modelChip, whole bool) {
	b := m.at(p)
	if b.Design == nil {
		return nil, false
	}
	for n := range 2*max(len(b.Design.Back), len(b.Design.Front)) - 1 {
		o := m.at(b.piece(p, n))
		if o.Design != b.Design || o.Facing != b.Facing || o.Mirrored != b.Mirrored || int(o.Piece) != n {
			return nil, false
		}
	}
	return m[b.piece(p, 0)].chip, true
}

func (l levels) pinsOf(p world.Pos) []bool {
	b := l.at(p)
	pins := make([]bool, len(b.Design.Inputs))
	for n, port := range b.Design.Back {
		bits := l.inputOn(b.piece(p, 2*n), b.Facing.Opposite())
		for i, pin := range port.Pins {
			pins[pin] = bits>>i&1 != 0
		}
	}
	return pins
}

func (c *modelChip) outputBits(port *world.Port) (bits uint32) {
	for i, pin := range port.Pins {
		bits |= boolToBit(c.outputs != nil && c.outputs[pin]) << i
	}
	return bits
}

func (c *modelChip) withoutOscillationMark() *modelChip {
	if !c.oscillating {
		return c
	}
	return &modelChip{design: c.design, inside: c.inside, outputs: c.outputs}
}

func bitsToNumber(pins []bool) (n uint32) {
	for i, on := range pins {
		n |= boolToBit(on) << i
	}
	return n
}

func appendBits(pins []bool, n uint32, width int) []bool {
	for i := range width {
		pins = append(pins, n>>i&1 != 0)
	}
	return pins
}

func (c *modelChip) tick(pins []bool) *modelChip {
	if c.pins != nil && slices.Equal(pins, c.pins) {
		return c
	}
	next := *c
	next.pins = pins
	if c.words != nil {
		next.tickMemory(c.pins)
		return &next
	}
	inside := maps.Clone(c.inside)
	for _, p := range c.design.Circuit.Inputs {
		inside.set(p, bitsToNumber(pins[:inside[p].bits()]))
		pins = pins[inside[p].bits():]
	}
	inside = inside.settled()
	if inside == nil {
		next.oscillating = true
		return &next
	}
	next.inside = inside
	next.outputs = nil
	next.oscillating = false
	live := inside.computeLevels()
	for _, p := range c.design.Circuit.Outputs {
		next.outputs = appendBits(next.outputs, live.displayedOn(p, world.East), inside[p].bits())
	}
	return &next
}

func (c *modelChip) tickMemory(was []bool) {
	a := c.design.Memory.AddressBits
	d := c.design.Memory.DataBits
	if write, clock := a+d, a+d+1; c.design.Kind == world.RAM && was != nil && c.pins[clock] && !was[clock] && was[write] {
		c.words = slices.Clone(c.words)
		c.words[bitsToNumber(was[:a])] = bitsToNumber(was[a:write])
	}
	c.outputs = appendBits(nil, c.words[bitsToNumber(c.pins[:a])], d)
}

// settled returns the model once a tick would change nothing, or nil if it or a chip in it oscillates.
// A state that comes round again saves waiting for the limit.
func (m model) settled() model {
	var kept model
	for tick := range 1000 + 16*m.countGates() + 1 {
		next := m.tick(false)
		for _, b := range next {
			if b.chip != nil && b.chip.oscillating {
				return nil
			}
		}
		if next.equal(m) {
			return next
		} else if next.equal(kept) {
			return nil
		}
		m = next
		if tick&(tick-1) == 0 {
			kept = m
		}
	}
	return nil
}

func (m model) equal(o model) bool {
	return maps.EqualFunc(m, o, func(a, b *part) bool {
		return a == b || a.Block == b.Block && (a.chip == b.chip ||
			a.chip.inside.equal(b.chip.inside) && slices.Equal(a.chip.words, b.chip.words) &&
				slices.Equal(a.chip.pins, b.chip.pins) && slices.Equal(a.chip.outputs, b.chip.outputs))
	})
}
