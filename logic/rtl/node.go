package rtl

import (
	"math"
	"math/bits"
)

// NodeID is the index of a node in [Design.Nodes].
type NodeID int32

// Every design starts with the constants 0 and 1.
const (
	Zero NodeID = iota
	One
)

// Op is the operation of a node. All values are unsigned 64-bit integers.
type Op uint8

// The operations. A shift takes its amount modulo 64. A division by zero gives 0.
const (
	// Constant is Node.Value.
	Constant Op = iota
	// Input is word Node.Value of the input pins: pin i is bit i%64 of word i/64.
	Input
	// State is the present value of the register with the index Node.Value.
	State
	// Read is the word at the address A of the memory with the index Node.Value.
	Read
	// Parity is 1 if A has an odd number of one bits.
	Parity
	And
	Or
	Xor
	Add
	Subtract
	Multiply
	Divide
	Remainder
	ShiftLeft
	ShiftRight
	ShiftRightSigned
	// RotateRight32 rotates the low 32 bits of A.
	RotateRight32
	Equal
	Less
	// Mux is B if A is not zero, and C otherwise.
	Mux
	// OpCount is the number of operations.
	OpCount
)

// Guard is A. It marks a condition whose multiplexers must all share one branch, and no fold looks through it.
// Only package activity adds it and package schedule removes it, so no stored design and no back end has it.
const Guard = OpCount

var opNames = [...]string{
	"constant", "input", "state", "read", "parity", "and", "or", "xor", "add", "subtract", "multiply", "divide",
	"remainder", "shift-left", "shift-right", "shift-right-signed", "rotate-right-32", "equal", "less", "mux",
	"guard",
}

func (op Op) String() string { return opNames[op] }

// OperandCount returns how many of the operands A, B and C the operation reads.
func (op Op) OperandCount() int {
	switch {
	case op < Read:
		return 0
	case op < And, op == Guard:
		return 1
	case op < Mux:
		return 2
	}
	return 3
}

// Evaluate returns the result of op, which is Parity or a later operation, for the operands a, b and c.
func (op Op) Evaluate(a, b, c uint64) uint64 {
	switch op {
	case Guard:
		return a
	case Parity:
		return uint64(bits.OnesCount64(a) & 1)
	case And:
		return a & b
	case Or:
		return a | b
	case Xor:
		return a ^ b
	case Add:
		return a + b
	case Subtract:
		return a - b
	case Multiply:
		return a * b
	case Divide:
		return choose(b != 0, a/max(b, 1), 0)
	case Remainder:
		return a % max(b, 1)
	case ShiftLeft:
		return a << (b & 63)
	case ShiftRight:
		return a >> (b & 63)
	case ShiftRightSigned:
		return uint64(int64(a) >> (b & 63))
	case RotateRight32:
		return uint64(bits.RotateLeft32(uint32(a), -int(b&31)))
	case Equal:
		return choose(a == b, 1, 0)
	case Less:
		return choose(a < b, 1, 0)
	}
	return choose(a != 0, b, c)
}

func choose(condition bool, ifTrue, ifFalse uint64) uint64 {
	if condition {
		return ifTrue
	}
	return ifFalse
}

// Node is one operation. Its operands have lower indices than the node itself, and unused operands are [Zero].
type Node struct {
	Op      Op
	A, B, C NodeID
	Value   uint64
	// Mask has a one for every bit of the result that can be one.
	Mask uint64
}

// Operands returns the operands that the node reads.
func (n *Node) Operands() []NodeID { return []NodeID{n.A, n.B, n.C}[:n.Op.OperandCount()] }

// LowMask returns a value whose low width bits are one. A width above 64 counts as 64.
func LowMask(width int) uint64 {
	if width >= 64 {
		return math.MaxUint64
	}
	return 1<<width - 1
}

// computeMask returns the [Node.Mask] of op, which is Parity or a later operation, on the operands a, b and c.
func computeMask(op Op, a, b, c Node) uint64 {
	aWidth := bits.Len64(a.Mask)
	bWidth := bits.Len64(b.Mask)
	switch op {
	case Parity, Equal, Less:
		return 1
	case And:
		return a.Mask & b.Mask
	case Or, Xor:
		return a.Mask | b.Mask
	case Add:
		return LowMask(max(aWidth, bWidth) + 1)
	case Multiply:
		return LowMask(aWidth + bWidth)
	case Divide, Remainder:
		return LowMask(aWidth)
	case Mux:
		return b.Mask | c.Mask
	case ShiftLeft, ShiftRight, ShiftRightSigned, RotateRight32:
		if b.Op == Constant {
			return op.Evaluate(a.Mask, b.Value, 0)
		}
		if op == ShiftRight {
			return LowMask(aWidth)
		}
	}
	return math.MaxUint64
}
