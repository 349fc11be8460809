package experiments

import (
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
	"gatecraft/net/conit"
)

// nearStalenessGoal is how stale, in milliseconds, what is within 16 blocks of a player may be.
const nearStalenessGoal = 100

// newPolicyLoad is 200 players on 16×16 chunks of busy circuits, 4 layers deep. No policy stands for the server's
// default.
func newPolicyLoad(name string, policy conit.Policy) measure.Load {
	return measure.Load{
		Name:  name,
		World: measure.World{Terrain: busyPreset, Circuits: 16 * 16 * 4, Layers: 4, Policy: policy},
		Bots:  measure.Bots{Players: 200, Model: "walk", Area: 128},
	}
}

func listPolicyLoads() (loads []measure.Load) {
	for _, name := range conit.PolicyNames {
		loads = append(loads, newPolicyLoad(name, conit.Policy(name)))
	}
	return loads
}

func newBarsByPolicy(value table.Column, limit float64) report.Bars {
	return report.Bars{Of: measure.LoadName, By: measure.Players, Value: value, Limit: limit}
}

var conitsExperiment = experiment{
	name: "conits",
	plan: planSweep(
		newFullSweep(withPlayers(listPolicyLoads(), 50, 100, 200)).withTiming(10*time.Second, 15*time.Second, 2),
		newQuickSweep(listPolicyLoads()).withTiming(5*time.Second, 5*time.Second, 1),
	),
	Layout: report.Layout{
		Title: "Conit policies",
		About: "Players walk in a square of 128 blocks, on 16×16 chunks of busy circuits in 4 layers. Zero bounds send " +
			"everything in range on every tick, and static ones follow distance. The other three steer toward a budget. The " +
			"consistency area is the staleness that a policy allowed, over the window. The real inconsistency is how long " +
			"updates did wait, and how far from their true places players were shown.",
		Columns: listServiceColumns(
			measure.Sent,
			measure.Area,
			measure.NearStaleness.Max,
			measure.FarStaleness.P99,
			measure.NearError.P99,
			measure.FarError.P99,
		),
		Charts: []report.Chart{
			{Name: "traffic", Title: "Traffic to all players", Drawing: newBarsByPolicy(measure.Sent, 0)},
			{Name: "area", Title: "Inconsistency allowed", Drawing: newBarsByPolicy(measure.Area, 0)},
			{
				Name:    "staleness-near",
				Title:   "Real staleness nearby",
				Drawing: newBarsByPolicy(measure.NearStaleness.Max, nearStalenessGoal),
			},
			{
				Name:    "staleness-far",
				Title:   "Real staleness beyond 16 blocks",
				Drawing: newBarsByPolicy(measure.FarStaleness.P99, 0),
			},
			{Name: "error-near", Title: "Real error in positions nearby", Drawing: newBarsByPolicy(measure.NearError.P99, 0)},
			{
				Name:    "error-far",
				Title:   "Real error in positions beyond 16 blocks",
				Drawing: newBarsByPolicy(measure.FarError.P99, 0),
			},
		},
	},
}
