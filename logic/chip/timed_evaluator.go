package chip

import (
	"slices"

	"gatecraft/logic/table"
)

// partCost is the time of one part in one inner tick, as package logic counts it: in gate evaluations of about 2 ns.
const partCost = 8

// timedEvaluator runs one copy of a timed region, one inner tick at a time. It evaluates only the parts whose inputs
// have changed.
type timedEvaluator struct {
	*timedRegion
	on, armed []bool
	runners   []macroRunner
	// pendingTicks lists, for each chain, the inner ticks at which its output will flip.
	// startTicks has those lists for the levels that the evaluator started with.
	pendingTicks, startTicks [][]int32
	// queues lists, for each depth, the parts that have an input that they have not evaluated.
	// queuedDepths has the bit of each depth at which there are any.
	queues       [][]Net
	queuedDepths uint64
	isQueued     []bool
	// evaluated and flipping are scratch lists of [timedEvaluator.runInnerTick].
	evaluated, flipping []Net
	// driverCounts counts, for each join, its inputs that are on, so that a net with many drivers costs no more than
	// its changes.
	driverCounts []int32
	// undoLog has the levels from before the attempt of each part that it has changed, which isLogged marks.
	undoLog  []savedPart
	isLogged []bool
	// hasSettled is false until the first attempt is committed, since the levels that it starts from may be any.
	hasSettled bool
	// effort counts the parts evaluated in the attempt.
	effort int64
	// work is the time taken since [timedEvaluator.takeWork], in gate evaluations.
	work int64
	attempt
}

type savedPart struct {
	net       Net
	on, armed bool
}

// newTimedEvaluator returns a copy of region with the levels l, which are those of the whole definition.
func newTimedEvaluator(region *timedRegion, l Levels) *timedEvaluator {
	partCount := len(region.parts)
	e := &timedEvaluator{
		timedRegion: region, on: make([]bool, partCount), armed: make([]bool, partCount),
		queues: make([][]Net, region.depthCount), isQueued: make([]bool, partCount),
		driverCounts: make([]int32, region.joinCount), isLogged: make([]bool, partCount),
		pendingTicks: make([][]int32, len(region.chains)),
	}
	e.progress = make([]depthProgress, region.depthCount)
	for local, net := range region.originalNets {
		e.on[local] = l.On[net]
		e.armed[local] = l.Armed[net]
		if e.on[local] {
			e.countDriver(Net(local), 1)
		}
	}
	for _, macro := range region.macros {
		e.runners = append(e.runners, newMacroRunner(macro.code, l.Macros[macro.macroIndex]))
	}
	for _, c := range region.chains {
		e.startTicks = append(e.startTicks, c.listPendingTicks(l.On))
	}
	return e
}

// countDriver adds change to the count of each join that reads net.
func (e *timedEvaluator) countDriver(net Net, change int32) {
	for _, reader := range e.readers.getReaders(net) {
		if part := &e.parts[reader]; part.Op == Join {
			e.driverCounts[part.MacroIndex] += change
		}
	}
}

// getCountChange returns what a net adds to the counts of its readers as it comes to the level isOn.
func getCountChange(isOn bool) int32 {
	if isOn {
		return 1
	}
	return -1
}

func (e *timedEvaluator) enqueuePart(net Net) {
	if !e.isQueued[net] {
		depth := e.depths[e.parts[net].Scope]
		e.queues[depth] = append(e.queues[depth], net)
		e.isQueued[net] = true
		e.queuedDepths |= 1 << depth
	}
}

// logPart records the levels of net before the attempt first changes them.
func (e *timedEvaluator) logPart(net Net) {
	if !e.isLogged[net] {
		e.isLogged[net] = true
		e.undoLog = append(e.undoLog, savedPart{net, e.on[net], e.armed[net]})
	}
}

// flipNet inverts net and queues its readers. Joins follow at once; they are nested no deeper than chips are.
func (e *timedEvaluator) flipNet(net Net) {
	e.logPart(net)
	e.on[net] = !e.on[net]
	readers := e.readers.getReaders(net)
	e.work += int64(len(readers) / 2)
	for _, reader := range readers {
		part := &e.parts[reader]
		if part.Op != Join {
			e.enqueuePart(reader)
			continue
		}
		e.driverCounts[part.MacroIndex] += getCountChange(e.on[net])
		if e.driverCounts[part.MacroIndex] > 0 != e.on[reader] {
			e.flipNet(reader)
		}
	}
}

// runInnerTick runs the inner tick with the number tick in every chip at depth.
// It reports whether a macro oscillates, or a chip still changes after its limit of ticks.
func (e *timedEvaluator) runInnerTick(depth, tick int) (isOscillating bool) {
	e.evaluated, e.queues[depth] = e.queues[depth], e.evaluated[:0]
	e.queuedDepths &^= 1 << depth
	e.effort += int64(len(e.evaluated))
	e.flipping = e.flipping[:0]
	for _, net := range e.evaluated {
		e.isQueued[net] = false
		part := &e.parts[net]
		e.work += partCost * int64(part.computeWeight())
		oldFlipCount := len(e.flipping)
		hasHiddenChange := false
		switch part.Op {
		case FlipFlop, FallingFlipFlop:
			hasHiddenChange = e.evaluateFlipFlop(net)
		case delayLine:
			hasHiddenChange = e.evaluateDelayLine(net, tick)
		case MacroInstance:
			isOscillating = !e.evaluateMacro(net) || isOscillating
		default:
			e.scheduleLevel(net, part.computeLevel(e.on))
		}
		hasChanged := hasHiddenChange || len(e.flipping) > oldFlipCount
		isOscillating = isOscillating || hasChanged && tick > e.tickLimits[part.Scope]
	}
	for _, net := range e.flipping {
		e.flipNet(net)
	}
	return isOscillating
}

// scheduleLevel gives net the level isOn at the end of the inner tick.
func (e *timedEvaluator) scheduleLevel(net Net, isOn bool) {
	if isOn != e.on[net] {
		e.flipping = append(e.flipping, net)
	}
}

// evaluateFlipFlop reports whether the clock of the flip-flop at net has changed.
func (e *timedEvaluator) evaluateFlipFlop(net Net) (hasClockChanged bool) {
	part := &e.parts[net]
	isActive := part.isClockActive(e.on)
	if isActive != e.armed[net] {
		return false
	}
	e.logPart(net)
	e.armed[net] = !isActive
	if isActive {
		e.scheduleLevel(net, e.on[part.In[0]])
	}
	return true
}

// evaluateDelayLine reports whether a change is still inside the delay line at net after the inner tick.
func (e *timedEvaluator) evaluateDelayLine(net Net, tick int) (isBusy bool) {
	part := &e.parts[net]
	c := e.chains[part.MacroIndex]
	ticks := e.pendingTicks[part.MacroIndex]
	finalLevel := e.on[net] != (len(ticks)%2 == 1)
	if finalLevel != (e.on[part.In[0]] != c.isInverting) {
		ticks = append(ticks, int32(tick+len(c.stages)-1))
	}
	if len(ticks) > 0 && int(ticks[0]) == tick {
		ticks = ticks[1:]
		e.flipping = append(e.flipping, net)
	}
	e.pendingTicks[part.MacroIndex] = ticks
	if len(ticks) > 0 {
		e.enqueuePart(net)
		e.hiddenChangeCount++
	}
	return len(ticks) > 0
}

func (e *timedEvaluator) evaluateMacro(net Net) (hasSettled bool) {
	part := &e.parts[net]
	runner := &e.runners[part.MacroIndex]
	for pin, source := range part.In {
		runner.inputs.Put(pin, e.on[source])
	}
	if runner.hasState {
		e.hiddenChangeCount++
		if !runner.isInAttempt {
			e.steppedRunners = append(e.steppedRunners, runner)
		}
	}
	hasSettled = runner.step()
	work := runner.machine.TakeWork()
	e.work += work + int64(len(part.In))
	e.effort += work / partCost
	for pin := 0; hasSettled && pin < runner.outputCount; pin++ {
		e.scheduleLevel(net+1+Net(pin), runner.outputs.Has(pin))
	}
	return hasSettled
}

// setUntimedExports gives the inputs after the pins the levels, which only flip-flops sample.
// It must not be called during an attempt.
func (e *timedEvaluator) setUntimedExports(levels table.Bits) {
	for net := Net(e.pinCount); int(net) < e.inputCount; net++ {
		if levels.Has(int(net)-e.pinCount) != e.on[net] {
			e.flipNet(net)
		}
	}
	if len(e.undoLog) > 0 {
		e.clearAttempt()
	}
}

// readExports writes the level of each of [timedRegion.exports] to levels.
func (e *timedEvaluator) readExports(levels table.Bits) {
	clear(levels)
	for index, net := range e.exports {
		levels[index/64] |= convertToBit(e.on[net]) << (index % 64)
	}
	e.work += int64(len(e.exports))
}

// getCommittedLevels returns the level of each net without the changes of an attempt in progress.
func (e *timedEvaluator) getCommittedLevels() []bool {
	if len(e.undoLog) == 0 {
		return e.on
	}
	on := slices.Clone(e.on)
	for _, saved := range e.undoLog {
		on[saved.net] = saved.on
	}
	return on
}

func (e *timedEvaluator) takeWork() (work int64) {
	work = e.work
	e.work = 0
	return work
}
