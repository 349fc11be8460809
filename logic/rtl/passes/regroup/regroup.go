// Package regroup has the pass that turns bit slices into words.
//
// A pack is up to 64 gates or registers of one kind that become one operation on words, each in its own bit, which
// is called its lane. Packs start at carry chains, at the words that the design already has, and at registers that
// look alike, and spread from there to operands and readers. A cost model then dissolves each pack for which moving
// bits into and out of words costs more than it saves. Any set of packs gives a correct design.
package regroup

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// Apply returns design with word operations in place of the bit slices for which they are cheaper.
func Apply(design *rtl.Design) *rtl.Design {
	analysis := newAnalysis(gates.Lift(design))
	var best *plan
	bestSaving := 0
	for _, chosen := range []strategy{followBuses, followCopies} {
		p := newPlan(analysis)
		p.findPacks(chosen)
		p.findReductions()
		prune(p)
		p.order = orderUnits(p)
		saving := prune(p)
		if saving > bestSaving {
			best = p
			bestSaving = saving
		}
	}
	if best == nil {
		return design
	}
	return emitPlan(best)
}
