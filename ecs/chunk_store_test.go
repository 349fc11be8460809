package ecs_test

import (
	"testing"

	"gatecraft/ecs"
	"gatecraft/world"
)

func TestChunkStoreEvictsOnlyUnusedChunks(t *testing.T) {
	chunks := ecs.NewWorld().Chunks
	plain := world.ChunkPos{X: 1}
	wired := world.ChunkPos{X: 2}
	edited := world.ChunkPos{X: 3}
	watched := world.ChunkPos{X: 4}
	chunks.Put(plain, world.UniformChunk(world.Stone))
	chunks.HasCircuits.Set(chunks.Put(wired, world.UniformChunk(world.Wire)), ecs.HasCircuits{})
	chunks.Dirty.Set(chunks.Put(edited, world.UniformChunk(world.Sand)), ecs.Dirty{LastBatch: 7})
	chunks.SignalWatch.Set(chunks.Put(watched, world.UniformChunk(world.Air)), ecs.SignalWatch{})
	evictAll := func() {
		for _, pos := range []world.ChunkPos{plain, wired, edited, watched} {
			chunks.Evict(pos)
		}
	}
	evictAll()
	if chunks.Len() != 3 || chunks.Chunk(plain) != nil || chunks.Chunk(edited) != world.UniformChunk(world.Sand) {
		t.Fatal("eviction kept plain terrain, or removed a circuit, an unsaved edit or a watched chunk")
	}
	entity, _ := chunks.Find(edited)
	chunks.Dirty.Remove(entity)
	entity, _ = chunks.Find(watched)
	chunks.SignalWatch.Remove(entity)
	evictAll()
	if chunks.Len() != 1 || chunks.Chunk(wired) == nil {
		t.Errorf("%d chunks remain, expected only the circuit", chunks.Len())
	}
}

func TestChunkStorePutKeepsComponents(t *testing.T) {
	chunks := ecs.NewWorld().Chunks
	pos := world.ChunkPos{Y: 2}
	chunks.Dirty.Set(chunks.Put(pos, world.UniformChunk(world.Stone)), ecs.Dirty{LastBatch: 7})
	entity := chunks.Put(pos, world.UniformChunk(world.Sand))
	if dirty := chunks.Dirty.Get(entity); dirty == nil || dirty.LastBatch != 7 {
		t.Errorf("Dirty = %v, expected batch 7", dirty)
	}
	if chunks.Len() != 1 || chunks.Chunk(pos) != world.UniformChunk(world.Sand) {
		t.Error("Put did not replace the buffers of the existing chunk")
	}
}
