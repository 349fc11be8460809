package schedule

import (
	"maps"
	"slices"

	"gatecraft/logic/rtl"
)

// emitCycle returns [Program.Cycle].
func (c *compiler) emitCycle(searchEffort int) []Statement {
	shape := c.program.Shape
	planner := newCyclePlanner(c.plan, c.program)
	constants, data, rise, fall := planner.planSteps(shape.Clocks)
	outputs := c.plan.outputs.substitute(data.after)
	if shape.Watched == nil {
		// The outputs and the first phase of the rise read the same state, so as one block they share their nodes.
		first := max(slices.IndexFunc(rise.phases, func(p phase) bool { return len(p.assignments) > 0 }), 0)
		rise.phases[first].assignments = slices.Concat(outputs.assignments, rise.phases[first].assignments)
	}

	mainBlock := slices.MaxFunc(rise.phases, func(a, b phase) int { return len(a.assignments) - len(b.assignments) })
	emitRise := func(b block) []Statement {
		if len(b.assignments) < len(mainBlock.assignments) || c.program.Fallback != nil {
			return c.emitWholeBlock(b)
		}
		return c.emitTree(b, searchEffort)
	}
	pulse := slices.Concat(
		c.emitStep(planner, rise, constants, emitRise), c.emitStep(planner, fall, constants, c.emitWholeBlock))
	if shape.Watched != nil {
		stop := Statement{Opcode: If, A: c.program.StopSlot(), Branch: &Branch{Else: pulse}}
		pulse = append(c.emitWholeBlock(c.watchOutputs(outputs)), stop)
	}

	final := maps.Clone(fall.after)
	maps.DeleteFunc(final, func(slot Variable, _ rtl.NodeID) bool {
		_, isConstant := constants[slot]
		return isConstant || int(slot) < c.program.InputWords
	})
	return slices.Concat(
		c.emitStep(planner, data, constants, c.emitWholeBlock), pulse, c.emitWholeBlock(planner.storeValues(final)))
}

// emitStep returns the code of s. Where one round does not settle the design, that writes the slots which the cycle
// otherwise leaves alone, settles in the general way, and gives those slots the values in constants again.
func (c *compiler) emitStep(
	planner *cyclePlanner, s step, constants map[Variable]rtl.NodeID, emit func(block) []Statement,
) []Statement {
	return c.emitPhases(s.phases, emit, func(phaseIndex int) []Statement {
		values := s.before
		if phaseIndex == edgePhaseIndex {
			values = s.after
		}
		restored := maps.Clone(constants)
		for index, mask := range c.program.Shape.Clocks {
			word := planner.addLeaf(Variable(index), rtl.LowMask(64))
			restored[Variable(index)] = planner.Apply(rtl.And, word, planner.AddConstant(^mask))
		}
		return slices.Concat(c.emitWholeBlock(planner.storeValues(values)), []Statement{{Opcode: CallSettle}},
			c.emitWholeBlock(planner.storeValues(restored)))
	})
}

// watchOutputs adds to outputs the assignment of [Layout.StopSlot].
func (c *compiler) watchOutputs(outputs block) block {
	stop := assignment{slot: c.program.StopSlot()}
	for index, a := range outputs.assignments {
		changes := outputs.Apply(rtl.Xor, a.value, outputs.addLeaf(a.slot, rtl.LowMask(64)))
		watchedChanges := outputs.Apply(rtl.And, changes, outputs.AddConstant(c.program.Shape.Watched[index]))
		stop.value = outputs.Apply(rtl.Or, stop.value, watchedChanges)
	}
	outputs.assignments = slices.Concat([]assignment{stop}, outputs.assignments)
	return outputs
}
