package activity

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/logic/rtl/profile"
)

// cluster is a set of vertices of one domain. The clusters form an acyclic graph, so each can be evaluated at once.
type cluster struct {
	// members is empty once the cluster has been merged into another. Its first vertex is the cluster's identifier.
	members []vertexID
	domain  *domain
	// rank is higher than that of every cluster with an operand of a member.
	rank     float64
	activity profile.Samples
	// idleCost is the sum of that of the members.
	idleCost float64
	// exportCount estimates the members that other clusters read.
	exportCount float64
	// isGuarded is set for a group, and for a cluster that may still become one.
	isGuarded bool
}

// getActiveCost returns what it costs to evaluate c in a sample in which it could have been idle.
func (c *cluster) getActiveCost() float64 { return c.idleCost + comparisonCost*c.exportCount }

// partition assigns each vertex that has a domain to a cluster.
type partition struct {
	*graph
	clusters []*cluster
	// clusterOf is nil for a vertex without a domain.
	clusterOf []*cluster
}

// newPartition gives each vertex a cluster of its own, except for a node whose users are all in one cluster and
// seldom need it: caching such a node would evaluate it more often than before.
func newPartition(g *graph) *partition {
	p := &partition{graph: g, clusterOf: make([]*cluster, len(g.vertices))}
	isObserved := make([]bool, len(g.vertices))
	for index := range slices.Backward(g.vertices) {
		id := vertexID(index)
		v := &g.vertices[id]
		if v.domain == nil {
			continue
		}
		c := p.findSoleUser(id)
		isMovable := g.isWrittenIn(id, v.domain)
		if c == nil || !isMovable || isObserved[id] && v.demandRate >= minCachedDemandRate {
			c = &cluster{domain: v.domain, activity: g.profile.MakeEmptySet(), isGuarded: isMovable}
			c.exportCount = float64(min(len(v.users), 1))
			for _, user := range v.users {
				c.rank = min(c.rank, p.clusterOf[user].rank-1)
			}
			p.clusters = append(p.clusters, c)
			isObserved[id] = true
		}
		p.clusterOf[id] = c
		c.members = append(c.members, id)
		c.idleCost += v.idleCost
		if isObserved[id] {
			c.activity.Add(v.activity)
			for operandIndex, operand := range v.operands {
				isObserved[operand] = isObserved[operand] || !v.ignoresOperand(operandIndex)
			}
		}
	}
	return p
}

// findSoleUser returns the cluster that has all the uses of the vertex id, or nil if there is none.
func (p *partition) findSoleUser(id vertexID) *cluster {
	v := &p.vertices[id]
	if v.isOutput || len(v.users) == 0 {
		return nil
	}
	first := p.clusterOf[v.users[0]]
	if slices.ContainsFunc(v.users, func(user vertexID) bool { return p.clusterOf[user] != first }) {
		return nil
	}
	return first
}

// findMergedRank returns a valid rank for the union of a and b. If there is none, merging them may close a cycle.
func (p *partition) findMergedRank(a, b *cluster) (rank float64, exists bool) {
	if a.rank > b.rank {
		a, b = b, a
	}
	upperBound := math.Inf(1)
	for _, id := range a.members {
		for _, user := range p.vertices[id].users {
			if c := p.clusterOf[user]; c != a && c != b {
				upperBound = min(upperBound, c.rank)
			}
		}
	}
	if b.rank < upperBound {
		return b.rank, true
	}
	lowerBound := a.rank
	for _, id := range b.members {
		for _, operand := range p.vertices[id].operands {
			if c := p.clusterOf[operand]; c != nil && c != a && c != b {
				lowerBound = max(lowerBound, c.rank)
			}
		}
	}
	rank = (lowerBound + upperBound) / 2
	return rank, lowerBound < rank && rank < upperBound
}

// mergeClusters merges a and b, which have about sharedCount values that only they read, unless that may close a cycle.
func (p *partition) mergeClusters(a, b *cluster, sharedCount float64) {
	rank, exists := p.findMergedRank(a, b)
	if !exists {
		return
	}
	if len(a.members) < len(b.members) {
		a, b = b, a
	}
	for _, id := range b.members {
		p.clusterOf[id] = a
	}
	a.members = append(a.members, b.members...)
	a.activity.Add(b.activity)
	a.idleCost += b.idleCost
	a.exportCount = max(a.exportCount+b.exportCount-sharedCount, 0)
	a.rank = rank
	b.members = nil
}

// removeEmptyClusters drops the clusters that have been merged into others.
func (p *partition) removeEmptyClusters() {
	p.clusters = slices.DeleteFunc(p.clusters, func(c *cluster) bool { return len(c.members) == 0 })
}

// sortClusters puts the members of each cluster, and the clusters, in an order in which they can be evaluated.
func (p *partition) sortClusters() {
	for _, c := range p.clusters {
		slices.Sort(c.members)
	}
	slices.SortFunc(p.clusters, func(a, b *cluster) int {
		return cmp.Or(cmp.Compare(a.rank, b.rank), cmp.Compare(a.members[0], b.members[0]))
	})
}

// getGroup returns the group of the vertex id, or nil if it is in none.
func (p *partition) getGroup(id vertexID) *cluster {
	if c := p.clusterOf[id]; c != nil && c.isGuarded {
		return c
	}
	return nil
}
