package kernel_test

import (
	"bytes"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

const counterBits = 9

// newCounterDesign returns a counter with the inputs clock and enable, which counts on the given BLIF edge.
// extraText is added to its BLIF, and may define the last output, y, otherwise than as the highest bit.
func newCounterDesign(t testing.TB, edge, extraText string) *world.Design {
	var text strings.Builder
	text.WriteString(".model counter\n.inputs clock c0\n.outputs")
	for bit := range counterBits {
		fmt.Fprintf(&text, " q%d", bit)
	}
	text.WriteString(" y\n")
	for bit := range counterBits {
		fmt.Fprintf(&text, ".latch d%d q%[1]d %[3]s clock 0\n.names q%[1]d c%[1]d d%[1]d\n10 1\n01 1\n"+
			".names q%[1]d c%[1]d c%[2]d\n11 1\n", bit, bit+1, edge)
	}
	return newNetlistDesign(t, "counter.blif", text.String()+extraText+".end\n")
}

func newNetlistDesign(t testing.TB, fileName, text string) *world.Design {
	design, err := netlist.Chip("", fileName, []byte(text))
	return prepareDesign(t, design, err)
}

// prepareDesign returns design, ready to be linked, unless making it gave the error err.
func prepareDesign(t testing.TB, design *world.Design, err error) *world.Design {
	if err == nil {
		_, err = compile.CountParts(design)
	}
	if err != nil {
		t.Fatal(err)
	}
	return design
}

func newTestDesigns(t testing.TB) []*world.Design {
	ram, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 2})
	return []*world.Design{
		newCounterDesign(t, "re", ".names q8 y\n1 1\n"),
		newCounterDesign(t, "fe", ".names q8 y\n1 1\n"),
		// Its last output pulses with the clock, rarely.
		newCounterDesign(t, "re", ".names clock c7 y\n11 1\n"),
		// It oscillates when it gets to 192.
		newCounterDesign(t, "re", ".names q6 q7 y y\n110 1\n"),
		prepareDesign(t, ram, err),
	}
}

// newClockedGraph returns some chips of designs, whose inputs read clocks, switches and buttons, directly or through
// gates and joins. A few gates read outputs of the chips, mostly those that change rarely.
func newClockedGraph(random *rand.Rand, designs []*world.Design) *graph.Graph {
	g := &graph.Graph{}
	var gates, clocks, inputs, outputs []graph.Source
	for range random.IntN(6) {
		kind := []world.Kind{world.And, world.Nand, world.Or, world.Xor, world.Not, world.DFF}[random.IntN(6)]
		gates = append(gates, g.AddDriver(graph.Driver{Kind: kind}))
	}
	for _, every := range []uint32{1 + random.Uint32N(3), 1 + random.Uint32N(7), 100 + random.Uint32N(900)} {
		if len(clocks) == 0 || random.IntN(3) == 0 {
			clock := graph.Driver{Kind: world.Clock, Every: every, Elapsed: random.Uint32N(every), On: random.IntN(2) == 0}
			clocks = append(clocks, g.AddDriver(clock))
		}
	}
	inputs = append(inputs,
		g.AddDriver(graph.Driver{Kind: world.Switch, On: true}), g.AddDriver(graph.Driver{Kind: world.Button, Every: 300}))
	for _, designIndex := range random.Perm(len(designs))[:1+random.IntN(2)] {
		for range 1 + random.IntN(4)/3 {
			added := g.AddChip(designs[designIndex])
			outputs = append(outputs, graph.LaneSource(added.FirstLane+max(len(added.Design.Outputs)-1-random.IntN(5), 0)))
		}
	}
	sources := slices.Concat(gates, clocks, clocks, inputs, outputs[:random.IntN(len(outputs)+1)])
	pickSource := func() graph.Source { return sources[random.IntN(len(sources))] }
	for range random.IntN(3) {
		sources = append(sources, g.Or(pickSource(), pickSource(), len(g.Joins)))
	}
	for range gates {
		g.GateInputs = append(g.GateInputs, [2]graph.Source{pickSource(), pickSource()})
	}
	for _, c := range g.Chips {
		for pin, name := range c.Design.Inputs {
			switch {
			case random.IntN(3) == 0:
				c.Inputs[pin] = pickSource()
			case name == "clock":
				c.Inputs[pin] = clocks[0]
			default:
				c.Inputs[pin] = inputs[0]
			}
		}
	}
	compile.LinkChips(g)
	return g
}

// probe is a [kernel.Sampler] that records the level of one signal at each tick.
type probe struct {
	arena  *kernel.Arena
	signal kernel.Signal
	levels []bool
}

func (p *probe) Sample(tickCount int) (work int64) {
	p.levels = append(p.levels, slices.Repeat([]bool{p.arena.On(p.signal)}, tickCount)...)
	return 1
}

func (p *probe) AppendSignals(signals []kernel.Signal) []kernel.Signal {
	return append(signals, p.signal)
}

func loadWithProbe(g *graph.Graph, source graph.Source) (*kernel.EventDriven, *probe) {
	arena := kernel.NewArena()
	construct, placement := arena.LoadEventDriven(g)
	return construct, &probe{arena: arena, signal: placement.Signal(source)}
}

// A run of one tick neither skips ticks nor searches for a period, and package logic compares it with the slow model.
func TestLongRunsMatchSingleTicks(t *testing.T) {
	const seedCount = 300
	designs := newTestDesigns(t)
	fastRunCount := 0
	for seed := range uint64(seedCount) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := newClockedGraph(random, designs)
		probed := graph.LaneSource(g.Chips[0].OscillationLane() - random.IntN(3))
		if random.IntN(3) == 0 {
			probed = graph.LaneSource(random.IntN(len(g.Drivers)))
		}
		actual, actualProbe := loadWithProbe(g, probed)
		expected, expectedProbe := loadWithProbe(g, probed)
		for runIndex := range 5 {
			inputMask := uint64(1) << (len(g.Drivers) - 1 - random.IntN(2))
			levels := random.Uint64() | random.Uint64()
			for _, construct := range []*kernel.EventDriven{actual, expected} {
				construct.SetInputs(uint32(construct.ID()), inputMask, levels)
				construct.PropagateJoins()
				construct.BeginRun()
			}
			options := kernel.RunOptions{Ticks: 1 + random.IntN(1500), Allowance: 1 + random.Int64N(200_000)}
			singleTick := kernel.RunOptions{Ticks: 1, Allowance: kernel.Unlimited}
			if random.IntN(3) == 0 {
				options.Sampler = actualProbe
				singleTick.Sampler = expectedProbe
			}
			result := actual.RunTicks(options)
			var singleTickWork int64
			for range result.Ticks {
				singleTickWork += expected.RunTicks(singleTick).Work
			}
			if result.Ticks > options.Ticks || result.Ticks < options.Ticks && result.Work < options.Allowance {
				t.Fatalf("seed %d, run %d: the result for %+v is %+v", seed, runIndex, options, result)
			}
			if !slices.Equal(actual.Words(), expected.Words()) {
				t.Fatalf("seed %d, run %d: the words are %x, expected %x", seed, runIndex, actual.Words(), expected.Words())
			}
			if !bytes.Equal(actual.AppendState(nil), expected.AppendState(nil)) {
				t.Fatalf("seed %d, run %d: the states differ", seed, runIndex)
			}
			if !slices.Equal(actualProbe.levels, expectedProbe.levels) {
				t.Fatalf("seed %d, run %d: the probes differ", seed, runIndex)
			}
			if result.Work < singleTickWork*9/10 {
				fastRunCount++
			}
		}
	}
	if fastRunCount < seedCount {
		t.Errorf("%d runs were cheaper than their single ticks, expected at least %d", fastRunCount, seedCount)
	}
}

// newBurstDesign returns a netlist whose gateCount gates are needed only in every second group of 8,192 cycles.
func newBurstDesign(t testing.TB, gateCount int) *world.Design {
	const counterWidth, shiftWidth = 14, 40
	var text strings.Builder
	text.WriteString(".model burst\n.inputs clock\n.outputs g0\n.names c0\n1\n")
	for bit := range counterWidth {
		fmt.Fprintf(&text, ".latch d%d q%[1]d re clock 0\n.names q%[1]d c%[1]d d%[1]d\n10 1\n01 1\n"+
			".names q%[1]d c%[1]d c%[2]d\n11 1\n", bit, bit+1)
	}
	random := rand.New(rand.NewPCG(1, 1))
	// The gates read a shift register that is too long for a look-up table.
	for bit := 1; bit <= shiftWidth; bit++ {
		fmt.Fprintf(&text, ".latch g%d g%d re clock %d\n", bit-1, bit, random.IntN(2))
	}
	for gate := shiftWidth + 1; gate <= gateCount; gate++ {
		rows := []string{"11 0\n", "10 1\n01 1\n"}[gate%2]
		fmt.Fprintf(&text, ".names g%d g%d g%d\n%s", gate-1, random.IntN(gate-1), gate, rows)
	}
	fmt.Fprintf(&text, ".names q%d g%d g0 next\n11- 1\n0-1 1\n.latch next g0 re clock 0\n.end\n",
		counterWidth-1, gateCount)
	return newNetlistDesign(t, "burst.blif", text.String())
}

func TestFastForwardStopsSoonAfterChipTurnsBusy(t *testing.T) {
	const allowance, maxExcessWork = 1 << 20, 1 << 23
	g := &graph.Graph{}
	clock := g.AddDriver(graph.Driver{Kind: world.Clock, Every: 1})
	g.AddChip(newBurstDesign(t, 8000)).Inputs[0] = clock
	compile.LinkChips(g)
	construct, _ := kernel.NewArena().LoadEventDriven(g)
	for tickCount := 0; tickCount < 2*8300; {
		result := construct.RunTicks(kernel.RunOptions{Ticks: 1 << 20, Allowance: allowance})
		tickCount += result.Ticks
		if result.Work > allowance+maxExcessWork {
			t.Fatalf("a run did %d work, expected at most %d", result.Work, allowance+maxExcessWork)
		}
	}
}

// newBufferChipChain returns chipCount chips of one gate, each of which reads the one before it.
func newBufferChipChain(t testing.TB, chipCount int) *graph.Graph {
	design := newNetlistDesign(t, "buffer.bench", "INPUT(a)\nOUTPUT(y)\ny = BUFF(a)\n")
	g := &graph.Graph{}
	source := g.AddDriver(graph.Driver{Kind: world.Switch})
	for range chipCount {
		added := g.AddChip(design)
		added.Inputs[0] = source
		source = graph.LaneSource(added.FirstLane)
	}
	compile.LinkChips(g)
	return g
}

func TestChipChainTakesLinearWork(t *testing.T) {
	measureWork := func(chipCount int) int64 {
		arena := kernel.NewArena()
		g := newBufferChipChain(t, chipCount)
		construct, placement := arena.LoadEventDriven(g)
		runTicks(construct, 2)
		construct.SetInputs(uint32(construct.ID()), 1, 1)
		result := runTicks(construct, 2*chipCount)
		lastOutput := placement.Signal(graph.LaneSource(g.Chips[chipCount-1].FirstLane))
		if !result.Settled || result.Ticks != chipCount || !arena.On(lastOutput) {
			t.Fatalf("the result is %+v, expected the last of %d chips to turn on in the last tick", result, chipCount)
		}
		return result.Work
	}
	if short, long := measureWork(1000), measureWork(16_000); long > 20*short {
		t.Errorf("a chain of 1,000 chips took %d evaluations, and one of 16,000 took %d", short, long)
	}
}

// BenchmarkChipChain times the ticks of a signal that passes through 140,000 chips, one in each tick.
func BenchmarkChipChain(b *testing.B) {
	const chipCount = 140_000
	construct, _ := kernel.NewArena().LoadEventDriven(newBufferChipChain(b, chipCount))
	runTicks(construct, 2)
	for level := uint64(1); b.Loop(); level ^= 1 {
		construct.SetInputs(uint32(construct.ID()), 1, level)
		for range chipCount {
			construct.BeginRun()
			runTicks(construct, 1)
		}
	}
	b.ReportMetric(float64(b.Elapsed())/float64(b.N)/chipCount, "ns/tick")
}
