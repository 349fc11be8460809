package rtl

import (
	"math/big"
	"math/bits"

	"gatecraft/world/memimage"
)

// Builder makes a design out of words of any width. It does not simplify: package passes does.
type Builder struct {
	*Graph
	outputs []Word
}

// NewBuilder returns the builder of an empty design.
func NewBuilder(name string) *Builder {
	return &Builder{Graph: newGraph(&Design{Name: name}, false, false)}
}

// CountNodes returns the number of nodes so far, so that a front end can enforce a limit.
func (b *Builder) CountNodes() int { return len(b.design.Nodes) }

// AddInput adds an input pin for each of pinNames, and returns the word that has the first in its lowest bit.
func (b *Builder) AddInput(pinNames ...string) Word {
	offset := len(b.design.Pins.Inputs)
	b.design.Pins.Inputs = append(b.design.Pins.Inputs, pinNames...)
	firstIndex := offset / limbBits
	limbCount := countLimbs(offset+len(pinNames)) - firstIndex
	pins := b.makeWord(limbCount*limbBits, func(index int) NodeID {
		return b.addNode(Node{Op: Input, Value: uint64(firstIndex + index), Mask: LowMask(limbBits)})
	})
	return b.Slice(pins, offset%limbBits, len(pinNames))
}

// AddOutput adds an output pin for each bit of value. pinNames has their names, lowest bit first.
func (b *Builder) AddOutput(value Word, pinNames ...string) {
	b.design.Pins.Outputs = append(b.design.Pins.Outputs, pinNames...)
	b.outputs = append(b.outputs, value)
}

// WordRegister is a register of any width.
type WordRegister struct {
	// Value is what the register holds at present.
	Value      Word
	firstIndex int
}

// AddRegister adds a register that holds initial until [Builder.ConnectRegister] gives it a next value.
func (b *Builder) AddRegister(name string, kind RegisterKind, width int, initial *big.Int) WordRegister {
	register := WordRegister{firstIndex: len(b.design.Registers)}
	register.Value = b.makeWord(width, func(index int) NodeID {
		limbWidth := min(width-index*limbBits, limbBits)
		limbInitial := extractLimb(initial, index) & LowMask(limbWidth)
		b.design.Registers = append(b.design.Registers,
			Register{Name: name, Kind: kind, Width: limbWidth, Initial: limbInitial})
		return b.AddState(register.firstIndex + index)
	})
	return register
}

// ConnectRegister sets the inputs of register. next has the register's width. enable is 0 or 1, and is [One] for a
// [Feedback] or [Delay] register. triggers belong to a [FlipFlop].
func (b *Builder) ConnectRegister(register WordRegister, next Word, enable NodeID, triggers ...Trigger) {
	for index, limb := range next.limbs {
		target := &b.design.Registers[register.firstIndex+index]
		target.Next = limb
		target.Enable = enable
		target.Triggers = triggers
	}
}

// WordMemory is a memory whose words have any width.
type WordMemory struct {
	width, depth, firstIndex int
}

func (m WordMemory) countAddressBits() int { return bits.Len(uint(m.depth - 1)) }

// AddMemory adds a memory of depth words, at least 1. initial has its first words, and the others start as 0.
func (b *Builder) AddMemory(name string, width, depth int, initial []*big.Int) WordMemory {
	memory := WordMemory{width: width, depth: depth, firstIndex: len(b.design.Memories)}
	for index := range countLimbs(width) {
		limbWidth := min(width-index*limbBits, limbBits)
		words := make([]uint64, len(initial))
		for address, word := range initial {
			words[address] = extractLimb(word, index) & LowMask(limbWidth)
		}
		b.AddMemoryFromImage(name, limbWidth, depth, memimage.FromWords(words, limbWidth))
	}
	return memory
}

// AddMemoryFromImage is [Builder.AddMemory] for a width of at most 64. No word of initial may exceed that width.
func (b *Builder) AddMemoryFromImage(name string, width, depth int, initial memimage.Image) WordMemory {
	memory := WordMemory{width: width, depth: depth, firstIndex: len(b.design.Memories)}
	b.design.Memories = append(b.design.Memories,
		Memory{Name: name, Width: width, AddressBits: memory.countAddressBits(), Initial: initial})
	return memory
}

// decodeAddress returns address as an index into memory, and a node that is 1 while it is less than the depth.
func (b *Builder) decodeAddress(memory WordMemory, address Word) (index, isInRange NodeID) {
	width := max(address.width, bits.Len(uint(memory.depth)))
	depth := b.ConstantWord(big.NewInt(int64(memory.depth)), width)
	isInRange = b.IsLess(b.Slice(address, 0, width), depth, false)
	return b.truncate(address.getLimb(0), memory.countAddressBits()), isInRange
}

// ReadMemory returns the word of memory at address, or 0 for an address beyond its depth.
func (b *Builder) ReadMemory(memory WordMemory, address Word) Word {
	wordIndex, isInRange := b.decodeAddress(memory, address)
	return b.makeWord(memory.width, func(index int) NodeID {
		mask := LowMask(memory.width - index*limbBits)
		value := b.addNode(Node{Op: Read, A: wordIndex, Value: uint64(memory.firstIndex + index), Mask: mask})
		return b.Select(isInRange, value, Zero)
	})
}

// WritePort describes a write port for [Builder.WriteMemory].
type WritePort struct {
	Trigger Trigger
	// Enable is 0 or 1.
	Enable NodeID
	// Data has the width of the memory, and Mask selects the bits of it that are written.
	Address, Data Word
	Mask          *big.Int
}

// WriteMemory adds port to memory. It overrides the earlier ports, and ignores an address beyond the depth.
func (b *Builder) WriteMemory(memory WordMemory, port WritePort) {
	wordIndex, isInRange := b.decodeAddress(memory, port.Address)
	enable := b.Apply(And, port.Enable, isInRange)
	for index, data := range port.Data.limbs {
		mask := extractLimb(port.Mask, index) & LowMask(port.Data.getLimbWidth(index))
		if mask == 0 {
			continue
		}
		b.design.MemoryWrites = append(b.design.MemoryWrites, MemoryWrite{
			Memory: memory.firstIndex + index, Trigger: port.Trigger,
			Enable: enable, Address: wordIndex, Data: data, Mask: mask,
		})
	}
}

// Finish returns the design. The builder must not be used afterwards.
func (b *Builder) Finish() *Design {
	b.design.Outputs = b.Concatenate(b.outputs...).limbs
	b.design.Origins = NewOrigins(b.design)
	return b.design
}
