package gates

import (
	"slices"

	"gatecraft/logic/rtl"
)

// Network is the logic of a design. No two of its gates are equal.
type Network struct {
	// Source has the pins, registers and memories.
	Source *rtl.Design
	Gates  []Gate
	// Literals has, by node id, the value of each node that an output, a register or a write port of Source reads.
	Literals []Literal
	// concatOperands is indexed by the [Gate.Index] of a [Concat].
	concatOperands [][]Literal
	table          gateTable
}

// NewNetwork returns a network without logic, with room for about gateCount gates.
func NewNetwork(source *rtl.Design, gateCount int) *Network {
	return &Network{
		Source: source, Gates: make([]Gate, 1, gateCount+1), Literals: make([]Literal, len(source.Nodes)),
		table: newGateTable(gateCount),
	}
}

// GetOperands returns the operands of the gate id. The caller must not change them.
func (n *Network) GetOperands(id ID) []Literal {
	gate := &n.Gates[id]
	switch gate.Kind {
	case Extract:
		return gate.Operands[:1]
	case Word:
		return gate.Operands[:n.Source.Nodes[gate.Index].Op.OperandCount()]
	case Concat:
		return n.concatOperands[gate.Index]
	case And, Xor:
		return gate.Operands[:2]
	case Mux:
		return gate.Operands[:]
	default:
		return nil
	}
}

func (n *Network) add(gate Gate) Literal {
	id, isNew := n.table.findOrInsert(n.Gates, gate)
	if isNew {
		n.Gates = append(n.Gates, gate)
	}
	return id.Literal()
}

func (n *Network) addConcat(operands []Literal) Literal {
	n.concatOperands = append(n.concatOperands, operands)
	return n.add(Gate{Kind: Concat, Index: int32(len(n.concatOperands) - 1)})
}

// AddRegister returns the value of the register of one bit at registerIndex.
func (n *Network) AddRegister(registerIndex int) Literal {
	return n.add(Gate{Kind: Register, Index: int32(registerIndex)})
}

// AddAnd returns the conjunction of a and b.
func (n *Network) AddAnd(a, b Literal) Literal {
	low, high := min(a, b), max(a, b)
	switch low {
	case False, high.Invert():
		return False
	case True, high:
		return high
	default:
		return n.add(Gate{Kind: And, Operands: [3]Literal{low, high}})
	}
}

// AddOr returns the disjunction of a and b.
func (n *Network) AddOr(a, b Literal) Literal { return n.AddAnd(a.Invert(), b.Invert()).Invert() }

// AddXor returns the exclusive or of a and b.
func (n *Network) AddXor(a, b Literal) Literal {
	low, high := min(a, b).ID().Literal(), max(a, b).ID().Literal()
	isInverted := a.IsInverted() != b.IsInverted()
	switch low {
	case high:
		return False.InvertIf(isInverted)
	case False:
		return high.InvertIf(isInverted)
	default:
		return n.add(Gate{Kind: Xor, Operands: [3]Literal{low, high}}).InvertIf(isInverted)
	}
}

// AddMux returns ifTrue while condition is 1, and ifFalse otherwise.
func (n *Network) AddMux(condition, ifTrue, ifFalse Literal) Literal {
	switch {
	case condition.IsInverted():
		return n.AddMux(condition.Invert(), ifFalse, ifTrue)
	case condition == False, ifTrue == ifFalse:
		return ifFalse
	case ifTrue == ifFalse.Invert():
		return n.AddXor(condition, ifFalse)
	case ifTrue == True, ifTrue == condition:
		return n.AddOr(condition, ifFalse)
	case ifTrue == False, ifTrue == condition.Invert():
		return n.AddAnd(condition.Invert(), ifFalse)
	case ifFalse == True, ifFalse == condition.Invert():
		return n.AddOr(condition.Invert(), ifTrue)
	case ifFalse == False, ifFalse == condition:
		return n.AddAnd(condition, ifTrue)
	case ifTrue.IsInverted():
		return n.AddMux(condition, ifTrue.Invert(), ifFalse.Invert()).Invert()
	default:
		return n.add(Gate{Kind: Mux, Operands: [3]Literal{condition, ifTrue, ifFalse}})
	}
}

// Mapping has, for each gate of one network, its value in another.
type Mapping []Literal

// Apply returns the value of literal in the other network.
func (m Mapping) Apply(literal Literal) Literal { return m[literal.ID()] ^ literal&1 }

// CopyGate adds the gate id of original, whose operands are in mapping, and returns its value.
func (n *Network) CopyGate(original *Network, id ID, mapping Mapping) Literal {
	gate := original.Gates[id]
	for index, operand := range gate.Operands {
		gate.Operands[index] = mapping.Apply(operand)
	}
	switch gate.Kind {
	case Constant:
		return False
	case Concat:
		operands := slices.Clone(original.GetOperands(id))
		for index, operand := range operands {
			operands[index] = mapping.Apply(operand)
		}
		return n.addConcat(operands)
	case And:
		return n.AddAnd(gate.Operands[0], gate.Operands[1])
	case Xor:
		return n.AddXor(gate.Operands[0], gate.Operands[1])
	case Mux:
		return n.AddMux(gate.Operands[0], gate.Operands[1], gate.Operands[2])
	default:
		return n.add(gate)
	}
}

// CopySinks sets [Network.Literals] to those of original, whose gates are in mapping.
func (n *Network) CopySinks(original *Network, mapping Mapping) {
	for sink := range n.Source.IterateSinks() {
		n.Literals[*sink] = mapping.Apply(original.Literals[*sink])
	}
}

// CountUses returns how often each gate is read by a sink or by a gate that is in use. A sink is an output,
// or an input of a register or of a write port.
func (n *Network) CountUses() []int32 {
	useCounts := make([]int32, len(n.Gates))
	for sink := range n.Source.IterateSinks() {
		useCounts[n.Literals[*sink].ID()]++
	}
	for id := ID(len(n.Gates) - 1); id > 0; id-- {
		if useCounts[id] == 0 {
			continue
		}
		for _, operand := range n.GetOperands(id) {
			useCounts[operand.ID()]++
		}
	}
	return useCounts
}
