package speculation

import "gatecraft/logic/kernel"

// DefaultCacheBytes bounds the trajectories that a [Speculator] keeps. While those in use fill it, no more are
// requested.
const DefaultCacheBytes = 128 << 20

// Config selects the ways in which a [Speculator] may precompute ticks. The zero Config selects none.
type Config struct {
	// Cache lets constructs that repeat, or are copies of each other, cost one simulation.
	Cache bool
	// Workers allows requests that are [Request.Remote].
	Workers bool
	// CacheBytes is [DefaultCacheBytes] unless it is set.
	CacheBytes int
}

// Report counts what speculation has done since the previous Report.
type Report struct {
	// Hits counts the trajectories that constructs found in the cache, or that another construct had requested.
	Hits int
	// Invalidations counts the predictions that were dropped for an edit, a flip or a step.
	Invalidations int
	// Replayed counts ticks, and Saved is the work that running them would have taken.
	Replayed, Saved int64
	// Wasted is the work of precomputed ticks that arrived late or were dropped.
	Wasted int64
	// Constructs is the number that are being replayed now, and CacheBytes the size of the cache.
	Constructs, CacheBytes int
}

// Scheduler is what a [Speculator] needs of the code that decides how many ticks each construct gets.
type Scheduler interface {
	// Demand returns what the construct id needs in a run of logicTicks ticks.
	Demand(id kernel.ConstructID, logicTicks int) Demand
	// SetTickCost sets the work to budget for each tick of the construct id.
	SetTickCost(id kernel.ConstructID, work int64)
}

// Demand is what one construct needs in one run.
type Demand struct {
	Ticks int
	// TopSpeed is set if the construct takes as many ticks as its budget allows, so that Ticks is only a bound.
	TopSpeed bool
	// Awake is set unless the construct has settled or is paused.
	Awake bool
}
