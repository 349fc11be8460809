package activity

import (
	"slices"

	"gatecraft/logic/rtl"
)

const flagsPerWord = 64

// flagSet is some flags of one word.
type flagSet struct {
	wordIndex int
	mask      uint64
}

// flagWord is a register of flags, and the nodes that accumulate the flags which are set while the design is evaluated.
type flagWord struct {
	registerIndex int
	// stored is the flags that the last edge left, and present adds those that have been set for the present edge.
	// next is the flags that have been set for the next edge.
	stored, present, next rtl.NodeID
	// immediateMask has the flags that can be in present without being in stored.
	immediateMask uint64
}

// change sets the flags of listeners if difference is not zero.
type change struct {
	difference rtl.NodeID
	listeners  []*group
	// isDeferred is set for the change that a sink makes, which its listeners see at the next edge.
	isDeferred bool
}

// flagTable has the flags of the groups of one domain.
type flagTable struct {
	out     *output
	words   []flagWord
	indices map[*group]int
}

// newFlagTable numbers groups in their order. All flags start set. They are also set while an asynchronous set or
// reset of d is on, and for the next edge after it, since it changes flip-flops without the clock.
func newFlagTable(out *output, d *domain, groups []*group) *flagTable {
	t := &flagTable{out: out, indices: map[*group]int{}}
	isReset := rtl.Zero
	for _, trigger := range d.triggers[1:] {
		isReset = out.combineBits(isReset, out.ids[trigger.Node])
	}
	for wordGroups := range slices.Chunk(groups, flagsPerWord) {
		mask := rtl.LowMask(len(wordGroups))
		word := flagWord{registerIndex: out.appendRegister("activity flags", d, mask, mask)}
		if isReset != rtl.Zero {
			word.next = out.Select(isReset, out.getConstant(mask), rtl.Zero)
		}
		word.stored = out.combineBits(out.getState(word.registerIndex), word.next)
		word.present = word.stored
		for bitIndex, member := range wordGroups {
			t.indices[member] = len(t.indices)
			if slices.ContainsFunc(member.sources, func(id vertexID) bool { return !out.source.vertices[id].isSink() }) {
				word.immediateMask |= 1 << bitIndex
			}
		}
		t.words = append(t.words, word)
	}
	return t
}

// findFlags returns the flags of those of groups that belong to the domain of t.
func (t *flagTable) findFlags(groups []*group) (sets []flagSet) {
	for _, member := range groups {
		index, exists := t.indices[member]
		if !exists {
			continue
		}
		setIndex := slices.IndexFunc(sets, func(s flagSet) bool { return s.wordIndex == index/flagsPerWord })
		if setIndex < 0 {
			setIndex = len(sets)
			sets = append(sets, flagSet{wordIndex: index / flagsPerWord})
		}
		sets[setIndex].mask |= 1 << (index % flagsPerWord)
	}
	return sets
}

// testFlags returns a node that is not zero while any of groups, whose flags are in one word, is active.
func (t *flagTable) testFlags(groups []*group) rtl.NodeID {
	flags := t.findFlags(groups)[0]
	word := &t.words[flags.wordIndex]
	tested := word.present
	if word.immediateMask&flags.mask == 0 {
		tested = word.stored
	}
	return t.out.Apply(rtl.Guard, t.out.Apply(rtl.And, tested, t.out.getConstant(flags.mask)), rtl.Zero)
}

// applyChanges sets the flags of changes. The changes that set the same flags share one test.
func (t *flagTable) applyChanges(changes []change) {
	type target struct {
		flagSet
		isDeferred bool
	}
	var targets []target
	differences := map[target]rtl.NodeID{}
	for _, c := range changes {
		for _, flags := range t.findFlags(c.listeners) {
			key := target{flags, c.isDeferred}
			if _, exists := differences[key]; !exists {
				targets = append(targets, key)
			}
			differences[key] = t.out.combineBits(differences[key], c.difference)
		}
	}
	for _, key := range targets {
		accumulator := &t.words[key.wordIndex].present
		if key.isDeferred {
			accumulator = &t.words[key.wordIndex].next
		}
		*accumulator = t.out.combineBits(*accumulator, t.out.Select(differences[key], t.out.getConstant(key.mask), rtl.Zero))
	}
}

// restrictChanges makes the changes since the words were as in before apply only while condition is not zero.
func (t *flagTable) restrictChanges(condition rtl.NodeID, before []flagWord) {
	for index, old := range before {
		word := &t.words[index]
		if word.present != old.present {
			word.present = t.out.Select(condition, word.present, old.present)
		}
		if word.next != old.next {
			word.next = t.out.Select(condition, word.next, old.next)
		}
	}
}

// connectRegisters stores the flags for the next edge. No change may follow.
func (t *flagTable) connectRegisters() {
	for _, word := range t.words {
		t.out.design.Registers[word.registerIndex].Next = word.next
	}
}
