package kernel

import "math"

const (
	// Unlimited is a work allowance that is never reached.
	Unlimited int64 = math.MaxInt64 / 4
	// smallWordCost is the work charged for one tick of one word of a small construct: it takes about as long as that
	// many gate evaluations in an event-driven one.
	smallWordCost = 8
	// WordCost is the work charged for evaluating one queued word.
	WordCost = 4
	// maxSampleTicks is the most ticks that a [Sampler] is given at once.
	maxSampleTicks = 1 << 30
)

// RunOptions bounds one call that runs an [EventDriven] construct.
type RunOptions struct {
	// Ticks is the maximum number of ticks.
	Ticks int
	// Allowance is the work after which no further tick starts.
	Allowance int64
	// StopTimers keeps clocks and buttons from counting down.
	StopTimers bool
	// Sampler, unless it is nil, records each tick before any signal changes in it.
	Sampler Sampler
}

// Sampler records signals while their construct runs.
type Sampler interface {
	// Sample records that the present levels last for tickCount ticks, and returns the work of that.
	Sample(tickCount int) (work int64)
	// AppendSignals appends the signals that Sample reads to signals.
	AppendSignals(signals []Signal) []Signal
}

// Result is the outcome of running one construct.
type Result struct {
	Work int64
	// Ticks counts the ticks that changed something or counted down a timer.
	Ticks int
	// Settled is set if the run stopped at a tick that had nothing to do.
	Settled bool
}
