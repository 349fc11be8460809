package ripple

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

const (
	maxChainLength = 256
	// maxReaderCount bounds the readers of a gate that are looked at, and maxStepGates the gates that one step adds.
	maxReaderCount = 24
	maxStepGates   = 48
)

// finder follows carry chains. From a carry it goes to the sum that reads it, takes that sum's other inputs as free
// variables, and computes the function of each gate that then depends on variables alone. One of those is the next
// carry, whatever gates it is made of.
type finder struct {
	network *gates.Network
	readers gates.ReaderIndex
	// isClaimed marks the gates that a chain has computed. No other may, so that replacements cannot form a loop.
	isClaimed []bool
	diagram   *diagram
	functions map[gates.ID]function
	// known has the keys of functions, in the order in which they were added.
	known []gates.ID
}

// findChain returns the steps that follow the gate first as a carry, or none if there are too few.
func (f *finder) findChain(first gates.ID) (steps []step) {
	if len(f.listAddends(first)) == 0 {
		return nil
	}
	f.diagram = newDiagram()
	f.functions = map[gates.ID]function{}
	f.known = nil
	f.addVariables(first)
	for carry := first; len(steps) < maxChainLength; {
		next, isFound := f.findStep(carry)
		if !isFound {
			break
		}
		steps = append(steps, next)
		carry = next.result.ID()
	}
	if len(steps) < minChainLength {
		return nil
	}
	for _, id := range f.known {
		f.isClaimed[id] = f.isClaimed[id] || f.canEvaluate(id)
	}
	return steps
}

func (f *finder) getReaders(id gates.ID) []gates.ID {
	readers := f.readers.GetReaders(id)
	return readers[:min(len(readers), maxReaderCount)]
}

// listAddends returns the other operand of each exclusive or that reads carry.
func (f *finder) listAddends(carry gates.ID) (addends []gates.ID) {
	for _, reader := range f.getReaders(carry) {
		if gate := &f.network.Gates[reader]; gate.Kind == gates.Xor {
			addends = append(addends, gate.Operands[0].ID()^gate.Operands[1].ID()^carry)
		}
	}
	return addends
}

// findStep returns the step after carry: that of a full adder if there is one, or else that of a half adder.
func (f *finder) findStep(carry gates.ID) (step, bool) {
	for _, addend := range f.listAddends(carry) {
		if gate := &f.network.Gates[addend]; gate.Kind == gates.Xor {
			a, b := gate.Operands[0], gate.Operands[1]
			if found, isFound := f.tryStep(carry, addend, a, a.ID(), b.ID()); isFound {
				return found, true
			}
		}
		if found, isFound := f.tryStep(carry, addend, gates.False, addend); isFound {
			return found, true
		}
	}
	return step{}, false
}

// tryStep adds variables, and looks for a step from carry, propagate and generate in any polarities.
// If there is none, it removes variables again.
func (f *finder) tryStep(carry, propagate gates.ID, generate gates.Literal, variables ...gates.ID) (step, bool) {
	if slices.ContainsFunc(variables, f.isKnown) {
		return step{}, false
	}
	knownCount := len(f.known)
	f.addVariables(variables...)
	for polarities := range 4 {
		if !f.isKnown(propagate) {
			break
		}
		s := step{
			propagate: propagate.Literal().InvertIf(polarities&1 != 0), carry: carry.Literal(),
			generate: generate.InvertIf(polarities&2 != 0),
		}
		expected := f.diagram.choose(f.getFunction(s.propagate), f.getFunction(s.carry), f.getFunction(s.generate))
		for _, id := range f.known[knownCount:] {
			if f.functions[id]|1 == expected|1 && !f.diagram.isFull() {
				s.result = id.Literal().InvertIf(f.functions[id] != expected)
				return s, true
			}
		}
	}
	for _, id := range f.known[knownCount:] {
		delete(f.functions, id)
	}
	f.known = f.known[:knownCount]
	return step{}, false
}

func (f *finder) isKnown(id gates.ID) bool {
	_, isKnown := f.functions[id]
	return isKnown
}

func (f *finder) getFunction(literal gates.Literal) function {
	if literal.IsInverted() {
		return f.functions[literal.ID()].invert()
	}
	return f.functions[literal.ID()]
}

// addVariables makes ids free variables, and computes the gates that then depend on variables alone.
func (f *finder) addVariables(ids ...gates.ID) {
	start := len(f.known)
	for _, id := range ids {
		f.functions[id] = f.diagram.addVariable()
		f.known = append(f.known, id)
	}
	for index := start; index < len(f.known) && len(f.known) < start+maxStepGates; index++ {
		for _, reader := range f.getReaders(f.known[index]) {
			if !f.isClaimed[reader] && f.canEvaluate(reader) && !f.isKnown(reader) {
				f.functions[reader] = f.evaluate(reader)
				f.known = append(f.known, reader)
			}
		}
	}
}

func (f *finder) canEvaluate(id gates.ID) bool {
	isUnknown := func(operand gates.Literal) bool { return !f.isKnown(operand.ID()) }
	return f.network.Gates[id].Kind.IsLogic() && !slices.ContainsFunc(f.network.GetOperands(id), isUnknown)
}

func (f *finder) evaluate(id gates.ID) function {
	gate := &f.network.Gates[id]
	a, b := f.getFunction(gate.Operands[0]), f.getFunction(gate.Operands[1])
	switch gate.Kind {
	case gates.And:
		return f.diagram.choose(a, b, alwaysFalse)
	case gates.Xor:
		return f.diagram.choose(a, b.invert(), b)
	default:
		return f.diagram.choose(a, b, f.getFunction(gate.Operands[2]))
	}
}
