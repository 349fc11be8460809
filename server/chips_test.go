package server_test

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// The places of a workshop's chips. Each has its inputs to the west and a display to the east.
var (
	counterPosition = world.Pos{X: -2, Y: 72, Z: -12}
	ripplePosition  = world.Pos{X: -2, Y: 72, Z: -8}
	ramPosition     = world.Pos{X: -2, Y: 72, Z: -4}
	nestedPosition  = world.Pos{X: -2, Y: 72, Z: 6}
)

// rippleBlueprint counts down. One of its clocks comes from a flip-flop, so its state has every gate.
const rippleBlueprint = `gatecraft blueprint 1
k = switch label=clock
g = wire color=green
r = wire color=red
d = dff facing=east
n = not facing=west on
A = lamp label=Q[0]
B = lamp label=Q[1]
layer 0
. k . A
g d g g g g
g . g . r d r B
g n g . r . r
. . . . r n r`

// chipFixture is a player with some chips, each paused and stepped, so that a replayed log leaves them as they were.
type chipFixture struct {
	*fixture
	c *client.Client
}

func (r *fixture) packDesign(plan circuit.Plan) *world.Design {
	design, err := plan.Pack()
	r.must(err)
	return design
}

func (w chipFixture) build() {
	counter, err := netlist.Chip("", "counter.bench", []byte(
		"OUTPUT(Q[0])\nOUTPUT(Q[1])\nOUTPUT(Q[2])\nQ[0]=DFF(a)\nQ[1]=DFF(b)\nQ[2]=DFF(c)\na=NOT(Q[0])\nb=XOR(Q[0],Q[1])\n"+
			"k=AND(Q[0],Q[1])\nc=XOR(k,Q[2])",
	))
	w.must(err)
	b, err := blueprint.Parse("ripple", []byte(rippleBlueprint))
	w.must(err)
	plan, err := circuit.PlanOf(b, world.Pos{})
	w.must(err)
	ram, err := world.NewFilledMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 8},
		slices.All([]uint32{7}))
	w.must(err)
	designs := map[world.Pos]*world.Design{
		counterPosition: counter,
		ripplePosition:  w.packDesign(plan),
		ramPosition:     ram,
		nestedPosition:  w.packDesign(circuit.Harness(ram, world.Pos{})),
	}
	for at, design := range designs {
		batch := circuit.Harness(design, at).Blocks
		batch.SpeedChanges = []world.SpeedChange{{Pos: at, Speed: world.Paused, Steps: 1}}
		w.must(w.c.Apply(batch).Wait(w.ctx))
	}
}

// step sets some of a chip's inputs, by their ports' numbers, and gives it a tick.
func (w chipFixture) step(at world.Pos, values map[int]uint32) {
	batch := &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: at, Speed: world.Paused, Steps: 1}}}
	for port, value := range values {
		batch.Flips = append(batch.Flips, world.Flip{Pos: at.Toward(world.South, 2*port), Value: value})
	}
	w.c.Apply(batch)
}

// runCycle clocks both counters, and stores a word in both memories.
func (w chipFixture) runCycle(address, word uint32) {
	for level := range uint32(2) {
		w.step(counterPosition, map[int]uint32{0: level})
		w.step(ripplePosition, map[int]uint32{0: level})
		w.step(ramPosition, map[int]uint32{0: address, 1: word, 2: 1, 3: level})
		w.step(nestedPosition, map[int]uint32{0: address, 1: word + 1, 2: 1, 3: level})
	}
	w.must(w.c.Apply(&world.Batch{}).Wait(w.ctx))
}

// expectDisplays waits until the player sees these numbers: those of the counters, and the memories' at an address.
func (w chipFixture) expectDisplays(address uint32, expected ...uint32) {
	w.Helper()
	w.step(ramPosition, map[int]uint32{0: address})
	w.step(nestedPosition, map[int]uint32{0: address})
	for i, at := range []world.Pos{counterPosition, ripplePosition, ramPosition, nestedPosition} {
		w.waitUntil(
			w.c,
			fmt.Sprint(expected[i], " on the display at ", at),
			func() bool { return w.c.Value(at.Toward(world.East, 2)) == expected[i] },
		)
	}
	w.waitUntil(w.c, "the address", func() bool { return w.c.Value(ramPosition) == address })
}

// verifyResumedState is for a workshop that has had the cycles of [chipFixture.runInitialCycles].
func (w chipFixture) verifyResumedState() {
	// Had its speed been lost, the counter would take this edge.
	w.must(w.c.Set(counterPosition, false).Wait(w.ctx))
	ticks := w.fetchMetrics()["gatecraft_logic_ticks_total"]
	w.waitUntil(w.c, "a tick", func() bool { return w.fetchMetrics()["gatecraft_logic_ticks_total"] > ticks+1 })
	w.must(w.c.Set(counterPosition, true).Wait(w.ctx))
	w.step(counterPosition, nil)
	w.expectDisplays(0, 3, 1, 7, 7)
	w.expectDisplays(1, 3, 1, 100, 101)
	w.expectDisplays(3, 3, 1, 33, 34)
	w.runCycle(0, 50)
	w.expectDisplays(2, 4, 0, 200, 201)
	w.expectDisplays(0, 4, 0, 50, 51)
}

// runInitialCycles gives new chips three cycles, with a clean restart before the last.
func (w *chipFixture) runInitialCycles(name string) {
	w.c = w.join(name)
	w.build()
	w.runCycle(1, 100)
	w.runCycle(2, 200)
	w.must(w.Close())
	w.startServer()
	w.c = w.join(name)
	w.runCycle(3, 33)
}

func TestChipStateSurvivesRestartAndCrash(t *testing.T) {
	t.Parallel()
	w := chipFixture{fixture: start(t, server.Config{})}
	w.runInitialCycles("a")
	// The files of a running server are what a crash would leave.
	crashed := chipFixture{fixture: w.copyWorld(w.config.World)}
	w.must(w.Close())
	for _, w := range []chipFixture{w, crashed} {
		w.startServer()
		w.c = w.join("a")
		w.verifyResumedState()
	}
}

// The order of the bits in a chip's state is part of the format.
func TestStoredChipsResumeFromSavedState(t *testing.T) {
	t.Parallel()
	w := chipFixture{fixture: start(t, server.Config{}).copyWorld("testdata/format-1-chips")}
	w.startServer()
	w.c = w.joinWith(client.Options{Link: w.TeacherLink(), Name: "b", Radius: 2})
	w.verifyResumedState()
}

// copyWorld returns a fixture whose server is not started, on a copy of a world's directory.
func (r *fixture) copyWorld(directory string) *fixture {
	other := *r
	other.config.World = r.TempDir()
	r.must(os.CopyFS(other.config.World, os.DirFS(directory)))
	return &other
}

func TestChipCopyKeepsStateWithinReach(t *testing.T) {
	t.Parallel()
	w := chipFixture{fixture: start(t, server.Config{})}
	w.c = w.join("a")
	w.build()
	w.runCycle(1, 100)
	box := world.BoxOf(counterPosition, counterPosition.Toward(world.East, 2))
	copied, err := w.c.Export(w.ctx, box)
	w.must(err)
	pasteAt := func(y int32) error {
		var moved world.BatchBuilder
		for pos, b := range copied.Blocks {
			moved.Set(pos.Add(world.Pos{Y: y}), b)
		}
		return w.c.Apply(moved.Batch()).Wait(w.ctx)
	}
	w.must(pasteAt(2))
	viewer := w.join("viewer")
	w.waitUntil(viewer, "the copy's count", func() bool { return viewer.Value(box.Max.Add(world.Pos{Y: 2})) == 1 })

	chain := []byte("INPUT(n0)\nOUTPUT(n3000)\n")
	for i := range 3000 {
		chain = fmt.Appendf(chain, "n%d=NOT(n%d)\n", i+1, i)
	}
	large, err := netlist.Chip("", "chain.bench", chain)
	w.must(err)
	damaged := copied.At(counterPosition.Step(world.East))
	damaged.ChipState = world.NewChipState(damaged.ChipState.Bits+"x", damaged.ChipState.Memories())
	var largeCopies world.BatchBuilder
	for i := range int32(100) {
		largeCopies.SetRow(world.Pos{X: i % 10, Y: 80, Z: i / 10}, large.Block(world.East))
	}
	_, farExport := w.c.Export(w.ctx, box.Extend(world.Pos{Y: 70 + world.Reach}))
	for expected, err := range map[string]error{
		"is out of reach":           pasteAt(world.Reach),
		"only the teacher's link":   farExport,
		"may place 262144 parts":    w.c.Apply(largeCopies.Batch()).Wait(w.ctx),
		"belongs to another chip":   w.c.Place(world.Pos{Y: 80}, damaged).Wait(w.ctx),
		"4 does not fit the number": w.c.SetNumber(ramPosition, 4).Wait(w.ctx),
	} {
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected a refusal that says %q", err, expected)
		}
	}
}

func TestChunkChipLimitRejectsEdit(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	tool := r.joinAsTool()
	for i := range int32(2) {
		design, err := netlist.Chip(
			fmt.Sprint("c", i),
			"c.bench",
			fmt.Appendf(nil, "INPUT(a)\nOUTPUT(y)\ny=NOT(%s)\n%[1]s=NOT(a)", strings.Repeat("n", world.MaxChunkChipBytes/4)),
		)
		r.must(err)
		if err := tool.Place(world.Pos{X: i, Y: 80}, design.Block(world.East)).
			Wait(r.ctx); (err != nil) != (i == 1) ||
			err != nil && !strings.Contains(err.Error(), "spread them out") {
			t.Errorf("large chip %d gave %v", i, err)
		}
	}
}
