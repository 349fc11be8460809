package rtl

// maxSkippedFields bounds the search for one field in a word that joins many.
const maxSkippedFields = 64

// skipUndemanded returns a node that equals the node id in the bits that demand marks, and reads no operand of it
// that cannot affect those. That takes a field back out of a concatenation.
func (g *Graph) skipUndemanded(id NodeID, demand uint64) NodeID {
	for range maxSkippedFields {
		node := g.getNode(id)
		a, b := g.getNode(node.A), g.getNode(node.B)
		isJoin := node.Op == Or || node.Op == Xor
		switch {
		case isJoin && b.Mask&demand == 0, node.Op == And && b.Op == Constant && demand&a.Mask&^b.Value == 0:
			id = node.A
		case isJoin && a.Mask&demand == 0:
			id = node.B
		default:
			return id
		}
	}
	return id
}

// foldField simplifies the bits that mask selects of the node id.
func (g *Graph) foldField(id NodeID, mask uint64) (NodeID, bool) {
	if source := g.skipUndemanded(id, mask); source != id {
		return g.applyConstant(And, source, mask), true
	}
	if inner, ones, matches := g.matchConstant(id, Or); matches {
		return g.applyConstant(Or, g.applyConstant(And, inner, mask&^ones), ones&mask), true
	}
	if inner, amount, matches := g.matchConstant(id, ShiftRight); matches && amount < 64 {
		if source := g.skipUndemanded(inner, mask<<amount); source != inner {
			return g.applyConstant(And, g.applyConstant(ShiftRight, source, amount), mask), true
		}
	}
	return 0, false
}

// foldRightShift simplifies the bits of the node id from amount on, which is between 1 and 63.
func (g *Graph) foldRightShift(id NodeID, amount uint64) (NodeID, bool) {
	if source := g.skipUndemanded(id, LowMask(64)<<amount); source != id {
		return g.applyConstant(ShiftRight, source, amount), true
	}
	inner, leftAmount, matches := g.matchConstant(id, ShiftLeft)
	if !matches || leftAmount >= 64 || g.getNode(id).Mask>>leftAmount != g.getNode(inner).Mask {
		return 0, false
	}
	if leftAmount > amount {
		return g.applyConstant(ShiftLeft, inner, leftAmount-amount), true
	}
	return g.applyConstant(ShiftRight, inner, amount-leftAmount), true
}
