package ecs_test

import (
	"testing"

	"gatecraft/ecs"
)

func TestDelayQueueReturnsOnlyDueLiveEntities(t *testing.T) {
	w := ecs.NewWorld()
	var queue ecs.DelayQueue
	removed := w.Entities.NewEntity()
	queue.Push(removed, 5)
	w.Entities.RemoveEntity(removed)
	// This entity reuses the index of the removed one.
	live := w.Entities.NewEntity()
	queue.Push(live, 6)
	if entity, found := queue.PopDue(w, 5); found {
		t.Errorf("at tick 5 PopDue returned %v, expected nothing", entity)
	}
	if entity, found := queue.PopDue(w, 6); !found || entity != live {
		t.Errorf("at tick 6 PopDue returned %v, expected %v", entity, live)
	}
	if entity, found := queue.PopDue(w, 7); found {
		t.Errorf("PopDue returned %v twice", entity)
	}
}
