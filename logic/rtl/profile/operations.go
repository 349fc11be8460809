package profile

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl"
)

// operation is the part of a node that its evaluation needs.
type operation struct {
	op          rtl.Op
	id, a, b, c rtl.NodeID
	// index is that of the word of inputs, the register or the memory.
	index int32
}

// listOperations returns the nodes of design that are not constant, each after its operands. Those of one depth are
// sorted by their operation, so that the processor predicts the branch on it.
func listOperations(design *rtl.Design) (operations []operation) {
	depths := make([]int32, len(design.Nodes))
	for id, node := range design.Nodes {
		if node.Op != rtl.Constant {
			depths[id] = 1 + max(depths[node.A], depths[node.B], depths[node.C])
			operations = append(operations, operation{node.Op, rtl.NodeID(id), node.A, node.B, node.C, int32(node.Value)})
		}
	}
	slices.SortFunc(operations, func(a, b operation) int {
		return cmp.Or(cmp.Compare(depths[a.id], depths[b.id]), cmp.Compare(a.op, b.op), cmp.Compare(a.id, b.id))
	})
	return operations
}
