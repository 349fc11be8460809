package ecs

import (
	arche "github.com/mlange-42/arche/ecs"
	"github.com/mlange-42/arche/generic"
)

// Accessor reads and writes the component of type T of any live entity.
type Accessor[T any] struct {
	entities   *arche.World
	components generic.Map[T]
}

func newAccessor[T any](entities *arche.World) Accessor[T] {
	return Accessor[T]{entities: entities, components: generic.NewMap[T](entities)}
}

// Get returns the component of entity, or nil if it has none.
func (a *Accessor[T]) Get(entity Entity) *T { return a.components.Get(entity) }

// Has reports whether entity has the component.
func (a *Accessor[T]) Has(entity Entity) bool { return a.components.Has(entity) }

// Set assigns component to entity. It is a structural change if entity had no such component.
func (a *Accessor[T]) Set(entity Entity, component T) {
	if !a.Has(entity) {
		a.entities.Add(entity, a.components.ID())
	}
	*a.Get(entity) = component
}

// Remove removes the component from entity, if it has one.
func (a *Accessor[T]) Remove(entity Entity) {
	if a.Has(entity) {
		a.entities.Remove(entity, a.components.ID())
	}
}
