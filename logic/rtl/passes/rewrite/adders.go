package rewrite

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/logic/rtl/gates"
)

// This file gives every full adder one form, in which package regroup finds its carry chain. With p = a ^ b, the sum
// is p ^ carry, and the next carry is p ? carry : a. The carry is taken to be the input with the most logic behind it.

// findMajority finds target as the majority of three divisors.
func (r *resubstitution) findMajority(target uint64) (gates.Literal, bool) {
	for index, x := range r.divisors {
		for _, y := range r.divisors[:index] {
			for _, flip := range [2]uint64{0, math.MaxUint64} {
				// Where x and y agree, they decide.
				agreement := ^(x.table ^ y.table ^ flip)
				difference := (x.table ^ target) & agreement
				if difference != 0 && difference != agreement {
					continue
				}
				if z, isFound := r.findDivisor(target, ^agreement); isFound {
					isInverted := difference != 0
					return r.addMajority(x.literal.InvertIf(isInverted), y.literal.InvertIf(isInverted != (flip != 0)), z), true
				}
			}
		}
	}
	return gates.False, false
}

func (r *resubstitution) addMajority(inputs ...gates.Literal) gates.Literal {
	r.uses.sortByLevel(inputs)
	return r.network.AddMux(r.network.AddXor(inputs[0], inputs[1]), inputs[2], inputs[0])
}

// reassociateXor returns root, if that is an exclusive or of three inputs, with the deepest of them taken last.
func (t *useTracker) reassociateXor(root gates.ID) gates.Literal {
	outer := t.network.Gates[root]
	for slot, operand := range outer.Operands[:2] {
		inner := t.network.Gates[operand.ID()]
		if outer.Kind != gates.Xor || inner.Kind != gates.Xor || t.counts[operand.ID()] > 1 {
			continue
		}
		inputs := []gates.Literal{inner.Operands[0], inner.Operands[1], outer.Operands[1-slot]}
		t.sortByLevel(inputs)
		if inputs[2] != outer.Operands[1-slot] && t.network.Gates[inputs[2].ID()].Kind != gates.Xor {
			return t.network.AddXor(t.network.AddXor(inputs[0], inputs[1]), inputs[2])
		}
	}
	return root.Literal()
}

func (t *useTracker) sortByLevel(literals []gates.Literal) {
	slices.SortStableFunc(
		literals,
		func(a, b gates.Literal) int { return cmp.Compare(t.levels[a.ID()], t.levels[b.ID()]) },
	)
}
