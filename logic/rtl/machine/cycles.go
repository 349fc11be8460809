package machine

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/table"
)

const (
	// maxSteppedCycles is the number of cycles that a copy runs in steps before it looks again for machine code.
	maxSteppedCycles = 256
	// stepsPerCycle counts the step that sets the inputs and the two of the pulse.
	stepsPerCycle = 3
	// callsPerCompiledBatch is the fixed cost of a batch of cycles in machine code, in calls of the back end.
	callsPerCompiledBatch = 4
)

// RunCycles runs cycles on one copy, and returns how many it completed. It stops in one that does not settle, after
// the last step of it that does.
func (m *Machine) RunCycles(copyIndex int, cycles table.Cycles) (done int, hasSettled bool) {
	return m.RunWatchedCycles(copyIndex, cycles, nil)
}

// RunWatchedCycles is [Machine.RunCycles] that also stops at the first cycle in which an output that watched marks
// differs from what it was before the call. It writes the outputs of that cycle, and does not pulse its clocks.
func (m *Machine) RunWatchedCycles(copyIndex int, cycles table.Cycles, watched table.Bits) (done int, hasSettled bool) {
	c := &m.copies[copyIndex]
	if cycles.Clocks == nil {
		cycles.Clocks = make(table.Bits, m.program.scheduled.InputWords)
	}
	o := m.program.findOptimizer(schedule.Shape{Clocks: cycles.Clocks, Watched: watched})
	for done < cycles.Count {
		batch := cycles.Slice(done, cycles.Count)
		if o != nil {
			c.prepareBatch(o, &batch)
		}
		watch := outputWatch{mask: watched}
		isCompiled := o != nil && c.canRunCompiled(o.shape)
		maxStepped := maxSteppedCycles
		if watched != nil && done > 0 {
			// Machine code compares with the outputs at its start, which the last pulse may have changed.
			watch.baseline = cycles.GetOutputs(0)
			c.backend.ReadOutputs(batch.GetOutputs(0))
			if watch.hasChanged(batch.GetOutputs(0)) {
				isCompiled = false
				maxStepped = 1
			}
		}
		if !c.isSettled {
			maxStepped = 1
		}
		var count int
		if isCompiled {
			count, hasSettled = m.runCompiledBatch(c, o, batch)
		} else {
			batch = batch.Slice(0, min(batch.Count, maxStepped))
			count, hasSettled = m.runSteppedBatch(c, o, batch, watch)
		}
		if !hasSettled {
			c.resetActivity(m.program)
		}
		done += count
		if count < batch.Count {
			return done, hasSettled
		}
	}
	return done, true
}

// prepareBatch offers batch to o for its next profile, and moves c to the newest machine code of o if that is due.
func (c *runningCopy) prepareBatch(o *optimizer, batch *table.Cycles) {
	o.record(batch, func() rtl.Snapshot { return c.save(o.program) })
	if c.recentWork >= minSwitchWork || o.program.isEager {
		c.adoptModule(o.program, o.module.Load())
	}
}

// runCompiledBatch runs batch on c, which has machine code from o, and counts its work.
func (m *Machine) runCompiledBatch(c *runningCopy, o *optimizer, batch table.Cycles) (done int, hasSettled bool) {
	done, hasSettled = c.runCompiled(m.program, batch)
	c.isSettled = hasSettled
	work := c.takeWork(callsPerCompiledBatch) + int64(done)
	// A unit of this takes half as long as one of a single step, and a tick's budget needs them alike.
	m.work += work - work/2
	c.recentWork += work
	o.addWork(work)
	return done, hasSettled
}

// runSteppedBatch runs batch on c in steps, and counts its work. If o is nil, the cycles get no routine of their own,
// so c moves to the machine code for steps.
func (m *Machine) runSteppedBatch(c *runningCopy, o *optimizer, batch table.Cycles, watch outputWatch) (
	done int, hasSettled bool,
) {
	done, hasSettled = c.runSteps(batch, watch)
	c.isSettled = hasSettled
	stepCount := stepsPerCycle * int64(done+1)
	work := c.takeWork(stepCount)
	m.work += work
	if o == nil {
		c.considerStepCode(m.program, stepCount, work)
	} else {
		c.recentWork += work
		o.addWork(work)
	}
	return done, hasSettled
}

// AdoptInputs gives one copy the levels of all its inputs as [Machine.Load] does, so that no trigger fires. It undoes
// or anticipates a fall of clocks that the program ignores: see [Program.IgnoresFall].
func (m *Machine) AdoptInputs(copyIndex int, inputs table.Bits) {
	c := &m.copies[copyIndex]
	c.backend.AdoptInputs(inputs)
	m.work += c.takeWork(1)
}

// canRunCompiled reports whether c has machine code for shape, and has settled with the clocks of that off.
func (c *runningCopy) canRunCompiled(shape *schedule.Shape) bool {
	return c.isSettled && c.compiled != nil && c.compiled.Module().Program().Shape == shape &&
		!haveCommonBit(c.compiled.GetInputs(), shape.Clocks)
}

func haveCommonBit(a, b table.Bits) bool {
	for index, word := range b {
		if a[index]&word != 0 {
			return true
		}
	}
	return false
}

// outputWatch is the condition that stops [Machine.RunWatchedCycles]. The zero outputWatch never does.
type outputWatch struct {
	mask table.Bits
	// baseline has the outputs before the call. It is nil until the first cycle has run.
	baseline table.Bits
}

// hasChanged reports whether outputs differs from the baseline in a bit of the mask.
func (w outputWatch) hasChanged(outputs table.Bits) bool {
	for index, word := range w.mask {
		if (outputs[index]^w.baseline[index])&word != 0 {
			return true
		}
	}
	return false
}

// runCompiled runs cycles as machine code. That code keeps no state to go back to, so if the design does not settle,
// the cycles are run again in steps.
func (c *runningCopy) runCompiled(program *Program, cycles table.Cycles) (done int, hasSettled bool) {
	if !c.compiled.Module().CanFailInCycle() {
		return c.compiled.RunCycles(cycles)
	}
	start := c.save(program)
	done, hasSettled = c.compiled.RunCycles(cycles)
	if hasSettled {
		return done, true
	}
	c.compiled.Load(start)
	return c.runSteps(cycles.Slice(0, done+1), outputWatch{})
}

// runSteps is [Machine.RunWatchedCycles] with a call of the back end for each step.
func (c *runningCopy) runSteps(cycles table.Cycles, watch outputWatch) (done int, hasSettled bool) {
	inputs := slices.Clone(c.backend.GetInputs())
	if watch.mask != nil && watch.baseline == nil {
		watch.baseline = make(table.Bits, len(watch.mask))
		c.backend.ReadOutputs(watch.baseline)
	}
	hasClocks := haveCommonBit(cycles.Clocks, cycles.Clocks)
	for index := range cycles.Count {
		for word, levels := range cycles.GetInputs(index) {
			inputs[word] = inputs[word]&^cycles.Set[word] | levels
		}
		outputs := cycles.GetOutputs(index)
		if !c.backend.Step(inputs, outputs) {
			return index, false
		}
		if watch.hasChanged(outputs) {
			return index, true
		}
		if hasClocks && !c.pulse(inputs, cycles.Clocks) {
			return index, false
		}
	}
	return cycles.Count, true
}

// pulse turns clocks on and off in inputs, and settles after each.
func (c *runningCopy) pulse(inputs, clocks table.Bits) (hasSettled bool) {
	for word, mask := range clocks {
		inputs[word] |= mask
	}
	if !c.backend.Step(inputs, nil) {
		return false
	}
	for word, mask := range clocks {
		inputs[word] &^= mask
	}
	return c.backend.Step(inputs, nil)
}
