package logic

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// circuitShape describes random constructs. The zero value of each field is the fastest case.
type circuitShape struct {
	name string
	// extraGateCount is added to 32 gates.
	extraGateCount int
	// maxClockPeriod is the highest every of a clock.
	maxClockPeriod                         uint32
	buttonCount, numberBitCount, joinCount int
	speed                                  world.Speed
	// idleGateCount is the number of gates that read only a switch.
	idleGateCount int
}

// newShapedGraph returns a construct with a clock and four switches, in which about half of the gates that are not
// idle change in a tick.
func newShapedGraph(random *rand.Rand, shape circuitShape) *graph.Graph {
	kinds := []world.Kind{world.Xor, world.Xnor, world.Xor, world.Xnor, world.Nand, world.Nor, world.DFF}
	g := &graph.Graph{}
	gateCount := 32 + shape.extraGateCount
	var sources []graph.Source
	for range gateCount {
		sources = append(sources, g.AddDriver(graph.Driver{Kind: kinds[random.IntN(len(kinds))]}))
	}
	sources = sources[:gateCount-shape.idleGateCount]
	busyGateCount := len(sources)
	period := 1 + random.Uint32N(max(shape.maxClockPeriod, 1))
	clock := graph.Driver{Kind: world.Clock, Every: period, Elapsed: random.Uint32N(period)}
	sources = append(sources, g.AddDriver(clock))
	idleSource := g.AddDriver(graph.Driver{Kind: world.Switch})
	for range 3 {
		sources = append(sources, g.AddDriver(graph.Driver{Kind: world.Switch}))
	}
	for range shape.buttonCount {
		sources = append(sources, g.AddDriver(graph.Driver{Kind: world.Button, Every: 20}))
	}
	for range shape.numberBitCount {
		sources = append(sources, g.AddNumberBit(random.IntN(2) == 0))
	}
	pickSource := func() graph.Source { return sources[random.IntN(len(sources))] }
	for range shape.joinCount {
		sources = append(sources, g.Or(pickSource(), pickSource(), len(g.Joins)))
	}
	for range busyGateCount {
		g.GateInputs = append(g.GateInputs, [2]graph.Source{pickSource(), pickSource()})
	}
	for range shape.idleGateCount {
		g.GateInputs = append(g.GateInputs, [2]graph.Source{idleSource, idleSource})
	}
	return g
}

// BenchmarkShapes times runs of one logic tick on different constructs with 64,000 gates in all. Each case changes
// one thing about the first.
func BenchmarkShapes(b *testing.B) {
	for _, shape := range []circuitShape{
		{name: "plain"},
		{name: "every=1-3", maxClockPeriod: 3},
		{name: "every=1-20", maxClockPeriod: 20},
		{name: "buttons", buttonCount: 4},
		{name: "number", numberBitCount: 8},
		{name: "joins", joinCount: 8},
		{name: "speed=quarter", speed: -1},
		{name: "speed=4", speed: 1},
		{name: "speed=16", speed: 2},
		{name: "gates=59", extraGateCount: 59 - 32},
		{name: "gates=65", extraGateCount: 65 - 32},
		{name: "gates=128", extraGateCount: 128 - 32},
		{name: "gates=250", extraGateCount: 250 - 32},
		{name: "gates=200,joins", extraGateCount: 200 - 32, joinCount: 40},
		{name: "gates=300", extraGateCount: 300 - 32},
		{name: "gates=300,joins", extraGateCount: 300 - 32, joinCount: 60},
		{name: "gates=1000", extraGateCount: 1000 - 32},
		{name: "gates=8000", extraGateCount: 8000 - 32},
		{name: "gates=1000,idle", extraGateCount: 1000 - 32, idleGateCount: 990},
		{name: "gates=64000,idle", extraGateCount: 64000 - 32, idleGateCount: 63990},
	} {
		b.Run(shape.name, func(b *testing.B) {
			random := rand.New(rand.NewPCG(1, 1))
			sim := New(1)
			for sim.Counts().Gates < 64_000 {
				g := newShapedGraph(random, shape)
				sim.constructs.Load(compile.Construct{
					Graph: g, Speed: shape.speed, GateCount: g.GateCount, HasModules: shape.numberBitCount > 0,
				})
			}
			for range 200 {
				sim.Run(1, Unlimited)
			}
			const runCount = 4
			var durations []time.Duration
			var work int64
			for b.Loop() {
				start := time.Now()
				for range runCount {
					work += sim.Run(1, Unlimited).Work
				}
				durations = append(durations, time.Since(start))
			}
			// The median leaves out the time that other processes take.
			slices.Sort(durations)
			median := float64(durations[len(durations)/2])
			b.ReportMetric(median/runCount/math.Pow(4, float64(shape.speed))/float64(sim.Counts().Gates), "ns/gate")
			b.ReportMetric(median*float64(b.N)/float64(work), "ns/work")
		})
	}
}
