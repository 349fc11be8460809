package activity

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

const (
	// minCachedDemandRate is the lowest [vertex.demandRate] at which a node is separated from its only user.
	minCachedDemandRate = 0.5
	// maxActivityRate is the largest fraction of the samples in which a group may be active.
	maxActivityRate = 0.7
	// unseenRatePerMember is the activity that each member of a cluster is presumed to add after the profile. It keeps
	// parts that were all idle in the profile, as during a reset, from becoming one group that is never idle.
	unseenRatePerMember = 1.0 / 3000
	// maxMemberCount bounds the time that a merge takes.
	maxMemberCount = 2000
	// maxSharedFanOut is the most clusters that may read a value for it to count as a connection between them.
	maxSharedFanOut = 6
	// minMatchingSamples is the fewest samples for which equal activity is taken to have a common cause.
	minMatchingSamples = 3
)

// lossLimits has the largest loss of a merge in each round, so that the most similar clusters merge first.
var lossLimits = []float64{0.01, 0.05, 0.2, 0.6, 1.5, 4, 10, 10}

// clusterPair is a vertex in each of two clusters, and the strength of their connection.
type clusterPair struct {
	first, second vertexID
	affinity      float64
}

// formClusters returns a partition whose clusters are connected, or active in the same samples, as far as that pays.
func formClusters(g *graph) *partition {
	p := newPartition(g)
	for _, c := range p.clusters {
		c.isGuarded = c.isGuarded && g.profile.GetRate(c.activity) <= maxActivityRate
	}
	union := g.profile.MakeEmptySet()
	for round, lossLimit := range lossLimits {
		pairs := slices.Concat(p.listConnectedPairs(), p.listMatchingPairs())
		if round == len(lossLimits)-1 {
			pairs = append(pairs, p.listSmallPairs()...)
		}
		for _, pair := range pairs {
			a := p.clusterOf[pair.first]
			b := p.clusterOf[pair.second]
			if a == b || a.domain != b.domain || len(a.members)+len(b.members) > maxMemberCount {
				continue
			}
			clear(union)
			union.Add(a.activity, b.activity)
			if loss := p.estimateLoss(a, b, union); loss <= lossLimit && loss <= p.estimateGain(a, b, union, pair) {
				p.mergeClusters(a, b, pair.affinity)
			}
		}
		p.removeEmptyClusters()
	}
	p.sortClusters()
	return p
}

// estimateLoss returns the cost of evaluating both a and b in union, which is the samples in which either is active.
func (p *partition) estimateLoss(a, b *cluster, union profile.Samples) float64 {
	rate := p.profile.GetRate(union)
	return a.getActiveCost()*(rate-p.profile.GetRate(a.activity)) +
		b.getActiveCost()*(rate-p.profile.GetRate(b.activity)) +
		unseenRatePerMember*(a.idleCost*float64(len(b.members))+b.idleCost*float64(len(a.members)))
}

// estimateGain returns what one guard for a and b saves, compared with two or with leaving the smaller unguarded.
func (p *partition) estimateGain(a, b *cluster, union profile.Samples, pair clusterPair) float64 {
	if a.idleCost < b.idleCost {
		a, b = b, a
	}
	separateCost := min(guardCost+p.estimateMispredictions(b.activity), b.idleCost*(1-p.profile.GetRate(b.activity)))
	addedMispredictions := p.estimateMispredictions(union) - p.estimateMispredictions(a.activity)
	if a.idleCost < mispredictionCost {
		// So small a cluster gets a branch only after further merges.
		addedMispredictions *= a.idleCost / mispredictionCost
	}
	return separateCost + cacheCost*pair.affinity - addedMispredictions
}

// listConnectedPairs returns the pairs of possible groups of which one computes a value that the other reads, or
// that read the same value. The strongest connections come first.
func (p *partition) listConnectedPairs() (pairs []clusterPair) {
	indices := map[[2]vertexID]int{}
	connect := func(a, b *cluster, affinity float64) {
		if a == nil || a == b {
			return
		}
		key := [2]vertexID{min(a.members[0], b.members[0]), max(a.members[0], b.members[0])}
		if _, exists := indices[key]; !exists {
			indices[key] = len(pairs)
			pairs = append(pairs, clusterPair{first: key[0], second: key[1]})
		}
		pairs[indices[key]].affinity += affinity
	}
	for index := range p.design.Nodes {
		id := vertexID(index)
		if p.hasOp(id, rtl.Constant) {
			continue
		}
		source := p.getGroup(id)
		for _, writer := range p.vertices[id].writers {
			if source != nil {
				connect(p.getGroup(writer), source, 1)
			} else {
				source = p.getGroup(writer)
			}
		}
		readers := p.listReaders(id, source)
		for readerIndex, reader := range readers {
			connect(source, reader, 1/float64(len(readers)))
			if readerIndex > 0 {
				connect(readers[readerIndex-1], reader, 0.5/float64(len(readers)))
			}
		}
	}
	slices.SortStableFunc(pairs, func(a, b clusterPair) int { return cmp.Compare(b.affinity, a.affinity) })
	return pairs
}

// listReaders returns the possible groups other than source that use the node id, or none if they are too many.
func (p *partition) listReaders(id vertexID, source *cluster) (readers []*cluster) {
	for _, user := range p.vertices[id].users {
		if c := p.getGroup(user); c != nil && c != source && !slices.Contains(readers, c) {
			if len(readers) == maxSharedFanOut {
				return nil
			}
			readers = append(readers, c)
		}
	}
	return readers
}

// listMatchingPairs pairs the possible groups that are active in exactly the same samples.
func (p *partition) listMatchingPairs() (pairs []clusterPair) {
	lastByActivity := map[uint64]*cluster{}
	for _, c := range p.clusters {
		if !c.isGuarded || c.activity.Count() < minMatchingSamples {
			continue
		}
		key := hashSamples(c.activity)
		if last := lastByActivity[key]; last != nil {
			pairs = append(pairs, clusterPair{first: last.members[0], second: c.members[0]})
		}
		lastByActivity[key] = c
	}
	return pairs
}

// hashSamples is FNV-1a on words, with the high bits folded in.
func hashSamples(samples profile.Samples) (hash uint64) {
	for _, word := range samples {
		hash = (hash ^ word) * 0x100000001b3
		hash ^= hash >> 32
	}
	return hash
}

// listSmallPairs pairs the clusters that save too little for a guard each, in the order of their activity.
func (p *partition) listSmallPairs() (pairs []clusterPair) {
	small := slices.DeleteFunc(slices.Clone(p.clusters), func(c *cluster) bool {
		return !c.isGuarded || c.idleCost >= mispredictionCost || len(p.vertices[slices.Max(c.members)].users) > 0
	})
	slices.SortStableFunc(small, func(a, b *cluster) int { return a.activity.Count() - b.activity.Count() })
	for index := 1; index < len(small); index++ {
		pairs = append(pairs, clusterPair{first: small[index-1].members[0], second: small[index].members[0]})
	}
	return pairs
}
