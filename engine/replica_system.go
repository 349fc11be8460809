package engine

import "gatecraft/ecs"

// replicaSystem installs the chunks of [Inputs.ReplicatedBatches], on a node that does not own the world.
type replicaSystem struct {
	world    *ecs.World
	step     *stepContext
	versions *chunkVersions
}

func newReplicaSystem(w *ecs.World) *replicaSystem {
	return &replicaSystem{
		world:    w,
		step:     ecs.GetResource[stepContext](w),
		versions: ecs.GetResource[chunkVersions](w),
	}
}

// Update implements [ecs.System].
func (s *replicaSystem) Update() {
	for _, replicated := range s.step.inputs.ReplicatedBatches {
		for index, patch := range replicated.Batch.Patches {
			s.installChunk(PatchedChunk{replicated.Author, replicated.Batch, patch, replicated.Chunks[index]})
		}
	}
}

func (s *replicaSystem) installChunk(patched PatchedChunk) {
	pos := patched.Patch.Chunk
	s.versions.byPosition[pos] = patched.Chunk.Version
	// A column that is still loading keeps the chunk too, in preference to the older copy that will arrive.
	if _, found := s.world.Columns.FindLocal(pos.Column()); found {
		s.world.Chunks.Put(pos, patched.Chunk)
	}
	if s.world.Columns.IsLoaded(pos.Column()) {
		s.step.changes.Patched = append(s.step.changes.Patched, patched)
	}
}
