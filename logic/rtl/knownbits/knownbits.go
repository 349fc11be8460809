// Package knownbits derives which bits of the nodes of a design are known where some conditions hold.
package knownbits

import (
	"gatecraft/logic/rtl"
)

// Bits marks the bits of a node that are known to be 0, and those known to be 1.
type Bits struct{ Zeros, Ones uint64 }

func makeValue(value uint64) Bits { return Bits{Zeros: ^value, Ones: value} }

// IsComplete reports whether every bit is known. The value is then b.Ones.
func (b Bits) IsComplete() bool { return b.Zeros|b.Ones == rtl.LowMask(64) }

// Add returns what is known from both b and other.
func (b Bits) Add(other Bits) Bits { return Bits{b.Zeros | other.Zeros, b.Ones | other.Ones} }

// maxAssumptionDepth bounds how far an assumption is followed toward the operands.
const maxAssumptionDepth = 16

// Facts is what is known of each of Nodes.
type Facts struct {
	Nodes []rtl.Node
	Bits  []Bits
}

// Assume records that the node id is, or is not, zero, and what follows from that for its operands.
func (f *Facts) Assume(id rtl.NodeID, isSet bool) {
	mask := f.Nodes[id].Mask &^ f.Bits[id].Zeros
	if !isSet {
		f.assumeBits(id, makeValue(0), maxAssumptionDepth)
	} else if mask&(mask-1) == 0 {
		f.assumeBits(id, makeValue(mask), maxAssumptionDepth)
	}
}

func (f *Facts) assumeBits(id rtl.NodeID, known Bits, depth int) {
	node := &f.Nodes[id]
	known.Zeros &= node.Mask
	if depth == 0 || node.Op == rtl.Constant || f.Bits[id].Add(known) == f.Bits[id] {
		return
	}
	f.Bits[id] = f.Bits[id].Add(known)
	constant := f.Nodes[node.B].Value
	isConstant := f.Nodes[node.B].Op == rtl.Constant
	switch {
	case node.Op == rtl.And && isConstant:
		f.assumeBits(node.A, Bits{known.Zeros & constant, known.Ones}, depth-1)
	case node.Op == rtl.And:
		f.assumeBits(node.A, Bits{Ones: known.Ones}, depth-1)
		f.assumeBits(node.B, Bits{Ones: known.Ones}, depth-1)
	case node.Op == rtl.Or:
		f.assumeBits(node.A, Bits{Zeros: known.Zeros}, depth-1)
		f.assumeBits(node.B, Bits{Zeros: known.Zeros}, depth-1)
	case node.Op == rtl.Xor && isConstant:
		flipped := (known.Zeros | known.Ones) & constant
		f.assumeBits(node.A, Bits{known.Zeros ^ flipped, known.Ones ^ flipped}, depth-1)
	case node.Op == rtl.ShiftRight && isConstant:
		f.assumeBits(node.A, Bits{known.Zeros << (constant & 63), known.Ones << (constant & 63)}, depth-1)
	case node.Op == rtl.ShiftLeft && isConstant:
		f.assumeBits(node.A, Bits{known.Zeros >> (constant & 63), known.Ones >> (constant & 63)}, depth-1)
	case node.Op == rtl.Equal && isConstant && known.Ones == 1:
		f.assumeBits(node.A, makeValue(constant), depth-1)
	}
}

// Propagate adds to the known bits of the node id what follows from those of its operands, and returns them.
func (f *Facts) Propagate(id rtl.NodeID) Bits {
	node := &f.Nodes[id]
	a, b := f.Bits[node.A], f.Bits[node.B]
	var derived Bits
	switch {
	case node.Op == rtl.Constant:
		derived = makeValue(node.Value)
	case node.Op <= rtl.Read || node.Op >= rtl.OpCount:
	case node.Op != rtl.Mux:
		derived = apply(node.Op, a, b)
	case a.Ones != 0:
		derived = b
	case a.IsComplete():
		derived = f.Bits[node.C]
	}
	f.Bits[id] = f.Bits[id].Add(derived).Add(Bits{Zeros: ^node.Mask})
	return f.Bits[id]
}

// apply returns the known bits of the result of op, which takes at most two operands.
func apply(op rtl.Op, a, b Bits) Bits {
	switch {
	case a.IsComplete() && b.IsComplete():
		return makeValue(op.Evaluate(a.Ones, b.Ones, 0))
	case op == rtl.And:
		return Bits{a.Zeros | b.Zeros, a.Ones & b.Ones}
	case op == rtl.Or:
		return Bits{a.Zeros & b.Zeros, a.Ones | b.Ones}
	case op == rtl.Xor:
		return Bits{a.Zeros&b.Zeros | a.Ones&b.Ones, a.Zeros&b.Ones | a.Ones&b.Zeros}
	case (op == rtl.ShiftLeft || op == rtl.ShiftRight) && b.IsComplete():
		return Bits{^op.Evaluate(^a.Zeros, b.Ones, 0), op.Evaluate(a.Ones, b.Ones, 0)}
	case op == rtl.Equal && a.Zeros&b.Ones|a.Ones&b.Zeros != 0, op == rtl.Less && a.Ones >= ^b.Zeros:
		return makeValue(0)
	case op == rtl.Less && ^a.Zeros < b.Ones:
		return makeValue(1)
	}
	return Bits{}
}
