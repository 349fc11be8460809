package ecs

import (
	arche "github.com/mlange-42/arche/ecs"

	"gatecraft/world"
)

// ColumnStore indexes the column entities by position. A column exists while it has a [ViewerCount] or a
// [RemoteViewerCount].
type ColumnStore struct {
	Position    Accessor[ColumnPosition]
	ViewerCount Accessor[ViewerCount]
	LoadFailed  Accessor[LoadFailed]
	EvictAt     Accessor[EvictAt]

	entities          *arche.World
	byPosition        map[world.ColumnPos]Entity
	loaded            Accessor[Loaded]
	remoteViewerCount Accessor[RemoteViewerCount]
	terrainPool       Pool[*world.Column]
}

func newColumnStore(entities *arche.World) *ColumnStore {
	return &ColumnStore{
		Position:          newAccessor[ColumnPosition](entities),
		ViewerCount:       newAccessor[ViewerCount](entities),
		LoadFailed:        newAccessor[LoadFailed](entities),
		EvictAt:           newAccessor[EvictAt](entities),
		entities:          entities,
		byPosition:        map[world.ColumnPos]Entity{},
		loaded:            newAccessor[Loaded](entities),
		remoteViewerCount: newAccessor[RemoteViewerCount](entities),
	}
}

// FindLocal returns the entity of the column at pos if it has a [ViewerCount], whether it is loaded or not.
func (s *ColumnStore) FindLocal(pos world.ColumnPos) (entity Entity, found bool) {
	entity, found = s.byPosition[pos]
	return entity, found && s.ViewerCount.Has(entity)
}

// AddLocal gives the column at pos a [ViewerCount] of zero, and returns its entity.
func (s *ColumnStore) AddLocal(pos world.ColumnPos) Entity {
	entity := s.getOrCreate(pos)
	s.ViewerCount.Set(entity, ViewerCount{})
	return entity
}

// RemoveLocal reverts [ColumnStore.AddLocal] and [ColumnStore.MarkLoaded]. It does not evict the column's chunks.
func (s *ColumnStore) RemoveLocal(entity Entity) {
	if loaded := s.loaded.Get(entity); loaded != nil {
		s.terrainPool.Remove(loaded.terrain)
	}
	s.loaded.Remove(entity)
	s.LoadFailed.Remove(entity)
	s.EvictAt.Remove(entity)
	s.ViewerCount.Remove(entity)
	s.removeIfUnused(entity)
}

// AddRemoteViewers adds delta to the [RemoteViewerCount] of the column at pos.
func (s *ColumnStore) AddRemoteViewers(pos world.ColumnPos, delta int) {
	entity := s.getOrCreate(pos)
	count := delta
	if viewers := s.remoteViewerCount.Get(entity); viewers != nil {
		count += viewers.Count
	}
	if count > 0 {
		s.remoteViewerCount.Set(entity, RemoteViewerCount{count})
		return
	}
	s.remoteViewerCount.Remove(entity)
	s.removeIfUnused(entity)
}

// MarkLoaded records that all chunks of a column are in memory. terrain is the column as generated, and may be nil.
func (s *ColumnStore) MarkLoaded(entity Entity, terrain *world.Column) {
	s.LoadFailed.Remove(entity)
	s.loaded.Set(entity, Loaded{s.terrainPool.Add(terrain)})
}

// IsLoaded reports whether the column at pos has [Loaded].
func (s *ColumnStore) IsLoaded(pos world.ColumnPos) bool {
	entity, found := s.byPosition[pos]
	return found && s.loaded.Has(entity)
}

// IsVisible reports whether a player on any node may see the column at pos.
func (s *ColumnStore) IsVisible(pos world.ColumnPos) bool {
	entity, found := s.byPosition[pos]
	return found && (s.loaded.Has(entity) || s.remoteViewerCount.Has(entity))
}

// GetTerrain returns the terrain that [ColumnStore.MarkLoaded] was given for the column at pos, or nil.
func (s *ColumnStore) GetTerrain(pos world.ColumnPos) *world.Column {
	entity, found := s.byPosition[pos]
	if !found || !s.loaded.Has(entity) {
		return nil
	}
	return s.terrainPool.Get(s.loaded.Get(entity).terrain)
}

func (s *ColumnStore) getOrCreate(pos world.ColumnPos) Entity {
	entity, found := s.byPosition[pos]
	if !found {
		entity = s.entities.NewEntity()
		s.Position.Set(entity, ColumnPosition{pos})
		s.byPosition[pos] = entity
	}
	return entity
}

func (s *ColumnStore) removeIfUnused(entity Entity) {
	if s.ViewerCount.Has(entity) || s.remoteViewerCount.Has(entity) {
		return
	}
	delete(s.byPosition, s.Position.Get(entity).Pos)
	s.entities.RemoveEntity(entity)
}
