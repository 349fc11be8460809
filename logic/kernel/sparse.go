package kernel

import (
	"bytes"
	"math/bits"
)

// runQueuedGates runs one tick of the gates in the queued words, and reports whether the state of any changed.
func (e *EventDriven) runQueuedGates(words []Word) (work int64, hasChanged bool) {
	rules := e.rules
	queued := e.queued[:e.gateWords]
	firstChange := len(e.changes)
	work = int64(len(queued) >> 6)
	for w := findQueued(queued, 0); w >= 0; w = findQueued(queued, w+1) {
		queued[w] = 0
		word := &words[w]
		next, clock := rules[w].evaluate(e.inputs[2*w], e.inputs[2*w+1], word.On, word.LastClock)
		if next != word.On {
			e.changes = append(e.changes, change{uint32(w), next ^ word.On})
		}
		hasChanged = hasChanged || clock != word.LastClock
		word.LastClock = clock
		work += WordCost
	}
	gateChanges := e.changes[firstChange:]
	for _, c := range gateChanges {
		work += e.toggleLanes(words, c.word, c.diff)
	}
	e.changes = e.changes[:firstChange]
	e.dense.recordTick(sparseWeight*work, e.estimateDenseWork())
	return work, hasChanged || len(gateChanges) > 0
}

// findQueued returns the first queued word at or after index from, or -1.
func findQueued(queued []byte, from int) int {
	if from >= len(queued) {
		return -1
	}
	if queued[from] != 0 {
		return from
	}
	if i := bytes.IndexByte(queued[from:], 1); i >= 0 {
		return from + i
	}
	return -1
}

// pushLanes updates and queues the gates and joins that read the lanes in diff of word w, which have just changed to
// their levels in on.
func (e *EventDriven) pushLanes(w uint32, diff, on uint64) (work int64) {
	inputs := e.inputs
	queued := e.queued
	row := e.fanout.rows[w]
	first := &e.fanout.first[row]
	readByGate := diff & e.fanout.readByGate[w]
	e.hasChangedGateInputs = e.hasChangedGateInputs || readByGate != 0
	for rest := readByGate; rest != 0; rest &= rest - 1 {
		pair := first[bits.TrailingZeros64(rest)&63]
		inputs[pair[0]>>6] ^= 1 << (pair[0] & 63)
		inputs[pair[1]>>6] ^= 1 << (pair[1] & 63)
		queued[pair[0]>>7] = 1
		queued[pair[1]>>7] = 1
	}
	work = int64(bits.OnesCount64(readByGate))
	firstJoin := target(e.driverWords << 7)
	for rest := diff & e.fanout.hasOverflow[w]; rest != 0; rest &= rest - 1 {
		bit := bits.TrailingZeros64(rest)
		readers := e.fanout.getOverflow(row<<6 | uint32(bit))
		for _, t := range readers {
			if t >= firstJoin && !e.countSource(t-firstJoin, on>>bit&1) {
				continue
			}
			inputs[t>>6] ^= 1 << (t & 63)
			queued[t>>7] = 1
		}
		work += int64(len(readers))
	}
	return work
}

// countSource records that one source of join changed to level, and reports whether the join changes too.
func (e *EventDriven) countSource(join target, level uint64) bool {
	count := &e.sourcesOn[join>>7<<6|join&63]
	*count += 2*int32(level) - 1
	return *count == int32(level)
}

// runQueuedJoins gives the joins in the queued words the level of their sources.
// One pass suffices, since a join reads only lower lanes.
func (e *EventDriven) runQueuedJoins(words []Word) (work int64) {
	queued := e.queued[:len(words)]
	for w := findQueued(queued, e.driverWords); w >= 0; w = findQueued(queued, w+1) {
		word := &words[w]
		on := word.On
		fast := word.Fast
		changed := e.marks.changed[w]
		for queued[w] != 0 {
			queued[w] = 0
			work += WordCost + e.toggleLanes(words, uint32(w), e.inputs[2*w]^word.On)
		}
		// A join that reads another in the same word can glitch. A glitch takes no tick, so it must not be marked.
		word.Fast = fast | changed&(on^word.On)
		e.marks.changed[w] = changed | (on ^ word.On)
	}
	return work
}
