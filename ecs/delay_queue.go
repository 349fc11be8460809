package ecs

// DelayQueue lists entities in the order of the tick at which each is due, so that a system finds the due ones
// without visiting the others. The zero DelayQueue is empty.
type DelayQueue struct{ entries []delayEntry }

type delayEntry struct {
	entity  Entity
	dueTick uint32
}

// Push appends entity. dueTick must not be less than that of any earlier entry.
func (q *DelayQueue) Push(entity Entity, dueTick uint32) {
	q.entries = append(q.entries, delayEntry{entity, dueTick})
}

// PopDue removes and returns the first entity that is due at tick and still alive in w. Entries cannot be cancelled,
// so the caller checks the entity's components.
func (q *DelayQueue) PopDue(w *World, tick uint32) (entity Entity, found bool) {
	for len(q.entries) > 0 && q.entries[0].dueTick <= tick {
		entity = q.entries[0].entity
		q.entries = q.entries[1:]
		if w.Entities.Alive(entity) {
			return entity, true
		}
	}
	return Entity{}, false
}
