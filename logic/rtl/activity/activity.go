// Package activity rewrites a word-level design so that it skips the groups of nodes whose inputs did not change.
//
// A group is some nodes, flip-flops and write ports of one clock, and has one bit in an appended flag register.
// Its flip-flops and write ports are enabled only while that flag is set, and a node that is read from outside is
// then replaced with a cached copy. Whatever changes an input of the group sets the flag: a flip-flop or write port
// of the same clock for the next edge, and any other value, by comparison with its cached copy, for the present edge.
//
// A group need not observe all its inputs. If a multiplexer almost always selects one arm, the group assumes that it
// does, ignores changes to the other arm, and keeps its flag set for as long as the assumption is false. So a
// peripheral ignores the data on a bus until it is addressed.
//
// A profile chooses the groups and the assumptions. Any choice gives the same results.
package activity

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
)

// The costs are in units of the time of one node.
const (
	// guardCost is the test of a flag, and mispredictionCost is the further cost of a mispredicted branch.
	guardCost         = 3
	mispredictionCost = 16
	// sinkCost is the update of a flip-flop or a write port, without its operands.
	sinkCost = 2
	// cacheCost is the load and the store of a cached value, and comparisonCost sets flags if a value has changed.
	cacheCost      = 2
	comparisonCost = 3
)

const (
	// minSampleCount is the size of the smallest profile that says enough about a design.
	minSampleCount = 48
	// maxPortPairs bounds the pairs of a read and a write port of one memory, since the analysis visits each pair.
	maxPortPairs = 1 << 20
	// minSavedFraction is the part of the cost of a design that the groups must be expected to save. It is high
	// because a schedule without guards also skips much idle logic, by branches on the conditions of the design.
	minSavedFraction = 0.65
)

// SkipIdleGroups returns a design that behaves as design does, and that is faster if it runs as in observed, which is
// a profile of design. It returns design itself if it expects no gain.
//
// The result has the registers and memories of design, with the same indices and values, and further registers after
// those. Whenever the state is changed other than by settling, the further registers must take their initial values.
func SkipIdleGroups(design *rtl.Design, observed *profile.Profile) *rtl.Design {
	if observed.SampleCount < minSampleCount || countPortPairs(design) > maxPortPairs {
		return design
	}
	g := newGraph(design, observed)
	g.chooseAssumptions()
	totalCost := g.estimateDemand()
	clusters := formClusters(g)
	selected, savedCost := selectGroups(clusters)
	if savedCost <= minSavedFraction*totalCost {
		return design
	}
	return emitDesign(clusters, selected)
}

// countPortPairs returns the number of pairs of a read and a write port of the same memory in design.
func countPortPairs(design *rtl.Design) (pairCount int) {
	writeCounts := make([]int, len(design.Memories))
	for _, write := range design.MemoryWrites {
		writeCounts[write.Memory]++
	}
	for _, node := range design.Nodes {
		if node.Op == rtl.Read {
			pairCount += writeCounts[node.Value]
		}
	}
	return pairCount
}
