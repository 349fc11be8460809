package rtl

import "math/bits"

// nodeIndex finds a node by its contents. It is a hash table of ids with linear probing: a map would hold a copy of
// each node, and take a third of the time of every pass.
type nodeIndex struct {
	// slots has [Zero] where it is empty. Its length is a power of two.
	slots []NodeID
	count int
}

func hashNode(node *Node) uint64 {
	const multiplier = 0x9e3779b97f4a7c15
	hash := (uint64(node.A)<<32 | uint64(node.B)) * multiplier
	hash = (bits.RotateLeft64(hash, 31) ^ uint64(node.C)<<8 ^ uint64(node.Op)) * multiplier
	return bits.RotateLeft64((bits.RotateLeft64(hash, 31)^node.Value)*multiplier, 32)
}

// findSlot returns the slot that has the id of node among nodes, or else the empty one in which that belongs.
func (x *nodeIndex) findSlot(nodes []Node, node *Node) *NodeID {
	for position := hashNode(node); ; position++ {
		slot := &x.slots[position&uint64(len(x.slots)-1)]
		if *slot == Zero || nodes[*slot] == *node {
			return slot
		}
	}
}

// findOrAdd returns the id of node among nodes. If it has none, that is len(nodes), and the caller must append it.
func (x *nodeIndex) findOrAdd(nodes []Node, node *Node) NodeID {
	if 2*x.count >= len(x.slots) {
		old := x.slots
		x.slots = make([]NodeID, max(4*len(old), 256))
		for _, id := range old {
			if id != Zero {
				*x.findSlot(nodes, &nodes[id]) = id
			}
		}
	}
	slot := x.findSlot(nodes, node)
	if *slot == Zero {
		*slot = NodeID(len(nodes))
		x.count++
	}
	return *slot
}
