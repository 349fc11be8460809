// Package ripple has the pass that turns carry-lookahead logic, as synthesis makes it, back into ripple carry chains.
// Those take fewer gates, and package regroup makes one addition of each.
package ripple

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// minChainLength is the fewest carries that are replaced.
const minChainLength = 3

// step says that the gate of result equals carry while propagate is 1, and generate otherwise.
type step struct{ result, propagate, carry, generate gates.Literal }

// Apply returns design with each carry of an adder or an incrementer computed from the carry before it.
func Apply(design *rtl.Design) *rtl.Design {
	network := gates.Lift(design)
	useCounts := network.CountUses()
	f := &finder{
		network: network, readers: gates.NewReaderIndex(network, useCounts), isClaimed: make([]bool, len(useCounts)),
	}
	steps := map[gates.ID]step{}
	for id, useCount := range useCounts {
		if useCount < 2 || f.isClaimed[id] {
			continue
		}
		for _, s := range f.findChain(gates.ID(id)) {
			steps[s.result.ID()] = s
		}
	}
	if len(steps) == 0 {
		return design
	}
	r := &replacer{
		original: network, replaced: gates.NewNetwork(design, len(useCounts)), steps: steps,
		mapping: slices.Repeat(gates.Mapping{gates.Unused}, len(useCounts)),
	}
	r.mapping[0] = gates.False
	for id, useCount := range useCounts {
		if useCount > 0 {
			r.copyLiteral(gates.ID(id).Literal())
		}
	}
	r.replaced.CopySinks(network, r.mapping)
	return gates.Lower(r.replaced)
}

// replacer copies a network, with steps in place of their results.
type replacer struct {
	original, replaced *gates.Network
	steps              map[gates.ID]step
	// mapping has [gates.Unused] for a gate that has not been copied.
	mapping gates.Mapping
}

// copyLiteral returns the copy of literal. A step may read later gates, but only those of its own adder, which bounds
// the recursion if gates are copied in order.
func (r *replacer) copyLiteral(literal gates.Literal) gates.Literal {
	id := literal.ID()
	if r.mapping[id] != gates.Unused {
		return r.mapping.Apply(literal)
	}
	if s, isStep := r.steps[id]; isStep {
		carry := r.replaced.AddMux(r.copyLiteral(s.propagate), r.copyLiteral(s.carry), r.copyLiteral(s.generate))
		r.mapping[id] = carry.InvertIf(s.result.IsInverted())
	} else {
		for _, operand := range r.original.GetOperands(id) {
			r.copyLiteral(operand)
		}
		r.mapping[id] = r.replaced.CopyGate(r.original, id, r.mapping)
	}
	return r.mapping.Apply(literal)
}
