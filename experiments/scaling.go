package experiments

import (
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
)

var (
	// twoBots is the fewest players between whom an edit's delay can be timed.
	twoBots = measure.Bots{Players: 2, Model: "walk", Area: 32}

	circuitKinds = []measure.Load{
		{Name: "reference", World: measure.World{Terrain: referencePreset}, Bots: twoBots},
		{Name: "busy", World: measure.World{Terrain: busyPreset}, Bots: twoBots},
	}

	voxelsimBots  = measure.Bots{Model: "walk", Area: 32}
	voxelsimWorld = measure.World{Terrain: referencePreset, Circuits: 72, Layers: 2, LogicInterval: time.Second}
	voxelsimLoads = []measure.Load{
		{Name: "flat without logic", World: measure.World{Terrain: flatPreset, NoLogic: true}, Bots: voxelsimBots},
		{Name: "flat", World: measure.World{Terrain: flatPreset, LogicInterval: time.Second}, Bots: voxelsimBots},
		{Name: "hills without logic", World: measure.World{Terrain: hillsPreset, NoLogic: true}, Bots: voxelsimBots},
		{Name: "hills", World: measure.World{Terrain: hillsPreset, LogicInterval: time.Second}, Bots: voxelsimBots},
		{Name: "reference", World: voxelsimWorld, Bots: voxelsimBots},
	}

	yardstickLoads = []measure.Load{
		{
			Name:  "yardstick",
			World: measure.World{Terrain: busyPreset, Circuits: 10_000},
			Bots:  measure.Bots{Model: "yardstick", Area: 256},
		},
	}

	explorerBots  = measure.Bots{Model: "explorer", Spacing: 160}
	explorerLoads = []measure.Load{
		{Name: "flat", World: measure.World{Terrain: flatPreset}, Bots: explorerBots},
		{Name: "hills", World: measure.World{Terrain: hillsPreset}, Bots: explorerBots},
	}
)

var circuitsExperiment = experiment{
	name: "circuits",
	plan: planSweep(
		newFullSweep(withCircuits(circuitKinds, 200, 1000, 10_000, 100_000, 320_000, 1_000_000)),
		newQuickSweep(withCircuits(circuitKinds, 200, 1000, 10_000, 100_000)),
	),
	Layout: report.Layout{
		Title: "More circuits",
		About: "Two players walk among more and more circuits of 32 gates, with logic at 20 ticks a second. Reference " +
			"circuits are Voxelsim's, in which most gates are quiet. Busy ones all differ, and at least 30% of their gates " +
			"switch on an average tick.",
		Columns: listServiceColumns(
			measure.Stage("evaluate").P99,
			measure.LogicRate,
			measure.ServerCPU,
			measure.ServerMemory,
		),
		Charts: []report.Chart{
			newTickChart(measure.Circuits),
			{Name: "memory", Title: "The server's memory", Drawing: report.Lines{
				X: measure.Circuits, Y: measure.ServerMemory, By: measure.LoadName, LogX: true, LogY: true,
			}},
			systemsChart, stagesChart,
		},
	},
}

var playersExperiment = experiment{
	name: "players",
	plan: planSweep(
		newFullSweep(withPlayers(voxelsimLoads, 25, 100, 200, 400)),
		newQuickSweep(withPlayers(voxelsimLoads, 20, 100)),
	),
	Layout: report.Layout{
		Title: "More players",
		About: "More and more players walk in a square of 32 blocks, on Voxelsim's five loads: flat ground and hills, " +
			"each with logic off and on, and 72 reference circuits. Logic ticks once a second, as it did there.",
		Columns: listServiceColumns(measure.Dropped, measure.ServerCPU, measure.BotsCPU),
		Charts: []report.Chart{
			newTickChart(measure.Players),
			{Name: "spikes", Title: "The longest tick", Drawing: newLineChart(measure.Players, measure.Tick.Max)},
			utilisationChart, delayChart, systemsChart, stagesChart,
		},
	},
}

var overheadExperiment = experiment{
	name: "overhead",
	plan: playersExperiment.plan,
	Layout: report.Layout{
		Title: "What server and clients use",
		About: "CPU, memory and traffic on Voxelsim's five loads. The clients are headless bots in one process, which " +
			"share the chunks that they all see and draw nothing. What the server sends is what they receive.",
		Columns: []table.Column{
			measure.Tick.P99,
			measure.EditDelay.P99,
			measure.ServerCPU,
			measure.ServerMemory,
			measure.BotsCPU,
			measure.BotsMemory,
			measure.Sent,
			measure.SentEach,
			measure.Received,
			measure.ReceivedEach,
		},
		Charts: []report.Chart{
			{Name: "server-cpu", Title: "The server's CPU", Drawing: newLineChart(measure.Players, measure.ServerCPU)},
			{
				Name:    "bots-cpu",
				Title:   "The CPU of all clients together",
				Drawing: newLineChart(measure.Players, measure.BotsCPU),
			},
			{Name: "server-memory", Title: "The server's memory", Drawing: newLineChart(measure.Players, measure.ServerMemory)},
			{
				Name:    "bots-memory",
				Title:   "The memory of all clients together",
				Drawing: newLineChart(measure.Players, measure.BotsMemory),
			},
			{Name: "sent", Title: "Traffic to each client", Drawing: newLineChart(measure.Players, measure.SentEach)},
			{Name: "received", Title: "Traffic from each client", Drawing: newLineChart(measure.Players, measure.ReceivedEach)},
		},
	},
}

var paretoExperiment = experiment{
	name: "pareto",
	plan: planSweep(
		newFullSweep(
			withPlayers(withCircuits(yardstickLoads, 1000, 100_000, 800_000), 100, 250, 500, 1000, 1500),
		).withTiming(6*time.Second, 10*time.Second, 2),
		newQuickSweep(withPlayers(withCircuits(yardstickLoads, 1000, 100_000), 50, 200, 500)),
	),
	Layout: report.Layout{
		Title: "Players against circuits",
		About: "Yardstick bots in a square of 256 blocks, on busy circuits at 20 logic ticks a second. The front joins " +
			"the supported points that no other beats on both counts. Where it runs along the edge of the grid, the limit " +
			"lies beyond what was tried.",
		Columns: listServiceColumns(measure.SlowedTicks, measure.ServerCPU, measure.ServerMemory, measure.BotsCPU),
		Charts: []report.Chart{
			{Name: "front", Title: "Supported loads", Drawing: report.Front{X: measure.Players, Y: measure.Circuits}},
			{Name: "tick", Title: "Tick time at p99", Drawing: report.Lines{
				X: measure.Players, Y: measure.Tick.P99, By: measure.Circuits, LogY: true, Limit: measure.TickLimit,
			}},
		},
	},
}

var terrainExperiment = experiment{
	name: "terrain",
	plan: planSweep(
		newFullSweep(withPlayers(explorerLoads, 50, 100, 200, 400, 800)).withTiming(10*time.Second, 15*time.Second, 3),
		newQuickSweep(withPlayers(explorerLoads, 50, 100, 200)),
	),
	Layout: report.Layout{
		Title: "Explorers against terrain",
		About: "Explorers start about 160 blocks apart and go straight ahead, so that the server must keep generating " +
			"terrain. One that comes to a column it has not been sent stands and waits. A column is 16 chunks.",
		Columns: listServiceColumns(
			measure.EditSamples,
			measure.ColumnRate,
			measure.TerrainWait,
			measure.ServerCPU,
			measure.ServerMemory,
			measure.SentEach,
		),
		Charts: []report.Chart{
			{Name: "columns", Title: "Terrain generated", Drawing: newLineChart(measure.Players, measure.ColumnRate)},
			{
				Name:    "waiting",
				Title:   "Explorers held up by terrain",
				Drawing: newLineChart(measure.Players, measure.TerrainWait),
			},
			newTickChart(measure.Players),
			{
				Name:    "cpu",
				Title:   "The server's CPU, generation included",
				Drawing: newLineChart(measure.Players, measure.ServerCPU),
			},
		},
	},
}

var (
	roamingBots    = measure.Bots{Model: "walk", Area: 1024}
	inProcessLoads = []measure.Load{
		{Name: "in-process flat", World: measure.World{Terrain: flatPreset, InProcess: true}, Bots: roamingBots},
		{
			Name:  "in-process busy",
			World: measure.World{Terrain: busyPreset, Circuits: 10_000, Layers: 1, InProcess: true},
			Bots:  roamingBots,
		},
	}
)

var engineExperiment = experiment{
	name: "engine",
	plan: planSweep(
		newFullSweep(withPlayers(inProcessLoads, 1000, 2000, 3000, 5000, 7500)).withTiming(15*time.Second, 15*time.Second, 2),
		newQuickSweep(withPlayers(inProcessLoads, 1000, 3000)).withTiming(6*time.Second, 6*time.Second, 1),
	),
	Layout: report.Layout{
		Title: "The engine's own limit, with the in-process transport",
		About: "These are not the players that a server carries over a network. Server and bots are one process, and " +
			"speak the real protocol with no packets, encryption or system calls. The bots walk in a square of 1,024 " +
			"blocks, on flat ground or with a busy circuit in every chunk.",
		Columns: listServiceColumns(measure.TickRate, measure.SharedCPU, measure.SharedMemory, measure.LateInput),
		Charts: retitleCharts(
			" (in-process transport)",
			newTickChart(measure.Players),
			delayChart,
			utilisationChart,
			systemsChart,
		),
	},
}

// retitleCharts labels charts that may be shown away from their experiment.
func retitleCharts(suffix string, charts ...report.Chart) []report.Chart {
	for i := range charts {
		charts[i].Title += suffix
	}
	return charts
}
