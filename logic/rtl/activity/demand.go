package activity

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// maxDemandDepth bounds the time to intersect two chains of conditions.
const maxDemandDepth = 32

// demand is a chain of conditions, and the samples in which all of them hold. A schedule evaluates a node only
// under the conditions that all its uses have in common.
type demand struct {
	parent   *demand
	depth    int
	samples  profile.Samples
	children map[assumption]*demand
}

// restrictDemand returns outer with the further condition.
func (g *graph) restrictDemand(outer *demand, condition assumption) *demand {
	if outer.depth == maxDemandDepth || condition == (assumption{rtl.One, true}) {
		return outer
	}
	if outer.children == nil {
		outer.children = map[assumption]*demand{}
	}
	if outer.children[condition] == nil {
		samples := slices.Clone(outer.samples).Remove(g.findViolations(condition))
		outer.children[condition] = &demand{parent: outer, depth: outer.depth + 1, samples: samples}
	}
	return outer.children[condition]
}

// joinDemands returns the conditions that a, which may be nil, and b have in common.
func joinDemands(a, b *demand) *demand {
	for a != nil && a != b {
		if a.depth < b.depth {
			b = b.parent
		} else {
			a = a.parent
		}
	}
	return b
}

// estimateDemand sets the costs of the vertices, and returns the cost of an average sample of the whole design.
func (g *graph) estimateDemand() (totalCost float64) {
	always := &demand{samples: g.profile.MakeFullSet()}
	demands := make([]*demand, len(g.vertices))
	for index := range slices.Backward(g.vertices) {
		id := vertexID(index)
		v := &g.vertices[id]
		own := demands[id]
		switch {
		case v.isSink() && v.domain != nil:
			own = g.restrictDemand(always, assumption{v.domain.triggers[0].Node, true})
		case v.isSink(), v.isOutput, own == nil:
			own = always
		}
		for operandIndex, operand := range v.operands {
			inner := own
			if operandIndex > 0 && (v.isSink() || g.hasOp(id, rtl.Mux)) {
				inner = g.restrictDemand(own, assumption{v.operands[0], v.isSink() || operandIndex == 1})
			}
			demands[operand] = joinDemands(demands[operand], inner)
		}
		totalCost += g.setCosts(id, own.samples)
	}
	for id := range g.vertices {
		v := &g.vertices[id]
		v.coneCost += g.getCost(vertexID(id))
		if len(v.users) == 1 {
			g.vertices[v.users[0]].coneCost += v.coneCost
		}
	}
	return totalCost
}

// setCosts records that the vertex id is evaluated in the samples demanded, and returns its average cost.
func (g *graph) setCosts(id vertexID, demanded profile.Samples) (averageCost float64) {
	v := &g.vertices[id]
	v.demandRate = g.profile.GetRate(demanded)
	if v.domain != nil {
		activeCount := v.activity.Count()
		wastedCount := v.activity.CountUnion(demanded) - activeCount
		v.idleCost = g.getCost(id) * float64(wastedCount) / float64(max(g.profile.SampleCount-activeCount, 1))
	}
	return g.getCost(id) * v.demandRate
}

// getCost returns the cost of one evaluation of the vertex id.
func (g *graph) getCost(id vertexID) float64 {
	switch v := &g.vertices[id]; {
	case v.isSink():
		return sinkCost
	case len(v.operands) == 0:
		return 0
	}
	return 1
}

// estimateMispredictions returns the cost, for each sample, of mispredicting a branch that is taken in activity.
func (g *graph) estimateMispredictions(activity profile.Samples) float64 {
	count := activity.Count()
	missCount := min(2*activity.CountRuns(), count, g.profile.SampleCount-count)
	return mispredictionCost * float64(missCount) / float64(g.profile.SampleCount)
}
