package engine

import (
	"gatecraft/ecs"
	"gatecraft/logic"
	"gatecraft/world"
)

// Watch has the published signals of one chunk.
type Watch struct {
	logic.Watch
	// Version is the version of the chunk whose layout numbers the signals.
	Version uint32
	// isChanged is set until the watch is next added to [Changes.Signals].
	isChanged bool
	// isOutdated is set while the signals must be located again, and isBacklogged once a step has had no time for that.
	isOutdated, isBacklogged bool
}

// signalWatches is the resource that [ecs.SignalWatch] refers to.
type signalWatches struct {
	chunks      *ecs.ChunkStore
	driversOnly bool
	pool        ecs.Pool[*Watch]
	// hasUpdates is set by updateWatch, and hasNewMembership when a watch is added or removed.
	// signalPublishSystem clears both.
	hasUpdates, hasNewMembership bool
}

func newSignalWatches(w *ecs.World) *signalWatches {
	return &signalWatches{chunks: w.Chunks, driversOnly: ecs.GetResource[Config](w).NoLogic}
}

// updateWatch has the signals of the chunk at pos published in this step, because the chunk has changed or has gained
// a viewer. It adds a watch only to a chunk that has circuits.
func (s *signalWatches) updateWatch(pos world.ChunkPos) {
	chunk, found := s.chunks.Find(pos)
	if !found {
		return
	}
	if !s.chunks.SignalWatch.Has(chunk) {
		if !s.chunks.HasCircuits.Has(chunk) {
			return
		}
		handle := s.pool.Add(&Watch{Pos: pos, DriversOnly: s.driversOnly})
		s.chunks.SignalWatch.Set(chunk, ecs.SignalWatch{Handle: handle})
		s.hasNewMembership = true
	}
	watch := s.pool.Get(s.chunks.SignalWatch.Get(chunk).Handle)
	watch.Version = s.chunks.Chunk(pos).Version
	watch.isChanged = true
	s.hasUpdates = true
}

// removeWatch stops publishing the signals of the chunk at pos, if it has a watch.
func (s *signalWatches) removeWatch(pos world.ChunkPos) {
	chunk, found := s.chunks.Find(pos)
	if !found || !s.chunks.SignalWatch.Has(chunk) {
		return
	}
	s.pool.Remove(s.chunks.SignalWatch.Get(chunk).Handle)
	s.chunks.SignalWatch.Remove(chunk)
	s.hasNewMembership = true
}
