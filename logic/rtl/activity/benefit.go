package activity

import "slices"

const (
	// maxSelectionRounds bounds how often the benefits are estimated again, after the loss of a guard has made the
	// neighbors of that cluster costlier.
	maxSelectionRounds = 6
	// maxOverheadRatio bounds the loss if a profile was not typical: it is the most that a group may add while it is
	// active, as a multiple of the cost of its members.
	maxOverheadRatio = 4.0
)

// selectGroups removes the guards that do not pay from p. It returns the groups that remain, and the cost that they
// save in an average sample.
func selectGroups(p *partition) (selected *boundaries, savedCost float64) {
	for _, c := range p.clusters {
		c.isGuarded = c.isGuarded && c.idleCost > guardCost
	}
	for round := 0; ; round++ {
		selected = findBoundaries(p)
		savedCost = 0
		var unprofitable []*group
		for _, candidate := range selected.groups {
			benefit, isOverheadBounded := estimateBenefit(p, selected, candidate)
			savedCost += benefit
			if benefit+estimateSparedCost(p, selected, candidate) <= 0 || !isOverheadBounded {
				unprofitable = append(unprofitable, candidate)
			}
		}
		if len(unprofitable) == 0 || round == maxSelectionRounds {
			return selected, savedCost
		}
		for _, candidate := range unprofitable {
			candidate.isGuarded = false
		}
	}
}

// estimateBenefit returns the cost that the guard of candidate saves in an average sample.
func estimateBenefit(p *partition, b *boundaries, candidate *group) (benefit float64, isOverheadBounded bool) {
	// fixedCost is paid in every sample, and activeCost in those in which candidate is active.
	fixedCost := float64(guardCost)
	activeCost := float64(len(candidate.checks) + len(candidate.exports))
	for _, id := range candidate.exports {
		activeCost += p.vertices[id].estimateEagerCost()
	}
	var memberCost float64
	for _, id := range candidate.members {
		memberCost += p.getCost(id)
		if len(b.listeners[id]) > 0 {
			activeCost += comparisonCost - 1
		}
	}
	for _, id := range candidate.sources {
		if p.getGroup(id) != nil {
			continue
		}
		fixedCost += p.vertices[id].estimateWatchCost() / float64(len(b.listeners[id]))
	}
	rate := p.profile.GetRate(candidate.activity)
	benefit = (1-rate)*candidate.idleCost - fixedCost - rate*activeCost - p.estimateMispredictions(candidate.activity)
	return benefit, fixedCost+activeCost <= maxOverheadRatio*memberCost
}

// estimateSparedCost returns what other groups would pay to detect the changes of candidate if it had no guard.
func estimateSparedCost(p *partition, b *boundaries, candidate *group) (cost float64) {
	for _, id := range candidate.members {
		if slices.ContainsFunc(b.listeners[id], func(listener *group) bool { return listener != candidate }) {
			cost += p.vertices[id].estimateWatchCost()
		}
	}
	return cost
}

// estimateWatchCost returns the cost of detecting the changes of v in every sample.
func (v *vertex) estimateWatchCost() float64 {
	if v.isSink() {
		return comparisonCost
	}
	return comparisonCost + cacheCost + v.estimateEagerCost()
}

// estimateEagerCost returns the cost of evaluating v in the samples in which nothing would demand it.
func (v *vertex) estimateEagerCost() float64 { return v.coneCost * (1 - v.demandRate) }
