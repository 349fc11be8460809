// Package gates is the form of a design in which passes work on its single-bit logic.
//
// [Lift] turns a design into a [Network] of And, Xor and Mux gates whose operands may be inverted, so that equal logic
// has one shape however it was written. Operations on words stay as they are. An [Emitter] turns it back into a design.
package gates

// ID is the index of a gate in [Network.Gates].
type ID int32

// Literal is the value of a gate or, if that is a single bit, its opposite.
type Literal int32

// False and True are the literals of the gate 0.
const (
	False Literal = 0
	True  Literal = 1
	// Unused stands for a bit whose value does not matter.
	Unused Literal = -1
)

// Literal returns the value of the gate id.
func (id ID) Literal() Literal { return Literal(id << 1) }

// ID returns the gate that l reads.
func (l Literal) ID() ID { return ID(l >> 1) }

// IsInverted reports whether l is the opposite of its gate.
func (l Literal) IsInverted() bool { return l&1 != 0 }

// Invert returns the opposite of l.
func (l Literal) Invert() Literal { return l ^ 1 }

// InvertIf returns the opposite of l if condition holds, and l otherwise.
func (l Literal) InvertIf(condition bool) Literal {
	if condition {
		return l ^ 1
	}
	return l
}

// Kind is the operation of a gate.
type Kind int32

// The kinds of gate. All but Word and Concat are single bits.
const (
	// Constant is 0.
	Constant Kind = iota
	// Register is the register of one bit with the index Gate.Index.
	Register
	// Extract is the bit Gate.Index of its operand.
	Extract
	// Word is the node Gate.Index of the source, applied to the operands of the gate.
	Word
	// Concat is the word that has its operand i, of at most 64, in bit i.
	Concat
	And
	// Xor has no inverted operand.
	Xor
	// Mux is its second operand while the first is 1, and otherwise its third. Only the third may be inverted.
	Mux
)

// IsLogic reports whether k is And, Xor or Mux.
func (k Kind) IsLogic() bool { return k >= And }

// Evaluate applies k, which is And, Xor or Mux, to each bit of the operands a, b and c.
func (k Kind) Evaluate(a, b, c uint64) uint64 {
	switch k {
	case And:
		return a & b
	case Xor:
		return a ^ b
	default:
		return a&b | ^a&c
	}
}

// Gate is one operation. Its operands have lower ids than the gate itself, and unused operands are [False].
type Gate struct {
	Kind  Kind
	Index int32
	// Operands does not hold those of a [Concat]: see [Network.GetOperands].
	Operands [3]Literal
}

// Evaluate returns 64 values of g, which is a logic gate, from as many values of each gate in values.
func (g *Gate) Evaluate(values []uint64) uint64 {
	return g.Kind.Evaluate(g.Operands[0].Read(values), g.Operands[1].Read(values), g.Operands[2].Read(values))
}

// Read returns 64 values of l, from as many values of each gate in values.
func (l Literal) Read(values []uint64) uint64 { return values[l>>1] ^ -uint64(l&1) }

// EnumerateBit returns the bit at position of each of the 64 numbers from first on, which is a multiple of 64.
// So it is a column of the inputs of a truth table.
func EnumerateBit(position, first int) uint64 {
	if position < len(lowBitColumns) {
		return lowBitColumns[position]
	}
	return -uint64(first >> position & 1)
}

var lowBitColumns = [...]uint64{
	0xaaaaaaaaaaaaaaaa, 0xcccccccccccccccc, 0xf0f0f0f0f0f0f0f0,
	0xff00ff00ff00ff00, 0xffff0000ffff0000, 0xffffffff00000000,
}
