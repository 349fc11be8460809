package wiring

import (
	"time"

	"gatecraft/world"
)

// minAnalysisInterval is the minimum time between the starts of two analyses, which limits their cost.
const minAnalysisInterval = 100 * time.Millisecond

// Watcher keeps the marks near a player up to date, by running an [Analyzer] in the background. One goroutine calls its
// methods, and none of them blocks.
type Watcher struct {
	// analyzer belongs to the background goroutine while isRunning is set.
	analyzer  *Analyzer
	isRunning bool
	done      chan Result
	result    Result
	// lastKey is the input of the latest analysis.
	lastKey       analysisKey
	lastStartTime time.Time

	// toggleStreaks counts the consecutive periods in which each part toggled. hasNewSuspects is set until an analysis
	// has been started with the current suspects.
	toggleStreaks  map[world.Pos]int
	suspects       []world.Pos
	hasNewSuspects bool
	lastSampleTime time.Time
	// levels has, for each oscillation candidate, a bit for each level that it has shown in the current period.
	levels []uint8
}

type analysisKey struct {
	center   world.Pos
	revision int
}

// NewWatcher returns a watcher, which calls source from other goroutines.
func NewWatcher(source Source) *Watcher {
	return &Watcher{analyzer: NewAnalyzer(source), done: make(chan Result, 1)}
}

// Update collects a finished analysis, and starts another if center, revision or the suspects have changed.
func (w *Watcher) Update(center world.Pos, revision int, now time.Time) {
	select {
	case w.result = <-w.done:
		w.isRunning = false
	default:
	}
	if v := (analysisKey{center, revision}); (v != w.lastKey || w.hasNewSuspects) && !w.isRunning &&
		now.Sub(w.lastStartTime) >= minAnalysisInterval {
		w.lastKey = v
		w.lastStartTime = now
		w.isRunning = true
		w.hasNewSuspects = false
		suspects := w.suspects
		go func() { w.done <- w.analyzer.Analyze(center, suspects...) }()
	}
}

// Marks returns the marks of the last finished analysis, nearest first.
func (w *Watcher) Marks() []Mark { return w.result.Marks }

// MarkAt returns the mark of the part at p, which has no faces if the part has no flaw.
func (w *Watcher) MarkAt(p world.Pos) Mark {
	for _, m := range w.result.Marks {
		if m.Pos == p {
			return m
		}
	}
	return Mark{Pos: p}
}
