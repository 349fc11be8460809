package gates

import (
	"math/bits"

	"gatecraft/logic/rtl"
)

// Lift returns the network of design. It may have gates that nothing uses.
func Lift(design *rtl.Design) *Network {
	n := NewNetwork(design, len(design.Nodes))
	for id, node := range design.Nodes {
		literal, isLifted := n.liftBit(node)
		if !isLifted {
			literal, isLifted = n.liftConcat(node)
		}
		if !isLifted {
			operands := [3]Literal{n.Literals[node.A], n.Literals[node.B], n.Literals[node.C]}
			literal = n.add(Gate{Kind: Word, Index: int32(id), Operands: operands})
		}
		n.Literals[id] = literal
	}
	return n
}

// liftBit returns the value of node, if that is a constant bit, a register of one bit, a gate or a bit of a word.
func (n *Network) liftBit(node rtl.Node) (literal Literal, isLifted bool) {
	nodes := n.Source.Nodes
	a, b := n.Literals[node.A], n.Literals[node.B]
	switch {
	case node.Mask == 0:
		return False, true
	case node.Mask != 1:
		return False, false
	case node.Op == rtl.Constant:
		return False.InvertIf(node.Value == 1), true
	case node.Op == rtl.State:
		return n.AddRegister(int(node.Value)), true
	case node.Op == rtl.And:
		return n.AddAnd(n.extractBit(node.A, 0), n.extractBit(node.B, 0)), true
	case node.Op == rtl.ShiftRight && nodes[node.B].Op == rtl.Constant:
		return n.extractBit(node.A, nodes[node.B].Value%64), true
	case nodes[node.A].Mask|nodes[node.B].Mask|nodes[node.C].Mask > 1:
		return False, false
	case node.Op == rtl.Or:
		return n.AddOr(a, b), true
	case node.Op == rtl.Xor:
		return n.AddXor(a, b), true
	case node.Op == rtl.Equal:
		return n.AddXor(a, b).Invert(), true
	case node.Op == rtl.Mux:
		return n.AddMux(a, b, n.Literals[node.C]), true
	default:
		return False, false
	}
}

// extractBit returns the bit at position of the node id. It looks through shifts, masks and concatenations.
func (n *Network) extractBit(id rtl.NodeID, position uint64) Literal {
	for {
		node := n.Source.Nodes[id]
		literal := n.Literals[id]
		constant := n.Source.Nodes[node.B]
		switch {
		case node.Mask>>position&1 == 0:
			return False
		case node.Mask == 1:
			return literal
		case n.Gates[literal.ID()].Kind == Concat:
			return n.GetOperands(literal.ID())[position]
		case node.Op == rtl.Constant:
			return False.InvertIf(node.Value>>position&1 != 0)
		case node.Op == rtl.ShiftRight && constant.Op == rtl.Constant:
			position += constant.Value % 64
		case node.Op == rtl.ShiftLeft && constant.Op == rtl.Constant:
			position -= constant.Value % 64
		case node.Op != rtl.And || constant.Op != rtl.Constant:
			return n.add(Gate{Kind: Extract, Index: int32(position), Operands: [3]Literal{literal}})
		}
		id = node.A
	}
}

// liftConcat returns the value of node, if that only moves single bits into a word.
func (n *Network) liftConcat(node rtl.Node) (literal Literal, isLifted bool) {
	a, b := n.Source.Nodes[node.A], n.Source.Nodes[node.B]
	isShift := node.Op == rtl.ShiftLeft && b.Op == rtl.Constant
	isUnion := node.Op == rtl.Or && a.Mask&b.Mask == 0 && n.isMadeOfBits(node.B)
	isInversion := node.Op == rtl.Xor && b.Op == rtl.Constant
	if !isShift && !isUnion && !isInversion || !n.isMadeOfBits(node.A) {
		return False, false
	}
	operands := make([]Literal, bits.Len64(node.Mask))
	for position := range uint64(len(operands)) {
		if isShift {
			operands[position] = n.extractBit(node.A, position-b.Value%64)
		} else {
			operands[position] = n.AddXor(n.extractBit(node.A, position), n.extractBit(node.B, position))
		}
	}
	return n.addConcat(operands), true
}

func (n *Network) isMadeOfBits(id rtl.NodeID) bool {
	node := n.Source.Nodes[id]
	return node.Mask <= 1 || node.Op == rtl.Constant || n.Gates[n.Literals[id].ID()].Kind == Concat
}
