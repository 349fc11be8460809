package yosys

import (
	"errors"
	"fmt"
	"math/big"
	"slices"

	"gatecraft/logic/rtl"
)

// memory is an array of the flattened design.
type memory struct {
	memoryDefinition
	name string
	// initial has the first words.
	initial []*big.Int
	reads   []readPort
	// writes are in ascending priority.
	writes []writePort
}

type readPort struct {
	origin        *cell
	address, data signal
	// flipFlop is nil for an asynchronous port. Otherwise it registers data, and its input D is not connected yet.
	flipFlop *cell
	// isTransparentTo reports whether a clocked port reads the data that the write port with writeID is writing.
	isTransparentTo func(writeID int) bool
}

type writePort struct {
	origin *cell
	// id is the number by which read ports refer to the port.
	id                           int
	clock, enable, address, data signal
	isClocked, isRisingEdge      bool
}

var (
	memoryReadType  = newOperation("ADDR", lowerMemoryRead)
	memoryWriteType = newCellType(roleMemoryWrite, "CLK EN ADDR DATA", "")
)

// reserveMemory returns a memory without ports, unless definition exceeds a limit.
func (f *flattener) reserveMemory(name string, definition memoryDefinition) (*memory, error) {
	if definition.Width < 1 || definition.Width > maxMemoryWidth || definition.Depth < 1 ||
		definition.Depth > maxMemoryDepth {
		return nil, fmt.Errorf("has %d words of %d bits, expected 1 to %d words of 1 to %d bits",
			definition.Depth, definition.Width, maxMemoryDepth, maxMemoryWidth)
	}
	f.memoryWordCount += definition.Depth * ((definition.Width-1)/machineWordBits + 1)
	if f.memoryWordCount > maxTotalMemoryWords {
		return nil, fmt.Errorf("brings all memories to more than the limit of %d words of 64 bits", maxTotalMemoryWords)
	}
	return &memory{memoryDefinition: definition, name: name}, nil
}

// setInitialWord replaces the bits that mask selects in the word at index, if the memory has such a word.
func (m *memory) setInitialWord(index int, value, mask *big.Int) {
	if index < 0 || index >= m.Depth || index >= len(m.initial) && value.Sign() == 0 {
		return
	}
	if index >= len(m.initial) {
		m.initial = append(m.initial, slices.Repeat([]*big.Int{new(big.Int)}, index+1-len(m.initial))...)
	}
	kept := new(big.Int).AndNot(m.initial[index], mask)
	m.initial[index] = kept.Or(kept, new(big.Int).And(value, mask))
}

// addPortCells adds m to the netlist, with cells for its ports.
func (f *flattener) addPortCells(m *memory) error {
	if len(m.reads)*len(m.writes)*m.Width > maxConnectionBits {
		return fmt.Errorf("has %d read ports and %d write ports, whose product with its width exceeds the limit of %d",
			len(m.reads), len(m.writes), maxConnectionBits)
	}
	for _, write := range m.writes {
		if !write.isClocked {
			return errors.New("has a write port without a clock: write it on a clock edge")
		}
		write.origin.memory = m
		writeCell := write.origin.deriveCell(memoryWriteType, write.clock, write.enable, write.address, write.data)
		writeCell.parameters = parameters{{"CLK_POLARITY", formatFlag(write.isRisingEdge)}}
		f.cells = append(f.cells, writeCell)
	}
	for _, read := range m.reads {
		read.origin.memory = m
		if read.flipFlop == nil {
			f.cells = append(f.cells, read.origin.deriveCell(memoryReadType, read.address, read.data))
			continue
		}
		read.flipFlop.signals[slices.Index(read.flipFlop.inputs, "D")] = f.addBypassedRead(m, read)
		f.cells = append(f.cells, read.flipFlop)
	}
	f.memories = append(f.memories, m)
	return nil
}

// addBypassedRead returns the word that the clocked port read takes at its next edge.
func (f *flattener) addBypassedRead(m *memory, read readPort) signal {
	data := f.addOperation(read.origin, memoryReadType, m.Width, read.address)
	for _, write := range m.writes {
		if !read.isTransparentTo(write.id) || len(f.cells) > maxCellCount {
			continue
		}
		isSameAddress := f.addOperation(read.origin, equalType, 1, read.address, write.address)
		written := f.addOperation(read.origin, bitwiseMuxType, m.Width, data, write.data, write.enable)
		data = f.addOperation(read.origin, muxType, m.Width, data, written, isSameAddress)
	}
	if len(f.cells) > maxCellCount {
		f.problems.addProblem(fmt.Sprintf("the design has more than the limit of %d cells", maxCellCount))
	}
	return data
}

func formatFlag(isSet bool) constant {
	if isSet {
		return "1"
	}
	return "0"
}

// gatherIndex returns the input ADDR of the port c, less the address of the first word.
func (l *lowerer) gatherIndex(c *cell) rtl.Word {
	const offsetBits = 32
	address := c.getSignal("ADDR")
	offset := int64(c.memory.Offset)
	switch {
	case offset > 0:
		// In this width, an address below the offset wraps around to beyond the depth.
		width := max(len(address), offsetBits)
		return l.SubtractWords(l.gatherWord(address.resize(width, false)), l.ConstantWord(big.NewInt(offset), width))
	case offset < 0:
		// A negative address is in two's complement.
		return l.AddWords(l.gatherWord(address), l.ConstantWord(new(big.Int).Abs(big.NewInt(offset)), len(address)))
	}
	return l.gatherWord(address)
}

func lowerMemoryRead(l *lowerer, c *cell) rtl.Word {
	return l.ReadMemory(l.memories[c.memory], l.gatherIndex(c))
}

// connectMemoryWrite adds a write port for each run of data bits that have the same enable.
func (l *lowerer) connectMemoryWrite(c *cell) {
	write := rtl.WritePort{
		Trigger: rtl.Trigger{Node: l.applyPolarity(c.getSignal("CLK")[0], c.hasFlag("CLK_POLARITY"))},
		Address: l.gatherIndex(c), Data: l.gatherWord(c.getSignal("DATA")),
	}
	enables := c.getSignal("EN")
	for start := 0; start < len(enables); {
		length := l.measureRun(enables[start:], 0)
		write.Enable = l.gatherBit(enables[start])
		write.Mask = makeMask(start, length)
		if write.Enable != rtl.Zero {
			l.WriteMemory(l.memories[c.memory], write)
		}
		start += length
	}
}

// makeMask returns the value that has length ones, from the bit at start on.
func makeMask(start, length int) *big.Int {
	mask := new(big.Int).Lsh(big.NewInt(1), uint(length))
	return mask.Lsh(mask.Sub(mask, big.NewInt(1)), uint(start))
}
