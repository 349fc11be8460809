package engine

import (
	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/world"
)

// chunkEvictionSystem removes [ecs.Dirty] from the chunks that [Inputs.SavedCheckpoint] has made durable, and evicts
// those of them that are in no loaded column.
type chunkEvictionSystem struct {
	world  *ecs.World
	filter *generic.Filter2[ecs.ChunkPosition, ecs.Dirty]
	step   *stepContext
}

func newChunkEvictionSystem(w *ecs.World) *chunkEvictionSystem {
	return &chunkEvictionSystem{
		world:  w,
		filter: generic.NewFilter2[ecs.ChunkPosition, ecs.Dirty](),
		step:   ecs.GetResource[stepContext](w),
	}
}

// Update implements [ecs.System].
func (s *chunkEvictionSystem) Update() {
	checkpoint := s.step.inputs.SavedCheckpoint
	if checkpoint == nil {
		return
	}
	for _, pos := range s.listSavedChunks(checkpoint.Batch) {
		chunk, _ := s.world.Chunks.Find(pos)
		s.world.Chunks.Dirty.Remove(chunk)
		if !s.world.Columns.IsLoaded(pos.Column()) {
			s.world.Chunks.Evict(pos)
		}
	}
}

// listSavedChunks returns the dirty chunks that no batch after savedBatch has edited.
func (s *chunkEvictionSystem) listSavedChunks(savedBatch uint64) (positions []world.ChunkPos) {
	query := s.filter.Query(s.world.Entities)
	for query.Next() {
		position, dirty := query.Get()
		if dirty.LastBatch <= savedBatch {
			positions = append(positions, position.Pos)
		}
	}
	return positions
}
