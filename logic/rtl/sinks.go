package rtl

import (
	"iter"
	"slices"
)

// IterateSinks yields the outputs of d, and the inputs of its registers and write ports. Only the maker of a design
// may assign to them.
func (d *Design) IterateSinks() iter.Seq[*NodeID] {
	var sinks []*NodeID
	for index := range d.Outputs {
		sinks = append(sinks, &d.Outputs[index])
	}
	for index := range d.Registers {
		register := &d.Registers[index]
		sinks = append(sinks, &register.Next, &register.Enable)
		for triggerIndex := range register.Triggers {
			sinks = append(sinks, &register.Triggers[triggerIndex].Node)
		}
	}
	for index := range d.MemoryWrites {
		write := &d.MemoryWrites[index]
		sinks = append(sinks, &write.Trigger.Node, &write.Enable, &write.Address, &write.Data)
	}
	return slices.Values(sinks)
}

// CountUses returns, for each node, the number of operands and sinks that it is.
func (d *Design) CountUses() []int32 {
	useCounts := make([]int32, len(d.Nodes))
	for id := range d.Nodes {
		for _, operand := range d.Nodes[id].Operands() {
			useCounts[operand]++
		}
	}
	for sink := range d.IterateSinks() {
		useCounts[*sink]++
	}
	return useCounts
}

// Restart returns a copy of source that has no nodes yet, and the graph that appends to it, folding and merging.
// The caller must assign a node of the copy to each of its sinks.
func Restart(source *Design) (*Design, *Graph) {
	design := *source
	design.Outputs = slices.Clone(source.Outputs)
	design.MemoryWrites = slices.Clone(source.MemoryWrites)
	design.Registers = slices.Clone(source.Registers)
	for index := range design.Registers {
		design.Registers[index].Triggers = slices.Clone(design.Registers[index].Triggers)
	}
	return &design, newGraph(&design, true, true)
}
