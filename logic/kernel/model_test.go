package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/graph"
	"gatecraft/world"
)

// graphModel runs a graph without chips, one signal at a time. It shares no code with the kernels.
type graphModel struct {
	graph   *graph.Graph
	drivers []graph.Driver
	// changeCounts counts the changes of each source in the present run.
	changeCounts []int
}

// computeLevels returns the level of each source.
func (m *graphModel) computeLevels() []bool {
	levels := []bool{false}
	for _, driver := range m.drivers {
		levels = append(levels, driver.On)
	}
	for _, sources := range m.graph.Joins {
		levels = append(levels, slices.ContainsFunc(sources, func(s graph.Source) bool { return levels[s] }))
	}
	return levels
}

func (m *graphModel) runTick() {
	before := m.computeLevels()
	for lane, sources := range m.graph.GateInputs {
		driver := &m.drivers[lane]
		a, b := before[sources[0]], before[sources[1]]
		if driver.Kind != world.DFF {
			driver.On = driver.Kind.Spec().Truth>>(toBit(a)+2*toBit(b))&1 != 0
			continue
		}
		if b && driver.LastClock != world.ClockWasOn {
			driver.On = a
		}
		driver.LastClock = map[bool]world.ClockSample{false: world.ClockWasOff, true: world.ClockWasOn}[b]
	}
	for lane := range m.drivers {
		if driver := &m.drivers[lane]; driver.Kind == world.Clock || driver.Kind == world.Button && driver.On {
			driver.Elapsed = (driver.Elapsed + 1) % driver.Every
			driver.On = driver.On != (driver.Elapsed == 0)
		}
	}
	for source, on := range m.computeLevels() {
		m.changeCounts[source] += int(toBit(on != before[source]))
	}
}

// newGatedGraph returns a random graph with clocks, buttons and nested joins. Its last driver is a switch that turns
// most of its activity on and off.
func newGatedGraph(random *rand.Rand, gateCount int) *graph.Graph {
	kinds := []world.Kind{world.Xor, world.Xnor, world.Nand, world.Nor, world.DFF}
	g := &graph.Graph{}
	for lane := range gateCount {
		kind := kinds[random.IntN(len(kinds))]
		if lane%2 == 0 {
			kind = world.And
		}
		g.AddDriver(graph.Driver{Kind: kind, On: random.IntN(2) == 0})
	}
	for range random.IntN(5) {
		every := 1 + random.Uint32N(1+random.Uint32N(12))
		g.AddDriver(graph.Driver{Kind: []world.Kind{world.Clock, world.Button}[random.IntN(2)], Every: every})
	}
	enable := g.AddDriver(graph.Driver{Kind: world.Switch, On: true})
	pickSource := func() graph.Source { return graph.Source(random.IntN(g.LaneCount + len(g.Joins) + 1)) }
	for range random.IntN(1 + gateCount/2) {
		g.Or(g.Or(pickSource(), pickSource(), len(g.Joins)), pickSource(), len(g.Joins)+1)
	}
	pickGatedSource := func() graph.Source { return graph.LaneSource(random.IntN(gateCount) &^ 1) }
	for lane := range gateCount {
		inputs := [2]graph.Source{pickGatedSource(), pickGatedSource()}
		if lane%2 == 0 {
			inputs = [2]graph.Source{pickSource(), enable}
		}
		g.GateInputs = append(g.GateInputs, inputs)
	}
	return g
}

// testConstruct is a graph in either kernel. It is loaded into one arena, and adopted by another.
type testConstruct struct {
	arena       *Arena
	placement   Placement
	eventDriven *EventDriven
}

func loadTestConstruct(g *graph.Graph, isSmall bool, target *Arena) *testConstruct {
	c := &testConstruct{arena: target}
	source := NewArena()
	if isSmall {
		c.placement = source.LoadSmall(g)
	} else {
		c.eventDriven, c.placement = source.LoadEventDriven(g)
	}
	c.placement.ID = target.Adopt(source, c.placement.ID, c.eventDriven)
	return c
}

func (c *testConstruct) setInput(lane int, on bool) {
	signal := c.placement.Signal(graph.LaneSource(lane))
	if c.eventDriven == nil {
		c.arena.SetSmallInputs(signal.WordIndex(), signal.Mask(), -toBit(on), true)
		c.arena.PropagateSmallJoins(c.placement.ID)
	} else {
		c.eventDriven.SetInputs(signal.WordIndex(), signal.Mask(), -toBit(on))
		c.eventDriven.PropagateJoins()
	}
}

func (c *testConstruct) runTicks(tickCount int) {
	switch {
	case c.eventDriven == nil && tickCount == 1:
		c.arena.TickSmall([]ConstructID{c.placement.ID}, nil)
	case c.eventDriven == nil:
		c.arena.RunSmall(c.placement.ID, tickCount, false)
	default:
		c.eventDriven.BeginRun()
		c.eventDriven.RunTicks(RunOptions{Ticks: tickCount, Allowance: Unlimited})
	}
}

func (c *testConstruct) assertMatchesModel(t *testing.T, m *graphModel) {
	t.Helper()
	for source, expectedOn := range m.computeLevels() {
		signal := c.placement.Signal(graph.Source(source))
		isFast := c.arena.Words()[signal.WordIndex()].Fast&signal.Mask() != 0
		if c.arena.On(signal) != expectedOn || isFast != (m.changeCounts[source] > 1) {
			t.Fatalf("source %d of %d has level %v and fast %v, expected level %v after %d changes",
				source, len(m.changeCounts), c.arena.On(signal), isFast, expectedOn, m.changeCounts[source])
		}
	}
	for lane, driver := range m.drivers {
		if !driver.Kind.Role().IsTimed() {
			continue
		}
		getTimer := c.arena.GetSmallTimer
		if c.eventDriven != nil {
			getTimer = c.eventDriven.TimerOf
		}
		timer := getTimer(c.placement.Signal(graph.LaneSource(lane)))
		if timer.Every != driver.Every || timer.Elapsed != driver.Elapsed {
			t.Fatalf("lane %d has timer %+v, expected that of %+v", lane, timer, driver)
		}
	}
}

func (c *testConstruct) assertClockLevels(t *testing.T, m *graphModel) {
	t.Helper()
	getClockLevel := c.arena.GetSmallClockLevel
	if c.eventDriven != nil {
		getClockLevel = c.eventDriven.ClockLevel
	}
	levels := m.computeLevels()
	for lane, sources := range m.graph.GateInputs {
		if actual := getClockLevel(c.placement.Signal(graph.LaneSource(lane))); actual != levels[sources[1]] {
			t.Fatalf("input b of lane %d has level %v, expected %v", lane, actual, !actual)
		}
	}
}

func TestKernelsMatchGraphModel(t *testing.T) {
	arena := NewArena()
	modeSwitchCounts := map[bool]int{}
	for seed := range uint64(120) {
		random := rand.New(rand.NewPCG(seed, 1))
		g := newGatedGraph(random, 1+random.IntN([]int{60, 200, 200, 200, 700, 3000}[seed%6]))
		m := &graphModel{g, slices.Clone(g.Drivers), make([]int, g.JoinSource(len(g.Joins)))}
		constructs := []*testConstruct{loadTestConstruct(g, false, arena)}
		if FitsSmall(g) {
			constructs = append(constructs, loadTestConstruct(g, true, arena))
		}
		mode := &constructs[0].eventDriven.dense
		for range 12 {
			lane := g.GateCount + random.IntN(len(g.Drivers)-g.GateCount)
			if driver := &m.drivers[lane]; driver.Kind != world.Clock {
				driver.On = !driver.On || driver.Kind == world.Button && random.IntN(2) == 0
				driver.Elapsed = 0
				for _, c := range constructs {
					c.setInput(lane, driver.On)
				}
			}
			tickCount := 1 + random.IntN(1+random.IntN(60))
			clear(m.changeCounts)
			for range tickCount {
				m.runTick()
			}
			wasDense := mode.isActive
			for _, c := range constructs {
				c.runTicks(tickCount)
				c.assertMatchesModel(t, m)
			}
			modeSwitchCounts[mode.isActive] += int(toBit(mode.isActive != wasDense))
		}
		for _, c := range constructs {
			c.assertClockLevels(t, m)
			c.runTicks(1)
			if random.IntN(2) == 0 {
				arena.Free(c.placement.ID)
			}
		}
	}
	if gatherBlockCost < portableBlockCost && (modeSwitchCounts[true] < 10 || modeSwitchCounts[false] < 3) {
		t.Errorf("dense mode was entered %d and left %d times, expected at least 10 and 3",
			modeSwitchCounts[true], modeSwitchCounts[false])
	}
}
