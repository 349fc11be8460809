package world

import (
	"regexp"
	"slices"
	"strconv"
)

// A chip is a row of blocks. Every second one has an input at its back and an output at
// its front, as far as there are any, so that the wires of neighbouring pins do not touch.

// Length returns the number of blocks in the design's row.
func (d *Design) Length() int { return 2*max(len(d.Back), len(d.Front)) - 1 }

// Block returns the first block of a new chip of this design.
func (d *Design) Block(facing Dir) Block {
	return Block{Kind: d.Kind, Facing: facing, Design: d}
}

// Ports returns the ports at the back and at the front of one block of a chip. Either may be nil.
func (b Block) Ports() (back, front *Port) {
	if b.Design == nil || b.Piece%2 == 1 {
		return nil, nil
	}
	if i := int(b.Piece / 2); i < len(b.Design.Back) {
		back = &b.Design.Back[i]
	}
	if i := int(b.Piece / 2); i < len(b.Design.Front) {
		front = &b.Design.Front[i]
	}
	return back, front
}

// RowDirection returns the direction in which a chip's row runs.
func (b Block) RowDirection() Dir {
	if b.Mirrored {
		return b.Facing.Right().Opposite()
	}
	return b.Facing.Right()
}

// ContinuesRow reports whether b is the piece that follows previous in a chip's row, given that they are adjacent.
func (b Block) ContinuesRow(previous Block) bool {
	return b.Design != nil && b.Design == previous.Design && b.Facing == previous.Facing &&
		b.Mirrored == previous.Mirrored &&
		b.Piece == previous.Piece+1
}

// Row yields all the blocks that belong with b when it is at pos: those of its whole chip, or else b alone. Only b
// itself has its label and its state.
func (b Block) Row(pos Pos) func(yield func(Pos, Block) bool) {
	return func(yield func(Pos, Block) bool) {
		if b.Design == nil {
			yield(pos, b)
			return
		}
		for i := range b.Design.Length() {
			piece := Block{Kind: b.Kind, Facing: b.Facing, Mirrored: b.Mirrored, Design: b.Design, Piece: uint16(i)}
			if piece.Piece == b.Piece {
				piece = b
			}
			if !yield(pos.Toward(b.RowDirection(), i-int(b.Piece)), piece) {
				return
			}
		}
	}
}

// SetRow adds the blocks of [Block.Row].
func (w *BatchBuilder) SetRow(pos Pos, block Block) {
	for pos, piece := range block.Row(pos) {
		w.Set(pos, piece)
	}
}

var bitNamePattern = regexp.MustCompile(`^(.+)\[(0|[1-9][0-9]{0,8})\]$`)

// GroupNumberPins finds the numbers that pins form: A[0], A[1], … are the number A, unless a pin has that very name. It
// yields each number's name and the pin on each of its bits, in order of their first pins. A bit that has no pin is -1.
func GroupNumberPins(pins []string) func(yield func(name string, bits []int) bool) {
	return func(yield func(string, []int) bool) {
		index := make(map[string]int, len(pins))
		widths := map[string]int{}
		var names []string
		for i, pin := range pins {
			index[pin] = i + 1
			if match := bitNamePattern.FindStringSubmatch(pin); match != nil {
				widths[match[1]]++
				if widths[match[1]] == 1 {
					names = append(names, match[1])
				}
			}
		}
		for _, name := range names {
			bits := make([]int, widths[name])
			for bit := range bits {
				bits[bit] = index[name+"["+strconv.Itoa(bit)+"]"] - 1
			}
			if index[name] == 0 && !yield(name, bits) {
				return
			}
		}
	}
}

// groupPinsIntoPorts returns a bus for every 32 bits of each complete number in pins, and a wire for each other pin.
func groupPinsIntoPorts(pins []string) (list []Port) {
	// buses has those of each number, under its first pin.
	buses := map[int][]Port{}
	onBus := make([]bool, len(pins))
	for name, bits := range GroupNumberPins(pins) {
		first := slices.Min(bits)
		for low := 0; first >= 0 && low < len(bits); low += BusBits {
			bus := Port{name, true, low, bits[low:min(low+BusBits, len(bits))]}
			buses[first] = append(buses[first], bus)
			for _, pin := range bus.Pins {
				onBus[pin] = true
			}
		}
	}
	for i, name := range pins {
		list = append(list, buses[i]...)
		if !onBus[i] {
			list = append(list, Port{Name: name, Pins: []int{i}})
		}
	}
	return list
}
