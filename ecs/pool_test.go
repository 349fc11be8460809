package ecs_test

import (
	"testing"

	"gatecraft/ecs"
)

func TestPoolReusesRemovedHandles(t *testing.T) {
	var pool ecs.Pool[string]
	first := pool.Add("first")
	second := pool.Add("second")
	if removed := pool.Remove(first); removed != "first" {
		t.Errorf("Remove returned %q, expected %q", removed, "first")
	}
	third := pool.Add("third")
	if third != first || pool.Get(third) != "third" || pool.Get(second) != "second" {
		t.Errorf("handle %d has %q and handle %d has %q", third, pool.Get(third), second, pool.Get(second))
	}
}
