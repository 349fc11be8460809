package kernel

import (
	"math/bits"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

const (
	// maxSmallWords is the most words of a small construct: a tap is one byte, and so names one of 256 lanes.
	maxSmallWords = 4
	// maxSmallSignals leaves the last of those lanes off, for open inputs to read.
	maxSmallSignals = 64*maxSmallWords - 1
	// SmallClassCount is the number of cost classes of small constructs.
	SmallClassCount = 6
)

// smallRule is the rule of one word of a small construct. It fills two cache lines exactly: busy
// circuits run as fast as memory can deliver their rules.
type smallRule struct {
	rule
	// clocks marks the clocks that flip on every tick. They need no timer.
	clocks uint64
	// The next four fields describe the whole construct, and are set in its first rule only. Its joins take the lanes
	// from firstJoin on, and their masks lie in smallTables.joinMasks, from joinMaskIndex on.
	joinMaskIndex        uint32
	joinCount, firstJoin uint8
	// timerCount counts the other clocks and the buttons.
	timerCount uint8
	// gateCount counts the gates in the word. taps covers the lowest 32 lanes, and smallTables.upperTaps the others.
	gateCount uint8
	taps      taps
}

// countWords returns the number of words of the construct whose first rule is r.
func (r *smallRule) countWords() int { return max(countWords(int(r.firstJoin)+int(r.joinCount)), 1) }

// countMasksPerJoin returns the number of masks of each join of the construct whose first rule is r.
// It is either of two constants, so that evaluating a join needs no loop.
func (r *smallRule) countMasksPerJoin() int {
	if r.countWords() == 1 {
		return 1
	}
	return maxSmallWords
}

// countJoinMasks returns the number of masks of all joins of the construct whose first rule is r, with padding.
func (r *smallRule) countJoinMasks() int {
	return roundUpMaskCount(int(r.joinCount) * r.countMasksPerJoin())
}

// getClass returns the cost class of the construct whose first rule is r.
func (r *smallRule) getClass() int {
	work := r.countWords()*smallWordCost + int(r.timerCount) + int(r.joinCount)
	return bits.Len(uint(work) / (smallWordCost * 3 / 2))
}

// smallTables holds all of the small constructs of an [Arena] but their words.
type smallTables struct {
	// rules, upperTaps and timerIndexes have the same indexes. Index 0 belongs to no construct.
	rules         []smallRule
	upperTaps     []taps
	timerIndexes  []uint32
	ruleAllocator rangeAllocator
	joinMasks     []uint64
	joinAllocator rangeAllocator
	// timers holds the timers of each construct from its entry in timerIndexes on. Their lanes are signals.
	timers         []Timer
	timerAllocator rangeAllocator
}

// allocateRules returns the index of the first rule of a construct with the counts in first, which becomes that rule.
func (t *smallTables) allocateRules(first smallRule) (ruleIndex uint32) {
	ruleIndex = t.ruleAllocator.allocate(first.countWords())
	t.rules = extendSlice(t.rules, t.ruleAllocator.end)
	t.upperTaps = extendSlice(t.upperTaps, t.ruleAllocator.end)
	t.timerIndexes = extendSlice(t.timerIndexes, t.ruleAllocator.end)
	if first.joinCount > 0 {
		first.joinMaskIndex = t.joinAllocator.allocate(first.countJoinMasks())
		t.joinMasks = extendSlice(t.joinMasks, t.joinAllocator.end)
	}
	if first.timerCount > 0 {
		t.timerIndexes[ruleIndex] = t.timerAllocator.allocate(int(first.timerCount))
		t.timers = extendSlice(t.timers, t.timerAllocator.end)
	}
	t.rules[ruleIndex] = first
	return ruleIndex
}

// freeRules releases what allocateRules allocated.
func (t *smallTables) freeRules(ruleIndex uint32) {
	first := &t.rules[ruleIndex]
	if masks := t.getJoinMasks(first); len(masks) > 0 {
		clear(masks)
		t.joinAllocator.free(first.joinMaskIndex, len(masks))
	}
	if timers := t.getTimers(ruleIndex); len(timers) > 0 {
		clear(timers)
		t.timerAllocator.free(t.timerIndexes[ruleIndex], len(timers))
	}
	t.ruleAllocator.free(ruleIndex, first.countWords())
	clear(t.rules[ruleIndex:][:first.countWords()])
}

func (t *smallTables) getJoinMasks(first *smallRule) []uint64 {
	return t.joinMasks[first.joinMaskIndex:][:first.countJoinMasks()]
}

func (t *smallTables) getTimers(ruleIndex uint32) timerList {
	return t.timers[t.timerIndexes[ruleIndex]:][:t.rules[ruleIndex].timerCount]
}

// FitsSmall reports whether [Arena.LoadSmall] accepts g: it has at most 255 signals, and no chip.
func FitsSmall(g *graph.Graph) bool {
	return g.LaneCount+len(g.Joins) <= maxSmallSignals && len(g.Chips) == 0
}

// LoadSmall loads g, which must satisfy [FitsSmall], as a construct that lies wholly in the flat arrays of a.
func (a *Arena) LoadSmall(g *graph.Graph) Placement {
	first := smallRule{firstJoin: uint8(g.LaneCount), joinCount: uint8(len(g.Joins))}
	for lane := g.GateCount; lane < len(g.Drivers); lane++ {
		first.timerCount += uint8(toBit(needsTimer(&g.Drivers[lane])))
	}
	id := a.allocateWords(first.countWords())
	ruleIndex := a.small.allocateRules(first)
	a.ruleIndexes[id] = ruleIndex
	placement := Placement{ID: id, laneCount: uint32(g.LaneCount), firstJoin: uint32(g.LaneCount)}
	loadLevels(a.words[id:], g)
	for w := range first.countWords() {
		a.small.loadWord(ruleIndex+uint32(w), g, w, first.countWords())
	}
	a.small.loadTimers(ruleIndex, g, id)
	a.small.loadJoinMasks(&a.small.rules[ruleIndex], g)
	a.PropagateSmallJoins(id)
	return placement
}

// loadWord writes the rule and the taps of word w of g, which has wordCount words.
// In a small construct, the lane of every source is its value less 1.
func (t *smallTables) loadWord(ruleIndex uint32, g *graph.Graph, w, wordCount int) {
	r := &t.rules[ruleIndex]
	r.rule = newRule(g, w)
	r.gateCount = uint8(min(max(g.GateCount-64*w, 0), 64))
	r.taps = openTaps
	if wordCount > 1 {
		r.taps = openWideTaps
	}
	t.upperTaps[ruleIndex] = r.taps
	halves := [2]*taps{&r.taps, &t.upperTaps[ruleIndex]}
	for lane := range int(r.gateCount) {
		for input, source := range g.GateInputs[64*w+lane] {
			if source != 0 {
				halves[lane/tapLanes][input][lane%tapLanes] = uint8(source - 1)
			}
		}
	}
}

func needsTimer(driver *graph.Driver) bool { return driver.Kind == world.Button || driver.Every > 1 }

// loadTimers stores the clocks and buttons of g, which is the construct id.
func (t *smallTables) loadTimers(ruleIndex uint32, g *graph.Graph, id ConstructID) {
	timers := t.getTimers(ruleIndex)
	for lane := g.GateCount; lane < len(g.Drivers); lane++ {
		if driver := &g.Drivers[lane]; needsTimer(driver) {
			timers[0] = newTimer(uint32(id)<<6+uint32(lane), driver)
			timers = timers[1:]
		} else if driver.Kind == world.Clock {
			t.rules[int(ruleIndex)+lane>>6].clocks |= 1 << (lane & 63)
		}
	}
}

// loadJoinMasks stores, for each join of g, the masks of the drivers that turn it on.
func (t *smallTables) loadJoinMasks(first *smallRule, g *graph.Graph) {
	masks := t.getJoinMasks(first)
	stride := first.countMasksPerJoin()
	for join, sources := range g.Joins {
		joinMasks := masks[join*stride:][:stride]
		for _, source := range sources {
			if inner := g.JoinIndex(source); inner >= 0 {
				for w := range joinMasks {
					joinMasks[w] |= masks[inner*stride+w]
				}
			} else {
				joinMasks[(source-1)>>6] |= 1 << ((source - 1) & 63)
			}
		}
	}
}

// GetSmallClass returns the cost class of the small construct id, which is below [SmallClassCount].
func (a *Arena) GetSmallClass(id ConstructID) int { return a.small.rules[a.ruleIndexes[id]].getClass() }

// GetSmallTickWork returns the work charged for one tick of a small construct of the given cost class.
func GetSmallTickWork(class int) int64 { return smallWordCost << class }

// SmallTimers returns the timers of all small constructs, for reading. Their lanes are signals. Unused entries are
// zero, and a clock that flips on every tick has no entry.
func (a *Arena) SmallTimers() []Timer { return a.small.timers }

// GetSmallTimer returns the timer of the clock or button with the given output in a small construct.
func (a *Arena) GetSmallTimer(output Signal) Timer {
	timers := a.small.getTimers(a.ruleIndexes[a.words[output.WordIndex()].Owner]).fromLane(uint32(output))
	if len(timers) == 0 || timers[0].Lane != uint32(output) {
		return Timer{Lane: uint32(output), Every: 1}
	}
	return timers[0]
}

// GetSmallClockLevel returns the level on input b of the gate with the given output in a small construct.
// For a flip-flop, that is its clock.
func (a *Arena) GetSmallClockLevel(output Signal) bool {
	id := a.words[output.WordIndex()].Owner
	ruleIndex := a.ruleIndexes[id] + output.WordIndex() - uint32(id)
	halves := [2]*taps{&a.small.rules[ruleIndex].taps, &a.small.upperTaps[ruleIndex]}
	lane := halves[output&63/tapLanes][1][output%tapLanes]
	isOpen := int(lane>>6) >= a.small.rules[a.ruleIndexes[id]].countWords()
	return !isOpen && a.On(Signal(id)<<6+Signal(lane))
}
