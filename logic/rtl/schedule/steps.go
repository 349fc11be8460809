package schedule

import (
	"maps"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// cyclePlanner evaluates the three steps of a cycle symbolically. The levels of the clocks are constants there, so the
// detection of their edges folds away, and with it all of each step but what it really does.
type cyclePlanner struct {
	*plan
	program *Program
	// followers are the assignments of the edge phase that depend on the inputs alone. The cycle leaves them out, and
	// reads their values from the inputs instead.
	followers []assignment
	// phases are those of the plan without the followers.
	phases [edgePhaseIndex + 1]phase
}

// step is one step of a cycle.
type step struct {
	phases []phase
	// before and after have the nodes that stand for the slots of the inputs and of the followers, on each side of
	// the edge phase.
	before, after map[Variable]rtl.NodeID
}

func newCyclePlanner(p *plan, program *Program) *cyclePlanner {
	c := &cyclePlanner{plan: p, program: program, phases: p.phases}
	readsState := make([]bool, len(p.design.Nodes))
	for id, node := range p.design.Nodes {
		isState := node.Op == rtl.Read || node.Op == rtl.State && node.Value >= uint64(program.InputWords)
		readsState[id] = isState || readsState[node.A] || readsState[node.B] || readsState[node.C]
	}
	isFollower := map[Variable]bool{}
	for _, a := range slices.Concat(p.delays, p.levels) {
		if !readsState[a.value] {
			c.followers = append(c.followers, a)
			isFollower[a.slot] = true
		}
	}
	edgePhase := &c.phases[edgePhaseIndex]
	edgePhase.assignments = slices.DeleteFunc(slices.Clone(edgePhase.assignments), func(a assignment) bool {
		return a.write == nil && isFollower[a.slot]
	})
	return c
}

// getInputValues returns the nodes that stand for the inputs and the followers while clocks have the given level.
// The slots of the inputs have the clocks off throughout.
func (c *cyclePlanner) getInputValues(clocks table.Bits, isHigh bool) (inputs, all map[Variable]rtl.NodeID) {
	inputs = map[Variable]rtl.NodeID{}
	for index, mask := range clocks {
		inputs[Variable(index)] = c.addLeaf(Variable(index), ^mask)
		if isHigh {
			inputs[Variable(index)] = c.Apply(rtl.Or, inputs[Variable(index)], c.AddConstant(mask))
		}
	}
	all = maps.Clone(inputs)
	for _, a := range (block{c.graph, c.followers}).substitute(inputs).assignments {
		all[a.slot] = a.value
	}
	return inputs, all
}

// stepPlanner plans one step. The design has settled before it, so it leaves out whatever the step cannot affect.
type stepPlanner struct {
	*cyclePlanner
	step
	// previous has the nodes that stood for the inputs and the followers at the end of the step before.
	previous map[Variable]rtl.NodeID
	// isChanged marks the slots that may have changed since then.
	isChanged map[Variable]bool
}

// planStep returns the step that gives clocks a level. If setsData is true, the other inputs change too.
func (c *cyclePlanner) planStep(previous map[Variable]rtl.NodeID, clocks table.Bits, isHigh, setsData bool) step {
	inputs, after := c.getInputValues(clocks, isHigh)
	s := &stepPlanner{c, step{before: maps.Clone(previous), after: after}, previous, map[Variable]bool{}}
	maps.Copy(s.before, inputs)
	if setsData {
		s.previous = s.before
		for slot := range Variable(c.program.InputWords) {
			s.isChanged[slot] = true
		}
	}
	var wholePhases []phase
	for _, p := range c.phases[:edgePhaseIndex] {
		wholePhases = append(wholePhases, phase{block: p.substitute(s.before)})
		changing, _ := s.splitByChange(p.assignments)
		for _, a := range changing {
			s.isChanged[a.slot] = true
		}
		b := block{c.graph, changing}.substitute(s.before)
		s.step.phases = append(s.step.phases, phase{b, c.planLevelRepeat(wholePhases, b.assignments, c.program.Variables)})
	}
	s.step.phases = append(s.step.phases, s.planEdgePhase(wholePhases))
	return s.step
}

// splitByChange returns those of assignments whose values may have changed in the step so far, and the others.
func (s *stepPlanner) splitByChange(assignments []assignment) (changing, steady []assignment) {
	if len(assignments) == 0 {
		return nil, nil
	}
	oldValues := s.substituteValues(assignments, s.previous)
	newValues := s.substituteValues(assignments, s.before)
	isDependent := s.findDependents(s.isChanged)
	for index, a := range assignments {
		if newValues[index] != oldValues[index] || isDependent[newValues[index]] {
			changing = append(changing, a)
		} else {
			steady = append(steady, a)
		}
	}
	return changing, steady
}

// planEdgePhase returns the edge phase without the triggers whose levels are steady. levelPhases are the whole
// of the phases before it.
func (s *stepPlanner) planEdgePhase(levelPhases []phase) phase {
	whole := s.cyclePlanner.phases[edgePhaseIndex]
	_, steady := s.splitByChange(s.levels)
	values := maps.Clone(s.before)
	isSteady := map[Variable]bool{}
	for _, a := range steady {
		// A trigger that was on a moment ago cannot rise.
		values[a.slot] = rtl.One
		isSteady[a.slot] = true
	}
	whole.assignments = slices.DeleteFunc(slices.Clone(whole.assignments), func(a assignment) bool {
		return a.write == nil && isSteady[a.slot]
	})

	// A register that only a closed latch reads, for example, needs no repeat.
	controls := block{s.graph, slices.Concat(s.delays, s.levels)}.substitute(s.before)
	isRead := s.findReadSlots(append(levelPhases, phase{block: controls}))
	causes := slices.DeleteFunc(slices.Clone(s.repeatCauses), func(a assignment) bool {
		_, isFollower := s.after[a.slot]
		return a.slot != noVariable && !isFollower && !isRead[a.slot]
	})
	return phase{whole.substitute(values), s.substituteValues([]assignment{{value: s.joinValues(causes)}}, values)[0]}
}

// planSteps returns the values that the followers have in every state with clocks off, and the three steps.
func (c *cyclePlanner) planSteps(clocks table.Bits) (constants map[Variable]rtl.NodeID, data, rise, fall step) {
	_, constants = c.getInputValues(clocks, false)
	maps.DeleteFunc(constants, func(_ Variable, id rtl.NodeID) bool { return c.getNode(id).Op != rtl.Constant })
	data = c.planStep(constants, clocks, false, true)
	rise = c.planStep(data.after, clocks, true, false)
	return constants, data, rise, c.planStep(rise.after, clocks, false, false)
}

// storeValues returns the block that writes values to their slots.
func (c *cyclePlanner) storeValues(values map[Variable]rtl.NodeID) block {
	b := block{graph: c.graph}
	for _, slot := range slices.Sorted(maps.Keys(values)) {
		b.assignments = append(b.assignments, assignment{slot: slot, value: values[slot]})
	}
	return b
}

// IgnoresFall reports whether turning the pins in clocks off can change no output of design, and no register but
// the delay registers that follow those pins.
func IgnoresFall(design *rtl.Design, clocks table.Bits) bool {
	program := &Program{Design: design}
	c := newCyclePlanner(makePlan(program, nil), program)
	_, _, rise, fall := c.planSteps(clocks)
	if slices.ContainsFunc(fall.phases, func(p phase) bool { return len(p.assignments) > 0 }) {
		return false
	}
	return slices.Equal(c.outputs.substitute(rise.after).assignments, c.outputs.substitute(fall.after).assignments)
}
