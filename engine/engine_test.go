package engine_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/terrain"
	"gatecraft/world"
)

func TestHashIsIndependentOfWorkerCount(t *testing.T) {
	run := func(workers int) (hashes [][32]byte) {
		f := newFixture(
			t,
			workers,
			"busy-circuits",
			terrain.Settings{CircuitArea: terrain.Area{X: 16, Z: 16}, CircuitLayers: 4},
		)
		f.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 3}}
		random := rand.New(rand.NewPCG(5, 5))
		for range 8 {
			at := world.Pos{X: random.Int32N(100) - 50, Y: 64 + random.Int32N(8), Z: random.Int32N(100) - 50}
			f.send(teacher, world.Place(at, world.Block{Kind: world.Wire}))
			f.next.Moves = []engine.Move{{Player: student.Player, Controls: []world.Controls{{Keys: world.KeyForward}}}}
			f.step(21)
			hashes = append(hashes, f.Hash())
		}
		return hashes
	}
	if one, many := run(1), run(8); !slices.Equal(one, many) || one[0] == one[1] {
		t.Error("the hashes differ between one worker and eight, or never change")
	}
}

func TestAuthorizerRefusesForbiddenCommands(t *testing.T) {
	f := newFlatFixture(t)
	far := world.Pos{X: world.Reach + 4, Y: 64}
	f.mustApply(teacher, world.Place(world.Pos{X: 2, Y: 64}, world.Block{Kind: world.Floor}))
	f.mustApply(teacher, world.Place(far, world.Block{Kind: world.Switch}))
	before := f.Hash()
	for _, c := range []struct {
		author   engine.Author
		batch    *world.Batch
		expected string
	}{
		{student, world.Place(far, stone), "out of reach"},
		{student, newFlipBatch(far, true), "out of reach"},
		{student, &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: far, Speed: world.Paused}}}, "out of reach"},
		{student, parseBatch(t, "layer 0\n"+strings.Repeat("+ ", world.Reach+5), world.Pos{Y: 64, Z: 1}), "out of reach"},
		{student, world.Place(world.Pos{Y: 65}, stone), "standing"},
		{student, world.Place(world.Pos{X: 2, Y: 64}, world.Block{}), "cannot be broken"},
		{student, world.Place(world.Pos{X: 3, Y: 64}, world.Block{Kind: world.Floor}), "only the teacher"},
		{student, newFlipBatch(world.Pos{X: 1, Y: 64}, true), "no switch"},
		{teacher, world.Place(world.Pos{X: 500}, stone), "floor of the world"},
		{engine.Author{Session: 9, Player: 9}, world.Place(world.Pos{X: 1, Y: 64}, stone), "only a player in the world"},
	} {
		if err := f.applyBatch(c.author, c.batch); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got %v, expected a refusal that says %q", err, c.expected)
		}
	}
	full := errors.New("the disk is full")
	f.next.ReadOnly = full
	err := f.applyBatch(teacher, world.Place(world.Pos{X: 1, Y: 64}, world.Block{Kind: world.Wire}))
	if !errors.Is(err, full) {
		t.Errorf("with the disk full, an edit gave %v", err)
	}
	f.next.Commands = []engine.Command{
		{Author: student, Action: engine.Read{Boxes: []world.Box{{Min: world.Pos{Y: 64}, Max: far}}}},
		{Author: student, Action: engine.Probe{}},
	}
	completions := f.step(0).Completions
	if len(completions) != 2 || completions[0].Err == nil || completions[1].Err == nil {
		t.Errorf("a student's far export and probe gave %+v", completions)
	}
	if f.Hash() != before {
		t.Error("a refused batch changed the world")
	}
}

// The order within one step decides whether a flip-flop sees an edge.
func TestEditAndFlipOrderIsPreserved(t *testing.T) {
	at := world.Pos{X: 15, Y: 64}
	flipFlop := world.Place(at.Step(world.East), world.Block{Kind: world.DFF, Facing: world.East})
	switchOn := world.Block{Kind: world.Switch, State: world.State{On: true}}
	clockAt := at.Add(world.Pos{X: 1, Z: -1})
	rise := newFlipBatch(clockAt, true)
	for name, c := range map[string]struct {
		batches []*world.Batch
		takes   bool
	}{
		"flip, then place":      {[]*world.Batch{rise, flipFlop}, false},
		"place, then flip":      {[]*world.Batch{flipFlop, rise}, true},
		"place, then a new one": {[]*world.Batch{flipFlop, world.Place(clockAt, switchOn)}, true},
		"on and off again":      {[]*world.Batch{flipFlop, rise, newFlipBatch(clockAt, false)}, false},
	} {
		f := newFlatFixture(t)
		f.mustApply(teacher, parseBatch(t, "d = switch on\nk = switch\nlayer 0\n. k\nd", at.Step(world.North)))
		for _, batch := range c.batches {
			f.send(teacher, batch)
		}
		if accepted := len(f.step(1).Accepted); accepted != len(c.batches) || f.getBlock(at.Step(world.East)).On != c.takes {
			t.Errorf("%s: %d batches were accepted, and the flip-flop should be %v", name, accepted, c.takes)
		}
	}
}

func TestJobKeepsConcurrentEdits(t *testing.T) {
	f := newFlatFixture(t)
	f.send(teacher, parseBatch(t, "layer 0\n"+strings.Repeat("+ ", 1000), world.Pos{X: -500, Y: 64, Z: 2}))
	f.send(teacher, world.Place(world.Pos{X: 400, Y: 64, Z: 2}, world.Block{Kind: world.Lamp}))
	f.send(student, world.Place(world.Pos{X: 1, Y: 64, Z: 1}, world.Block{Kind: world.Glass}))
	changes := f.step(0)
	if len(changes.Jobs) != 1 || len(changes.Accepted) != 1 || changes.Accepted[0].Author != student {
		t.Fatalf("the step made %d jobs and accepted %+v", len(changes.Jobs), changes.Accepted)
	}
	if accepted := f.step(0).Accepted; len(accepted) != 2 || accepted[0].Number != 2 {
		t.Fatalf("the next step accepted %+v", accepted)
	}
	for pos, expected := range map[world.Pos]world.Kind{
		{X: 1, Y: 64, Z: 1}:   world.Glass,
		{X: 1, Y: 64, Z: 2}:   world.Wire,
		{X: 400, Y: 64, Z: 2}: world.Lamp,
	} {
		if actual := f.getBlock(pos).Kind; actual != expected {
			t.Errorf("%v holds %v, expected %v", pos, actual, expected)
		}
	}
}

func TestEvictionKeepsCircuitsRunning(t *testing.T) {
	const counter = "k = clock every=3\nd = dff facing=east\nn = not facing=west on\nlayer 0\n. k .\n+ d +\n+ . +\n+ n +"
	at := world.Pos{X: -1, Y: 64, Z: -2}
	watched := newFlatFixture(t)
	left := newFlatFixture(t)
	for _, f := range []*fixture{watched, left} {
		f.mustApply(teacher, parseBatch(t, counter, at))
		f.mustApply(teacher, world.Place(world.Pos{X: 20, Y: 63}, world.Block{Kind: world.Sand}))
	}
	left.next.Leaves = []engine.Author{student}
	var chunks int
	for range 150 {
		watched.step(1)
		chunks = left.step(1).Counts.Chunks
	}
	if chunks != 5 {
		t.Errorf("%d chunks stay in memory; expected the circuit's four and the one unsaved", chunks)
	}
	left.next.Checkpoint = true
	checkpoint := left.step(0).Checkpoint
	left.next.SavedCheckpoint = checkpoint
	chunks = left.step(0).Counts.Chunks
	if chunks != 4 || len(checkpoint.Chunks) != 5 {
		t.Errorf("%d chunks were saved and %d stay in memory; expected 5 and 4", len(checkpoint.Chunks), chunks)
	}

	// The fixture's source lacks the saved edit, so that column is stale and must be requested again.
	left.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 2}}
	left.step(0)
	if requests := left.step(0).ColumnRequests; len(requests) != 1 || requests[0].Pos != (world.ColumnPos{X: 1}) {
		t.Errorf("after a stale column arrived, %v were requested", requests)
	}
	if watched.Hash() != left.Hash() {
		t.Error("the counter differs from the watched copy")
	}
}

func TestColumnRequestsAreSortedByDistance(t *testing.T) {
	f := newFixture(t, 1, "flat", terrain.Settings{})
	f.next.Joins = []engine.Join{{Player: 2, Body: spawn, Radius: 8}}
	requests := f.step(0).ColumnRequests
	compareDistance := func(a, b engine.ColumnRequest) int { return int(a.Distance - b.Distance) }
	if len(requests) != len(world.GetColumnOffsets(8)) || !slices.IsSortedFunc(requests, compareDistance) {
		t.Errorf("requests = %v, expected the whole disc in order of distance", requests)
	}
}

func TestWorkLimitThrottlesOnlyCostlyEdits(t *testing.T) {
	f := newFlatFixture(t)
	f.mustApply(teacher, parseBatch(t, "b = buffer facing=east\nlayer 0\n"+strings.Repeat("b ", 60_000), world.Pos{Y: 68}))
	for range 50 {
		f.send(student, world.Place(world.Pos{Y: 68}, world.Block{Kind: world.DFF}))
	}
	accepted := 0
	for range 12 {
		f.send(teacher, world.Place(world.Pos{X: 2, Y: 70}, world.Block{Kind: world.Lamp}))
		step := f.step(0).Accepted
		if !slices.ContainsFunc(step, func(a engine.AcceptedEdit) bool { return a.Author == teacher }) {
			t.Fatal("a bystander's edit had to wait")
		}
		accepted += len(step) - 1
	}
	if accepted < 3 || accepted > 8 {
		t.Errorf("%d edits that each rebuild 60,000 gates went through in 12 steps", accepted)
	}
}
