package bitparallel

import "gatecraft/logic/rtl"

// phase is a set of assignments that happen at once, or the reading of some values.
type phase uint8

// The phases of a step, in order. The three from edgePhase on make up the third settling step of package rtl.
const (
	inputPhase phase = iota
	feedbackPhase
	latchPhase
	// edgePhase writes flip-flops and memories, and triggerPhase records the level of each trigger.
	edgePhase
	delayPhase
	triggerPhase
	outputPhase
	phaseCount
)

// phaseSet has a bit for each phase.
type phaseSet uint8

// sourceSet has a bit for each class of source. A gate is evaluated again only when a class that it reads has changed.
type sourceSet uint8

const (
	dataPins sourceSet = 1 << iota
	// controlPins are those that a trigger or the enable of a latch depends on.
	controlPins
	feedbackBits
	latchBits
	// edgeBits are those of flip-flops and memories.
	edgeBits
	delayBits
	lastLevelBits

	registerBits = feedbackBits | latchBits | edgeBits | delayBits
	allSources   = dataPins | controlPins | registerBits | lastLevelBits
)

// assignment gives the source target the level of value in the lanes in which condition is 1.
type assignment struct{ target, value, condition literal }

// plan is the assignments that settle a bit design, and the values that are read from it.
type plan struct {
	*bitDesign
	assignments [phaseCount][]assignment
	// anyRise is 1 if a trigger has risen.
	anyRise literal
	outputs []literal
	// sources has for each node the classes that it depends on, and readers the phases that depend on it.
	sources []sourceSet
	readers []phaseSet
	// buffers has the gate that copies each bit of state that an assignment reads directly.
	buffers map[literal]literal
}

func newPlan(design *bitDesign) *plan {
	p := &plan{bitDesign: design, outputs: design.listOutputs(), buffers: map[literal]literal{}}
	for index := range design.design.Registers {
		p.planRegister(index)
	}
	for _, write := range design.design.MemoryWrites {
		p.planMemoryWrite(write)
	}
	for _, id := range p.triggers {
		p.anyRise = p.or(p.anyRise, p.detectRise(id))
		p.addAssignment(triggerPhase, assignment{target: p.lastLevels[id], value: p.getLevel(id), condition: alwaysOn})
	}
	p.findReaders()
	p.findSources()
	return p
}

// addAssignment appends a to a phase. Assignments are carried out in place, so a reads state only through buffers.
func (p *plan) addAssignment(to phase, a assignment) {
	a.value = p.bufferState(a.value)
	a.condition = p.bufferState(a.condition)
	p.assignments[to] = append(p.assignments[to], a)
}

func (p *plan) bufferState(value literal) literal {
	if index := value.getNodeIndex(); index <= len(p.pins) || index >= p.sourceCount {
		return value
	}
	if _, exists := p.buffers[value]; !exists {
		p.buffers[value] = p.addBuffer(value)
	}
	return p.buffers[value]
}

func (p *plan) planRegister(index int) {
	register := &p.design.Registers[index]
	condition := p.getLevel(register.Enable)
	var to phase
	switch register.Kind {
	case rtl.Feedback:
		to = feedbackPhase
	case rtl.Latch:
		to = latchPhase
	case rtl.Delay:
		to = delayPhase
		condition = alwaysOn
	case rtl.FlipFlop:
		to = edgePhase
		hasRisen := alwaysOff
		for _, trigger := range register.Triggers {
			hasRisen = p.or(hasRisen, p.detectRise(trigger.Node))
		}
		condition = p.and(condition, hasRisen)
	}
	for bit, target := range p.registers[index] {
		p.addAssignment(to, assignment{target: target, value: p.values[register.Next].getBit(bit), condition: condition})
	}
}

func (p *plan) planMemoryWrite(write rtl.MemoryWrite) {
	memory := p.design.Memories[write.Memory]
	p.remainingGates -= memory.Width << memory.AddressBits
	if p.isOverLimit() {
		return
	}
	enable := p.and(p.getLevel(write.Enable), p.detectRise(write.Trigger.Node))
	conditions := p.decodeAddress(p.values[write.Address], memory.AddressBits, enable)
	data := p.values[write.Data]
	for address, condition := range conditions {
		for bit, target := range p.memories[write.Memory][address] {
			if write.Mask>>bit&1 != 0 {
				p.addAssignment(edgePhase, assignment{target: target, value: data.getBit(bit), condition: condition})
			}
		}
	}
}

// forEachRoot calls visit with each literal that a phase reads directly.
func (p *plan) forEachRoot(visit func(reader phase, root literal)) {
	for reader, assignments := range p.assignments {
		for _, a := range assignments {
			visit(phase(reader), a.value)
			visit(phase(reader), a.condition)
		}
	}
	visit(triggerPhase, p.anyRise)
	for _, output := range p.outputs {
		visit(outputPhase, output)
	}
}

// propagateToOperands adds the set of each gate to those of its operands.
func (p *plan) propagateToOperands(sets []phaseSet) {
	for index := len(p.nodes) - 1; index >= p.sourceCount; index-- {
		sets[p.nodes[index].a.getNodeIndex()] |= sets[index]
		sets[p.nodes[index].b.getNodeIndex()] |= sets[index]
	}
}

func (p *plan) findReaders() {
	p.readers = make([]phaseSet, len(p.nodes))
	p.forEachRoot(func(reader phase, root literal) { p.readers[root.getNodeIndex()] |= 1 << reader })
	p.propagateToOperands(p.readers)
}

// findSources classifies the nodes. A source that nothing reads has no class, so that its changes cost nothing.
func (p *plan) findSources() {
	p.sources = make([]sourceSet, len(p.nodes))
	latchControls := make([]phaseSet, len(p.nodes))
	for _, a := range p.assignments[latchPhase] {
		latchControls[a.condition.getNodeIndex()] = 1 << latchPhase
	}
	p.propagateToOperands(latchControls)
	for _, pin := range p.pins {
		switch index := pin.getNodeIndex(); {
		case p.readers[index]&(1<<triggerPhase)|latchControls[index] != 0:
			p.sources[index] = controlPins
		case p.readers[index] != 0:
			p.sources[index] = dataPins
		}
	}
	classes := [phaseCount]sourceSet{
		feedbackPhase: feedbackBits, latchPhase: latchBits, edgePhase: edgeBits, delayPhase: delayBits,
		triggerPhase: lastLevelBits,
	}
	// A bit of state that no assignment writes changes only when a snapshot is loaded, which counts as every class.
	for index := len(p.pins) + 1; index < p.sourceCount; index++ {
		p.sources[index] = edgeBits
	}
	for writer, assignments := range p.assignments {
		for _, a := range assignments {
			index := a.target.getNodeIndex()
			p.sources[index] = classes[writer]
			if phase(writer) == delayPhase && p.readers[index] == 0 {
				p.sources[index] = 0
			}
		}
	}
	for index := p.sourceCount; index < len(p.nodes); index++ {
		p.sources[index] = p.sources[p.nodes[index].a.getNodeIndex()] | p.sources[p.nodes[index].b.getNodeIndex()]
	}
}
