package engine

import (
	"gatecraft/ecs"
	"gatecraft/world"
)

// columnEvictionSystem unloads each column whose [ecs.EvictAt] is due, and evicts its chunks.
type columnEvictionSystem struct {
	world   *ecs.World
	step    *stepContext
	views   *viewTracker
	watches *signalWatches
}

func newColumnEvictionSystem(w *ecs.World) *columnEvictionSystem {
	return &columnEvictionSystem{
		world:   w,
		step:    ecs.GetResource[stepContext](w),
		views:   ecs.GetResource[viewTracker](w),
		watches: ecs.GetResource[signalWatches](w),
	}
}

// Update implements [ecs.System].
func (s *columnEvictionSystem) Update() {
	for {
		column, found := s.views.evictions.PopDue(s.world, s.step.tick)
		if !found {
			return
		}
		evictAt := s.world.Columns.EvictAt.Get(column)
		if evictAt != nil && evictAt.Tick <= s.step.tick {
			s.unloadColumn(column)
		}
	}
}

func (s *columnEvictionSystem) unloadColumn(column ecs.Entity) {
	pos := s.world.Columns.Position.Get(column).Pos
	s.world.Columns.RemoveLocal(column)
	isVisible := s.world.Columns.IsVisible(pos)
	for y := range world.ColumnChunks {
		if !isVisible {
			s.watches.removeWatch(pos.Chunk(y))
		}
		s.world.Chunks.Evict(pos.Chunk(y))
	}
	s.step.changes.DroppedColumns = append(s.step.changes.DroppedColumns, pos)
}
