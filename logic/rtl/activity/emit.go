package activity

import (
	"slices"

	"gatecraft/logic/rtl"
)

// blockFanOut is the most tests of flags that one test of all those flags together skips.
const blockFanOut = 8

// emitDesign returns the design of p with a guard for each group of selected.
func emitDesign(p *partition, selected *boundaries) *rtl.Design {
	out := newOutput(p.graph)
	for id := range p.vertices {
		if p.vertices[id].domain == nil {
			out.copyVertex(vertexID(id))
		}
	}
	stagesByDomain := planStages(p, selected.groups)
	for _, d := range p.domains {
		e := &emitter{graph: p.graph, out: out, domain: d, listeners: selected.listeners, caches: map[vertexID]int{}}
		e.emitStages(stagesByDomain[d])
	}
	return out.finishDesign()
}

// emitter copies the vertices of one domain.
type emitter struct {
	*graph
	out       *output
	domain    *domain
	listeners [][]*group
	flags     *flagTable
	// caches has the index of the register that holds the value which a node had at the last edge.
	caches map[vertexID]int
}

func (e *emitter) emitStages(stages []stage) {
	var groups []*group
	var sharedSources []vertexID
	for _, s := range stages {
		groups = append(groups, s.groups...)
	}
	for _, member := range groups {
		for _, id := range member.sources {
			if e.vertices[id].domain == nil {
				sharedSources = append(sharedSources, id)
			}
		}
	}
	slices.Sort(sharedSources)
	e.flags = newFlagTable(e.out, e.domain, groups)
	e.flags.applyChanges(e.detectChanges(slices.Compact(sharedSources)))
	for _, s := range stages {
		for _, id := range s.unguarded {
			e.out.copyVertex(id)
		}
		e.flags.applyChanges(e.detectChanges(s.unguarded))
		for remaining := s.groups; len(remaining) > 0; {
			count := min(len(remaining), flagsPerWord-e.flags.indices[remaining[0]]%flagsPerWord)
			e.emitBlock(remaining[:count])
			remaining = remaining[count:]
		}
	}
	e.flags.connectRegisters()
	for id, registerIndex := range e.caches {
		e.out.design.Registers[registerIndex].Next = e.out.ids[id]
	}
}

// emitBlock emits groups, whose flags are in one word, behind a common test if that pays.
func (e *emitter) emitBlock(groups []*group) {
	if len(groups) == 1 {
		e.emitGuarded(groups, func() { e.emitMembers(groups[0]) })
		return
	}
	partSize := 1
	if len(groups) > blockFanOut {
		partSize = blockFanOut
	}
	emitParts := func() {
		for part := range slices.Chunk(groups, partSize) {
			e.emitBlock(part)
		}
	}
	activity := e.profile.MakeEmptySet()
	for _, member := range groups {
		activity.Add(member.activity)
	}
	partCount := (len(groups) + partSize - 1) / partSize
	if (1-e.profile.GetRate(activity))*float64(partCount*guardCost) > guardCost+e.estimateMispredictions(activity) {
		e.emitGuarded(groups, emitParts)
	} else {
		emitParts()
	}
}

// emitGuarded calls emitBody, which emits groups, and makes all its effects depend on one of them being active.
func (e *emitter) emitGuarded(groups []*group, emitBody func()) {
	out := e.out
	isActive := e.flags.testFlags(groups)
	flagsBefore := slices.Clone(e.flags.words)
	emitBody()
	e.flags.restrictChanges(isActive, flagsBefore)
	for _, member := range groups {
		for _, id := range member.exports {
			out.ids[id] = out.Select(isActive, out.ids[id], e.getCachedValue(id))
		}
		for _, id := range member.members {
			if e.vertices[id].isSink() {
				out.restrictSink(id, isActive)
			}
		}
	}
}

func (e *emitter) emitMembers(member *group) {
	for _, id := range member.members {
		e.out.copyVertex(id)
	}
	changes := e.detectChanges(member.members)
	self := []*group{member}
	for _, check := range member.checks {
		violation := e.out.ids[check.node]
		if check.isNonZero {
			violation = e.out.Apply(rtl.Equal, violation, rtl.Zero)
		}
		changes = append(changes, change{difference: violation, listeners: self, isDeferred: true})
	}
	e.flags.applyChanges(changes)
}

// detectChanges returns the changes of those of the vertices ids that have listeners. They have just been copied.
func (e *emitter) detectChanges(ids []vertexID) (changes []change) {
	for _, id := range ids {
		listeners := e.listeners[id]
		v := &e.vertices[id]
		if len(listeners) == 1 && v.isSink() && v.ignoredOperands != 0 && isMember(listeners[0], id) {
			// The group assumes that the sink is disabled, so it stays active after a write anyway.
			continue
		}
		if len(listeners) > 0 {
			changes = append(changes, change{e.computeDifference(id), listeners, v.isSink()})
		}
	}
	return changes
}

func isMember(candidate *group, id vertexID) bool {
	_, isFound := slices.BinarySearch(candidate.members, id)
	return isFound
}

// computeDifference returns a node that is not zero if the node id has changed since the last edge, or if the sink id
// changes the state at this edge.
func (e *emitter) computeDifference(id vertexID) rtl.NodeID {
	out := e.out
	switch v := &e.vertices[id]; {
	case v.write != nil:
		return out.ids[id]
	case v.register != nil:
		return out.Apply(rtl.Xor, out.ids[id], out.getState(e.getRegisterIndex(id)))
	}
	return out.Apply(rtl.Xor, out.ids[id], e.getCachedValue(id))
}

func (e *emitter) getCachedValue(id vertexID) rtl.NodeID {
	if _, exists := e.caches[id]; !exists {
		e.caches[id] = e.out.appendRegister("cached value", e.domain, e.design.Nodes[id].Mask, 0)
	}
	return e.out.getState(e.caches[id])
}
