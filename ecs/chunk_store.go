package ecs

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"

	"gatecraft/world"
)

// ChunkStore indexes the chunk entities by position, and owns their block buffers.
type ChunkStore struct {
	HasCircuits  Accessor[HasCircuits]
	PendingEdits Accessor[PendingEdits]
	Dirty        Accessor[Dirty]
	SignalWatch  Accessor[SignalWatch]

	entities     *arche.World
	byPosition   map[world.ChunkPos]Entity
	builder      generic.Map2[ChunkPosition, BlockBuffers]
	blockBuffers Accessor[BlockBuffers]
	bufferPool   Pool[*world.Chunk]
}

func newChunkStore(entities *arche.World) *ChunkStore {
	return &ChunkStore{
		HasCircuits:  newAccessor[HasCircuits](entities),
		PendingEdits: newAccessor[PendingEdits](entities),
		Dirty:        newAccessor[Dirty](entities),
		SignalWatch:  newAccessor[SignalWatch](entities),
		entities:     entities,
		byPosition:   map[world.ChunkPos]Entity{},
		builder:      generic.NewMap2[ChunkPosition, BlockBuffers](entities),
		blockBuffers: newAccessor[BlockBuffers](entities),
	}
}

// Len returns the number of chunks in memory.
func (s *ChunkStore) Len() int { return len(s.byPosition) }

// Find returns the entity of the chunk at pos, if that chunk is in memory.
func (s *ChunkStore) Find(pos world.ChunkPos) (entity Entity, found bool) {
	entity, found = s.byPosition[pos]
	return entity, found
}

// Chunk returns the buffers of the chunk at pos, or nil if it is not in memory.
func (s *ChunkStore) Chunk(pos world.ChunkPos) *world.Chunk {
	entity, found := s.byPosition[pos]
	if !found {
		return nil
	}
	return s.GetBuffers(s.blockBuffers.Get(entity))
}

// GetBuffers returns the buffers that component refers to.
func (s *ChunkStore) GetBuffers(component *BlockBuffers) *world.Chunk {
	return s.bufferPool.Get(component.handle)
}

// Put replaces the buffers of the chunk at pos and returns its entity, which it creates if necessary.
func (s *ChunkStore) Put(pos world.ChunkPos, buffers *world.Chunk) Entity {
	entity, found := s.byPosition[pos]
	if found {
		s.bufferPool.Set(s.blockBuffers.Get(entity).handle, buffers)
		return entity
	}
	entity = s.builder.New()
	position, blockBuffers := s.builder.Get(entity)
	position.Pos = pos
	blockBuffers.handle = s.bufferPool.Add(buffers)
	s.byPosition[pos] = entity
	return entity
}

// Evict removes the chunk at pos from memory, unless it has [HasCircuits], [Dirty] or [SignalWatch].
func (s *ChunkStore) Evict(pos world.ChunkPos) {
	entity, found := s.byPosition[pos]
	if !found || s.HasCircuits.Has(entity) || s.Dirty.Has(entity) || s.SignalWatch.Has(entity) {
		return
	}
	s.bufferPool.Remove(s.blockBuffers.Get(entity).handle)
	s.entities.RemoveEntity(entity)
	delete(s.byPosition, pos)
}
