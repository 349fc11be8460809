// Package rewrite has the passes that make the single-bit logic of a design smaller.
package rewrite

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

const (
	// maxRoundCount bounds the number of times that each gate is visited.
	maxRoundCount = 3
	// maxVisitCount is the number of visits after which no further round starts.
	maxVisitCount = 500_000
)

// windowSizes has the most gates in each window that is tried. A replacement cannot read a gate of the window that only
// the root needs, so the small one is for a root with much logic of its own.
var windowSizes = [...]int{20, 3}

// The costs of gates, in halves of a machine instruction.
const (
	binaryCost = 2
	muxCost    = 3
)

// Gates returns design with less single-bit logic.
//
// It visits each gate in order, and computes the truth table of a window of the logic around it. If a few new gates
// over the other signals of the window give that table, and cost less than the gates that only this one needs, they
// replace it. That also turns a sum of products into an exclusive or or a multiplexer where it is one.
func Gates(design *rtl.Design) *rtl.Design {
	network := gates.Lift(design)
	visitCount := 0
	for range maxRoundCount {
		visitCount += len(network.Gates)
		r := newRewriter(network)
		network = r.rewriteNetwork(network)
		if r.replacedCount == 0 || visitCount > maxVisitCount {
			break
		}
	}
	return gates.Lower(network)
}

// rewriter builds the rewritten copy of a network.
type rewriter struct {
	uses          useTracker
	window        window
	replacedCount int
}

func newRewriter(original *gates.Network) *rewriter {
	r := &rewriter{uses: useTracker{network: gates.NewNetwork(original.Source, len(original.Gates))}}
	r.window.uses = &r.uses
	return r
}

func (r *rewriter) rewriteNetwork(original *gates.Network) *gates.Network {
	network := r.uses.network
	mapping := make(gates.Mapping, len(original.Gates))
	for index, useCount := range original.CountUses() {
		if useCount == 0 {
			continue
		}
		// A copy counts the uses by gates that are still to be copied, until those are.
		id := gates.ID(index)
		literal := network.CopyGate(original, id, mapping)
		r.uses.retain(literal.ID(), useCount)
		for _, operand := range original.GetOperands(id) {
			r.uses.release(mapping.Apply(operand).ID(), 1)
		}
		if network.Gates[literal.ID()].Kind.IsLogic() && r.uses.counts[literal.ID()] == useCount {
			literal = r.rewriteGate(literal.ID()).InvertIf(literal.IsInverted())
		}
		mapping[id] = literal
	}
	network.CopySinks(original, mapping)
	return network
}

// rewriteGate returns the cheapest equivalent that it finds of root, which no gate reads yet, and moves its uses there.
func (r *rewriter) rewriteGate(root gates.ID) gates.Literal {
	replacement := r.findReplacement(root)
	if replacement.ID() == root {
		return root.Literal()
	}
	useCount := r.uses.counts[root]
	r.uses.retain(replacement.ID(), useCount)
	r.uses.release(root, useCount)
	r.replacedCount++
	return replacement
}

// findReplacement returns an equivalent of root, which may be root itself.
func (r *rewriter) findReplacement(root gates.ID) gates.Literal {
	for _, size := range windowSizes {
		target, savedCost := r.window.build(root, size)
		search := resubstitution{r.uses.network, &r.uses, r.window.divisors, len(r.window.leaves)}
		if replacement, isFound := search.findCheapest(target, savedCost-1); isFound {
			return replacement
		}
		if savedCost <= 3*binaryCost {
			break
		}
	}
	return r.uses.reassociateXor(root)
}
