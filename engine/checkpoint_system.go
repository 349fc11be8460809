package engine

import (
	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/logic"
	"gatecraft/world"
)

// Checkpoint is the world at the end of one step, without the chunks that an earlier checkpoint has saved.
// It is consistent: a crash can set constructs back to it, but cannot mix the state of two steps.
type Checkpoint struct {
	// Batch is the number of the last batch that the checkpoint reflects.
	Batch   uint64
	Chunks  []SavedChunk
	Signals *logic.Snapshot
}

// SavedChunk is a chunk as the store keeps it.
type SavedChunk struct {
	Pos   world.ChunkPos
	Chunk *world.Chunk
	// HasCircuits is set if the chunk contains parts.
	HasCircuits bool
}

// stateVersion changes whenever blocks or logic state do.
type stateVersion struct{ lastBatch, logicRevision uint64 }

// checkpointSystem collects the chunks that have [ecs.Dirty], and the logic state, when [Inputs.Checkpoint] is set.
type checkpointSystem struct {
	world     *ecs.World
	filter    *generic.Filter2[ecs.ChunkPosition, ecs.BlockBuffers]
	step      *stepContext
	versions  *chunkVersions
	simulator *simulator
	// checkpointed is the state that the previous checkpoint has.
	checkpointed stateVersion
	// isRequested is set from [Inputs.Checkpoint] until a step ends without a [logic.Task]. During a recompile, the logic
	// state does not match the chunks.
	isRequested bool
}

// newCheckpointSystem regards the present state of w as saved.
func newCheckpointSystem(w *ecs.World) *checkpointSystem {
	s := &checkpointSystem{
		world:     w,
		filter:    generic.NewFilter2[ecs.ChunkPosition, ecs.BlockBuffers]().With(generic.T[ecs.Dirty]()),
		step:      ecs.GetResource[stepContext](w),
		versions:  ecs.GetResource[chunkVersions](w),
		simulator: ecs.GetResource[simulator](w),
	}
	s.checkpointed = s.getStateVersion()
	return s
}

// Update implements [ecs.System].
func (s *checkpointSystem) Update() {
	s.isRequested = s.isRequested || s.step.inputs.Checkpoint
	if s.isRequested && !s.simulator.recompiler.IsBusy() {
		s.isRequested = false
		s.step.changes.Checkpoint = s.takeCheckpoint(s.simulator.recompiler.TakeSnapshot)
		s.simulator.dispatchTask()
	}
}

// takeCheckpoint returns nil if nothing has changed since the previous checkpoint.
func (s *checkpointSystem) takeCheckpoint(takeSnapshot func() *logic.Snapshot) *Checkpoint {
	current := s.getStateVersion()
	if current == s.checkpointed {
		return nil
	}
	s.checkpointed = current
	checkpoint := &Checkpoint{Batch: current.lastBatch, Signals: takeSnapshot()}
	query := s.filter.Query(s.world.Entities)
	for query.Next() {
		position, buffers := query.Get()
		checkpoint.Chunks = append(checkpoint.Chunks, SavedChunk{
			Pos:         position.Pos,
			Chunk:       s.world.Chunks.GetBuffers(buffers),
			HasCircuits: s.world.Chunks.HasCircuits.Has(query.Entity()),
		})
	}
	return checkpoint
}

func (s *checkpointSystem) getStateVersion() stateVersion {
	return stateVersion{s.versions.lastBatch, s.simulator.Revision()}
}
