package rewrite

import (
	"math"
	"math/bits"

	"gatecraft/logic/rtl/gates"
)

// budgets lists the costs of the expressions that are tried, in order.
var budgets = [...]int{0, binaryCost, muxCost, 2 * binaryCost, binaryCost + muxCost, 3 * binaryCost}

// divisor is a signal that an expression may read, with its truth table.
type divisor struct {
	literal gates.Literal
	table   uint64
}

// resubstitution searches for an expression over divisors that has a given truth table.
//
// Its methods take that table as target, and the rows of it that matter as care. They add the gates of the
// expression to network only if they find one that costs at most budget.
type resubstitution struct {
	network *gates.Network
	uses    *useTracker
	// divisors starts with leafCount independent variables.
	divisors  []divisor
	leafCount int
}

func (r *resubstitution) findCheapest(target uint64, maxCost int) (gates.Literal, bool) {
	// Most gates cannot be improved, and one search with the whole budget shows that.
	maxCost = min(maxCost, budgets[len(budgets)-1])
	best, isFound := r.find(target, math.MaxUint64, maxCost)
	for _, budget := range budgets {
		if !isFound || budget >= maxCost {
			break
		}
		if cheaper, isCheaper := r.find(target, math.MaxUint64, budget); isCheaper {
			return cheaper, true
		}
	}
	if !isFound && maxCost >= binaryCost+muxCost {
		return r.findMajority(target)
	}
	return best, isFound
}

func (r *resubstitution) find(target, care uint64, budget int) (gates.Literal, bool) {
	literal, isFound := r.findDivisor(target, care)
	if isFound || budget < binaryCost {
		return literal, isFound
	}
	if literal, isFound = r.findAnd(target, care, budget); isFound {
		return literal, true
	}
	if literal, isFound = r.findAnd(^target, care, budget); isFound {
		return literal.Invert(), true
	}
	if literal, isFound = r.findXor(target, care, budget); isFound || budget < muxCost {
		return literal, isFound
	}
	return r.findMux(target, care)
}

// findDivisor finds an expression without gates.
func (r *resubstitution) findDivisor(target, care uint64) (gates.Literal, bool) {
	if ones := target & care; ones == 0 || ones == care {
		return gates.False.InvertIf(ones != 0), true
	}
	for _, d := range r.divisors {
		if difference := (d.table ^ target) & care; difference == 0 || difference == care {
			return d.literal.InvertIf(difference != 0), true
		}
	}
	return gates.False, false
}

// findAnd takes as one operand the divisor that is 1 wherever target is and leaves the fewest rows to the other.
func (r *resubstitution) findAnd(target, care uint64, budget int) (gates.Literal, bool) {
	ones := target & care
	best := divisor{gates.True, care}
	for _, d := range r.divisors {
		if d.table&ones == 0 {
			d = divisor{d.literal.Invert(), ^d.table}
		}
		if d.table&ones == ones && bits.OnesCount64(d.table&care) < bits.OnesCount64(best.table) {
			best = divisor{d.literal, d.table & care}
		}
	}
	if best.literal == gates.True {
		return gates.False, false
	}
	other, isFound := r.find(target, best.table, budget-binaryCost)
	if !isFound {
		return gates.False, false
	}
	return r.network.AddAnd(best.literal, other), true
}

// findXor takes each divisor as one operand. The other has gates of its own only if the first is a variable
// that always inverts target.
func (r *resubstitution) findXor(target, care uint64, budget int) (gates.Literal, bool) {
	for index, d := range r.divisors {
		other, isFound := r.findDivisor(target^d.table, care)
		if !isFound && index < r.leafCount && care == math.MaxUint64 && isLinearIn(target, index) {
			other, isFound = r.find(target^d.table, care, budget-binaryCost)
		}
		if isFound {
			return r.network.AddXor(d.literal, other), true
		}
	}
	return gates.False, false
}

// isLinearIn reports whether changing the variable at index always changes the value in table.
func isLinearIn(table uint64, index int) bool {
	column := gates.EnumerateBit(index, 0)
	return (table^table<<(1<<index))&column == column
}

func (r *resubstitution) findMux(target, care uint64) (gates.Literal, bool) {
	for _, d := range r.divisors {
		ifTrue, isFound := r.findDivisor(target, care&d.table)
		if !isFound {
			continue
		}
		if ifFalse, isFound := r.findDivisor(target, care&^d.table); isFound {
			return r.network.AddMux(d.literal, ifTrue, ifFalse), true
		}
	}
	return gates.False, false
}
