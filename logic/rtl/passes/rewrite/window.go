package rewrite

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

const (
	// maxLeafCount makes a truth table fit in 64 bits.
	maxLeafCount    = 6
	maxDivisorCount = 24
)

// window is the logic between one gate, its root, and a few gates that determine the root's value, its leaves.
type window struct {
	uses *useTracker
	// inner has the root and the gates between it and the leaves.
	leaves, inner []gates.ID
	// divisors has the leaves, and then other functions of them that stay in use if the root is replaced.
	divisors []divisor
	// The other slices are indexed by gate. A gate is in the window if its entry in stamps equals stamp.
	stamp  int32
	stamps []int32
	tables []uint64
	// freedUses counts the uses that disappear with the root.
	freedUses []int32
}

// build makes w the window of root. It returns the root's truth table, and the cost of the gates that only it needs.
func (w *window) build(root gates.ID, maxInnerCount int) (table uint64, savedCost int) {
	for len(w.stamps) < len(w.uses.counts) {
		w.stamps = append(w.stamps, 0)
		w.tables = append(w.tables, 0)
		w.freedUses = append(w.freedUses, 0)
	}
	w.stamp++
	w.findLeaves(root, maxInnerCount)
	slices.Sort(w.leaves)
	slices.Sort(w.inner)
	savedCost = w.freeGates(root)

	w.divisors = w.divisors[:0]
	for index, id := range w.leaves {
		w.tables[id] = gates.EnumerateBit(index, 0)
		w.divisors = append(w.divisors, divisor{id.Literal(), w.tables[id]})
	}
	for _, id := range w.inner {
		w.tables[id] = w.uses.network.Gates[id].Evaluate(w.tables)
		if w.isDivisor(id) {
			w.divisors = append(w.divisors, divisor{id.Literal(), w.tables[id]})
		}
	}
	w.addSideDivisors()
	return w.tables[root], savedCost
}

func (w *window) include(id gates.ID) {
	w.stamps[id] = w.stamp
	w.freedUses[id] = 0
}

// findLeaves starts with root as the only leaf, and keeps replacing the leaf that adds the fewest by its operands.
func (w *window) findLeaves(root gates.ID, maxInnerCount int) {
	w.leaves = append(w.leaves[:0], root)
	w.inner = w.inner[:0]
	w.include(root)
	for len(w.inner) < maxInnerCount {
		index := w.chooseLeaf()
		if index < 0 {
			return
		}
		id := w.leaves[index]
		w.leaves = slices.Delete(w.leaves, index, index+1)
		w.inner = append(w.inner, id)
		for _, operand := range w.uses.network.GetOperands(id) {
			if w.stamps[operand.ID()] != w.stamp {
				w.include(operand.ID())
				w.leaves = append(w.leaves, operand.ID())
			}
		}
	}
}

// chooseLeaf returns the index of the leaf to replace by its operands, or -1 if none can be.
func (w *window) chooseLeaf() (chosenIndex int) {
	chosenIndex = -1
	leastGrowth := maxLeafCount - len(w.leaves) + 1
	for index, id := range w.leaves {
		if !w.uses.network.Gates[id].Kind.IsLogic() {
			continue
		}
		growth := -1
		for _, operand := range w.uses.network.GetOperands(id) {
			if w.stamps[operand.ID()] != w.stamp {
				growth++
			}
		}
		if growth < leastGrowth {
			chosenIndex = index
			leastGrowth = growth
		}
	}
	return chosenIndex
}

// freeGates fills in freedUses, and returns the cost of the inner gates that lose all their uses with root.
func (w *window) freeGates(root gates.ID) (cost int) {
	w.freedUses[root] = w.uses.counts[root]
	for _, id := range slices.Backward(w.inner) {
		if w.isDivisor(id) {
			continue
		}
		cost += binaryCost
		if w.uses.network.Gates[id].Kind == gates.Mux {
			cost += muxCost - binaryCost
		}
		for _, operand := range w.uses.network.GetOperands(id) {
			w.freedUses[operand.ID()]++
		}
	}
	return cost
}

// isDivisor reports whether the gate id is in the window, and has a use that does not disappear with the root.
func (w *window) isDivisor(id gates.ID) bool {
	return w.stamps[id] == w.stamp && w.freedUses[id] < w.uses.counts[id]
}

// addSideDivisors adds gates in use that read nothing but divisors.
func (w *window) addSideDivisors() {
	for index := 0; index < len(w.divisors) && len(w.divisors) < maxDivisorCount; index++ {
		for _, id := range &w.uses.recentReaders[w.divisors[index].literal.ID()] {
			if id == 0 || w.stamps[id] == w.stamp || w.uses.counts[id] == 0 || !w.containsOperands(id) {
				continue
			}
			w.include(id)
			w.tables[id] = w.uses.network.Gates[id].Evaluate(w.tables)
			w.divisors = append(w.divisors, divisor{id.Literal(), w.tables[id]})
		}
	}
}

func (w *window) containsOperands(id gates.ID) bool {
	for _, operand := range w.uses.network.GetOperands(id) {
		if w.stamps[operand.ID()] != w.stamp {
			return false
		}
	}
	return true
}
