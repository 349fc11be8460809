package bitparallel

import (
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

// MaxCopyCount is the most copies in one [Copies].
const MaxCopyCount = laneCount

// Copies is some copies of one design, each with its own state, that take their steps together. It is for one
// goroutine at a time.
type Copies struct {
	program    *Program
	count      int
	state      *laneState
	transposer *transposer
	// lastInputs and lastShared are the arguments of the last step. isLoaded is set if they are not the staged pins.
	lastInputs, lastShared []uint64
	isLoaded               bool
	// wordCount counts the words of pins that have been transposed since [Copies.TakeWork].
	wordCount int
}

// NewCopies returns a copy for each of snapshots, which has 1 to [MaxCopyCount] states in which the design has settled.
func (p *Program) NewCopies(snapshots []rtl.Snapshot) *Copies {
	c := &Copies{
		program: p, count: len(snapshots), state: newLaneState(p, len(snapshots)), transposer: newTransposer(p.kernels),
		lastInputs: make([]uint64, len(snapshots)*p.countInputWords()), lastShared: make([]uint64, p.countInputWords()),
	}
	for index, snapshot := range snapshots {
		c.Load(index, snapshot)
	}
	return c
}

// Load puts the copy at index into the state of snapshot, in which the design must have settled.
func (c *Copies) Load(index int, snapshot rtl.Snapshot) {
	for wordIndex, word := range c.program.pins {
		c.state.writeLane(word, index, snapshot.Inputs[wordIndex])
	}
	for register, word := range c.program.registers {
		c.state.writeLane(word, index, snapshot.Registers[register])
	}
	for memory, words := range c.program.memories {
		width := c.program.design.Memories[memory].Width
		for address, word := range words {
			c.state.writeLane(word, index, snapshot.Memories[memory].ReadWord(address, width))
		}
	}
	c.isLoaded = true
}

// Save returns the state of the copy at index.
func (c *Copies) Save(index int) rtl.Snapshot {
	readWords := func(words []bitWord) table.Bits {
		values := make([]uint64, len(words))
		for wordIndex, word := range words {
			values[wordIndex] = c.state.readLane(word, index)
		}
		return values
	}
	snapshot := rtl.Snapshot{Inputs: readWords(c.program.pins), Registers: readWords(c.program.registers)}
	for memoryIndex, memory := range c.program.design.Memories {
		image := memory.Initial
		if words := c.program.memories[memoryIndex]; words != nil {
			image = memimage.FromWords(readWords(words), memory.Width)
		}
		snapshot.Memories = append(snapshot.Memories, image)
	}
	return snapshot
}

// Step gives every copy its inputs, lets it settle, and writes its outputs.
//
// inputs has the words of the input pins of each copy in turn. shared is nil, or has the levels of the pins that all
// copies have in common, which are off in inputs. outputs has a record of equal length for each copy, which starts with
// the words of its output pins. It is written only if an output may have changed, which hasChanged reports.
//
// If a copy does not settle, all copies keep the state that they had. Repeating the step in package machine then tells
// which of them oscillate.
func (c *Copies) Step(inputs, shared, outputs []uint64) (hasChanged, hasSettled bool) {
	if c.isLoaded {
		c.state.deriveTriggerLevels()
	}
	hasNewRecords := c.stageRecords(inputs)
	hasNewShared := c.stageSharedPins(shared)
	if !hasNewRecords && !hasNewShared {
		return false, true
	}
	hasSettled = c.state.settle()
	hasChanged = hasSettled && (c.isLoaded || c.state.changes&c.program.outputSources != 0)
	c.isLoaded = !hasSettled
	if hasChanged {
		c.writeOutputs(outputs)
	}
	return hasChanged, hasSettled
}

// stageRecords stages the pins in inputs, unless they are staged already, and reports whether it did.
func (c *Copies) stageRecords(inputs []uint64) (hasChanged bool) {
	if !c.isLoaded && areWordsEqual(inputs, c.lastInputs) {
		return false
	}
	copy(c.lastInputs, inputs)
	clear(c.lastShared)
	staged := c.state.getStagedPins()
	stride := c.program.countInputWords()
	for wordIndex := range stride {
		c.transposer.readWord(selectPinWord(staged, wordIndex), inputs[wordIndex:], stride, c.count)
	}
	c.wordCount += stride
	return true
}

// areWordsEqual is [slices.Equal] for a and b of equal length. It compares arrays, which takes vector instructions.
func areWordsEqual(a, b []uint64) bool {
	const chunkWords = 64
	for ; len(a) >= chunkWords; a, b = a[chunkWords:], b[chunkWords:] {
		if *(*[chunkWords]uint64)(a) != *(*[chunkWords]uint64)(b) {
			return false
		}
	}
	return slices.Equal(a, b)
}

// stageSharedPins stages the shared pins that have changed, and reports whether there are any.
func (c *Copies) stageSharedPins(shared []uint64) (hasChanged bool) {
	staged := c.state.getStagedPins()
	for wordIndex, levels := range shared {
		for pins := levels ^ c.lastShared[wordIndex]; pins != 0; pins &= pins - 1 {
			bit := bits.TrailingZeros64(pins)
			staged[64*wordIndex+bit] = newVector(-(levels >> bit & 1))
			hasChanged = true
		}
		c.lastShared[wordIndex] = levels
	}
	return hasChanged
}

func (c *Copies) writeOutputs(outputs []uint64) {
	c.state.evaluate(outputPhase)
	c.state.changes = 0
	stride := len(outputs) / c.count
	for wordIndex := range c.program.outputs {
		c.transposer.writeWord(outputs[wordIndex:], stride, c.count, c.state.slots, &c.program.outputs[wordIndex])
	}
	c.wordCount += len(c.program.outputs)
}

// TakeWork returns the estimated time of the steps since the last call, in gate evaluations of about 2 ns.
func (c *Copies) TakeWork() int64 {
	cost := c.program.kernels.estimateCost(c.state.instructionCount, c.wordCount)
	c.state.instructionCount = 0
	c.wordCount = 0
	return (stepCost + cost) / workUnitCost
}
