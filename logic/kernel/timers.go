package kernel

import (
	"cmp"
	"math"
	"slices"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

// Timer is the countdown of a clock, or of a button while that is on.
type Timer struct {
	// Lane is counted from the first word of an event-driven construct, or from that of the arena.
	Lane           uint32
	Every, Elapsed uint32
	isButton       bool
}

// timerList is sorted by lane.
type timerList []Timer

func newTimer(lane uint32, driver *graph.Driver) Timer {
	return Timer{lane, driver.Every, driver.Elapsed, driver.Kind == world.Button}
}

func newTimerList(g *graph.Graph) (timers timerList) {
	for lane := g.GateCount; lane < len(g.Drivers); lane++ {
		if driver := &g.Drivers[lane]; driver.Kind.Role().IsTimed() {
			timers = append(timers, newTimer(uint32(lane), driver))
		}
	}
	return timers
}

// findShortestPeriod returns the lowest Every of the clocks among timers, or 1 if there is none.
func (timers timerList) findShortestPeriod() int {
	var period uint32
	for _, t := range timers {
		if !t.isButton && (period == 0 || t.Every < period) {
			period = t.Every
		}
	}
	return int(max(period, 1))
}

// fromLane returns the timers of lane and of the lanes above it.
func (timers timerList) fromLane(lane uint32) timerList {
	index, _ := slices.BinarySearchFunc(timers, lane, func(t Timer, lane uint32) int {
		return cmp.Compare(t.Lane, lane)
	})
	return timers[index:]
}

// restartLanes restarts the countdown of the timers in the given lanes of word w.
func (timers timerList) restartLanes(w uint32, lanes uint64) {
	for rest := timers.fromLane(w << 6); len(rest) > 0 && rest[0].Lane>>6 == w; rest = rest[1:] {
		if lanes>>(rest[0].Lane&63)&1 != 0 {
			rest[0].Elapsed = 0
		}
	}
}

// countDown advances t, whose word has the levels on, by one tick. It returns 1 if t is counting, and the mask of its
// lane if it expires. It has no branch, since the processor could not predict the phases of thousands of timers.
func (t *Timer) countDown(on uint64) (isCounting, expiredLane uint64) {
	isCounting = (on>>(t.Lane&63) | toBit(!t.isButton)) & 1
	elapsed := t.Elapsed + uint32(isCounting)
	hasExpired := toBit(elapsed == t.Every)
	t.Elapsed = elapsed & uint32(hasExpired-1)
	return isCounting, hasExpired << (t.Lane & 63)
}

func toBit(condition bool) uint64 {
	if condition {
		return 1
	}
	return 0
}

// runningTimers lists the timers of an event-driven construct that are counting: its clocks, and the buttons that are
// on. So a keyboard costs nothing until a key is pressed.
type runningTimers struct {
	timers []*Timer
	// isStale is set when a button has changed since timers was filled.
	isStale bool
}

// refresh fills r from all the timers of a construct and from its words.
func (r *runningTimers) refresh(timers timerList, words []Word) (work int64) {
	r.timers = r.timers[:0]
	r.isStale = false
	for i := range timers {
		if t := &timers[i]; !t.isButton || words[t.Lane>>6].On>>(t.Lane&63)&1 != 0 {
			r.timers = append(r.timers, t)
		}
	}
	return int64(len(timers))
}

// countDown advances the timers by one tick, and appends the lanes of those that expire to changes.
func (r *runningTimers) countDown(changes []change) []change {
	for _, t := range r.timers {
		t.Elapsed++
		if t.Elapsed == t.Every {
			t.Elapsed = 0
			changes = append(changes, change{t.Lane >> 6, 1 << (t.Lane & 63)})
			r.isStale = r.isStale || t.isButton
		}
	}
	return changes
}

// skipTicks advances the timers by as many ticks as pass before one of them expires, but at most by maxTickCount,
// and returns that number.
func (r *runningTimers) skipTicks(maxTickCount int) int {
	tickCount := uint32(min(maxTickCount, math.MaxInt32))
	for _, t := range r.timers {
		tickCount = min(tickCount, t.Every-t.Elapsed-1)
	}
	for _, t := range r.timers {
		t.Elapsed += tickCount
	}
	return int(tickCount)
}
