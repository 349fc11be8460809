package logic

import (
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// constructTable holds the running constructs. It is the [compile.Runtime] and the [speculation.Scheduler] of a Sim.
type constructTable struct {
	arena      *kernel.Arena
	speculator *speculation.Speculator
	// byID and accountIDs are indexed by kernel.ConstructID. accountIDs has no pointers, so a snapshot copies it quickly.
	byID       []construct
	accountIDs []world.PlayerID
	accounts   accountTable
	counts     Counts
	// backoffExponent is the highest of the constructs that were last freed. Their replacements inherit it.
	backoffExponent uint8
}

func newConstructTable() *constructTable {
	return &constructTable{
		arena:      kernel.NewArena(),
		speculator: speculation.NewSpeculator(speculation.Config{}),
		byID:       make([]construct, 1),
		accountIDs: make([]world.PlayerID, 1),
		accounts:   accountTable{byID: map[world.PlayerID]*account{}},
	}
}

// Load chooses the kernel for compiled, loads it and wakes it.
func (t *constructTable) Load(compiled compile.Construct) (placement kernel.Placement) {
	g := compiled.Graph
	loaded := construct{
		account:     t.accounts.getOrCreate(compiled.Account),
		gateCount:   int32(compiled.GateCount),
		sourceCount: int32(compiled.SourceCount),
		hasClock:    hasSource(g, world.Clock),
		hasButton:   hasSource(g, world.Button),
		chipCount:   int32(len(g.Chips)),
		isStateful:  compiled.HasModules || compiled.Speed != 0,
	}
	if compiled.Speed == 0 && !compiled.ForceEventDriven && kernel.FitsSmall(g) {
		placement = t.arena.LoadSmall(g)
		loaded.listIndex = uint8(t.arena.GetSmallClass(placement.ID))
	} else {
		e := &eventDrivenConstruct{speed: compiled.Speed}
		e.kernel, placement = t.arena.LoadEventDriven(g)
		e.runner = speculation.NewRunner(e.kernel, t.backoffExponent)
		loaded.eventDriven = e
		loaded.listIndex = eventDrivenList
		loaded.isStateful = loaded.isStateful || loaded.hasClock || loaded.hasButton
	}
	t.insertConstruct(placement.ID, loaded)
	t.counts.addConstruct(&loaded, 1)
	t.wakeConstruct(placement.ID)
	return placement
}

// adoptConstruct moves the construct sourceID of source to t, and returns its id in t. It is asleep and not counted.
func (t *constructTable) adoptConstruct(source *constructTable, sourceID kernel.ConstructID) kernel.ConstructID {
	adopted := source.byID[sourceID]
	adopted.account = t.accounts.getOrCreate(adopted.account.id)
	adopted.awakeIndex = 0
	var eventDriven *kernel.EventDriven
	if adopted.eventDriven != nil {
		eventDriven = adopted.eventDriven.kernel
	}
	id := t.arena.Adopt(source.arena, sourceID, eventDriven)
	t.insertConstruct(id, adopted)
	return id
}

// insertConstruct records c, which is asleep and is in the arena as id.
func (t *constructTable) insertConstruct(id kernel.ConstructID, c construct) {
	if missing := int(id) + 1 - len(t.byID); missing > 0 {
		t.byID = slices.Grow(t.byID, missing)[:id+1]
		t.accountIDs = slices.Grow(t.accountIDs, missing)[:id+1]
	}
	t.byID[id] = c
	t.accountIDs[id] = c.account.id
	c.account.chipCount += int(c.chipCount)
}

// removeConstruct frees the construct id, which must not be counted or speculated.
func (t *constructTable) removeConstruct(id kernel.ConstructID) {
	t.sleepConstruct(id)
	c := &t.byID[id]
	c.account.chipCount -= int(c.chipCount)
	*c = construct{}
	t.arena.Free(id)
}

// lockConstruct stops the construct id for a [Task].
func (t *constructTable) lockConstruct(id kernel.ConstructID) {
	t.sleepConstruct(id)
	t.byID[id].isLocked = true
}

// hasSource reports whether g has a switch, a button or a clock of the given kind.
func hasSource(g *graph.Graph, kind world.Kind) bool {
	return slices.ContainsFunc(g.Drivers[g.GateCount:], func(d graph.Driver) bool { return d.Kind == kind })
}

// Free implements [compile.Runtime].
func (t *constructTable) Free(ids []kernel.ConstructID) {
	t.backoffExponent = 0
	for _, id := range ids {
		c := &t.byID[id]
		t.counts.addConstruct(c, -1)
		if c.eventDriven != nil {
			t.backoffExponent = max(t.backoffExponent, t.speculator.StopSpeculation(&c.eventDriven.runner))
		}
		t.removeConstruct(id)
	}
}

// Settings implements [compile.Runtime].
func (t *constructTable) Settings(id kernel.ConstructID) (world.PlayerID, world.Speed) {
	return t.accountIDs[id], t.byID[id].speed()
}

// On implements [compile.Runtime].
func (t *constructTable) On(signal Signal) bool { return t.arena.On(signal) }

// ReadDriverState implements [compile.Runtime].
func (t *constructTable) ReadDriverState(slot compile.Slot, driver *graph.Driver) {
	role := driver.Kind.Role()
	driver.On = role.Drives() && t.arena.On(slot.Signal)
	e := t.byID[slot.Owner].eventDriven
	if e != nil && e.runner.IsStale() {
		e.runner.MaterializeState()
	}
	switch {
	case role == world.RoleFlipFlop:
		driver.LastClock = toClockSample(t.arena.Words()[slot.Signal.WordIndex()].LastClock&slot.Signal.Mask() != 0)
	case role.IsTimed() && e == nil:
		timer := t.arena.GetSmallTimer(slot.Signal)
		driver.Every = timer.Every
		driver.Elapsed = timer.Elapsed
	case role.IsTimed():
		timer := e.kernel.TimerOf(slot.Signal)
		driver.Every = timer.Every
		driver.Elapsed = timer.Elapsed
	}
}

func toClockSample(on bool) world.ClockSample {
	if on {
		return world.ClockWasOn
	}
	return world.ClockWasOff
}

// ModuleState implements [compile.Runtime].
func (t *constructTable) ModuleState(owner kernel.ConstructID, module compile.Module) world.State {
	e := t.byID[owner].eventDriven
	if e != nil {
		e.runner.MaterializeState()
	}
	return t.readModuleState(e, module)
}

// readModuleState returns the state of module in e. That of a running chip is exact only if e is not stale.
func (t *constructTable) readModuleState(e *eventDrivenConstruct, module compile.Module) world.State {
	if module.IsRunningChip {
		return world.State{ChipState: e.kernel.Chips().State(module.ChipIndex)}
	}
	return world.State{Value: t.arena.Value(module.Bits), ChipState: module.SavedState}
}

// SampleClock implements [compile.Runtime].
func (t *constructTable) SampleClock(slot compile.Slot) {
	t.arena.SetLastClock(slot.Signal, t.readClockLevel(slot))
}

// readClockLevel returns the level on the clock input of the flip-flop in slot.
func (t *constructTable) readClockLevel(slot compile.Slot) bool {
	if e := t.byID[slot.Owner].eventDriven; e != nil {
		return e.kernel.ClockLevel(slot.Signal)
	}
	return t.arena.GetSmallClockLevel(slot.Signal)
}

// Demand implements [speculation.Scheduler].
func (t *constructTable) Demand(id kernel.ConstructID, logicTicks int) speculation.Demand {
	c := &t.byID[id]
	return speculation.Demand{
		Ticks:    c.eventDriven.countDueTicks(logicTicks),
		TopSpeed: c.speed() == world.TopSpeed,
		Awake:    c.isAwake(),
	}
}

// SetTickCost implements [speculation.Scheduler].
func (t *constructTable) SetTickCost(id kernel.ConstructID, work int64) {
	t.byID[id].eventDriven.tickCost = float64(work)
}

// wakeConstruct makes the scheduler run the construct id, unless it is paused.
func (t *constructTable) wakeConstruct(id kernel.ConstructID) {
	c := &t.byID[id]
	if c.isAwake() || c.speed() == world.Paused {
		return
	}
	list := &c.getAwakeList().ids
	*list = append(*list, id)
	c.awakeIndex = int32(len(*list))
	if e := c.eventDriven; e != nil {
		// Its activity is unknown, so budget for a change in every lane.
		e.tickCost = float64(len(e.kernel.Words())) * 64
	}
	t.accounts.markActive(c.account)
}

// sleepConstruct removes the construct id from its awake list, and moves the last entry of the list to its index.
func (t *constructTable) sleepConstruct(id kernel.ConstructID) {
	c := &t.byID[id]
	if !c.isAwake() {
		return
	}
	list := &c.getAwakeList().ids
	last := (*list)[len(*list)-1]
	(*list)[c.awakeIndex-1] = last
	t.byID[last].awakeIndex = c.awakeIndex
	*list = (*list)[:len(*list)-1]
	c.awakeIndex = 0
}

// runUnscheduled runs the event-driven construct e outside the scheduled runs, which invalidates its speculation.
// The work of the invalidation is not part of result.
func (t *constructTable) runUnscheduled(
	e *eventDrivenConstruct, options kernel.RunOptions,
) (result kernel.Result, invalidationWork int64) {
	invalidationWork = t.speculator.InvalidateSpeculation(&e.runner)
	if !options.StopTimers {
		// The marks of fast lanes are for viewers, who see only the ticks in which the clocks run.
		e.kernel.BeginRun()
	}
	options.Sampler = e.probes.sampler()
	return e.kernel.RunTicks(options), invalidationWork
}
