package profile

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

// wordAddress identifies a word of one of the memories of a design.
type wordAddress struct{ memoryIndex, address uint64 }

// simulator settles a design by the rules of package rtl. It evaluates all nodes only for a round in which a trigger
// has risen, and otherwise only those that triggers and registers without triggers read.
type simulator struct {
	design    *rtl.Design
	inputs    table.Bits
	registers []uint64
	// writtenWords overrides memories.
	memories     []memimage.Image
	writtenWords map[wordAddress]uint64

	values                           []uint64
	allOperations, controlOperations []operation
	// registersByKind has register indices.
	registersByKind [rtl.Delay + 1][]int
	// triggers has each node that is a trigger once. levels and hasRisen are indexed by node.
	triggers []rtl.NodeID
	levels   []uint64
	hasRisen []bool
	// evaluationBudget is the number of node evaluations that remain.
	evaluationBudget int
	// takeSample is nil once the present cycle has been sampled.
	takeSample func(values []uint64)
}

func newSimulator(design *rtl.Design, operations []operation, start rtl.Snapshot, evaluationBudget int) *simulator {
	nodeCount := len(design.Nodes)
	s := &simulator{
		design: design, inputs: slices.Clone(start.Inputs), registers: design.MakeInitialSnapshot().Registers,
		memories: start.Memories, writtenWords: map[wordAddress]uint64{}, evaluationBudget: evaluationBudget,
		values: make([]uint64, nodeCount), levels: make([]uint64, nodeCount), hasRisen: make([]bool, nodeCount),
	}
	copy(s.registers, start.Registers)
	for index, register := range design.Registers {
		s.registersByKind[register.Kind] = append(s.registersByKind[register.Kind], index)
		for _, trigger := range register.Triggers {
			s.triggers = append(s.triggers, trigger.Node)
		}
	}
	for _, write := range design.MemoryWrites {
		s.triggers = append(s.triggers, write.Trigger.Node)
	}
	slices.Sort(s.triggers)
	s.triggers = slices.Compact(s.triggers)
	for id, node := range design.Nodes {
		if node.Op == rtl.Constant {
			s.values[id] = node.Value
		}
	}
	s.allOperations = operations
	isControl := design.FindControlNodes()
	for _, o := range operations {
		if isControl[o.id] {
			s.controlOperations = append(s.controlOperations, o)
		}
	}
	// start has settled, so its triggers only give their levels.
	s.evaluate(s.controlOperations)
	s.detectEdges()
	return s
}

// runCycle runs the cycle of cycles at index, and calls takeSample at most once. It reports whether the cycle
// settled within the budget.
func (s *simulator) runCycle(cycles *table.Cycles, index int, takeSample func(values []uint64)) (hasSettled bool) {
	s.takeSample = takeSample
	for word, levels := range cycles.GetInputs(index) {
		s.inputs[word] = s.inputs[word]&^cycles.Set[word] | levels
	}
	if !s.settle() {
		return false
	}
	if len(s.triggers) == 0 {
		return s.evaluateAndSample()
	}
	for word, clocks := range cycles.Clocks {
		s.inputs[word] |= clocks
	}
	if !s.settle() {
		return false
	}
	for word, clocks := range cycles.Clocks {
		s.inputs[word] &^= clocks
	}
	return s.settle()
}

func (s *simulator) settle() (hasSettled bool) {
	for s.evaluate(s.controlOperations) {
		if s.updateRegisters(rtl.Feedback) || s.updateRegisters(rtl.Latch) {
			continue
		}
		hasEdge := s.detectEdges()
		if hasEdge {
			if !s.evaluateAndSample() {
				return false
			}
			s.updateRegisters(rtl.FlipFlop)
			s.writeMemories()
		}
		if !s.updateRegisters(rtl.Delay) && !hasEdge {
			return true
		}
	}
	return false
}

func (s *simulator) evaluateAndSample() (isWithinBudget bool) {
	if !s.evaluate(s.allOperations) {
		return false
	}
	if s.takeSample != nil {
		s.takeSample(s.values)
		s.takeSample = nil
	}
	return true
}

// evaluate updates the values of operations, unless that exceeds the budget.
func (s *simulator) evaluate(operations []operation) (isWithinBudget bool) {
	s.evaluationBudget -= len(operations) + 1
	if s.evaluationBudget < 0 {
		return false
	}
	values := s.values
	for index := range operations {
		switch o := &operations[index]; o.op {
		case rtl.Input:
			values[o.id] = s.inputs[o.index] & s.design.Nodes[o.id].Mask
		case rtl.State:
			values[o.id] = s.registers[o.index]
		case rtl.Read:
			values[o.id] = s.readWord(wordAddress{uint64(o.index), values[o.a]})
		default:
			values[o.id] = o.op.Evaluate(values[o.a], values[o.b], values[o.c])
		}
	}
	return true
}

func (s *simulator) detectEdges() (hasEdge bool) {
	for _, id := range s.triggers {
		s.hasRisen[id] = s.values[id] > s.levels[id]
		s.levels[id] = s.values[id]
		hasEdge = hasEdge || s.hasRisen[id]
	}
	return hasEdge
}

func (s *simulator) hasFired(trigger rtl.Trigger) bool { return s.hasRisen[trigger.Node] }

func (s *simulator) updateRegisters(kind rtl.RegisterKind) (hasChanged bool) {
	for _, index := range s.registersByKind[kind] {
		register := &s.design.Registers[index]
		next := s.values[register.Next]
		if s.values[register.Enable] == 0 || s.registers[index] == next {
			continue
		}
		if kind != rtl.FlipFlop || slices.ContainsFunc(register.Triggers, s.hasFired) {
			s.registers[index] = next
			hasChanged = true
		}
	}
	return hasChanged
}

func (s *simulator) readWord(word wordAddress) uint64 {
	if value, isWritten := s.writtenWords[word]; isWritten {
		return value
	}
	return s.memories[word.memoryIndex].ReadWord(int(word.address), s.design.Memories[word.memoryIndex].Width)
}

func (s *simulator) writeMemories() {
	for _, write := range s.design.MemoryWrites {
		if s.hasFired(write.Trigger) && s.values[write.Enable] != 0 {
			word := wordAddress{uint64(write.Memory), s.values[write.Address]}
			s.writtenWords[word] = s.readWord(word)&^write.Mask | s.values[write.Data]&write.Mask
		}
	}
}
