package rtl

import "slices"

// FoldConstants returns design with each node simplified.
func FoldConstants(design *Design) *Design { return rebuild(design, markAll(design), true, false) }

// MergeDuplicates returns design with one node for all that have the same operation and operands.
// Merging makes operands equal, so it also simplifies each node if folds is set.
func MergeDuplicates(design *Design, folds bool) *Design {
	return rebuild(design, markAll(design), folds, true)
}

// DropUnseen returns design without the nodes, registers and memories that no output depends on.
func DropUnseen(design *Design) *Design { return rebuild(design, markObservable(design), false, false) }

// liveness says which parts of a design to keep, by their indices.
type liveness struct{ nodes, registers, memories []bool }

func newLiveness(design *Design, isLive bool) liveness {
	return liveness{
		nodes:     slices.Repeat([]bool{isLive}, len(design.Nodes)),
		registers: slices.Repeat([]bool{isLive}, len(design.Registers)),
		memories:  slices.Repeat([]bool{isLive}, len(design.Memories)),
	}
}

func markAll(design *Design) liveness { return newLiveness(design, true) }

// markObservable marks all that an output depends on, now or after any number of clock edges.
// A loop of nodes counts as an output, since it can keep the design from settling.
func markObservable(design *Design) liveness {
	live := newLiveness(design, false)
	writeInputs := make([][]NodeID, len(design.Memories))
	for _, write := range design.MemoryWrites {
		inputs := []NodeID{write.Trigger.Node, write.Enable, write.Address, write.Data}
		writeInputs[write.Memory] = append(writeInputs[write.Memory], inputs...)
	}
	pending := slices.Clone(design.Outputs)
	for id, node := range design.Nodes {
		if node.Op == State && design.Registers[node.Value].Kind == Feedback {
			pending = append(pending, NodeID(id))
		}
	}
	for len(pending) > 0 {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if live.nodes[id] {
			continue
		}
		live.nodes[id] = true
		node := design.Nodes[id]
		pending = append(pending, node.Operands()...)
		switch {
		case node.Op == State:
			live.registers[node.Value] = true
			register := design.Registers[node.Value]
			pending = append(pending, register.Next, register.Enable)
			for _, trigger := range register.Triggers {
				pending = append(pending, trigger.Node)
			}
		case node.Op == Read && !live.memories[node.Value]:
			live.memories[node.Value] = true
			pending = append(pending, writeInputs[node.Value]...)
		}
	}
	return live
}

// keepLive returns the elements that isLive marks, and the index in that result of each of them.
func keepLive[T Register | Memory | int](elements []T, isLive []bool) (kept []T, newIndices []int) {
	for index, element := range elements {
		newIndices = append(newIndices, len(kept))
		if isLive[index] {
			kept = append(kept, element)
		}
	}
	return kept, newIndices
}

// keepOrigins returns the origins of the live registers, whose new indices are registerIndices, and memories.
func keepOrigins(origins Origins, live liveness, registerIndices []int) Origins {
	kept := Origins{Initial: origins.Initial}
	kept.Memories, _ = keepLive(origins.Memories, live.memories)
	for _, run := range origins.Bits {
		if live.registers[run.Register] {
			run.Register = int32(registerIndices[run.Register])
			kept.Bits = append(kept.Bits, run)
		}
	}
	return kept
}

// rebuild copies the live parts of source through a new graph, which folds and merges nodes as asked.
func rebuild(source *Design, live liveness, folds, merges bool) *Design {
	design := &Design{Name: source.Name, Pins: source.Pins, HasArbitraryState: source.HasArbitraryState}
	graph := newGraph(design, folds, merges)
	var registerIndices, memoryIndices []int
	design.Registers, registerIndices = keepLive(source.Registers, live.registers)
	design.Memories, memoryIndices = keepLive(source.Memories, live.memories)
	design.Origins = keepOrigins(source.Origins, live, registerIndices)

	newIDs := make([]NodeID, len(source.Nodes))
	for id, node := range source.Nodes {
		if !live.nodes[id] {
			continue
		}
		switch node.Op {
		case Constant:
			newIDs[id] = graph.AddConstant(node.Value)
		case Input:
			newIDs[id] = graph.addNode(node)
		case State:
			newIDs[id] = graph.AddState(registerIndices[node.Value])
		case Read:
			node.A = newIDs[node.A]
			node.Value = uint64(memoryIndices[node.Value])
			newIDs[id] = graph.addNode(node)
		default:
			newIDs[id] = graph.addOperation(node.Op, newIDs[node.A], newIDs[node.B], newIDs[node.C])
		}
	}

	for _, output := range source.Outputs {
		design.Outputs = append(design.Outputs, newIDs[output])
	}
	for index := range design.Registers {
		register := &design.Registers[index]
		register.Next = newIDs[register.Next]
		register.Enable = newIDs[register.Enable]
		register.Triggers = slices.Clone(register.Triggers)
		for i, trigger := range register.Triggers {
			register.Triggers[i].Node = newIDs[trigger.Node]
		}
	}
	for _, write := range source.MemoryWrites {
		if !live.memories[write.Memory] {
			continue
		}
		write.Memory = memoryIndices[write.Memory]
		write.Trigger.Node = newIDs[write.Trigger.Node]
		write.Enable = newIDs[write.Enable]
		write.Address = newIDs[write.Address]
		write.Data = newIDs[write.Data]
		design.MemoryWrites = append(design.MemoryWrites, write)
	}
	return design
}
