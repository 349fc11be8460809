package ecs

import (
	arche "github.com/mlange-42/arche/ecs"
)

// Entity identifies a chunk, a column or a player.
type Entity = arche.Entity

// World contains the entities and the resources. One goroutine owns it, since even read-only queries race.
type World struct {
	// Entities is the Arche world, for running queries.
	Entities *arche.World
	Chunks   *ChunkStore
	Columns  *ColumnStore
	Players  *PlayerStore
}

// NewWorld returns a world without entities or resources.
func NewWorld() *World {
	entities := new(arche.NewWorld())
	return &World{
		Entities: entities,
		Chunks:   newChunkStore(entities),
		Columns:  newColumnStore(entities),
		Players:  newPlayerStore(entities),
	}
}

// AddResource registers resource as the only value of type T in w.
func AddResource[T any](w *World, resource *T) {
	arche.AddResource(w.Entities, resource)
}

// GetResource returns the resource of type T, and panics if w has none. The lookup uses reflection, so a system
// calls it once, in its constructor.
func GetResource[T any](w *World) *T {
	return arche.GetResource[T](w.Entities)
}
