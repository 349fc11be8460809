package chip

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// copyCost is the fixed time of one tick of one copy, in gate evaluations.
const copyCost = 12

// Copies is some placed chips of one program. Each has its own state.
type Copies struct {
	program *Program
	// machine has a copy of the untimed region for each chip.
	machine *machine.Machine
	// packs, unless it is nil, takes busy copies over from the machine.
	packs                   *packSet
	chips                   []placedChip
	inputWords, outputWords int
	// inputs and outputs are as their getters describe. tickedInputs has the pins of each copy at its last tick.
	inputs, tickedInputs, outputs []uint64
	sharedInputs                  table.Bits
	// designInputs and designOutputs are scratch space for the pins of the untimed region's design.
	designInputs, designOutputs table.Bits
}

// placedChip is the state of one copy outside the machine.
type placedChip struct {
	// timed is nil if the program has no timed region.
	timed *timedEvaluator
	// unsettledStart is set until a copy that started from unsettled levels has settled.
	unsettledStart *startingPoint
	// savedState is the state of the copy if isSaved, so that saving a world costs nothing for idle chips.
	savedState         world.ChipState
	isSaved, hasTicked bool
}

// Place returns a copy for each of states, which have passed [Program.CheckState]. Their pins are off until they are
// set.
func (p *Program) Place(states []world.ChipState) *Copies {
	c := &Copies{
		program: p, machine: p.code.program.NewMachine(len(states)), chips: make([]placedChip, len(states)),
		inputWords: p.InputWords(), outputWords: p.OutputWords(),
	}
	c.inputs = make([]uint64, len(states)*c.inputWords)
	c.tickedInputs = make([]uint64, len(c.inputs))
	c.outputs = make([]uint64, len(states)*c.outputWords)
	c.sharedInputs = make(table.Bits, c.inputWords)
	c.designInputs = table.NewBits(len(p.code.design.Pins.Inputs))
	c.designOutputs = table.NewBits(len(p.code.design.Pins.Outputs))
	c.Reset(states)
	return c
}

// Reset gives each copy one of states, as [Program.Place] does.
func (c *Copies) Reset(states []world.ChipState) {
	clear(c.inputs)
	clear(c.sharedInputs)
	clear(c.outputs)
	c.packs = newPackSet(c)
	p := c.program
	var start *startingPoint
	for index, state := range states {
		if state.IsZero() {
			start = p.loadStart()
		} else if index == 0 || state != states[index-1] {
			start = p.makeStartingPoint(state)
		}
		chip := &c.chips[index]
		*chip = placedChip{savedState: state, isSaved: true}
		c.machine.Load(index, start.snapshot)
		if p.timed != nil {
			chip.timed = newTimedEvaluator(p.timed, start.levels)
		}
		if !start.isSettled {
			chip.unsettledStart = start
		}
		for pin := 0; !state.IsZero() && pin < len(p.def.Outputs); pin++ {
			c.getOutputs(index).Put(pin, start.levels.On[p.def.Outputs[pin].Net])
		}
	}
	c.machine.TakeWork()
}

// Inputs returns the pins of all copies, [Program.InputWords] words for each, for the caller to set between ticks.
// This slice and the next two stay the same for the life of c.
func (c *Copies) Inputs() []uint64 { return c.inputs }

// SharedInputs returns the words of one copy's pins that are ORed into those of every copy, such as a common clock.
func (c *Copies) SharedInputs() []uint64 { return c.sharedInputs }

// Outputs returns the outputs of all copies, [Program.OutputWords] words for each. They are off until a copy has
// settled once. The bit after the last output of a copy is on while it is oscillating.
func (c *Copies) Outputs() []uint64 { return c.outputs }

func (c *Copies) getOutputs(index int) table.Bits {
	return c.outputs[index*c.outputWords:][:c.outputWords]
}

// Exact reports whether the copies have a timed region, and so could take long to settle.
func (c *Copies) Exact() bool { return c.program.timed != nil }

// gatherPins writes the pins of one copy to the start of c.designInputs, and reports whether it needs a tick.
func (c *Copies) gatherPins(index int) (isDirty bool) {
	offset := index * c.inputWords
	isDirty = !c.chips[index].hasTicked
	for word, shared := range c.sharedInputs {
		levels := c.inputs[offset+word] | shared
		c.designInputs[word] = levels
		isDirty = isDirty || levels != c.tickedInputs[offset+word]
	}
	return isDirty
}

// WorkAhead does the slow part of the next [Copies.Tick] of indexes for about allowance, and reports whether all of it
// is done. It changes no output or state, and a later call continues with the copies whose inputs are the same.
func (c *Copies) WorkAhead(indexes []int32, allowance int64) (work int64, isDone bool) {
	for _, index := range indexes {
		timed := c.chips[index].timed
		if timed == nil || !c.gatherPins(int(index)) {
			continue
		}
		isDone := timed.advanceAttempt(c.designInputs[:c.inputWords], allowance-work)
		work += timed.takeWork()
		if !isDone {
			return work, false
		}
	}
	return work, true
}

// Tick settles those of the copies at indexes whose inputs have changed. The first call after [Program.Place] or
// [Copies.Reset] must list all. It returns the time that it took, in gate evaluations, and whether any output may have
// changed.
func (c *Copies) Tick(indexes []int32) (work int64, hasChanged bool) {
	if c.packs != nil {
		indexes, work, hasChanged = c.packs.tick(indexes)
	}
	for _, index := range indexes {
		work++
		if c.gatherPins(int(index)) {
			work += c.tickCopy(int(index))
			hasChanged = true
		}
	}
	return work + c.machine.TakeWork(), hasChanged
}

// tickCopy settles one copy with the pins in c.designInputs, and returns the work outside the machine.
func (c *Copies) tickCopy(index int) (work int64) {
	chip := &c.chips[index]
	pins := c.designInputs[:c.inputWords]
	copy(c.tickedInputs[index*c.inputWords:], pins)
	chip.hasTicked = true
	outputs := c.getOutputs(index)
	outputCount := len(c.program.def.Outputs)

	hasSettled := chip.timed == nil || chip.timed.settle(pins)
	if hasSettled {
		if chip.timed != nil {
			chip.timed.readExports(c.designInputs[c.inputWords:])
		}
		if chip.unsettledStart != nil {
			work += c.leaveUnsettledStart(index)
		}
		hasSettled = c.machine.Step(index, c.designInputs, c.designOutputs)
	}
	if hasSettled {
		chip.isSaved = false
		wordCount := copy(outputs, c.designOutputs[:countWords(outputCount)])
		if chip.timed != nil {
			chip.timed.setUntimedExports(c.designOutputs[wordCount:])
		}
	}
	outputs.Put(outputCount, !hasSettled)
	if chip.timed != nil {
		work += chip.timed.takeWork()
	}
	return work + copyCost
}

// leaveUnsettledStart prepares the machine for the first tick of one copy, whose inputs are in c.designInputs.
func (c *Copies) leaveUnsettledStart(index int) (work int64) {
	start := c.chips[index].unsettledStart
	c.chips[index].unsettledStart = nil
	untimed := c.program.untimed
	if !start.isTriggerPending && !untimed.hasClockChanged(start.pins, c.designInputs) {
		return 0
	}
	levels := untimed.applyFirstTick(start.levels, c.designInputs)
	c.program.code.loadCopy(c.machine, index, untimed.makeSnapshot(levels, c.designInputs))
	return partCost * int64(len(levels.On))
}

// State returns the state of one copy, as [Program.Place] takes it.
func (c *Copies) State(index int) world.ChipState {
	chip := &c.chips[index]
	if c.packs != nil {
		c.packs.discardOutdatedStates(index)
	}
	if !chip.isSaved {
		chip.savedState = c.program.encodeState(c.saveSnapshot(index), chip.timed)
		chip.isSaved = true
	}
	return chip.savedState
}

// saveSnapshot returns the state of the optimized design in one copy, whichever back end holds it.
func (c *Copies) saveSnapshot(index int) rtl.Snapshot {
	if c.packs.isParallel(index) {
		return c.packs.saveCopy(index)
	}
	return c.machine.Save(index)
}

// Memo is the state of all copies, to compare with later.
type Memo struct{ states []world.ChipState }

// Memo returns the present state.
func (c *Copies) Memo() (memo Memo) {
	memo.states = slices.Grow(memo.states, len(c.chips))
	for index := range c.chips {
		memo.states = append(memo.states, c.State(index))
	}
	return memo
}

// Repeats reports whether the copies are in the state memo again.
func (c *Copies) Repeats(memo Memo) bool {
	for index, state := range memo.states {
		if !c.State(index).Equal(state) {
			return false
		}
	}
	return true
}
