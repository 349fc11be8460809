package kernel

import (
	"slices"

	"gatecraft/logic/graph"
)

// EventDriven is a running construct of any size. A signal that changes pushes its new level into the inputs
// that read it and queues their words, so the cost of a tick is proportional to what changes in it. While so much
// changes that it is cheaper, the construct instead gathers the inputs of all its gates: see [denseMode].
//
// Its words hold drivers first and then, from word driverWords on, joins. Lane and word indexes in its fields count
// from its first word.
type EventDriven struct {
	arena                  *Arena
	id                     ConstructID
	driverWords, gateWords int
	// rules has one rule for each word with gates.
	rules []rule
	// inputs[2w] and inputs[2w+1] are the levels on the inputs a and b of word w. For a word of
	// joins, inputs[2w] holds their next levels. A last, spare word absorbs the padding of fanout.
	inputs []uint64
	// changes lists the outputs that the current tick is about to invert. It is empty between ticks.
	changes []change
	marks   changeMarks
	running runningTimers
	dense   denseMode
	// hasChangedGateInputs is set while a gate may have an input that it has not evaluated.
	hasChangedGateInputs bool
	hasButtons           bool
	chips                ChipSet
	backoff              searchBackoff

	// queued[w] is 1 while word w has a changed input and has not been evaluated.
	queued []byte
	fanout fanout
	// sourcesOn counts, for each join, the sources that are on.
	sourcesOn []int32
	timers    timerList
	// shortestPeriod is the result of GetShortestPeriod.
	shortestPeriod int
}

type change struct {
	word uint32
	diff uint64
}

func countWords(laneCount int) int { return (laneCount + 63) / 64 }

// CountEventDrivenWords returns the number of words that [Arena.LoadEventDriven] allocates for g.
func CountEventDrivenWords(g *graph.Graph) int {
	return max(countWords(g.LaneCount)+countWords(len(g.Joins)), 1)
}

// LoadEventDriven loads g, whose chips must be linked. It keeps no reference to g.
func (a *Arena) LoadEventDriven(g *graph.Graph) (*EventDriven, Placement) {
	wordCount := CountEventDrivenWords(g)
	driverWords := countWords(g.LaneCount)
	id := a.allocateWords(wordCount)
	placement := Placement{ID: id, laneCount: uint32(g.LaneCount), firstJoin: uint32(driverWords) << 6}
	loadLevels(a.words[id:], g)
	e := &EventDriven{
		arena:       a,
		id:          id,
		driverWords: driverWords,
		gateWords:   countWords(g.GateCount),
		inputs:      make([]uint64, 2*wordCount+2),
		queued:      make([]byte, wordCount+1),
		fanout:      newFanout(g, placement, wordCount),
		sourcesOn:   make([]int32, len(g.Joins)),
		timers:      newTimerList(g),
		marks:       changeMarks{changed: make([]uint64, wordCount)},
	}
	e.rules = make([]rule, e.gateWords)
	for w := range e.rules {
		e.rules[w] = newRule(g, w)
	}
	e.shortestPeriod = e.timers.findShortestPeriod()
	e.hasButtons = slices.ContainsFunc(e.timers, func(t Timer) bool { return t.isButton })
	e.chips.load(g, placement, e.Words(), &e.fanout)
	e.initializeInputs(e.Words())
	return e, placement
}

// initializeInputs computes every input and join from the levels of the drivers.
// The joins and the inputs of the chips must be off.
func (e *EventDriven) initializeInputs(words []Word) {
	e.dense.isActive = false
	e.running.isStale = true
	e.marks.includeAllWords()
	e.rebuildInputs(words)
	if !e.chips.IsEmpty() {
		for w := range e.driverWords {
			e.chips.feedInputs(uint32(w), words[w].On)
		}
	}
	e.propagateJoins(words)
	e.marks.clearMarks(words)
}

// rebuildInputs pushes the levels of words to the gates and joins that read them, and queues all gates.
func (e *EventDriven) rebuildInputs(words []Word) (work int64) {
	clear(e.inputs)
	clear(e.sourcesOn)
	for w := range words {
		work += e.pushLanes(uint32(w), words[w].On, words[w].On)
	}
	for w := range e.gateWords {
		e.queued[w] = 1
	}
	e.hasChangedGateInputs = true
	return work
}

// ID returns the index of the first word of e.
func (e *EventDriven) ID() ConstructID { return e.id }

// Words returns the words of e, for reading.
func (e *EventDriven) Words() []Word { return e.arena.words[e.id:][:len(e.marks.changed)] }

// Chips returns the chips of e.
func (e *EventDriven) Chips() *ChipSet { return &e.chips }

// GetShortestPeriod returns the ticks between two flips of the fastest clock of e, or 1 if e has no clock.
func (e *EventDriven) GetShortestPeriod() int { return e.shortestPeriod }

// Timers returns the timers of all clocks and buttons in lane order, for reading.
func (e *EventDriven) Timers() []Timer { return e.timers }

// TimerOf returns the timer of the clock or button with the given output.
func (e *EventDriven) TimerOf(output Signal) Timer {
	return e.timers.fromLane(uint32(output) - uint32(e.id)<<6)[0]
}

// ClockLevel returns the level on input b of the gate with the given output. For a flip-flop, that is its clock.
func (e *EventDriven) ClockLevel(output Signal) bool {
	e.leaveDenseMode(e.Words())
	return e.inputs[2*(output.WordIndex()-uint32(e.id))+1]&output.Mask() != 0
}

// SetInputs gives the switches, buttons or number bits in lanes of the arena word wordIndex the given levels, restarts
// the countdown of those buttons, and returns the work. Call [EventDriven.PropagateJoins] after the last SetInputs.
func (e *EventDriven) SetInputs(wordIndex uint32, lanes, levels uint64) (work int64) {
	words := e.Words()
	w := wordIndex - uint32(e.id)
	if e.hasButtons {
		e.timers.restartLanes(w, lanes)
		e.running.isStale = true
	}
	return e.toggleLanes(words, w, (words[w].On^levels)&lanes)
}

// PropagateJoins gives every join the level of its sources, and returns the work.
func (e *EventDriven) PropagateJoins() (work int64) { return e.propagateJoins(e.Words()) }

// BeginRun clears the marks of the lanes that changed, so that [Word.Fast] describes only the ticks from now on.
func (e *EventDriven) BeginRun() { e.marks.clearMarks(e.Words()) }

// BeginReplay returns the arguments of [Word.Toggle], with which the caller shows precomputed ticks. That updates
// only the levels: e must not run again before [EventDriven.RestoreState].
func (e *EventDriven) BeginReplay() (words []Word, changed []uint64) {
	e.marks.includeAllWords()
	return e.Words(), e.marks.changed
}
