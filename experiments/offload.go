package experiments

import (
	"slices"
	"time"

	"gatecraft/experiments/constructs"
	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
)

const (
	// offloadWorkers is the number of worker processes, each with one slot.
	offloadWorkers = 2
	// offloadGoal is the share of its own CPU for heavy constructs that a server with workers may still spend.
	offloadGoal = 1.0 / 8
)

// withOffloadModes returns a load for each number of constructs in each mode: the server alone, with its cache, and
// with workers.
func withOffloadModes(
	kind *constructs.Kind,
	interval time.Duration,
	bots measure.Bots,
	counts ...int,
) (loads []measure.Load) {
	for _, n := range counts {
		for _, w := range []measure.World{{}, {Cache: true}, {Cache: true, Workers: offloadWorkers}} {
			w.Terrain = flatPreset
			w.Constructs = kind
			w.Circuits = n
			w.LogicInterval = interval
			loads = append(loads, measure.Load{Name: kind.Name + ", " + w.Mode(), World: w, Bots: bots})
		}
	}
	return loads
}

// newArteagaLoads returns one row of the grid in Ron Arteaga's paper.
func newArteagaLoads(blocks int, counts ...int) []measure.Load {
	return withOffloadModes(constructs.Combs(blocks), 0, measure.Bots{Players: 100, Model: "walk", Area: 128}, counts...)
}

func newProcessorLoads(counts ...int) []measure.Load {
	return withOffloadModes(constructs.Processors(32_768), 250*time.Microsecond, twoBots, counts...)
}

func newComputerLoads(counts ...int) []measure.Load {
	return withOffloadModes(constructs.Computers(), 50*time.Microsecond, twoBots, counts...)
}

func newRegisterLoads(counts ...int) []measure.Load {
	return withOffloadModes(constructs.Registers(100), time.Millisecond, twoBots, counts...)
}

func newOffloadCPUGoal(loads []measure.Load) report.Goal {
	return report.Goal{Point: loads[2].Point(), Column: measure.LogicCPU, Bound: offloadGoal, ShareOf: loads[0].Point()}
}

func newChartByMode(name, title string, value table.Column, limit float64) report.Chart {
	return report.Chart{
		Name:    name,
		Title:   title,
		Drawing: report.Bars{Of: measure.Workload, By: measure.Mode, Value: value, Limit: limit},
	}
}

var offloadExperiment = experiment{
	name: "offload",
	plan: planSweep(
		newFullSweep(slices.Concat(
			newArteagaLoads(252, 50, 100, 200), newArteagaLoads(484, 50, 100, 200), newArteagaLoads(2015, 50, 100, 200),
			newProcessorLoads(20, 50, 200), newComputerLoads(40, 400), newRegisterLoads(10, 40),
		)).withTiming(15*time.Second, 15*time.Second, 1),
		newQuickSweep(
			slices.Concat(newArteagaLoads(2015, 200), newProcessorLoads(20)),
		).withTiming(10*time.Second, 4*time.Second, 1),
	),
	Layout: report.Layout{
		Title: "Simulating ahead",
		About: "The constructs named by their blocks are Arteaga's grid: each is different and repeats, at 20 ticks a " +
			"second among 100 players. One of them takes a few microseconds a tick, so the server neither caches nor sends " +
			"any, and the three ways differ there only by noise. The others never repeat and resemble no other. A processor " +
			"is a chip of 32,768 gates at 4,000 ticks a second, a computer the example CPU with a program of its own at " +
			"20,000, and a register about 10,000 gates that are all blocks, at 1,000. Local is the server alone, cache adds " +
			"its cache, and workers adds a broker and two workers. These share the server's machine, so they relieve its " +
			"process but add no cores: a load that the machine cannot carry stays slowed. The server's CPU for the " +
			"constructs is all that its process uses beyond what it did with the players alone.",
		Columns: []table.Column{
			measure.Tick.P99, measure.LogicRate, measure.LogicCPU, measure.WorkersCPU, measure.BrokerCPU,
			measure.ToWorkers, measure.FromWorkers, measure.ReplyDelay.P99, measure.ReplayedShare,
		},
		Goals: []report.Goal{
			newOffloadCPUGoal(newProcessorLoads(20)),
			newOffloadCPUGoal(newComputerLoads(40)),
			newOffloadCPUGoal(newRegisterLoads(10)),
		},
		Charts: []report.Chart{
			newChartByMode("server-cpu", "The server's CPU for the constructs", measure.LogicCPU, 0),
			newChartByMode("tick", "Tick time at p99", measure.Tick.P99, measure.TickLimit),
			newChartByMode("workers-cpu", "The workers' CPU", measure.WorkersCPU, 0),
			newChartByMode("traffic", "Traffic from the workers", measure.FromWorkers, 0),
		},
	},
}
