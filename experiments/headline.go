package experiments

import (
	"slices"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
	"gatecraft/net/conit"
)

var (
	spreadLoad = withPlayers(yardstickLoads, 500)[0]
	crowdLoad  = measure.Load{
		Name:  "crowd",
		World: measure.World{Terrain: hillsPreset},
		Bots:  measure.Bots{Players: 500, Model: "walk", Area: 32, AtSpawn: true},
	}
	voxelsimLoad      = withPlayers([]measure.Load{{Name: "voxelsim", World: voxelsimWorld, Bots: voxelsimBots}}, 100)[0]
	defaultPolicyLoad = newPolicyLoad("default policy", "")
	zeroBoundsLoad    = newPolicyLoad("zero bounds", conit.Zero)
)

func listHeadlineLoads(yardstickPlayers ...int) []measure.Load {
	return slices.Concat(
		withPlayers(yardstickLoads, yardstickPlayers...),
		[]measure.Load{crowdLoad, voxelsimLoad, defaultPolicyLoad, zeroBoundsLoad},
	)
}

func newBarsByPoint(value table.Column, limit float64) report.Bars {
	return report.Bars{Of: table.Point, Value: value, Limit: limit}
}

var headlineExperiment = experiment{
	name: "headline",
	plan: planSweep(
		newFullSweep(listHeadlineLoads(500, 750, 1000, 1250, 1500)).withTiming(8*time.Second, 20*time.Second, 3),
		newQuickSweep(listHeadlineLoads(500)).withTiming(5*time.Second, 5*time.Second, 1),
	),
	Layout: report.Layout{
		Title: "The headline loads",
		About: "Yardstick: bots that travel and build in a square of 256 blocks, on busy circuits at 20 logic ticks a " +
			"second. Crowd: bots that all join at once and walk in a square of 32 blocks. Voxelsim: that paper's load, with " +
			"logic once a second. The last two set the default conit policy against zero bounds, with bots that walk in a " +
			"square of 128 blocks.",
		Columns: listServiceColumns(
			measure.FlipDelay.P99,
			measure.Dropped,
			measure.ServerCPU,
			measure.ServerMemory,
			measure.SentEach,
			measure.BotsCPU,
		),
		Goals: []report.Goal{
			{Point: spreadLoad.Point(), Column: table.Supported},
			{Point: spreadLoad.Point(), Column: measure.Tick.P99, Bound: 25},
			{Point: spreadLoad.Point(), Column: measure.ServerMemory, Bound: 500},
			{Point: crowdLoad.Point(), Column: table.Supported},
			{Point: crowdLoad.Point(), Column: measure.JoinTime, Bound: 10},
			{Point: voxelsimLoad.Point(), Column: measure.ServerCPU, Bound: 0.3},
			{Point: voxelsimLoad.Point(), Column: measure.ServerMemory, Bound: 150},
			{Point: voxelsimLoad.Point(), Column: measure.SentEach, Bound: 5},
			{Point: defaultPolicyLoad.Point(), Column: measure.Sent, Bound: 0.15, ShareOf: zeroBoundsLoad.Point()},
			{Point: defaultPolicyLoad.Point(), Column: measure.NearStaleness.Max, Bound: nearStalenessGoal},
		},
		Charts: []report.Chart{
			{Name: "tick", Title: "Tick time at p99", Drawing: newBarsByPoint(measure.Tick.P99, measure.TickLimit)},
			{Name: "delay", Title: delayChart.Title, Drawing: newBarsByPoint(measure.EditDelay.P99, measure.EditDelayLimit)},
			{Name: "cpu", Title: "The server's CPU", Drawing: newBarsByPoint(measure.ServerCPU, 0)},
			{Name: "traffic", Title: "Traffic to each player", Drawing: newBarsByPoint(measure.SentEach, 0)},
			systemsChart,
		},
	},
}
