package schedule

import (
	"math/bits"

	"gatecraft/logic/rtl/profile"

	"gatecraft/logic/rtl"
)

// Costs are in about the number of machine instructions.
const (
	simpleCost     = 2
	comparisonCost = 3
	selectCost     = 4
	storeCost      = 2
	memoryCost     = 10
	divisionCost   = 30
	branchCost     = 5
	mispredictCost = 55
	// defaultMispredictRate stands for the rate of a condition that has no trace.
	defaultMispredictRate = 0.05
	// minShortCircuitRate is the least share of the samples in which one operand must decide an And or an Or of two
	// bits, for a branch on that operand to be considered.
	minShortCircuitRate = 0.7
)

func getOperationCost(op rtl.Op) int {
	switch op {
	case rtl.Read:
		return memoryCost
	case rtl.Divide, rtl.Remainder:
		return divisionCost
	case rtl.Equal, rtl.Less:
		return comparisonCost
	case rtl.Mux:
		return selectCost
	}
	return simpleCost
}

// odds describes a condition within some samples.
type odds struct {
	// samples has those in which it is not zero, and those in which it is. Both are nil if it has no trace.
	samples [2]profile.Samples
	// setRate is the share of the first, and mispredictRate that in which a branch would be mispredicted.
	setRate, mispredictRate float64
}

// countCommonSamples returns the number of samples that are in both a and b.
func countCommonSamples(a, b profile.Samples) (count int) {
	for index, word := range a {
		count += bits.OnesCount64(word & b[index])
	}
	return count
}

// computeOdds returns the odds of the condition with the trace t, which may be nil, within samples.
func computeOdds(t *trace, samples profile.Samples) odds {
	sampleCount := samples.Count()
	if t == nil || sampleCount == 0 {
		return odds{samples: [2]profile.Samples{samples, samples}, setRate: 0.5, mispredictRate: defaultMispredictRate}
	}
	words := make(profile.Samples, 2*len(samples))
	result := odds{samples: [2]profile.Samples{words[:len(samples)], words[len(samples):]}}
	for index, word := range samples {
		result.samples[0][index] = word & t.isSet[index]
		result.samples[1][index] = word &^ t.isSet[index]
	}
	result.setRate = float64(result.samples[0].Count()) / float64(sampleCount)
	result.mispredictRate = t.estimateMispredictRate(samples, sampleCount)
	return result
}

// listChoices returns, for each node of b that could get a branch within samples, its form as a multiplexer.
func listChoices(b block, samples profile.Samples) []choice {
	choices := make([]choice, len(b.design.Nodes))
	sampleCount := samples.Count()
	getSetRate := func(id rtl.NodeID) float64 {
		t := b.getTrace(id)
		if t == nil || sampleCount == 0 {
			return 0.5
		}
		return float64(countCommonSamples(samples, t.isSet)) / float64(sampleCount)
	}
	for id, node := range b.design.Nodes {
		if node.Op == rtl.Mux {
			choices[id] = choice{node.A, [2]rtl.NodeID{node.B, node.C}}
		}
		isGate := (node.Op == rtl.And || node.Op == rtl.Or) && b.getNode(node.A).Mask|b.getNode(node.B).Mask == 1
		if !isGate || b.getNode(node.B).Op == rtl.Constant {
			continue
		}
		for _, operands := range [2][2]rtl.NodeID{{node.B, node.A}, {node.A, node.B}} {
			first, second := operands[0], operands[1]
			switch {
			case b.getNode(second).Op == rtl.State:
			case node.Op == rtl.And && 1-getSetRate(first) >= minShortCircuitRate:
				choices[id] = choice{first, [2]rtl.NodeID{second, rtl.Zero}}
			case node.Op == rtl.Or && getSetRate(first) >= minShortCircuitRate:
				choices[id] = choice{first, [2]rtl.NodeID{rtl.One, second}}
			}
		}
	}
	return choices
}

// chooseBranches returns the choices of b that repay a branch within samples, and the expected cost of b with those.
func chooseBranches(b block, samples profile.Samples) (choices []choice, cost float64) {
	p := placeBlock(b, listChoices(b, samples))
	return p.choices, p.pruneForks(&p.root, samples)
}

// pruneForks removes from p.choices those of each fork in r that does not repay its branch. It returns the expected
// cost of r, which runs in samples.
func (p *placement) pruneForks(r *region, samples profile.Samples) float64 {
	cost := float64(r.cost)
	for _, f := range r.forks {
		o := computeOdds(p.getTrace(f.condition), samples)
		thenCost := p.pruneForks(&f.arms[0], o.samples[0])
		elseCost := p.pruneForks(&f.arms[1], o.samples[1])
		withBranch := branchCost + mispredictCost*o.mispredictRate + o.setRate*thenCost + (1-o.setRate)*elseCost
		withoutBranch := thenCost + elseCost
		for _, id := range f.choices {
			withoutBranch += float64(getOperationCost(p.getNode(id).Op))
		}
		if withBranch < withoutBranch || len(f.choices) == 0 {
			cost += withBranch
			continue
		}
		cost += withoutBranch
		for _, id := range f.choices {
			p.choices[id] = choice{}
		}
	}
	return cost
}
