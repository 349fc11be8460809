package bitparallel

import (
	"math"
	"math/bits"

	"gatecraft/logic/rtl"
)

// findDemandedBits returns for each node of design the bits that can be 1 and that an output, a register or a memory
// can depend on. Only those are worth splitting into gates.
func findDemandedBits(design *rtl.Design) []uint64 {
	demanded := make([]uint64, len(design.Nodes))
	demandAll := func(ids ...rtl.NodeID) {
		for _, id := range ids {
			demanded[id] = math.MaxUint64
		}
	}
	demandAll(design.Outputs...)
	for _, register := range design.Registers {
		demandAll(register.Next, register.Enable)
		for _, trigger := range register.Triggers {
			demandAll(trigger.Node)
		}
	}
	for _, write := range design.MemoryWrites {
		demandAll(write.Trigger.Node, write.Enable, write.Address, write.Data)
	}
	for id := len(design.Nodes) - 1; id >= 0; id-- {
		node := &design.Nodes[id]
		demanded[id] &= node.Mask
		if demanded[id] == 0 {
			continue
		}
		masks := findOperandBits(design, node, demanded[id])
		for index, operand := range node.Operands() {
			demanded[operand] |= masks[index]
		}
	}
	return demanded
}

// findOperandBits returns the bits of each operand of node that the bits of its result in mask depend on.
func findOperandBits(design *rtl.Design, node *rtl.Node, mask uint64) [3]uint64 {
	const allBits = math.MaxUint64
	b := &design.Nodes[node.B]
	switch {
	case node.Op == rtl.And, node.Op == rtl.Or, node.Op == rtl.Xor:
		return [3]uint64{mask, mask}
	case node.Op == rtl.Mux:
		return [3]uint64{allBits, mask, mask}
	case node.Op == rtl.Add, node.Op == rtl.Subtract, node.Op == rtl.Multiply:
		lowBits := rtl.LowMask(bits.Len64(mask))
		return [3]uint64{lowBits, lowBits}
	case node.Op == rtl.ShiftLeft && b.Op == rtl.Constant:
		return [3]uint64{mask >> (b.Value & 63), allBits}
	case node.Op == rtl.ShiftRight && b.Op == rtl.Constant:
		return [3]uint64{mask << (b.Value & 63), allBits}
	}
	return [3]uint64{allBits, allBits, allBits}
}
