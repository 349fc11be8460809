package rtl

import "math/bits"

// fold returns a simpler node that equals node, if it finds one. Otherwise it may reorder the operands of node.
func (g *Graph) fold(node *Node) (NodeID, bool) {
	if node.Mask == 0 {
		return Zero, true
	}
	a := g.getNode(node.A)
	b := g.getNode(node.B)
	if node.Op == Mux {
		return g.foldMux(*node)
	}
	if a.Op == Constant && b.Op == Constant {
		return g.AddConstant(node.Op.Evaluate(a.Value, b.Value, 0)), true
	}
	if node.Op.IsCommutative() && b.Op != Constant && (a.Op == Constant || node.A > node.B) {
		node.A, node.B = node.B, node.A
		b = a
	}
	switch {
	case b.Op == Constant && node.Op != Parity:
		return g.foldConstantOperand(node.Op, node.A, b.Value)
	case node.Op == Less && node.A == Zero:
		// Machine code depends on this: for a branch on 0 < x&y, wazero emits an amd64 TEST, whose carry flag is always 0.
		return g.Invert(g.Apply(Equal, node.B, Zero)), true
	case node.A == node.B:
		return foldEqualOperands(node.Op, node.A)
	case node.Op == Or:
		if id, isFolded := g.foldRotation(node.A, node.B); isFolded {
			return id, true
		}
		return g.foldRotation(node.B, node.A)
	}
	return 0, false
}

// IsCommutative reports whether the two operands of op can be swapped.
func (op Op) IsCommutative() bool {
	return op == And || op == Or || op == Xor || op == Add || op == Multiply || op == Equal
}

func foldEqualOperands(op Op, operand NodeID) (NodeID, bool) {
	switch op {
	case And, Or:
		return operand, true
	case Xor, Subtract, Less:
		return Zero, true
	case Equal:
		return One, true
	}
	return 0, false
}

// matchConstant returns the operands of the node id if it applies op to some node and a constant.
func (g *Graph) matchConstant(id NodeID, op Op) (operand NodeID, value uint64, matches bool) {
	node := g.getNode(id)
	if node.Op != op || g.getNode(node.B).Op != Constant {
		return 0, 0, false
	}
	return node.A, g.getNode(node.B).Value, true
}

func (g *Graph) foldConstantOperand(op Op, a NodeID, value uint64) (NodeID, bool) {
	aMask := g.getNode(a).Mask
	if variable, ones, hasOnes := g.matchConstant(a, Or); hasOnes && (op == And || op == ShiftRight) {
		// With the constant bits outermost, the level of a clock in a word of inputs folds out of every field of it.
		return g.applyConstant(Or, g.applyConstant(op, variable, value), op.Evaluate(ones, value, 0)), true
	}
	inner, innerValue, isRepeated := g.matchConstant(a, op)
	switch op {
	case And:
		return g.foldAndConstant(a, value)
	case Or, Xor:
		if isRepeated {
			return g.applyConstant(op, inner, op.Evaluate(innerValue, value, 0)), true
		}
		if op == Or && aMask&^value == 0 {
			return g.AddConstant(value), true
		}
		return a, value == 0
	case ShiftLeft, ShiftRight:
		if isRepeated && innerValue < 64 && value < 64-innerValue {
			return g.applyConstant(op, inner, innerValue+value), true
		}
		if op == ShiftRight && value > 0 && value < 64 {
			return g.foldRightShift(a, value)
		}
		return a, value == 0
	case Add, Subtract, ShiftRightSigned:
		return a, value == 0
	case Multiply, Divide:
		return a, value == 1
	case Equal:
		if value&^aMask != 0 {
			return Zero, true
		}
		if aMask == 1 {
			return g.applyConstant(Xor, a, value^1), true
		}
	case Less:
		if value > aMask {
			return One, true
		}
		return Zero, value == 0
	}
	return 0, false
}

func (g *Graph) foldAndConstant(a NodeID, value uint64) (NodeID, bool) {
	node := g.getNode(a)
	if node.Mask&^value == 0 {
		return a, true
	}
	if inner, innerValue, matches := g.matchConstant(a, And); matches {
		return g.applyConstant(And, inner, innerValue&value), true
	}
	// The low bits of a sum depend only on the low bits of its terms, so a chain of sums needs one mask.
	if node.Op == Add || node.Op == Subtract {
		left := g.skipMask(node.A, bits.Len64(value))
		right := g.skipMask(node.B, bits.Len64(value))
		if left != node.A || right != node.B {
			return g.applyConstant(And, g.Apply(node.Op, left, right), value&node.Mask), true
		}
	}
	return g.foldField(a, value)
}

// skipMask returns the operand of the node id if that node is a mask which keeps the low width bits, or else id.
func (g *Graph) skipMask(id NodeID, width int) NodeID {
	if inner, value, matches := g.matchConstant(id, And); matches && LowMask(width)&^value == 0 {
		return inner
	}
	return id
}

// bitField is the width bits of the node source from offset on.
type bitField struct {
	source        NodeID
	offset, width int
}

// matchBitField returns the bits that the node id selects by masks and right shifts. They may be all of its own.
func (g *Graph) matchBitField(id NodeID) bitField {
	if inner, mask, matches := g.matchConstant(id, And); matches && mask&(mask+1) == 0 {
		field := g.matchBitField(inner)
		field.width = min(field.width, bits.Len64(mask))
		return field
	}
	if inner, amount, matches := g.matchConstant(id, ShiftRight); matches && amount < 64 {
		field := g.matchBitField(inner)
		return bitField{field.source, field.offset + int(amount), field.width - int(amount)}
	}
	return bitField{source: id, width: bits.Len64(g.getNode(id).Mask)}
}

// foldRotation recognizes low | high as the rotation of 32 adjacent bits of one node.
func (g *Graph) foldRotation(low, high NodeID) (NodeID, bool) {
	wrapped, leftAmount, isLeftShift := g.matchConstant(high, ShiftLeft)
	if !isLeftShift || leftAmount == 0 || leftAmount >= 32 {
		return 0, false
	}
	amount := 32 - int(leftAmount)
	bottom := g.matchBitField(wrapped)
	if bottom.width != amount || g.matchBitField(low) != (bitField{bottom.source, bottom.offset + amount, 32 - amount}) {
		return 0, false
	}
	source := g.applyConstant(ShiftRight, bottom.source, uint64(bottom.offset))
	return g.applyConstant(RotateRight32, source, uint64(amount)), true
}

func (g *Graph) foldMux(node Node) (NodeID, bool) {
	condition := g.getNode(node.A)
	ifTrue := g.getNode(node.B)
	ifFalse := g.getNode(node.C)
	switch {
	case node.B == node.C, condition.Op == Constant && condition.Value != 0:
		return node.B, true
	case condition.Op == Constant:
		return node.C, true
	case condition.Mask == 1 && node.B == One && node.C == Zero:
		return node.A, true
	case ifTrue.Op == Mux && ifTrue.A == node.A:
		return g.Select(node.A, ifTrue.B, node.C), true
	case ifFalse.Op == Mux && ifFalse.A == node.A:
		return g.Select(node.A, node.B, ifFalse.C), true
	}
	if inner, value, matches := g.matchConstant(node.A, Xor); matches && value == 1 && condition.Mask == 1 {
		return g.Select(inner, node.C, node.B), true
	}
	if inner, value, matches := g.matchConstant(node.A, Equal); matches && value == 0 {
		return g.Select(inner, node.C, node.B), true
	}
	return 0, false
}
