package constructs_test

import (
	"bytes"
	"maps"
	"slices"
	"testing"

	"gatecraft/experiments/constructs"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// startSimulation returns four constructs side by side in one simulation, and the blocks of each.
func startSimulation(t *testing.T, kind *constructs.Kind, each int) (*logic.Sim, []*world.Batch) {
	var batches []*world.Batch
	chunks := map[world.ChunkPos]*world.Chunk{}
	for i := range 4 {
		batch, err := kind.Build(1, i, 4)
		if err != nil {
			t.Fatal(err)
		}
		for _, patch := range batch.Patches {
			if chunks[patch.Chunk] == nil {
				chunks[patch.Chunk] = &world.Chunk{}
			}
			chunks[patch.Chunk] = batch.Apply(patch, chunks[patch.Chunk])
		}
		batches = append(batches, batch)
	}
	var edits []logic.Edit
	for _, pos := range slices.SortedFunc(maps.Keys(chunks), world.ChunkPos.Compare) {
		edits = append(edits, logic.Edit{Pos: pos, Chunk: chunks[pos], Layout: layout.New(chunks[pos])})
	}
	sim := logic.New(1)
	sim.Rewire(edits)
	if actual := sim.Counts().Constructs; actual != each*len(batches) {
		t.Fatalf("%d of %s make %d constructs", len(batches), kind.Name, actual)
	}
	return sim, batches
}

// collectStates counts the different ones that a construct's gates go through in some ticks, after as many.
func collectStates(sim *logic.Sim, batch *world.Batch, ticks int) int {
	sim.Run(ticks, logic.Unlimited)
	seen := map[string]bool{}
	for range ticks {
		var state bytes.Buffer
		for p, block := range batch.Blocks {
			if block.Kind.Role().IsGate() && sim.On(sim.Signal(p)) {
				state.WriteString(p.String() + " ")
			}
		}
		seen[state.String()] = true
		sim.Run(1, logic.Unlimited)
	}
	return len(seen)
}

func TestCombSizeAndPeriod(t *testing.T) {
	for _, size := range []int{252, 484, 2015} {
		sim, batches := startSimulation(t, constructs.Combs(size), 1)
		if n := collectStates(sim, batches[0], 50); batches[0].Size() != size || n < 4 || n > 20 {
			t.Errorf("a comb of %d blocks has %d, and %d states", size, batches[0].Size(), n)
		}
	}
}

func TestRegisterPeriodExceedsRing(t *testing.T) {
	const side = 10
	sim, batches := startSimulation(t, constructs.Registers(side), 1)
	for _, batch := range batches {
		if ticks, n := 4*side*side, collectStates(sim, batch, 4*side*side); n != ticks {
			t.Errorf("a register has %d states in %d ticks", n, ticks)
		}
	}
}

func TestComputersAreIsolatedAndCount(t *testing.T) {
	const rounds, parts = 200, 5 // Four parts of the example stand apart from the rest.
	sim, _ := startSimulation(t, constructs.Computers(), parts)
	seen := map[string]bool{}
	for range rounds {
		sim.Run(512, logic.Unlimited)
		var state []byte
		for _, data := range sim.Snapshot().Chunks {
			state = append(state, data...)
		}
		seen[string(state)] = true
	}
	if len(seen) != rounds {
		t.Errorf("%d looks found %d states", rounds, len(seen))
	}
}
