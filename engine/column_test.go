package engine_test

import (
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/terrain"
	"gatecraft/world"
)

// countDroppedColumns runs stepCount steps, and returns the number of columns that they drop.
func countDroppedColumns(f *fixture, stepCount int) (count int) {
	for range stepCount {
		count += len(f.step(0).DroppedColumns)
	}
	return count
}

func TestReturningViewerRestartsEvictionDelay(t *testing.T) {
	f := newFlatFixture(t)
	f.next.Leaves = []engine.Author{student}
	droppedCount := countDroppedColumns(f, 4*world.TickRate)
	f.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 2}}
	if requests := f.step(0).ColumnRequests; len(requests) != 0 {
		t.Errorf("requested %d columns that are still loaded, expected 0", len(requests))
	}
	f.next.Leaves = []engine.Author{student}
	droppedCount += countDroppedColumns(f, 5*world.TickRate)
	if droppedCount != 0 {
		t.Fatalf("dropped %d columns within the delay, expected 0", droppedCount)
	}
	changes := f.step(0)
	if len(changes.DroppedColumns) != len(world.GetColumnOffsets(2)) || changes.Counts.Chunks != 0 {
		t.Errorf("dropped %d columns and kept %d chunks, expected %d and 0",
			len(changes.DroppedColumns), changes.Counts.Chunks, len(world.GetColumnOffsets(2)))
	}
}

func TestFailedColumnIsRequestedAgain(t *testing.T) {
	f := newFixture(t, 1, "flat", terrain.Settings{})
	f.next.Joins = []engine.Join{{Player: student.Player, Body: spawn}}
	f.step(0)
	f.next = engine.Inputs{FailedColumns: []world.ColumnPos{{}}}
	batch := world.Place(world.Pos{X: 3, Y: 64}, stone)
	if err := f.applyBatch(student, batch); err == nil || !strings.Contains(err.Error(), "cannot read") {
		t.Errorf("error = %v, expected that the column cannot be read", err)
	}
	requestCount := 0
	for range 3 * world.TickRate {
		requestCount += len(f.step(0).ColumnRequests)
	}
	if requestCount != 1 {
		t.Errorf("requested the column %d more times, expected 1", requestCount)
	}
	f.mustApply(student, batch)
}

func TestSignalsArePublishedWhileAnotherNodeShowsTheColumn(t *testing.T) {
	f := newFixture(t, 1, "flat", terrain.Settings{})
	pos := world.Pos{X: 3, Y: 64}
	f.mustApply(teacher, world.Place(pos, world.Block{Kind: world.Switch}))
	isOn := false
	expectWatches := func(expected int, interests ...engine.ColumnSubscription) {
		t.Helper()
		isOn = !isOn
		f.send(teacher, newFlipBatch(pos, isOn))
		f.next.ColumnSubscriptions = interests
		if signals := f.step(1).Signals; len(signals) != expected {
			t.Errorf("published %d chunks after %+v, expected %d", len(signals), interests, expected)
		}
	}
	expectWatches(0)
	expectWatches(1, engine.ColumnSubscription{Subscribed: true}, engine.ColumnSubscription{Subscribed: true})
	expectWatches(1, engine.ColumnSubscription{})
	expectWatches(0, engine.ColumnSubscription{})
}
