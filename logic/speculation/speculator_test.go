package speculation_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

const (
	// The gates of a smaller graph read so few words that running them is cheaper than a replay.
	gateCount   = 4000
	ticksPerRun = 32
)

// newXorGraph returns a ring of XOR gates with random second inputs, about half of which change on every tick.
func newXorGraph() *graph.Graph {
	random := rand.New(rand.NewPCG(1, 1))
	g := &graph.Graph{}
	for lane := range gateCount {
		g.AddDriver(graph.Driver{Kind: world.Xor, On: random.IntN(2) == 0})
		inputs := [2]graph.Source{graph.LaneSource((lane + 1) % gateCount), graph.LaneSource(random.IntN(gateCount))}
		g.GateInputs = append(g.GateInputs, inputs)
	}
	return g
}

// fixture runs one graph through a Speculator and, for comparison, by its kernel alone.
type fixture struct {
	t                    *testing.T
	graph                *graph.Graph
	speculator           *speculation.Speculator
	worker               *speculation.Simulator
	runner               speculation.Runner
	speculated, expected *kernel.EventDriven
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{
		t:          t,
		graph:      newXorGraph(),
		speculator: speculation.NewSpeculator(speculation.Config{Workers: true}),
		worker:     speculation.NewSimulator(speculation.DefaultCircuitBytes),
	}
	f.speculated, _ = kernel.NewArena().LoadEventDriven(f.graph)
	f.expected, _ = kernel.NewArena().LoadEventDriven(f.graph)
	f.runner = speculation.NewRunner(f.speculated, 0)
	return f
}

func (f *fixture) Demand(kernel.ConstructID, int) speculation.Demand {
	return speculation.Demand{Ticks: ticksPerRun, Awake: true}
}

func (f *fixture) SetTickCost(kernel.ConstructID, int64) {}

// runAndCompare performs runCount runs, answers their requests, and returns the number of replayed ticks.
func (f *fixture) runAndCompare(runCount int) (replayedTicks int64) {
	options := kernel.RunOptions{Ticks: ticksPerRun, Allowance: kernel.Unlimited}
	for run := range runCount {
		f.speculator.BeginRun(f, 1)
		result := f.runner.Run(options, false)
		f.expected.RunTicks(options)
		for w, word := range f.speculated.Words() {
			if expected := f.expected.Words()[w].On; word.On != expected {
				f.t.Fatalf("after run %d, word %d is %#x, expected %#x", run, w, word.On, expected)
			}
		}
		if f.speculator.ShouldSpeculate(&f.runner, gateCount, ticksPerRun, result.Work/ticksPerRun) {
			previous := f.runner
			f.speculator.StartSpeculation(&f.runner, &previous, f.graph, previous.StartupWork(gateCount))
		}
		requests, report := f.speculator.EndRun(f, 1)
		replayedTicks += report.Replayed
		for _, request := range requests {
			trajectory, err := speculation.SimulateRemote(f.t.Context(), request, f.worker.Simulate)
			if err != nil {
				f.t.Fatal(err)
			}
			f.speculator.Deliver(speculation.Reply{Request: request, Trajectory: trajectory})
		}
	}
	return replayedTicks
}

func TestSpeculatorReplaysExactTicks(t *testing.T) {
	const runCount = 200
	if actual, minimum := newFixture(t).runAndCompare(runCount), int64(runCount*ticksPerRun*3/4); actual < minimum {
		t.Errorf("%d ticks were replayed, expected at least %d", actual, minimum)
	}
}

func TestInvalidateSpeculationRestoresKernel(t *testing.T) {
	f := newFixture(t)
	f.runAndCompare(45)
	if !f.runner.IsStale() {
		t.Fatal("the construct is not being replayed")
	}
	f.speculator.InvalidateSpeculation(&f.runner)
	if !bytes.Equal(f.speculated.AppendState(nil), f.expected.AppendState(nil)) {
		t.Error("the restored state differs")
	}
	if actual := f.runAndCompare(4); actual != 0 {
		t.Errorf("%d ticks were replayed after the invalidation, expected 0", actual)
	}
}

func TestDecodeCircuitInvertsBytes(t *testing.T) {
	expected, err := speculation.NewCanonicalCircuit(newXorGraph())
	if err != nil {
		t.Fatal(err)
	}
	actual, err := speculation.DecodeCircuit(expected.Bytes(), func(int) error { return nil })
	if err != nil {
		t.Fatal(err)
	}
	if actual.ID != expected.ID {
		t.Errorf("the ID is %x, expected %x", actual.ID, expected.ID)
	}
}
