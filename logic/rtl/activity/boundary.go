package activity

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// group is a cluster that has a guard, with its connections to the rest of the design.
type group struct {
	*cluster
	// exports has the nodes that are read from outside, and so need a cache.
	exports []vertexID
	// checks has the assumptions that must all hold for the group to be skipped.
	checks []assumption
	// sources has the vertices whose changes activate the group: nodes outside it, and sinks of its domain.
	sources []vertexID
	// activity replaces the estimate of the cluster, which may count members that the group does not observe.
	activity profile.Samples
}

// boundaries has the groups of a partition, in the order of its clusters.
type boundaries struct {
	groups []*group
	// listeners has, for each vertex, the groups of which it is a source.
	listeners [][]*group
}

func findBoundaries(p *partition) *boundaries {
	b := &boundaries{listeners: make([][]*group, len(p.vertices))}
	isObserved := make([]bool, len(p.vertices))
	for _, c := range p.clusters {
		if c.isGuarded {
			b.groups = append(b.groups, b.connectGroup(p, c, isObserved))
		}
	}
	return b
}

// connectGroup returns the group of c. It marks in isObserved the members on which the sinks and exports of c depend
// while its assumptions hold.
func (b *boundaries) connectGroup(p *partition, c *cluster, isObserved []bool) *group {
	result := &group{cluster: c, activity: p.profile.MakeEmptySet()}
	var observed []vertexID
	for _, id := range slices.Backward(c.members) {
		v := &p.vertices[id]
		if v.isOutput || slices.ContainsFunc(v.users, func(user vertexID) bool { return p.clusterOf[user] != c }) {
			result.exports = append(result.exports, id)
		} else if !v.isSink() && !isObserved[id] {
			continue
		}
		observed = append(observed, id)
		result.activity.Add(v.activity)
		b.addSources(result, v.writers...)
		for index, operand := range v.operands {
			switch {
			case v.ignoresOperand(index), p.hasOp(operand, rtl.Constant):
			case p.clusterOf[operand] == c:
				isObserved[operand] = true
			case p.hasOp(operand, rtl.State) && p.isWrittenIn(operand, c.domain):
				b.addSources(result, p.vertices[operand].writers...)
			default:
				b.addSources(result, operand)
			}
		}
	}
	slices.Reverse(observed)
	result.checks = p.listChecks(observed)
	return result
}

// addSources adds those of sources that listener, which is the newest group, does not have yet.
func (b *boundaries) addSources(listener *group, sources ...vertexID) {
	for _, source := range sources {
		if known := b.listeners[source]; len(known) == 0 || known[len(known)-1] != listener {
			b.listeners[source] = append(known, listener)
			listener.sources = append(listener.sources, source)
		}
	}
}
