package engine

import (
	"slices"

	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/internal/parallel"
)

// watchesPerTask is the number of chunks that a worker refreshes as one unit of work.
const watchesPerTask = 128

// minRelocationsPerWorker is the number of outdated watches that repay waking another core.
const minRelocationsPerWorker = 16

// locatedSignalsPerDevice times [Config.InlineCompileCost] bounds the [logic.Sim.EstimateRelocation] of the watches
// that are located in one step, both for those that have just become outdated and for the backlog.
const locatedSignalsPerDevice = 8

// signalPublishSystem refreshes each [ecs.SignalWatch] from the simulator, and adds those that changed to
// [Changes.Signals]. After a large recompile it takes several steps to locate the signals of all watches.
type signalPublishSystem struct {
	world     *ecs.World
	filter    *generic.Filter1[ecs.SignalWatch]
	config    *Config
	step      *stepContext
	simulator *simulator
	watches   *signalWatches

	// queried caches the result of filter for the workers, which may not run queries.
	queried []*Watch
	// backlog lists the watches that have isBacklogged set, longest waiting first.
	backlog []*Watch
	// publishedRevision is the simulator's revision at the last refresh.
	publishedRevision uint64
	// publishFunc is the method value of publishSignals, stored so that a step does not allocate it.
	publishFunc func()
}

func newSignalPublishSystem(w *ecs.World) *signalPublishSystem {
	s := &signalPublishSystem{
		world:     w,
		filter:    generic.NewFilter1[ecs.SignalWatch](),
		config:    ecs.GetResource[Config](w),
		step:      ecs.GetResource[stepContext](w),
		simulator: ecs.GetResource[simulator](w),
		watches:   ecs.GetResource[signalWatches](w),
	}
	s.publishFunc = s.publishSignals
	return s
}

// Update implements [ecs.System].
func (s *signalPublishSystem) Update() { s.config.TimeStage(StagePublish, s.publishFunc) }

func (s *signalPublishSystem) publishSignals() {
	if !s.watches.hasUpdates && s.publishedRevision == s.simulator.Revision() {
		return
	}
	s.watches.hasUpdates = false
	s.publishedRevision = s.simulator.Revision()
	if s.watches.hasNewMembership {
		s.queryWatches()
	}
	taskCount := (len(s.queried) + watchesPerTask - 1) / watchesPerTask
	parallel.For(s.config.Workers, taskCount, s.refreshWatches)
	s.relocateWatches()
	for _, watch := range s.queried {
		if watch.isChanged && !watch.isOutdated {
			watch.isChanged = false
			s.step.changes.Signals = append(s.step.changes.Signals, watch)
		}
	}
}

func (s *signalPublishSystem) queryWatches() {
	s.watches.hasNewMembership = false
	clear(s.queried)
	s.queried = s.queried[:0]
	query := s.filter.Query(s.world.Entities)
	for query.Next() {
		s.queried = append(s.queried, s.watches.pool.Get(query.Get().Handle))
	}
}

func (s *signalPublishSystem) refreshWatches(taskIndex int) {
	start := taskIndex * watchesPerTask
	for _, watch := range s.queried[start:min(start+watchesPerTask, len(s.queried))] {
		if watch.isBacklogged {
			continue
		}
		hasNewSignals, isOutdated := s.simulator.RefreshLocatedWatch(&watch.Watch)
		watch.isChanged = watch.isChanged || hasNewSignals
		watch.isOutdated = isOutdated
	}
}

// relocateWatches refreshes as many outdated watches as one step has time for, and adds the others to s.backlog.
func (s *signalPublishSystem) relocateWatches() {
	var edited, others []*Watch
	for _, watch := range s.queried {
		switch {
		case !watch.isOutdated || watch.isBacklogged:
		case watch.isChanged:
			edited = append(edited, watch)
		default:
			others = append(others, watch)
		}
	}
	// A small edit shows at once, even in the step that ends a large recompile.
	remaining := s.relocateFirst(slices.Concat(edited, others))
	for _, watch := range remaining {
		watch.isBacklogged = true
	}
	s.backlog = append(s.relocateFirst(s.backlog), remaining...)
	s.watches.hasUpdates = len(s.backlog) > 0
}

// relocateFirst refreshes the first of watches, up to the limit of one step, and returns the rest.
func (s *signalPublishSystem) relocateFirst(watches []*Watch) (remaining []*Watch) {
	count := 0
	for work := 0; count < len(watches) && work < locatedSignalsPerDevice*s.config.InlineCompileCost; count++ {
		work += s.simulator.EstimateRelocation(&watches[count].Watch)
	}
	if count == 0 {
		return nil
	}
	parallel.For(min(s.config.Workers, count/minRelocationsPerWorker+1), count, func(index int) {
		watch := watches[index]
		s.simulator.RefreshWatch(&watch.Watch)
		watch.isChanged = true
		watch.isOutdated = false
		watch.isBacklogged = false
	})
	return watches[count:]
}
