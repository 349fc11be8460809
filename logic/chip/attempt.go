package chip

import (
	"math"
	"math/bits"
	"slices"

	"gatecraft/logic/table"
)

// attempt is the next tick of a timed region, computed in as many pieces as necessary. Until it is committed, the
// chip's state is the one before it, so a slow chip need not hold up its server.
type attempt struct {
	status attemptStatus
	pins   table.Bits
	// progress is indexed by depth.
	progress []depthProgress
	// steppedRunners lists the macros with state that the attempt has stepped.
	steppedRunners []*macroRunner
	// hiddenChangeCount counts the changes to macros and delay lines, whose state is not in the levels of nets.
	hiddenChangeCount int
}

// depthProgress counts the inner ticks of the chips at one depth, and keeps an earlier state to detect a cycle.
type depthProgress struct {
	tickCount              int
	savedOn, savedArmed    []bool
	savedHiddenChangeCount int
}

type attemptStatus uint8

const (
	idle attemptStatus = iota
	running
	settled
	oscillating
)

// advanceAttempt works on the tick with pins for about allowance, and reports whether its result is known.
func (e *timedEvaluator) advanceAttempt(pins table.Bits, allowance int64) (isDone bool) {
	if e.status == idle || !slices.Equal(pins, e.pins) {
		if allowance <= 0 {
			return false
		}
		e.rollBackAttempt()
		e.beginAttempt(pins)
	}
	if e.status == running {
		e.status = e.settleDepth(0, e.work+allowance)
	}
	return e.status != running
}

// settle runs a tick with pins. If the region oscillates, it keeps the state that it had and reports false.
func (e *timedEvaluator) settle(pins table.Bits) (hasSettled bool) {
	e.advanceAttempt(pins, math.MaxInt64/2)
	if e.status != settled {
		e.rollBackAttempt()
		return false
	}
	for _, runner := range e.steppedRunners {
		runner.commitAttempt()
	}
	e.clearAttempt()
	if !e.hasSettled {
		e.hasSettled = true
		e.releaseBuffers()
	}
	return true
}

// releaseBuffers frees what the first tick needed. It evaluates every part, and most later ticks evaluate few.
func (e *timedEvaluator) releaseBuffers() {
	e.startTicks = nil
	e.undoLog = nil
	e.evaluated = nil
	e.flipping = nil
	clear(e.pendingTicks)
	clear(e.queues)
}

func (e *timedEvaluator) beginAttempt(pins table.Bits) {
	e.status = running
	e.pins = append(e.pins[:0], pins...)
	e.effort = 0
	for _, pin := range e.readPins {
		if pins.Has(int(pin)) != e.on[pin] {
			e.flipNet(pin)
		}
	}
	if e.hasSettled {
		return
	}
	for index, ticks := range e.startTicks {
		e.pendingTicks[index] = slices.Clone(ticks)
	}
	for net := e.inputCount; net < len(e.parts); net++ {
		if op := e.parts[net].Op; !op.Instant() && op != MacroOutput {
			e.enqueuePart(Net(net))
		}
	}
}

func (e *timedEvaluator) rollBackAttempt() {
	if e.status == idle {
		return
	}
	for _, saved := range e.undoLog {
		if e.on[saved.net] != saved.on {
			e.countDriver(saved.net, getCountChange(saved.on))
		}
		e.on[saved.net] = saved.on
		e.armed[saved.net] = saved.armed
	}
	for _, runner := range e.steppedRunners {
		runner.rollBackAttempt()
	}
	clear(e.pendingTicks)
	clear(e.progress)
	e.clearAttempt()
}

// clearAttempt empties the undo log and the queues, and leaves the levels as they are.
func (e *timedEvaluator) clearAttempt() {
	for _, saved := range e.undoLog {
		e.isLogged[saved.net] = false
	}
	for depth, queue := range e.queues {
		for _, net := range queue {
			e.isQueued[net] = false
		}
		e.queues[depth] = queue[:0]
	}
	e.status = idle
	e.undoLog = e.undoLog[:0]
	e.steppedRunners = e.steppedRunners[:0]
	e.queuedDepths = 0
}

// settleDepth settles the chips at depth, and those in them before each of their ticks. Once e.work has reached
// workLimit, it stops where the next call will continue.
func (e *timedEvaluator) settleDepth(depth int, workLimit int64) attemptStatus {
	progress := &e.progress[depth]
	for e.queuedDepths>>depth != 0 {
		if e.work >= workLimit {
			return running
		}
		if e.queuedDepths>>(depth+1) != 0 {
			if status := e.settleDepth(depth+1, workLimit); status != settled {
				return status
			}
		}
		progress.tickCount++
		e.work++
		if e.runInnerTick(depth, progress.tickCount) || e.effort > e.effortLimit || e.detectCycle(progress) {
			return oscillating
		}
	}
	*progress = depthProgress{}
	return settled
}

// detectCycle reports whether the region is in a state that it has had before, by Brent's algorithm. It compares states
// so seldom that the cost for each inner tick is constant.
func (e *timedEvaluator) detectCycle(progress *depthProgress) bool {
	const minIntervalBits = 8
	interval := 1 << max(minIntervalBits, bits.Len(uint(len(e.on)/64)))
	if progress.tickCount&(interval-1) != 0 {
		return false
	}
	e.work += int64(len(e.on))
	if e.hiddenChangeCount == progress.savedHiddenChangeCount && slices.Equal(e.on, progress.savedOn) &&
		slices.Equal(e.armed, progress.savedArmed) {
		return true
	}
	if bits.OnesCount(uint(progress.tickCount)) == 1 {
		progress.savedOn = slices.Clone(e.on)
		progress.savedArmed = slices.Clone(e.armed)
		progress.savedHiddenChangeCount = e.hiddenChangeCount
	}
	return false
}
