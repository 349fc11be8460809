package experiments

import (
	"slices"
	"time"

	"gatecraft/experiments/measure"
	"gatecraft/experiments/report"
	"gatecraft/experiments/table"
	"gatecraft/net/conit"
)

// clusterGoal is the share of a single server's CPU that the busiest of four nodes may use.
const clusterGoal = 0.4

var (
	spreadOutLoad = measure.Load{
		Name:  "spread out",
		World: measure.World{Terrain: hillsPreset},
		Bots:  measure.Bots{Players: 400, Model: "yardstick", Area: 1024},
	}
	colocatedLoad = measure.Load{
		Name: "together", World: newPolicyLoad("", "").World, Bots: measure.Bots{Players: 200, Model: "yardstick", Area: 128},
	}
)

// withNodeCounts returns a load under a policy on some numbers of nodes. 0 is a single server.
func withNodeCounts(l measure.Load, policy conit.Policy, counts ...int) []measure.Load {
	l.Policy = policy
	l.Group = l.Name + ", " + string(policy)
	return varyLoads([]measure.Load{l}, counts, func(l *measure.Load, n int) {
		l.Nodes = n
		l.Name = l.Group + ", " + l.Servers()
	})
}

func listClusterLoads() (loads []measure.Load) {
	for _, load := range []measure.Load{spreadOutLoad, colocatedLoad} {
		for _, name := range conit.PolicyNames {
			loads = append(loads, withNodeCounts(load, conit.Policy(name), 0, 1, 2, 4)...)
		}
	}
	return loads
}

func newChartByServers(name, title string, value table.Column) report.Chart {
	return report.Chart{
		Name:    name,
		Title:   title,
		Drawing: report.Bars{Of: measure.Group, By: measure.Servers, Value: value},
	}
}

var singleAndFourNodeLoads = withNodeCounts(spreadOutLoad, conit.DefaultPolicy, 0, 4)

var clusterExperiment = experiment{
	name: "cluster",
	plan: planSweep(
		newFullSweep(listClusterLoads()).withTiming(10*time.Second, 15*time.Second, 1),
		newQuickSweep(
			slices.Concat(singleAndFourNodeLoads, withNodeCounts(colocatedLoad, conit.DefaultPolicy, 0, 4)),
		).withTiming(6*time.Second, 6*time.Second, 1),
	),
	Layout: report.Layout{
		Title: "One world on several nodes",
		About: "Players walk and build, spread out over 1,024 blocks square of hills or together in 128 blocks square of " +
			"busy circuits. A single server has no broker. On two and four nodes, delays and errors are those between " +
			"players on different nodes, and ticks are the slowest node's. All processes share one machine, so nodes " +
			"relieve each other but add no cores and no network.",
		Columns: []table.Column{
			measure.Tick.P99,
			measure.BusiestCPU,
			measure.MeanNodeCPU,
			measure.OwnerCPU,
			measure.BrokerCPU,
			measure.ToBroker,
			measure.AvatarBytes,
			measure.EditDelay.P50,
			measure.EditDelay.P99,
			measure.FlipDelay.P50,
			measure.MoveDelay.P50,
			measure.NearError.P99,
		},
		Goals: []report.Goal{
			// A starved node uses little CPU, so the share means something only if both loads were served.
			{Point: singleAndFourNodeLoads[0].Point(), Column: table.Supported},
			{Point: singleAndFourNodeLoads[1].Point(), Column: table.Supported},
			{
				Point:   singleAndFourNodeLoads[1].Point(),
				Column:  measure.BusiestCPU,
				Bound:   clusterGoal,
				ShareOf: singleAndFourNodeLoads[0].Point(),
			},
		},
		Charts: []report.Chart{
			newChartByServers("cpu", "The busiest node's CPU", measure.BusiestCPU),
			newChartByServers("traffic", "Traffic from the nodes to the broker", measure.ToBroker),
			newChartByServers("avatars", "The avatars' part of that traffic", measure.AvatarBytes),
			newChartByServers("edit-delay", "From an edit to another player's seeing it", measure.EditDelay.P50),
			newChartByServers("flip-delay", "From a flip to another player's seeing it", measure.FlipDelay.P50),
			newChartByServers("move-delay", "From a first step to another player's seeing it", measure.MoveDelay.P50),
		},
	},
}
