package kernel

// run is one call of [EventDriven.RunTicks] and its result so far.
type run struct {
	Result
	options RunOptions
	words   []Word
	// hasEnded is set once the construct has settled, or its chips have used up the allowance within one tick.
	hasEnded bool
}

func (r *run) canContinue() bool {
	return !r.hasEnded && r.Ticks < r.options.Ticks && r.Work < r.options.Allowance
}

// RunTicks runs e until it settles or reaches a bound of options.
func (e *EventDriven) RunTicks(options RunOptions) Result {
	r := run{options: options, words: e.Words()}
	if options.Ticks >= minFastForwardTicks && !options.StopTimers && !e.chips.IsEmpty() {
		e.runWithFastForward(&r)
	}
	for r.canContinue() {
		e.runNextTick(&r)
	}
	return r.Result
}

// runNextTick skips the ticks in which timers only count down, and runs the tick after them, or the last tick of r.
func (e *EventDriven) runNextTick(r *run) {
	if e.running.isStale {
		r.Work += e.running.refresh(e.timers, r.words)
	}
	areTimersRunning := !r.options.StopTimers && len(e.running.timers) > 0
	tickCount := 1
	if e.chips.IsDirty() {
		if e.chips.exact {
			work, isReady := e.chips.prepareTick(r.options.Allowance - r.Work)
			r.Work += work
			if !isReady {
				r.hasEnded = true
				return
			}
		}
	} else if areTimersRunning && !e.hasChangedGateInputs {
		tickCount += e.running.skipTicks(r.options.Ticks - r.Ticks - 1)
	}
	if r.options.Sampler != nil {
		r.Work += r.options.Sampler.Sample(tickCount)
	}
	work, isActive := e.runTick(r.words, areTimersRunning)
	r.Work += work
	if isActive {
		r.Ticks += tickCount
	} else {
		r.Settled = true
		r.hasEnded = true
	}
}

// runTick runs one tick, and reports whether it changed anything or counted down a timer.
func (e *EventDriven) runTick(words []Word, areTimersRunning bool) (work int64, isActive bool) {
	work = WordCost
	if e.chips.IsDirty() {
		work += e.evaluateChips(words)
		isActive = true
	}
	if areTimersRunning {
		e.changes = e.running.countDown(e.changes)
		work += int64(len(e.running.timers))
		isActive = true
	}
	if e.hasChangedGateInputs {
		e.hasChangedGateInputs = false
		var gateWork int64
		var hasChanged bool
		if e.dense.isActive {
			gateWork, hasChanged = e.runGatesDensely(words)
		} else {
			gateWork, hasChanged = e.runQueuedGates(words)
		}
		work += gateWork
		isActive = isActive || hasChanged
	}
	for _, c := range e.changes {
		work += e.toggleLanes(words, c.word, c.diff)
	}
	e.changes = e.changes[:0]
	if len(e.sourcesOn) > 0 {
		work += e.propagateJoins(words)
	}
	if e.dense.switchCredit > 0 {
		work += e.reviewMode(words)
	}
	return work, isActive
}

// toggleLanes inverts the lanes in diff of word w, and passes the change on to their readers.
func (e *EventDriven) toggleLanes(words []Word, w uint32, diff uint64) (work int64) {
	word := &words[w]
	e.marks.toggleLanes(word, w, diff)
	work = 1
	if !e.chips.IsEmpty() {
		work += e.chips.feedInputs(w, diff)
	}
	if e.dense.isActive {
		e.hasChangedGateInputs = true
	} else if diff&(e.fanout.readByGate[w]|e.fanout.hasOverflow[w]) != 0 {
		work += e.pushLanes(w, diff, word.On)
	}
	return work
}

// propagateJoins gives every join the level of its sources.
func (e *EventDriven) propagateJoins(words []Word) (work int64) {
	switch {
	case len(e.sourcesOn) == 0:
		return 0
	case e.dense.isActive:
		return e.runJoinsDensely(words)
	default:
		return e.runQueuedJoins(words)
	}
}
