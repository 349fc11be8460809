package kernel

import (
	"slices"
	"sync"
)

const (
	// minFastForwardTicks is the fewest ticks for which a search for a period can save more than it costs.
	minFastForwardTicks = 32
	// A search for a period starts again after firstSearchEvents ticks that are not skipped, and then after four times
	// as many each time, up to maxSearchEvents. So it gets past the ticks that lead into a period.
	firstSearchEvents, maxSearchEvents = 4, 1 << 10
	// minRepeats is the fewest repeats of a period that are worth running at once. With fewer, the search goes on for
	// a longer period that includes the timer which ends them.
	minRepeats = 8
	// maxSearchBackoff is how often the delay doubles while searches fail.
	maxSearchBackoff = 8
)

// periodPool holds the buffers of searches, which only the constructs that are running need.
var periodPool = sync.Pool{New: func() any { return new(period) }}

// searchBackoff keeps a construct that has no period from spending much time on the search for one.
type searchBackoff struct {
	// delayWork is the work of single ticks that is to be done before the next search.
	delayWork int64
	exponent  uint8
}

// recordSearch takes the work of a search, and whether it led to enough repeats.
func (b *searchBackoff) recordSearch(work int64, hasEnoughRepeats bool) {
	if hasEnoughRepeats {
		*b = searchBackoff{}
		return
	}
	b.delayWork = work << b.exponent >> 2
	b.exponent = min(b.exponent+1, maxSearchBackoff)
}

// runWithFastForward is [EventDriven.RunTicks] for a construct with chips. Where it finds a
// [period], it runs the chips through its repeats without the rest of the construct.
func (e *EventDriven) runWithFastForward(r *run) {
	for r.canContinue() {
		startWork := r.Work
		if e.backoff.delayWork > 0 {
			for r.canContinue() && r.Work-startWork < e.backoff.delayWork {
				e.runNextTick(r)
			}
			e.backoff.delayWork -= r.Work - startWork
			continue
		}
		p := periodPool.Get().(*period)
		repeatCount := e.findPeriod(r, p)
		searchWork := r.Work - startWork
		if repeatCount > 0 {
			repeatCount = e.repeatPeriod(r, p, repeatCount)
		}
		e.backoff.recordSearch(searchWork, repeatCount >= minRepeats)
		p.release()
	}
}

// release puts p into its pool, without references that would keep a construct in memory.
func (p *period) release() {
	clear(p.dirty[:cap(p.dirty)])
	chips := p.chips[:cap(p.chips)]
	for i := range chips {
		chips[i].chipRef = chipRef{}
		chips[i].sequence.Release()
	}
	periodPool.Put(p)
}

// findPeriod runs single ticks until they end with a period, which it records in p. It returns how often that may be
// repeated within the ticks of r, or 0 if it found none.
func (e *EventDriven) findPeriod(r *run, p *period) (repeatCount int) {
	p.probes = p.probes[:0]
	if r.options.Sampler != nil {
		p.probes = r.options.Sampler.AppendSignals(p.probes)
	}
	e.runNextTick(r)
	for maxEvents := firstSearchEvents; maxEvents <= maxSearchEvents; maxEvents *= 4 {
		if e.running.isStale || !p.start(e, r.words) {
			return 0
		}
		for range maxEvents {
			if !r.canContinue() || !p.recordInputs(e, r.words) {
				return 0
			}
			before := r.Result
			e.runNextTick(r)
			r.Work += int64(WordCost + len(p.startWords) + len(p.probes) + len(p.chips)*len(p.dirty))
			if !r.canContinue() || !p.recordTicks(e, r.words, r.Ticks-before.Ticks, r.Work-before.Work) {
				return 0
			}
			repeatCount = p.countRepeats(e, r.words, r.options.Ticks-r.Ticks)
			if repeatCount >= minRepeats {
				return repeatCount
			}
		}
	}
	return 0
}

// repeatPeriod runs at most maxRepeats repeats of p, within the allowance of r, and returns how many it completed.
func (e *EventDriven) repeatPeriod(r *run, p *period, maxRepeats int) (repeatCount int) {
	if !p.moveStoppingChipFirst() {
		return 0
	}
	// aheadSteps counts the steps of the first chip beyond the repeats.
	aheadSteps := 0
	periodWork := p.work
	for hasStopped := false; !hasStopped && repeatCount < maxRepeats && r.Work < r.options.Allowance; {
		// Each batch is sized by the one before it, since the cost of a step depends on the state of its chip.
		batchRepeats := min(maxRepeats-repeatCount, int((r.options.Allowance-r.Work)/periodWork)+1)
		for i := range p.chips {
			batchRepeats = min(batchRepeats, p.chips[i].sequence.CountBatchPeriods())
		}
		work := int64(WordCost)
		for i := range p.chips {
			result := p.chips[i].sequence.Run(batchRepeats)
			work += result.Work
			if result.HasStopped {
				hasStopped = true
				batchRepeats = result.PeriodCount
				aheadSteps = result.ExtraSteps
			}
		}
		repeatCount += batchRepeats
		r.Work += work
		periodWork = work/int64(max(batchRepeats, 1)) + 1
	}
	p.advanceTimers(e, repeatCount)
	r.Ticks += repeatCount * p.tickCount
	for ticks := repeatCount * p.tickCount; ticks > 0 && r.options.Sampler != nil; ticks -= maxSampleTicks {
		r.Work += r.options.Sampler.Sample(min(ticks, maxSampleTicks))
	}
	for i := range p.chips {
		e.storeUnwatchedOutputs(r.words, &p.chips[i])
	}
	if aheadSteps > 0 {
		e.catchUpWithChip(r, &p.chips[0], aheadSteps)
	}
	return repeatCount
}

// moveStoppingChipFirst moves the chip that may end the repeats early, if there is one, to the front of p.chips, so
// that the others run only as far as it did. It reports false if there are several, since no chip can run backward.
// It also does if another chip is in the same bank, whose tick could take the first one along while that is ahead.
func (p *period) moveStoppingChipFirst() (isMoved bool) {
	canStop := func(c periodChip) bool { return c.sequence.CanStop() }
	index := slices.IndexFunc(p.chips, canStop)
	if index < 0 {
		return true
	}
	p.chips[0], p.chips[index] = p.chips[index], p.chips[0]
	return !slices.ContainsFunc(p.chips[1:], func(c periodChip) bool { return canStop(c) || c.bank == p.chips[0].bank })
}

// storeUnwatchedOutputs gives the outputs of c that nothing reads their levels and their marks after its sequence.
func (e *EventDriven) storeUnwatchedOutputs(words []Word, c *periodChip) {
	for offset, levels := range c.getOutputs() {
		w := uint32(c.getFirstWord() + offset)
		word := &words[w]
		unwatched := ^c.sequence.Watched[offset]
		on := word.On&^unwatched | levels&unwatched
		e.marks.toggleLanes(word, w, c.sequence.Changed[offset]&unwatched)
		word.Fast |= c.sequence.ChangedTwice[offset] & unwatched
		word.On = on
	}
}

// catchUpWithChip runs single ticks until the construct has given c the inputs of the first stepCount steps of its
// sequence, which c has already taken. The outputs that the last of those changed take effect in its tick.
func (e *EventDriven) catchUpWithChip(r *run, c *periodChip, stepCount int) {
	for stepIndex := 0; stepIndex < stepCount; {
		c.bank.removeDirtyCopy(c.index)
		if c.sequence.HasInputsOfStep(stepIndex) {
			stepIndex++
		}
		for offset, levels := range c.getOutputs() {
			if w := c.getFirstWord() + offset; stepIndex == stepCount && levels != r.words[w].On {
				e.changes = append(e.changes, change{uint32(w), levels ^ r.words[w].On})
			}
		}
		e.runNextTick(r)
	}
}
