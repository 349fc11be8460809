package engine_test

import (
	"runtime"
	"testing"

	"gatecraft/engine"
	"gatecraft/world"
)

var fanOutSwitch = world.Pos{Y: 70, Z: 8}

// buildFanOut returns a fixture in which the switch at fanOutSwitch drives gateCount inverters through one wire.
func buildFanOut(t *testing.T, gateCount int32) *fixture {
	var builder world.BatchBuilder
	builder.Set(fanOutSwitch, world.Block{Kind: world.Switch})
	for x := range gateCount / 2 {
		wire := fanOutSwitch.Add(world.Pos{X: x + 1})
		builder.Set(wire, world.Block{Kind: world.Wire})
		builder.Set(wire.Step(world.North), world.Block{Kind: world.Not, Facing: world.North})
		builder.Set(wire.Step(world.South), world.Block{Kind: world.Not, Facing: world.South})
	}
	fixture := newFlatFixture(t)
	fixture.mustApply(teacher, builder.Batch())
	return fixture
}

func measureAllocatedBytes(run func()) uint64 {
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	run()
	runtime.ReadMemStats(&after)
	return after.TotalAlloc - before.TotalAlloc
}

// expectThrottled sends batchCount batches at once. They must take several steps, and delay no other session.
func expectThrottled(t *testing.T, fixture *fixture, batchCount int, makeBatch func(index int) *world.Batch) {
	t.Helper()
	for index := range batchCount {
		fixture.send(teacher, makeBatch(index))
	}
	fixture.send(student, world.Place(world.Pos{X: -3, Y: 70}, world.Block{Kind: world.Stone}))
	acceptedCounts := map[engine.Author]int{}
	countAccepted := func() {
		for _, accepted := range fixture.step(0).Accepted {
			acceptedCounts[accepted.Author]++
		}
	}
	countAccepted()
	if acceptedCounts[teacher] > batchCount*2/3 || acceptedCounts[student] != 1 {
		t.Fatalf("the first step accepted %d of %d costly batches and %d of 1 from another session",
			acceptedCounts[teacher], batchCount, acceptedCounts[student])
	}
	for range batchCount {
		countAccepted()
	}
	if acceptedCounts[teacher] != batchCount {
		t.Fatalf("accepted %d batches in the end, expected %d", acceptedCounts[teacher], batchCount)
	}
}

func TestAlternatingSpeedsRecompileOnce(t *testing.T) {
	fixture := buildFanOut(t, 1000)
	fixture.mustApply(teacher, &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: fanOutSwitch, Speed: world.Paused}}})
	batch := &world.Batch{}
	for range 2048 {
		batch.SpeedChanges = append(batch.SpeedChanges,
			world.SpeedChange{Pos: fanOutSwitch}, world.SpeedChange{Pos: fanOutSwitch, Speed: world.Paused})
	}
	// One compilation of this construct allocates about 50 kB.
	if allocated := measureAllocatedBytes(func() { fixture.mustApply(teacher, batch) }); allocated > 5<<20 {
		t.Errorf("the batch allocated %d bytes, expected at most those of a few compilations", allocated)
	}
	fixture.step(1)
	if loads := fixture.Loads(); len(loads) != 0 {
		t.Errorf("loads = %v, expected none, since the last speed pauses the construct", loads)
	}
}

func TestSpeedChangesAreChargedForRecompiling(t *testing.T) {
	expectThrottled(t, buildFanOut(t, 1000), 250, func(index int) *world.Batch {
		return &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: fanOutSwitch, Speed: world.Speed(index % 2)}}}
	})
}

func TestFlipsAreChargedForFanOut(t *testing.T) {
	expectThrottled(t, buildFanOut(t, 20_000), 250, func(index int) *world.Batch {
		return newFlipBatch(fanOutSwitch, index%2 == 0)
	})
}

func TestRepeatedFlipsInOneBatchPropagateOnce(t *testing.T) {
	fixture := buildFanOut(t, 20_000)
	batch := &world.Batch{}
	for index := range 10_001 {
		batch.Flips = append(batch.Flips, world.Flip{Pos: fanOutSwitch, On: index%2 == 0})
	}
	fixture.mustApply(teacher, batch)
	if !fixture.getBlock(fanOutSwitch).On {
		t.Error("the switch is off, expected the level of the last flip")
	}
	// Propagating every flip would be charged about 150 steps.
	fixture.send(teacher, newFlipBatch(fanOutSwitch, false))
	if accepted := fixture.step(0).Accepted; len(accepted) != 1 {
		t.Errorf("the next step accepted %d flips, expected 1", len(accepted))
	}
}

func TestReconnectingClearsNoCharge(t *testing.T) {
	fixture := buildFanOut(t, 60_000)
	first := engine.Author{Session: 10, Player: 7, Role: teacher.Role}
	second := engine.Author{Session: 11, Player: 7, Role: teacher.Role}
	wire := world.Block{Kind: world.Wire}
	fixture.mustApply(first, world.Place(fanOutSwitch.Add(world.Pos{X: 1, Y: 1}), wire))
	fixture.next.Leaves = []engine.Author{first}
	fixture.send(second, world.Place(fanOutSwitch.Add(world.Pos{X: 2, Y: 1}), wire))
	if accepted := fixture.step(0).Accepted; len(accepted) != 0 {
		t.Error("the new session's edit was accepted at once, expected it to wait for the charge of the first")
	}
}
