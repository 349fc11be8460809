package tabulate

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

const (
	maxIndexBits = 17
	// maxTotalBytes bounds all tables of a design, so that they stay in the second-level cache.
	maxTotalBytes = 512 << 10
	// minDependentCount is the fewest gates that must depend on a leaf for a cone to be grown from it.
	minDependentCount = 12
	// maxWork bounds the search, in visits of a leaf of a gate.
	maxWork = 2 << 20
)

// search finds the cones of a network that are worth a table.
type search struct {
	network   *gates.Network
	useCounts []int32
	// isPrimary marks the gates in use that depend on no logic, and isReplaced those that are inside a chosen cone.
	isPrimary, isReplaced []bool
	// supports has the sorted leaves that each gate depends on, or nil if no table can have the gate.
	supports [][]gates.ID
	// dependents has, by leaf, the logic gates whose supports contain it.
	dependents map[gates.ID][]gates.ID
	// coveredCounts has, by gate, how many leaves of its support the growing cone has.
	coveredCounts []uint8
	model         costModel
	work          int
}

func newSearch(network *gates.Network) *search {
	count := len(network.Gates)
	s := &search{
		network: network, useCounts: network.CountUses(), isPrimary: make([]bool, count), isReplaced: make([]bool, count),
		supports: make([][]gates.ID, count), dependents: map[gates.ID][]gates.ID{}, coveredCounts: make([]uint8, count),
	}
	s.model = newCostModel(network, s.useCounts)
	isClockLogic := network.FindClockLogic()
	for index, gate := range network.Gates {
		id := gates.ID(index)
		if s.useCounts[id] == 0 {
			continue
		}
		s.isPrimary[id] = s.dependsOnNoLogic(gate)
		switch {
		case isClockLogic[id]:
		case s.isPrimary[id] && gate.Kind != gates.Word:
			s.supports[id] = []gates.ID{id}
		case gate.Kind.IsLogic():
			s.supports[id] = s.joinSupports(network.GetOperands(id))
			for _, leaf := range s.supports[id] {
				s.dependents[leaf] = append(s.dependents[leaf], id)
			}
		}
	}
	return s
}

func (s *search) dependsOnNoLogic(gate gates.Gate) bool {
	switch gate.Kind {
	case gates.Word:
		op := s.network.Source.Nodes[gate.Index].Op
		return op == rtl.Input || op == rtl.State
	case gates.Extract:
		return s.isPrimary[gate.Operands[0].ID()]
	default:
		return gate.Kind == gates.Register
	}
}

func (s *search) joinSupports(operands []gates.Literal) []gates.ID {
	joined := make([]gates.ID, 0, 3*maxIndexBits)
	for _, operand := range operands {
		if s.supports[operand.ID()] == nil {
			return nil
		}
		joined = append(joined, s.supports[operand.ID()]...)
	}
	slices.Sort(joined)
	joined = slices.Compact(joined)
	if len(joined) > maxIndexBits {
		return nil
	}
	return slices.Clone(joined)
}

// findCones grows a cone from each leaf, starting with those that most gates depend on.
func (s *search) findCones() (cones []cone) {
	var seeds []gates.ID
	for leaf, dependents := range s.dependents {
		if len(dependents) >= minDependentCount {
			seeds = append(seeds, leaf)
		}
	}
	slices.SortFunc(seeds, func(a, b gates.ID) int {
		return cmp.Or(cmp.Compare(len(s.dependents[b]), len(s.dependents[a])), cmp.Compare(a, b))
	})
	remainingBytes := maxTotalBytes
	for _, seed := range seeds {
		if s.work > maxWork {
			break
		}
		best := s.growCone(seed, remainingBytes)
		if best.inner == nil {
			continue
		}
		cones = append(cones, best)
		remainingBytes -= countTableBytes(best)
		for _, id := range best.inner {
			s.isReplaced[id] = true
		}
		s.excludeReaders(best)
	}
	return cones
}

// excludeReaders keeps the gates that depend on the inside of c out of later cones.
func (s *search) excludeReaders(c cone) {
	var affected []gates.ID
	for _, leaf := range c.leaves {
		affected = append(affected, s.dependents[leaf]...)
	}
	slices.Sort(affected)
	for _, id := range slices.Compact(affected) {
		isExcluded := func(operand gates.Literal) bool { return s.supports[operand.ID()] == nil }
		if s.isReplaced[id] || slices.ContainsFunc(s.network.GetOperands(id), isExcluded) {
			s.supports[id] = nil
		}
	}
}

// growCone adds one leaf at a time to seed. It returns the cone that saves most, or an empty one if none saves enough.
func (s *search) growCone(seed gates.ID, maxBytes int) (best cone) {
	var leaves, inner, touched []gates.ID
	bestSaving := 0
	for leaf := seed; leaf != 0 && len(leaves) < maxIndexBits; leaf = s.chooseLeaf(leaves, touched) {
		leaves = append(leaves, leaf)
		for _, id := range s.dependents[leaf] {
			if s.coveredCounts[id] == 0 {
				touched = append(touched, id)
			}
			s.coveredCounts[id]++
			if int(s.coveredCounts[id]) == len(s.supports[id]) {
				inner = append(inner, id)
			}
		}
		candidate := s.model.makeCone(leaves, inner)
		if saving := s.model.estimateSaving(candidate); saving > bestSaving && countTableBytes(candidate) <= maxBytes {
			best = candidate
			bestSaving = saving
		}
	}
	for _, id := range touched {
		s.coveredCounts[id] = 0
	}
	return best
}

// chooseLeaf returns the leaf that brings the gates in touched closest to being covered by leaves, or 0 if none does.
func (s *search) chooseLeaf(leaves, touched []gates.ID) (best gates.ID) {
	const fullVote = 1 << 16
	votes := map[gates.ID]int{}
	for _, id := range touched {
		missingCount := len(s.supports[id]) - int(s.coveredCounts[id])
		s.work += 1 + len(s.supports[id])
		if missingCount <= 0 || len(leaves)+missingCount > maxIndexBits {
			continue
		}
		for _, leaf := range s.supports[id] {
			if slices.Contains(leaves, leaf) {
				continue
			}
			votes[leaf] += fullVote / (missingCount * missingCount)
			if votes[leaf] > votes[best] {
				best = leaf
			}
		}
	}
	return best
}
