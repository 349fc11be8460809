package gates

import "math/bits"

// gateTable is a hash set of gates with linear probing. It stores their ids alone, so it takes a sixth of the memory
// of a map, and is several times as fast for the millions of gates of a large chip.
type gateTable struct {
	// slots has 0 where it is empty. Its length is a power of two.
	slots []ID
}

func newGateTable(gateCount int) gateTable {
	return gateTable{slots: make([]ID, 2<<bits.Len(uint(gateCount)))}
}

// findOrInsert returns the id of gate among gates. If it is not there, the caller must append it.
func (t *gateTable) findOrInsert(gates []Gate, gate Gate) (id ID, isNew bool) {
	if 2*len(gates) > len(t.slots) {
		*t = newGateTable(2 * len(gates))
		for index := 1; index < len(gates); index++ {
			*t.findSlot(gates, gates[index]) = ID(index)
		}
	}
	slot := t.findSlot(gates, gate)
	if *slot == 0 {
		*slot = ID(len(gates))
		return *slot, true
	}
	return *slot, false
}

// findSlot returns the slot that holds gate, or else the empty one where it belongs.
func (t *gateTable) findSlot(gates []Gate, gate Gate) *ID {
	const multiplier = 0x9e3779b97f4a7c15
	hash := uint64(gate.Index)<<3 | uint64(gate.Kind)
	for _, operand := range gate.Operands {
		hash = (bits.RotateLeft64(hash, 32) ^ uint64(operand)) * multiplier
	}
	mask := len(t.slots) - 1
	index := int(hash>>32) & mask
	for t.slots[index] != 0 && gates[t.slots[index]] != gate {
		index = (index + 1) & mask
	}
	return &t.slots[index]
}
