package chip

import (
	"encoding/binary"
	"errors"

	"gatecraft/logic/rtl"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// The Bits of a [world.ChipState] are a byte for the form, and then bits that fill bytes from the lowest. They are
// stored in worlds and blueprints, so the order of a definition's parts is part of their formats.
const (
	// formFlipFlops has each pin and then each flip-flop, with macros expanded as in legacy_state.go.
	// It is still written for a chip with neither macros nor loops, where it equals formSettled.
	formFlipFlops = 1
	// formFull has each part that is not instant and, after each flip-flop, whether it is armed. Macros are expanded in
	// the same way. It is only read.
	formFull = 2
	// formSettled has each pin, flip-flop and part on a loop, and then the registers of each macro, but for its delay
	// registers. The state's memories are those of the macros in order, and nil for one that is read-only.
	formSettled = 3
)

// ErrState is the error of a state that no chip of its definition can have had.
var ErrState = errors.New("its state belongs to another chip: remove the state, and it starts afresh")

// stateLayout describes the states that are written for a definition.
type stateLayout struct {
	form byte
	// nets lists the nets whose levels are stored.
	nets                  []Net
	bitCount, memoryCount int
}

func newStateLayout(d *Def) stateLayout {
	layout := stateLayout{form: formFlipFlops}
	if len(d.Macros) > 0 || d.topology.hasLoop {
		layout.form = formSettled
	}
	for net := range Net(len(d.Parts)) {
		if op := d.Parts[net].Op; op == Input || op.IsFlipFlop() || d.topology.isOnLoop[net] && op != MacroInstance {
			layout.nets = append(layout.nets, net)
		}
	}
	layout.bitCount = len(layout.nets)
	for _, instance := range d.Macros {
		layout.memoryCount += len(instance.Macro.Design.Memories)
		for _, register := range instance.Macro.Design.Registers {
			layout.bitCount += countStoredBits(register)
		}
	}
	return layout
}

func countStoredBits(register rtl.Register) int {
	if register.Kind == rtl.Delay {
		return 0
	}
	return register.Width
}

func countStateBytes(bitCount int) int { return 1 + (bitCount+7)/8 }

// bitWriter appends bits to a state.
type bitWriter struct {
	data     []byte
	bitCount int
}

// writeBits appends value, which has no bit beyond width. width is at most 64.
func (w *bitWriter) writeBits(value uint64, width int) {
	if used := w.bitCount % 8; used != 0 {
		w.data[len(w.data)-1] |= byte(value << used)
		value >>= 8 - used
	}
	w.bitCount += width
	w.data = binary.LittleEndian.AppendUint64(w.data, value)[:countStateBytes(w.bitCount)]
}

// bitReader reads the bits of a state whose length has been checked.
type bitReader struct {
	state    string
	position int
}

func (r *bitReader) readBit() bool {
	isOn := r.state[1+r.position/8]>>(r.position%8)&1 != 0
	r.position++
	return isOn
}

func (r *bitReader) readBits(width int) (value uint64) {
	for bit := range width {
		value |= convertToBit(r.readBit()) << bit
	}
	return value
}

func convertToBit(isOn bool) uint64 {
	if isOn {
		return 1
	}
	return 0
}

// encodeState returns the state of a settled chip. getLevel and getMacro return the pieces of its [Levels].
func (d *Def) encodeState(getLevel func(Net) bool, getMacro func(index int) rtl.Snapshot) world.ChipState {
	layout := &d.analyze().stateLayout
	w := bitWriter{data: append(make([]byte, 0, countStateBytes(layout.bitCount)+8), layout.form)}
	for _, net := range layout.nets {
		w.writeBits(convertToBit(getLevel(net)), 1)
	}
	memories := make([]memimage.Image, 0, layout.memoryCount)
	for index, instance := range d.Macros {
		snapshot := getMacro(index)
		for i, value := range snapshot.Registers {
			width := countStoredBits(instance.Macro.Design.Registers[i])
			w.writeBits(value&rtl.LowMask(width), width)
		}
		for i, image := range snapshot.Memories {
			if !instance.Macro.isWritable[i] {
				image = nil
			}
			memories = append(memories, image)
		}
	}
	return world.NewChipState(string(w.data), memories)
}

// decodeState is the inverse of [Def.encodeState], for a state that has been checked.
// It leaves out what [Def.completeLevels] derives.
func (d *Def) decodeState(state world.ChipState) Levels {
	l := d.newLevels()
	r := bitReader{state: state.Bits}
	for _, net := range d.stateLayout.nets {
		l.On[net] = r.readBit()
	}
	memoryIndex := 0
	for index, instance := range d.Macros {
		snapshot := instance.Macro.Design.MakeInitialSnapshot()
		for i, register := range instance.Macro.Design.Registers {
			snapshot.Registers[i] = r.readBits(countStoredBits(register))
		}
		for i, isWritable := range instance.Macro.isWritable {
			if isWritable {
				snapshot.Memories[i] = state.Memory(memoryIndex)
			}
			memoryIndex++
		}
		l.Macros[index] = snapshot
	}
	return l
}

// isCurrentForm reports whether state has the form that is written for d.
func (d *Def) isCurrentForm(state world.ChipState) bool {
	return state.Bits != "" && state.Bits[0] == d.analyze().stateLayout.form
}

// CheckState returns [ErrState] unless a chip of this definition can start from state.
func (d *Def) CheckState(state world.ChipState) error {
	isValid := state.IsZero()
	if d.isCurrentForm(state) {
		isValid = len(state.Bits) == countStateBytes(d.stateLayout.bitCount) && d.canHoldMemories(state.Memories())
	} else if state.Bits != "" {
		isValid = state.Memories() == nil && d.isLegacyState(state.Bits)
	}
	if !isValid {
		return ErrState
	}
	return nil
}

// canHoldMemories reports whether each of images fits the memory that it belongs to.
func (d *Def) canHoldMemories(images []memimage.Image) bool {
	for _, instance := range d.Macros {
		for i, memory := range instance.Macro.Design.Memories {
			if len(images) == 0 {
				return true
			}
			if image := images[0]; len(image) > 0 {
				last := image[len(image)-1]
				endOffset := int64(last.Index)*memimage.PageBytes + int64(len(last.Data))
				if !instance.Macro.isWritable[i] || endOffset > countMemoryBytes(memory) {
					return false
				}
			}
			images = images[1:]
		}
	}
	return len(images) == 0
}

func countMemoryBytes(memory rtl.Memory) int64 {
	return int64(memimage.CountWordBytes(memory.Width)) << memory.AddressBits
}

// StateBytes returns the length of the Bits of the states that are written for a chip of d.
func (d *Def) StateBytes() int { return countStateBytes(d.analyze().stateLayout.bitCount) }

// MemoryBytes returns the capacity of all writable memories of one chip.
func (d *Def) MemoryBytes() (byteCount int64) {
	for _, instance := range d.Macros {
		for i, memory := range instance.Macro.Design.Memories {
			if instance.Macro.isWritable[i] {
				byteCount += countMemoryBytes(memory)
			}
		}
	}
	return byteCount
}

// Levels returns what state stands for.
func (d *Def) Levels(state world.ChipState) (Levels, error) {
	if err := d.CheckState(state); err != nil {
		return Levels{}, err
	}
	if state.IsZero() {
		return d.Start(), nil
	}
	if !d.isCurrentForm(state) {
		return d.decodeLegacyState(state.Bits), nil
	}
	l := d.decodeState(state)
	d.completeLevels(l)
	return l, nil
}
