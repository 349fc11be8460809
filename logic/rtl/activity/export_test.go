package activity

import (
	"math/rand/v2"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// GuardArbitrarily returns design with random assumptions and random groups, whatever they cost.
func GuardArbitrarily(design *rtl.Design, observed *profile.Profile, random *rand.Rand) *rtl.Design {
	g := newGraph(design, observed)
	g.chooseAssumptions()
	g.estimateDemand()
	for id := range vertexID(len(g.vertices)) {
		v := &g.vertices[id]
		if candidates := g.listCandidates(id); v.write == nil && len(candidates) > 0 && random.IntN(3) == 0 {
			chosen := candidates[random.IntN(len(candidates))]
			v.assumption = chosen.assumption
			v.ignoredOperands = chosen.ignoredOperands
		}
	}
	p := newPartition(g)
	for range random.IntN(8) {
		for _, pair := range p.listConnectedPairs() {
			a := p.clusterOf[pair.first]
			b := p.clusterOf[pair.second]
			if a != b && a.domain == b.domain && random.IntN(3) == 0 {
				p.mergeClusters(a, b, pair.affinity)
			}
		}
	}
	p.removeEmptyClusters()
	p.sortClusters()
	for _, c := range p.clusters {
		c.isGuarded = c.isGuarded && random.IntN(4) != 0
	}
	return emitDesign(p, findBoundaries(p))
}
