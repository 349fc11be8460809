package kernel_test

import (
	"bytes"
	"math/rand/v2"
	"testing"

	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// newRandomGraph returns gateCount random gates that read each other, a clock of clockPeriod ticks and some joins.
func newRandomGraph(seed uint64, gateCount int, clockPeriod uint32) *graph.Graph {
	random := rand.New(rand.NewPCG(seed, 1))
	kinds := []world.Kind{world.And, world.Nand, world.Xor, world.Nor, world.DFF}
	g := &graph.Graph{}
	for range gateCount {
		g.AddDriver(graph.Driver{Kind: kinds[random.IntN(len(kinds))], On: random.IntN(2) == 0})
	}
	g.AddDriver(graph.Driver{Kind: world.Clock, Every: clockPeriod})
	randomSource := func() graph.Source { return graph.Source(random.IntN(g.LaneCount + len(g.Joins) + 1)) }
	for range 8 {
		g.Or(randomSource(), randomSource(), len(g.Joins))
	}
	for range gateCount {
		g.GateInputs = append(g.GateInputs, [2]graph.Source{randomSource(), randomSource()})
	}
	return g
}

func runTicks(construct *kernel.EventDriven, tickCount int) kernel.Result {
	return construct.RunTicks(kernel.RunOptions{Ticks: tickCount, Allowance: kernel.Unlimited})
}

func TestEventDrivenDelaysOneTickPerGate(t *testing.T) {
	const gateCount = 200
	g := &graph.Graph{}
	for lane := range gateCount {
		g.AddDriver(graph.Driver{Kind: world.Or})
		g.GateInputs = append(g.GateInputs, [2]graph.Source{graph.LaneSource(lane + 1)})
	}
	input := g.AddDriver(graph.Driver{Kind: world.Switch})
	arena := kernel.NewArena()
	construct, placement := arena.LoadEventDriven(g)
	signal := placement.Signal(input)
	construct.SetInputs(signal.WordIndex(), signal.Mask(), signal.Mask())
	result := runTicks(construct, 1000)
	if !result.Settled || result.Ticks != gateCount || !arena.On(placement.Signal(graph.LaneSource(0))) {
		t.Errorf("the result is %+v, expected the last gate to turn on after %d ticks", result, gateCount)
	}
}

func TestEventDrivenContinuesFromRestoredState(t *testing.T) {
	g := newRandomGraph(1, 300, 3)
	original, _ := kernel.NewArena().LoadEventDriven(g)
	runTicks(original, 7)
	data := original.AppendState(nil)
	decoder := kernel.NewStateDecoder(g)
	state, err := decoder.Decode(data)
	if err != nil {
		t.Fatal(err)
	}
	restored, _ := kernel.NewArena().LoadEventDriven(g)
	restored.RestoreState(state, 10)
	runTicks(original, 10)
	if actual := restored.AppendState(nil); !bytes.Equal(actual, original.AppendState(nil)) || bytes.Equal(actual, data) {
		t.Error("the restored construct did not advance to the state of the original")
	}
	if _, err := decoder.Decode(data[1:]); err == nil {
		t.Error("a truncated state was accepted")
	}
}

func TestArenaReusesFreedWords(t *testing.T) {
	arena := kernel.NewArena()
	g := newRandomGraph(1, 300, 1)
	_, first := arena.LoadEventDriven(g)
	generation := arena.Words()[first.ID].Generation
	wordCount := len(arena.Words())
	arena.Free(first.ID)
	for index, word := range arena.Words() {
		if word.On != 0 || word.Owner != 0 {
			t.Errorf("word %d is %+v after Free", index, word)
		}
	}
	_, second := arena.LoadEventDriven(g)
	if second.ID != first.ID || len(arena.Words()) != wordCount || arena.Words()[first.ID].Generation == generation {
		t.Errorf("construct %d replaced %d, expected the same words with a new generation", second.ID, first.ID)
	}
}
