package kernel

import (
	"slices"

	"gatecraft/logic/chip"
)

// maxPeriodChips is the most chips whose inputs may change in a period.
const maxPeriodChips = 64

// period records some ticks of a construct, to find out whether all but its chips has come back to the state before
// them. If so, and if no chip output that anything reads has changed, the construct will give its chips the same
// inputs again and again: until such an output changes, or a timer expires that has not done so in the period.
type period struct {
	// tickCount and work are those of the ticks since the start.
	tickCount int
	work      int64
	// chips lists those whose inputs have changed since the start.
	chips []periodChip

	// startWords has the words before the outputs of the chips, and startElapsed the running timers.
	startWords   []Word
	startElapsed []uint32
	// dirty lists the chips that the next tick evaluates.
	dirty []chipRef
	// probes has the signals that a [Sampler] records, and startProbeLevels their levels.
	probes           []Signal
	startProbeLevels []bool
}

// chipRef identifies one chip of a construct.
type chipRef struct {
	bank  *bank
	index int
}

// getFirstWord returns the index of the first word of the outputs of c.
func (c chipRef) getFirstWord() int { return c.bank.firstWord + c.index*c.bank.stride }

// getOutputs returns the outputs that c has computed last.
func (c chipRef) getOutputs() []uint64 { return c.bank.outputs[c.index*c.bank.stride:][:c.bank.stride] }

// periodChip is a chip that runs in a period.
type periodChip struct {
	chipRef
	sequence chip.Sequence
	// startOutputs has its outputs at the start of the period.
	startOutputs []uint64
}

// listDirtyChips fills p.dirty, and reports false if e has too many dirty chips.
func (p *period) listDirtyChips(e *EventDriven) (isListed bool) {
	p.dirty = p.dirty[:0]
	for _, b := range e.chips.dirtyBanks {
		indexes := b.getDirtyIndexes()
		if len(p.dirty)+len(indexes) > maxPeriodChips {
			return false
		}
		for _, index := range indexes {
			p.dirty = append(p.dirty, chipRef{b, int(index)})
		}
	}
	return true
}

// start makes the present state of e the start of p. It reports false if that cannot start a period.
func (p *period) start(e *EventDriven, words []Word) (isStarted bool) {
	p.tickCount = 0
	p.work = 0
	p.chips = p.chips[:0]
	if !p.listDirtyChips(e) {
		return false
	}
	p.startWords = append(p.startWords[:0], words[:e.chips.banks[0].firstWord]...)
	p.startElapsed = p.startElapsed[:0]
	for _, t := range e.running.timers {
		p.startElapsed = append(p.startElapsed, t.Elapsed)
	}
	p.startProbeLevels = p.startProbeLevels[:0]
	for _, signal := range p.probes {
		p.startProbeLevels = append(p.startProbeLevels, e.arena.On(signal))
	}
	return true
}

// recordInputs records the inputs that the dirty chips are about to evaluate. It reports false if they cannot be
// part of a period.
func (p *period) recordInputs(e *EventDriven, words []Word) (isRecorded bool) {
	for _, ref := range p.dirty {
		index := slices.IndexFunc(p.chips, func(c periodChip) bool { return c.chipRef == ref })
		if index < 0 {
			index = len(p.chips)
			if index == maxPeriodChips || !ref.bank.copies.CanRunSequence(ref.index) {
				return false
			}
			p.addChip(e, words, ref)
		}
		p.chips[index].sequence.AppendInputs()
	}
	return true
}

// addChip appends ref to p.chips. It reuses the buffers of the entry that was there before.
func (p *period) addChip(e *EventDriven, words []Word, ref chipRef) {
	p.chips = slices.Grow(p.chips, 1)[:len(p.chips)+1]
	added := &p.chips[len(p.chips)-1]
	added.chipRef = ref
	added.sequence.Reset(ref.bank.copies, ref.index)
	firstWord := ref.getFirstWord()
	added.startOutputs = added.startOutputs[:0]
	for offset := range ref.bank.stride {
		added.startOutputs = append(added.startOutputs, words[firstWord+offset].On)
		added.sequence.Watched[offset] = e.chips.readLanes[firstWord+offset]
	}
	for _, signal := range p.probes {
		if offset := int(signal.WordIndex()) - int(e.id) - firstWord; offset >= 0 && offset < ref.bank.stride {
			added.sequence.Watched[offset] |= signal.Mask()
		}
	}
}

// recordTicks takes the result of some ticks, of which only the last changed anything. It reports false if that
// rules out a period from the present start.
func (p *period) recordTicks(e *EventDriven, words []Word, tickCount int, work int64) (isPossible bool) {
	p.tickCount += tickCount
	p.work += work
	for i := range p.chips {
		c := &p.chips[i]
		for offset, watched := range c.sequence.Watched {
			if (words[c.getFirstWord()+offset].On^c.startOutputs[offset])&watched != 0 {
				return false
			}
		}
	}
	for index, signal := range p.probes {
		if e.arena.On(signal) != p.startProbeLevels[index] {
			return false
		}
	}
	return !e.running.isStale && p.listDirtyChips(e)
}

// countRepeats returns how often the ticks since the start of p repeat, as far as the state of e and maxTickCount
// allow. That is 0 if they are no period.
func (p *period) countRepeats(e *EventDriven, words []Word, maxTickCount int) int {
	for index, t := range e.running.timers {
		switch int(t.Elapsed) - int(p.startElapsed[index]) {
		case 0:
		case p.tickCount:
			maxTickCount = min(maxTickCount, int(t.Every-t.Elapsed-1))
		default:
			return 0
		}
	}
	if maxTickCount < p.tickCount || !p.areSequencesClosed() {
		return 0
	}
	for w, start := range p.startWords {
		if words[w].On != start.On || words[w].LastClock != start.LastClock {
			return 0
		}
	}
	return maxTickCount / p.tickCount
}

func (p *period) areSequencesClosed() bool {
	for i := range p.chips {
		if !p.chips[i].sequence.IsClosed() {
			return false
		}
	}
	return true
}

// advanceTimers counts down, by repeatCount periods, the timers of e that do not expire in a period.
func (p *period) advanceTimers(e *EventDriven, repeatCount int) {
	for index, t := range e.running.timers {
		if t.Elapsed != p.startElapsed[index] {
			t.Elapsed += uint32(repeatCount * p.tickCount)
		}
	}
}
