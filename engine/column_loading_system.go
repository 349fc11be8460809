package engine

import (
	"gatecraft/ecs"
	"gatecraft/world"
)

// columnRetryTicks is the delay before a column that failed to load is requested again.
const columnRetryTicks = world.TickRate

// columnLoadingSystem turns [Inputs.Columns] into chunk entities, and requests failed columns again. The caller
// produces the columns on background goroutines, from the layers of a terrain.Generator and the stored edits.
type columnLoadingSystem struct {
	world    *ecs.World
	step     *stepContext
	versions *chunkVersions
	watches  *signalWatches
	// retries has the columns that were given an [ecs.LoadFailed].
	retries ecs.DelayQueue
}

func newColumnLoadingSystem(w *ecs.World) *columnLoadingSystem {
	return &columnLoadingSystem{
		world:    w,
		step:     ecs.GetResource[stepContext](w),
		versions: ecs.GetResource[chunkVersions](w),
		watches:  ecs.GetResource[signalWatches](w),
	}
}

// Update implements [ecs.System].
func (s *columnLoadingSystem) Update() {
	for _, loaded := range s.step.inputs.Columns {
		if column, found := s.findRequested(loaded.Pos); found {
			s.installColumn(column, loaded)
		}
	}
	for _, pos := range s.step.inputs.FailedColumns {
		if column, found := s.findRequested(pos); found {
			retryTick := s.step.tick + columnRetryTicks
			s.world.Columns.LoadFailed.Set(column, ecs.LoadFailed{RetryTick: retryTick})
			s.retries.Push(column, retryTick)
		}
	}
	s.retryDueColumns()
}

// findRequested returns the entity of the column at pos, if that column is still waiting for its chunks.
func (s *columnLoadingSystem) findRequested(pos world.ColumnPos) (column ecs.Entity, found bool) {
	column, found = s.world.Columns.FindLocal(pos)
	return column, found && !s.world.Columns.IsLoaded(pos)
}

// installColumn adds the chunks of loaded that are not in memory yet. If one of them was edited after it was read,
// the column is requested again instead.
func (s *columnLoadingSystem) installColumn(column ecs.Entity, loaded LoadedColumn) {
	chunks := *loaded.Chunks
	for y := range chunks {
		pos := loaded.Pos.Chunk(y)
		if resident := s.world.Chunks.Chunk(pos); resident != nil {
			chunks[y] = resident
		} else if !s.versions.isCurrent(pos, chunks[y]) {
			s.requestColumn(loaded.Pos)
			return
		}
	}
	for y, chunk := range chunks {
		s.world.Chunks.Put(loaded.Pos.Chunk(y), chunk)
		s.watches.updateWatch(loaded.Pos.Chunk(y))
	}
	s.world.Columns.MarkLoaded(column, loaded.Terrain)
	loaded.Chunks = &chunks
	s.step.changes.LoadedColumns = append(s.step.changes.LoadedColumns, loaded)
}

func (s *columnLoadingSystem) retryDueColumns() {
	for {
		column, found := s.retries.PopDue(s.world, s.step.tick)
		if !found {
			return
		}
		failure := s.world.Columns.LoadFailed.Get(column)
		if failure != nil && failure.RetryTick <= s.step.tick {
			s.requestColumn(s.world.Columns.Position.Get(column).Pos)
		}
	}
}

func (s *columnLoadingSystem) requestColumn(pos world.ColumnPos) {
	s.step.changes.ColumnRequests = append(s.step.changes.ColumnRequests, ColumnRequest{Pos: pos})
}
