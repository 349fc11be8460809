package schedule

import (
	"slices"

	"gatecraft/logic/rtl/profile"

	"gatecraft/logic/rtl"
)

// phase is one of the steps of settling that package rtl describes.
type phase struct {
	block
	// repeat, which is computed before the assignments, says whether settling must start again after them.
	repeat rtl.NodeID
}

// edgePhaseIndex is the index of the last phase. The feedback and the latch phase come before it.
const edgePhaseIndex = 2

// plan is a design as blocks of assignments to slots, all in one graph.
type plan struct {
	*graph
	phases  [edgePhaseIndex + 1]phase
	outputs block
	// delays and levels are the part of the edge phase that assigns the delay registers and the level that each
	// trigger had.
	delays, levels []assignment
	// repeatCauses has a value that is not zero when its slot, or else a memory, changes in the edge phase and so may
	// change the design further.
	repeatCauses []assignment
	// portBuffers has, for each write port, the first of three slots that can hold a write until a phase ends.
	portBuffers []Variable
}

// planner makes the plan of a program, and adds its slots.
type planner struct {
	plan
	program *Program
	// nodeIDs has the node in the graph of each node of the design.
	nodeIDs []rtl.NodeID
	// edges has the node that is 1 when a trigger rises.
	edges map[rtl.Trigger]rtl.NodeID
}

func makePlan(program *Program, sampled *profile.Profile) *plan {
	p := &planner{plan: plan{graph: newGraph()}, program: program, edges: map[rtl.Trigger]rtl.NodeID{}}
	program.addDesignSlots()
	p.copyNodes(sampled)
	p.phases = [edgePhaseIndex + 1]phase{p.planLevelPhase(rtl.Feedback), p.planLevelPhase(rtl.Latch), p.planEdgePhase()}
	for index := range edgePhaseIndex {
		p.phases[index].repeat = p.planLevelRepeat(p.phases[:index+1], p.phases[index].assignments, program.Variables)
	}
	p.outputs.graph = p.graph
	for index, output := range program.Design.Outputs {
		slot := Variable(program.InputWords + index)
		p.outputs.assignments = append(p.outputs.assignments, assignment{slot: slot, value: p.nodeIDs[output]})
	}
	for range program.Design.MemoryWrites {
		p.portBuffers = append(p.portBuffers, program.addSlot(1, 0))
		program.addSlot(rtl.LowMask(32), 0)
		program.addSlot(rtl.LowMask(64), 0)
	}
	return &p.plan
}

func (p *planner) copyNodes(sampled *profile.Profile) {
	p.nodeIDs = make([]rtl.NodeID, len(p.program.Design.Nodes))
	for id, node := range p.program.Design.Nodes {
		switch node.Op {
		case rtl.Input:
			p.nodeIDs[id] = p.addLeaf(Variable(node.Value), node.Mask)
		case rtl.State:
			p.nodeIDs[id] = p.readRegister(int(node.Value))
		default:
			node.A = p.nodeIDs[node.A]
			node.B = p.nodeIDs[node.B]
			node.C = p.nodeIDs[node.C]
			p.nodeIDs[id] = p.CopyNode(node)
		}
		if sampled != nil && sampled.SampleCount > 0 {
			p.setTrace(p.nodeIDs[id], &trace{isSet: sampled.GetNonZero(rtl.NodeID(id))})
		}
	}
}

func (p *planner) readRegister(index int) rtl.NodeID {
	slot := p.program.getRegisterSlot(index)
	return p.addLeaf(slot, p.program.Variables[slot].Mask)
}

// assignRegister returns the assignment of the register at index, which holds its value unless edge is set.
func (p *planner) assignRegister(index int, edge rtl.NodeID) assignment {
	register := &p.program.Design.Registers[index]
	present := p.readRegister(index)
	next := p.Select(p.nodeIDs[register.Enable], p.nodeIDs[register.Next], present)
	return assignment{slot: p.program.getRegisterSlot(index), value: p.Select(edge, next, present)}
}

func (p *planner) planLevelPhase(kind rtl.RegisterKind) phase {
	result := phase{block: block{graph: p.graph}}
	for index, register := range p.program.Design.Registers {
		if register.Kind == kind {
			result.assignments = append(result.assignments, p.assignRegister(index, rtl.One))
		}
	}
	return result
}

// planLevelRepeat returns the repeat of changing, which is some of the last of phases. A change needs another round
// only if that phase or an earlier one reads it, since the later ones see the new value anyway.
func (g *graph) planLevelRepeat(phases []phase, changing []assignment, variables []VariableInfo) rtl.NodeID {
	repeat := rtl.Zero
	if len(changing) == 0 {
		return repeat
	}
	isRead := g.findReadSlots(phases)
	for _, a := range changing {
		if isRead[a.slot] {
			repeat = g.Apply(rtl.Or, repeat, g.Apply(rtl.Xor, a.value, g.addLeaf(a.slot, variables[a.slot].Mask)))
		}
	}
	return repeat
}

// findReadSlots marks the slots on which the assignments of phases depend.
func (g *graph) findReadSlots(phases []phase) map[Variable]bool {
	var roots []rtl.NodeID
	for _, p := range phases {
		for _, a := range p.assignments {
			roots = append(roots, g.listInputsBesidesHold(a)...)
		}
	}
	isRead := map[Variable]bool{}
	for id, isInFanIn := range g.design.FindFanIn(roots) {
		if node := g.design.Nodes[id]; isInFanIn && node.Op == rtl.State {
			isRead[Variable(node.Value)] = true
		}
	}
	return isRead
}

// listInputsBesidesHold returns the nodes that a reads, but for the arm by which its slot keeps its value.
func (g *graph) listInputsBesidesHold(a assignment) []rtl.NodeID {
	switch mux := g.getNode(a.value); {
	case mux.Op == rtl.Mux && g.isSlotValue(mux.C, a.slot):
		return []rtl.NodeID{mux.A, mux.B}
	case mux.Op == rtl.Mux && g.isSlotValue(mux.B, a.slot):
		return []rtl.NodeID{mux.A, mux.C}
	}
	return []rtl.NodeID{a.value}
}

// detectEdges returns a node that is 1 when any of triggers has risen since the last edge phase.
func (p *planner) detectEdges(triggers ...rtl.Trigger) rtl.NodeID {
	anyEdge := rtl.Zero
	for _, trigger := range triggers {
		edge, exists := p.edges[trigger]
		if !exists {
			initial := uint64(1)
			if trigger.FiresAtStart {
				initial = 0
			}
			slot := p.program.addSlot(1, initial)
			level := p.nodeIDs[trigger.Node]
			edge = p.Apply(rtl.And, level, p.Invert(p.addLeaf(slot, 1)))
			p.edges[trigger] = edge
			p.levels = append(p.levels, assignment{slot: slot, value: level})
		}
		anyEdge = p.Apply(rtl.Or, anyEdge, edge)
	}
	return anyEdge
}

func (p *planner) planEdgePhase() phase {
	design := p.program.Design
	result := phase{block: block{graph: p.graph}}
	// Only a change to what a trigger or a register other than a flip-flop reads can make the design change again.
	isRegisterFedBack, isMemoryFedBack := findStateInFanIn(design, design.FindControlNodes())
	for index, register := range design.Registers {
		if register.Kind != rtl.FlipFlop && register.Kind != rtl.Delay {
			continue
		}
		edge := rtl.One
		if register.Kind == rtl.FlipFlop {
			edge = p.detectEdges(register.Triggers...)
		}
		a := p.assignRegister(index, edge)
		result.assignments = append(result.assignments, a)
		if register.Kind == rtl.Delay {
			p.delays = append(p.delays, a)
		}
		if isRegisterFedBack[index] {
			change := p.Apply(rtl.Xor, a.value, p.readRegister(index))
			p.repeatCauses = append(p.repeatCauses, assignment{slot: a.slot, value: change})
		}
	}
	for index, write := range design.MemoryWrites {
		port := &portWrite{int32(index), p.detectEdges(write.Trigger), p.nodeIDs[write.Enable], p.nodeIDs[write.Address]}
		result.assignments = append(result.assignments, assignment{value: p.nodeIDs[write.Data], write: port})
		if isMemoryFedBack[write.Memory] {
			p.repeatCauses = append(p.repeatCauses, assignment{slot: noVariable, value: port.edge})
		}
	}
	result.assignments = slices.Concat(result.assignments, p.levels)
	result.repeat = p.joinValues(p.repeatCauses)
	return result
}

// joinValues returns a node that is not zero if the value of any of assignments is not.
func (g *graph) joinValues(assignments []assignment) rtl.NodeID {
	joined := rtl.Zero
	for _, a := range assignments {
		joined = g.Apply(rtl.Or, joined, a.value)
	}
	return joined
}

// findStateInFanIn marks the registers and memories that the nodes marked in fanIn read.
func findStateInFanIn(design *rtl.Design, fanIn []bool) (isRegisterRead, isMemoryRead []bool) {
	isRegisterRead = make([]bool, len(design.Registers))
	isMemoryRead = make([]bool, len(design.Memories))
	for id, isRead := range fanIn {
		switch node := design.Nodes[id]; {
		case isRead && node.Op == rtl.State:
			isRegisterRead[node.Value] = true
		case isRead && node.Op == rtl.Read:
			isMemoryRead[node.Value] = true
		}
	}
	return isRegisterRead, isMemoryRead
}
