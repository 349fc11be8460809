// Package measure puts one load on one server and returns the figures of a window of time.
package measure

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"time"

	"gatecraft/client/bot"
	"gatecraft/experiments/constructs"
	"gatecraft/experiments/table"
	"gatecraft/net/conit"
	"gatecraft/terrain"
	"gatecraft/world"
)

// Load is all that one point asks of a server.
type Load struct {
	// Name tells it from the other loads of its experiment, whatever its numbers of players and circuits.
	Name string
	// Group, if set, is shared by the loads that differ only in their nodes, and asks for the columns that compare those.
	Group string
	World
	Bots
}

// World is how the server is started. But for Terrain and Cache, the zero values are the server's defaults.
type World struct {
	Terrain string
	// Circuits is for a terrain with a grid of them, and Layers is the most that a chunk holds.
	Circuits, Layers int
	LogicInterval    time.Duration
	NoLogic          bool
	Policy           conit.Policy
	// Budget is in kB a second, to all players together.
	Budget int
	// InProcess runs the server in this process, with no network between it and the bots.
	InProcess bool
	// Constructs, if set, are what Circuits counts. They are pasted once the bots have joined.
	Constructs *constructs.Kind
	// Cache lets the server replay constructs. Without it a figure is that of simulating every one.
	Cache bool
	// Workers is the number of worker processes, which come with a broker.
	Workers int
	// Nodes is the number of a cluster's nodes, which come with a broker. 0 is a single server.
	Nodes int
}

// Bots is who plays.
type Bots struct {
	Players int
	Model   string
	// Area is the side of their square, in blocks, and Radius how far they see, in chunks.
	Area, Radius int
	// Spacing, if there is no Area, gives each bot a square of that side, so that more of them are no more crowded.
	Spacing int
	// AtSpawn leaves them where they join. Otherwise they start spread over their square.
	AtSpawn bool
}

// Side returns the side of the bots' square, in blocks.
func (b Bots) Side() int {
	return cmp.Or(b.Area, int(float64(b.Spacing)*math.Sqrt(float64(b.Players))))
}

// Point names a load with its numbers.
func (l Load) Point() string {
	name := l.Name + " / " + formatCount(l.Players, "player")
	if l.Circuits > 0 {
		name += " / " + formatCount(l.Circuits, "circuit")
	}
	return name
}

func formatCount(n int, noun string) string {
	if n != 1 {
		noun += "s"
	}
	return fmt.Sprint(n, " ", noun)
}

// Check refuses a load that cannot be run.
func (l Load) Check() error {
	if area, _ := l.layOutCircuits(); l.Circuits > 0 && l.Constructs == nil && area == (terrain.Area{}) {
		return fmt.Errorf(
			"%d circuits fill no rectangle of at most %d chunks a side: choose a rounder number",
			l.Circuits,
			terrain.MaxAreaSide,
		)
	}
	return nil
}

// layOutCircuits lays out exactly w.Circuits circuits, in as many layers and then as square an area as it can.
func (w World) layOutCircuits() (area terrain.Area, layers int) {
	if w.Constructs != nil {
		return area, 0
	}
	for layers = cmp.Or(w.Layers, terrain.MaxCircuitLayers); layers > 0; layers-- {
		for z := int(math.Sqrt(float64(w.Circuits / layers))); z > 0; z-- {
			if x := w.Circuits / layers / z; x*z*layers == w.Circuits && x <= terrain.MaxAreaSide {
				return terrain.Area{X: x, Z: z}, layers
			}
		}
	}
	return terrain.Area{}, 0
}

// The columns that describe a load.
var (
	LoadName = table.Column{Name: "load", Label: "Load"}
	Group    = table.Column{Name: "group", Label: "Load and policy"}
	Players  = table.Column{Name: "players", Label: "Players"}
	Circuits = table.Column{Name: "circuits", Label: "Circuits"}
	Policy   = table.Column{Name: "policy", Label: "Policy"}
)

// describe returns a load's labels. Those of the world are empty if someone else started the server.
func (l Load) describe(ownServer bool) (row table.Row) {
	text := func(name, value string) { row.Set(table.Column{Name: name}, value) }
	number := func(name string, x float64) { row.SetNumber(table.Column{Name: name}, x) }
	row.Set(LoadName, l.Name)
	row.Set(Players, strconv.Itoa(l.Players))
	row.Set(Circuits, strconv.Itoa(l.Circuits))
	text("transport", "network")
	if l.InProcess {
		text("transport", "in-process")
	}
	text("model", l.Model)
	number("area_blocks", float64(l.Side()))
	number("radius_chunks", float64(cmp.Or(l.Radius, bot.DefaultRadius)))
	if !ownServer {
		return row
	}
	if l.Group != "" {
		row.Set(Group, l.Group)
		row.Set(Servers, l.Servers())
	}
	text("terrain", l.Terrain)
	if area, layers := l.layOutCircuits(); layers > 0 {
		text("circuit_area_chunks", area.String())
		number("circuit_layers", float64(layers))
	}
	if !l.NoLogic {
		number("logic_interval_ms", milli*cmp.Or(l.LogicInterval, world.Tick).Seconds())
	}
	row.Set(Policy, string(cmp.Or(l.Policy, conit.DefaultPolicy)))
	number("budget_kb_per_s", cmp.Or(float64(l.Budget), conit.DefaultBudget/kilo))
	return row
}
