package kernel

import "math/bits"

const (
	// denseWordCost is the work of applying the rule of one word in dense mode.
	denseWordCost = 2
	// switchWordCost is the work, for each word of a construct, that the other mode must have been seen to save before
	// the construct switches to it. Leaving dense mode costs less than that.
	switchWordCost = 256
	// maxDenseWords bounds the constructs that use dense mode, and so the time that building their tables takes.
	maxDenseWords = 1 << 10
	// sparseWeight is how much longer a unit of work takes outside dense mode, where branches are hard to predict.
	sparseWeight = 3
)

// denseMode is the state of the second way in which an [EventDriven] construct runs its gates and joins: it gathers
// the inputs of all of them from their sources on every tick. That costs the same whatever changes, and less than
// pushing changes once about a tenth of the gates change. Only the levels of the words are state in this mode, and
// the inputs, the queue and the counts of the joins are stale.
type denseMode struct {
	isActive bool
	// isImpossible is set once the construct is known to be too large for the mode.
	isImpossible bool
	// switchCredit is the work that the other mode would have saved lately.
	switchCredit int64
	// tables is empty until the mode is first considered.
	tables gatherTables
}

// recordTick takes the work of a tick of the gates in the present mode, and the estimate for the other mode.
func (d *denseMode) recordTick(work, otherWork int64) {
	d.switchCredit = max(d.switchCredit+work-otherWork, 0)
}

// estimateDenseWork returns the work of one tick in dense mode, or a lower bound while there are no tables.
func (e *EventDriven) estimateDenseWork() int64 {
	if e.dense.isImpossible {
		return Unlimited
	}
	tables := &e.dense.tables
	return max(tables.gateWork+tables.joinWork, int64(e.gateWords)*(gatherBlockCost+denseWordCost))
}

// reviewMode switches to the other mode if that has earned enough credit, and returns the work of switching.
func (e *EventDriven) reviewMode(words []Word) (work int64) {
	d := &e.dense
	if d.switchCredit < switchWordCost*int64(len(words)) {
		return 0
	}
	d.switchCredit = 0
	switch {
	case d.isActive:
		return e.leaveDenseMode(words)
	case d.tables.gateBlocks != nil:
		d.isActive = true
	case len(words) > maxDenseWords:
		d.isImpossible = true
	default:
		// The mode must earn its credit again, now that its cost is known.
		var isBuilt bool
		d.tables, isBuilt = newGatherTables(&e.fanout, e.gateWords, e.driverWords)
		d.isImpossible = !isBuilt
		work = gatherTableWordCost * int64(len(words))
	}
	return work
}

// leaveDenseMode brings the inputs of e up to date, if it is in dense mode, and returns the work of that.
func (e *EventDriven) leaveDenseMode(words []Word) (work int64) {
	if !e.dense.isActive {
		return 0
	}
	e.dense.isActive = false
	e.dense.switchCredit = 0
	return e.rebuildInputs(words)
}

// runGatesDensely runs one tick of all gates, and reports whether the state of any changed.
func (e *EventDriven) runGatesDensely(words []Word) (work int64, hasChanged bool) {
	tables := &e.dense.tables
	rules := e.rules
	inputs := e.inputs[:2*len(rules)]
	changed := e.marks.changed[:len(rules)]
	e.marks.includeAllWords()
	gatherBlocks(words, tables.gateBlocks, inputs)
	hasChips := !e.chips.IsEmpty()
	var changedLanes, changedClocks uint64
	sparseWork := 0
	for w := range rules {
		word := &words[w]
		next, clock := rules[w].evaluate(inputs[2*w], inputs[2*w+1], word.On, word.LastClock)
		diff := next ^ word.On
		changedLanes |= diff
		changedClocks |= clock ^ word.LastClock
		word.LastClock = clock
		word.Toggle(&changed[w], diff)
		sparseWork += bits.OnesCount64(diff) + int(toBit(diff != 0))*(WordCost+1)
		if hasChips {
			work += e.chips.feedInputs(uint32(w), diff)
		}
	}
	e.hasChangedGateInputs = changedLanes != 0
	e.dense.recordTick(tables.gateWork+tables.joinWork, sparseWeight*int64(sparseWork))
	return work + tables.gateWork, changedLanes|changedClocks != 0
}

// runJoinsDensely gives all joins the level of their sources.
func (e *EventDriven) runJoinsDensely(words []Word) (work int64) {
	tables := &e.dense.tables
	e.marks.includeAllWords()
	gatherBlocks(words, tables.joinBlocks, e.inputs)
	for w := e.driverWords; w < len(words); w++ {
		diff := (e.inputs[2*w] | e.inputs[2*w+1]) ^ words[w].On
		words[w].Toggle(&e.marks.changed[w], diff)
		if !e.chips.IsEmpty() {
			work += e.chips.feedInputs(uint32(w), diff)
		}
	}
	return work + tables.joinWork
}
