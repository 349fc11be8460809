package schedule

import (
	"slices"

	"gatecraft/internal/bitset"
	"gatecraft/logic/rtl"
)

const (
	// maxOrderingWords bounds the nodes of a block times the words of a set of its targets. A larger block keeps the
	// order of [orderAssignments].
	maxOrderingWords = 1 << 21
	// maxOrderedAssignments does the same for the assignments, since the time to order them grows with their square.
	maxOrderedAssignments = 1 << 12
	// deferredWriteCost is the cost of a write to a memory that comes too early, in copies of a slot.
	deferredWriteCost = 8
)

// effectOrderer orders the effects of each region so that few overwrite what a later one reads. Unlike
// [orderAssignments], it knows which stores share a fork. A target is a memory, or a slot that the block assigns.
type effectOrderer struct {
	*placement
	ports []rtl.MemoryWrite
	// slotTargets has the index of each slot among the targets. The memories come first.
	slotTargets              map[Variable]int
	memoryCount, targetCount int
	// nodeReads has the targets that each node depends on.
	nodeReads []bitset.Set
}

// access lists the targets that an effect reads and writes.
type access struct {
	effect
	reads  bitset.Set
	writes []int
}

func orderEffects(p *placement, design *rtl.Design) {
	o := &effectOrderer{
		placement: p, ports: design.MemoryWrites, slotTargets: map[Variable]int{}, memoryCount: len(design.Memories),
	}
	for _, a := range p.assignments {
		if a.write == nil {
			o.slotTargets[a.slot] = o.memoryCount + len(o.slotTargets)
		}
	}
	o.targetCount = o.memoryCount + len(o.slotTargets)
	wordCount := len(bitset.New(o.targetCount))
	isTooLarge := len(p.design.Nodes)*wordCount > maxOrderingWords ||
		max(len(p.assignments), o.targetCount) > maxOrderedAssignments
	// The forks on guards also have results, which tie them to their order.
	if p.guardForks != nil || isTooLarge {
		return
	}
	words := make([]uint64, len(p.design.Nodes)*wordCount)
	for id, node := range p.design.Nodes {
		reads := bitset.Set(words[id*wordCount:][:wordCount])
		if target, isTarget := o.slotTargets[Variable(node.Value)]; isTarget && node.Op == rtl.State {
			reads.Put(target, true)
		} else if node.Op == rtl.Read {
			reads.Put(int(node.Value), true)
		}
		for _, operand := range node.Operands() {
			reads.Add(o.nodeReads[operand])
		}
		o.nodeReads = append(o.nodeReads, reads)
	}
	o.orderRegion(&p.root, &access{reads: bitset.New(o.targetCount)})
}

// orderRegion orders the effects of r, and adds what they access to total.
func (o *effectOrderer) orderRegion(r *region, total *access) {
	var pending []access
	readerCounts := map[int]int{}
	for _, e := range r.effects {
		a := o.describeEffect(e)
		pending = append(pending, a)
		total.reads.Add(a.reads)
		total.writes = append(total.writes, a.writes...)
		for target := range a.reads.Indices {
			readerCounts[target]++
		}
	}
	r.effects = r.effects[:0]
	for len(pending) > 0 {
		index := o.findCheapest(pending, readerCounts)
		for target := range pending[index].reads.Indices {
			readerCounts[target]--
		}
		r.effects = append(r.effects, pending[index].effect)
		pending = slices.Delete(pending, index, index+1)
	}
}

func (o *effectOrderer) describeEffect(e effect) access {
	a := access{effect: e, reads: bitset.New(o.targetCount)}
	switch {
	case e.fork != nil:
		a.reads.Add(o.nodeReads[e.fork.condition])
		o.orderRegion(&e.fork.arms[0], &a)
		o.orderRegion(&e.fork.arms[1], &a)
		slices.Sort(a.writes)
		a.writes = slices.Compact(a.writes)
	case e.store.write != nil:
		a.reads.Add(o.nodeReads[e.store.value])
		a.reads.Add(o.nodeReads[e.store.write.address])
		// A port counts as a reader of its memory, which keeps the ports in their order.
		a.writes = []int{o.ports[e.store.write.portIndex].Memory}
		a.reads.Put(a.writes[0], true)
	default:
		a.reads.Add(o.nodeReads[e.store.value])
		a.writes = []int{o.slotTargets[e.store.slot]}
	}
	return a
}

// findCheapest returns the index of the first of pending that overwrites the least of what the others read.
func (o *effectOrderer) findCheapest(pending []access, readerCounts map[int]int) (bestIndex int) {
	bestCost := 0
	for index, a := range pending {
		cost := 0
		for _, target := range a.writes {
			switch count := readerCounts[target]; {
			case count == 0, count == 1 && a.reads.Has(target):
			case target < o.memoryCount:
				cost += deferredWriteCost
			default:
				cost++
			}
		}
		if cost == 0 {
			return index
		}
		if index == 0 || cost < bestCost {
			bestIndex, bestCost = index, cost
		}
	}
	return bestIndex
}
