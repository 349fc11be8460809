package kernel

import (
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// Word is the running state of 64 signals.
type Word struct {
	On uint64
	// LastClock is the clock level of each flip-flop at its previous tick.
	LastClock uint64
	// Fast marks the lanes that changed more than once in the last run of the construct.
	Fast uint64
	// Generation changes whenever the word is allocated or freed.
	Generation uint32
	Owner      ConstructID
}

// Toggle inverts the lanes in diff. changed marks the lanes that have changed in this run, and is updated.
func (w *Word) Toggle(changed *uint64, diff uint64) {
	w.On ^= diff
	w.Fast |= *changed & diff
	*changed |= diff
}

// Arena holds the words of all constructs, and the rest of the small ones, in flat arrays without pointers, which
// the processor prefetches and the garbage collector skips.
type Arena struct {
	// Word 0 belongs to no construct and stays off.
	words         []Word
	wordAllocator rangeAllocator
	// ruleIndexes has, for the first word of each small construct, the index of its first rule. It is otherwise 0.
	ruleIndexes []uint32
	small       smallTables
	generation  uint32
}

// NewArena returns an Arena without constructs.
func NewArena() *Arena {
	a := &Arena{}
	a.allocateWords(1)
	a.small.allocateRules(smallRule{})
	return a
}

// Words returns all words, for reading. The slice is valid until the next construct is loaded.
func (a *Arena) Words() []Word { return a.words }

// On reports whether signal is on.
func (a *Arena) On(signal Signal) bool { return a.words[signal.WordIndex()].On&signal.Mask() != 0 }

// Value returns the number that signals form, the first being the lowest bit.
func (a *Arena) Value(signals []Signal) (value uint32) {
	for bit, signal := range signals {
		if a.On(signal) {
			value |= 1 << bit
		}
	}
	return value
}

// SetLastClock sets the clock level that the flip-flop with the given output had at its previous tick.
func (a *Arena) SetLastClock(output Signal, on bool) {
	word := &a.words[output.WordIndex()]
	word.LastClock &^= output.Mask()
	if on {
		word.LastClock |= output.Mask()
	}
}

// ConstructWords returns the words of the construct id, which must not be 0, for reading.
func (a *Arena) ConstructWords(id ConstructID) []Word {
	words := a.words[id:]
	count := 1
	for count < len(words) && words[count].Owner == id {
		count++
	}
	return words[:count]
}

// Free releases the construct id. Its signals are off until their words are allocated again.
func (a *Arena) Free(id ConstructID) {
	wordCount := len(a.ConstructWords(id))
	if ruleIndex := a.ruleIndexes[id]; ruleIndex != 0 {
		a.small.freeRules(ruleIndex)
		a.ruleIndexes[id] = 0
	}
	a.resetWords(id, wordCount, 0)
	a.wordAllocator.free(uint32(id), wordCount)
}

// allocateWords returns the index of the first of count cleared words.
func (a *Arena) allocateWords(count int) ConstructID {
	id := ConstructID(a.wordAllocator.allocate(count))
	a.words = extendSlice(a.words, a.wordAllocator.end)
	a.ruleIndexes = extendSlice(a.ruleIndexes, a.wordAllocator.end)
	a.resetWords(id, count, id)
	return id
}

func (a *Arena) resetWords(first ConstructID, count int, owner ConstructID) {
	a.generation++
	for i := range count {
		a.words[int(first)+i] = Word{Generation: a.generation, Owner: owner}
	}
}

// loadLevels writes the levels of the drivers and number inputs of g to words.
func loadLevels(words []Word, g *graph.Graph) {
	for lane := range g.Drivers {
		driver := &g.Drivers[lane]
		if driver.On {
			words[lane>>6].On |= 1 << (lane & 63)
		}
		if driver.LastClock == world.ClockWasOn {
			words[lane>>6].LastClock |= 1 << (lane & 63)
		}
	}
	for bit, on := range g.NumberBits {
		if lane := len(g.Drivers) + bit; on {
			words[lane>>6].On |= 1 << (lane & 63)
		}
	}
}
