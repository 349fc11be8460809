package logic

import (
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// frozenState is the state of some constructs at one moment. It copies only the state of those that are not locked. The
// rest of the work is left to finishState, on any goroutine, which must precede every read.
type frozenState struct {
	// arenaWords is shared with the arena, so finishState reads only those of locked constructs. The same holds for
	// accountIDs without copyUnlockedWords.
	arenaWords  []kernel.Word
	words       []wordLevels
	accountIDs  []world.PlayerID
	smallTimers []kernel.Timer
	// constructs lists those that are locked or have state outside the fields above.
	constructs []frozenConstruct
	// deferred has the states of the constructs that were being replayed, which are still to be computed.
	deferred []speculation.DeferredState

	// finishState sets byID, and timers for every clock and button that has a countdown.
	byID   map[kernel.ConstructID]*frozenConstruct
	timers map[Signal]kernel.Timer
	// hasSpeeds is set if the speed of any construct is not 0.
	hasSpeeds bool
}

type wordLevels struct{ on, lastClock uint64 }

type frozenConstruct struct {
	id        kernel.ConstructID
	chipCount int32
	// lockedWordCount is the number of its words if it is locked, and otherwise 0.
	lockedWordCount int32
	// modules is set only for a Snapshot.
	modules *compile.ModuleTable
	// locked is the construct itself, if finishState is to set state from it. Both are nil for a small construct.
	locked *eventDrivenConstruct
	state  *constructState
}

// constructState is what an event-driven construct has outside its words.
type constructState struct {
	speed  world.Speed
	timers []kernel.Timer
	chips  []world.ChipState
}

// newFrozenState returns a state without constructs, with the capacity for constructCount.
func newFrozenState(constructs *constructTable, constructCount int) *frozenState {
	return &frozenState{
		arenaWords:  constructs.arena.Words(),
		accountIDs:  constructs.accountIDs,
		smallTimers: slices.Clone(constructs.arena.SmallTimers()),
		constructs:  make([]frozenConstruct, 0, constructCount),
		deferred:    slices.Collect(constructs.speculator.DeferredStates),
	}
}

// copyUnlockedWords adds the words and the accounts of all constructs that are not locked.
func (s *frozenState) copyUnlockedWords(constructs *constructTable) {
	s.accountIDs = slices.Clone(s.accountIDs)
	s.words = make([]wordLevels, len(s.arenaWords))
	var owner kernel.ConstructID
	isCopied := false
	for index := range s.arenaWords {
		word := &s.arenaWords[index]
		if word.Owner != owner {
			owner = word.Owner
			isCopied = owner != 0 && !constructs.byID[owner].isLocked
		}
		if isCopied {
			s.words[index] = wordLevels{word.On, word.LastClock}
		}
	}
}

// addConstruct adds the construct id. If it is locked, it must stay so until finishState has returned.
func (s *frozenState) addConstruct(constructs *constructTable, id kernel.ConstructID, modules *compile.ModuleTable) {
	c := &constructs.byID[id]
	frozen := frozenConstruct{id: id, modules: modules, chipCount: c.chipCount}
	if c.isLocked {
		frozen.locked = c.eventDriven
		frozen.lockedWordCount = int32(len(constructs.arena.ConstructWords(id)))
	} else if c.eventDriven != nil {
		frozen.copyState(c.eventDriven, c.eventDriven.runner.IsStale())
	}
	s.constructs = append(s.constructs, frozen)
}

// copyState reads the state of e. If isStale is set, only its speed is up to date.
func (c *frozenConstruct) copyState(e *eventDrivenConstruct, isStale bool) {
	state := &constructState{speed: e.speed}
	c.state = state
	if isStale {
		return
	}
	state.timers = slices.Clone(e.kernel.Timers())
	state.chips = make([]world.ChipState, c.chipCount)
	for index := range state.chips {
		state.chips[index] = e.kernel.Chips().State(index)
	}
}

// finishState reads the locked constructs, and computes the state of those that were being replayed.
func (s *frozenState) finishState() {
	s.byID = make(map[kernel.ConstructID]*frozenConstruct, len(s.constructs))
	s.timers = map[Signal]kernel.Timer{}
	s.indexTimers(0, s.smallTimers)
	if s.words == nil {
		s.words = make([]wordLevels, len(s.arenaWords))
	}
	isStale := map[kernel.ConstructID]bool{}
	for _, deferred := range s.deferred {
		isStale[deferred.ID] = true
	}
	for index := range s.constructs {
		c := &s.constructs[index]
		for offset := range int(c.lockedWordCount) {
			word := &s.arenaWords[int(c.id)+offset]
			s.words[int(c.id)+offset] = wordLevels{word.On, word.LastClock}
		}
		if c.locked != nil {
			c.copyState(c.locked, isStale[c.id])
			c.locked = nil
		}
		s.byID[c.id] = c
		if c.state != nil {
			s.indexTimers(c.id, c.state.timers)
			s.hasSpeeds = s.hasSpeeds || c.state.speed != 0
		}
	}
	for _, deferred := range s.deferred {
		if c := s.byID[deferred.ID]; c != nil {
			s.applyReplayedState(c, deferred.Compute())
		}
	}
	s.deferred = nil
	s.arenaWords = nil
}

func (s *frozenState) applyReplayedState(c *frozenConstruct, state kernel.State) {
	for index, lastClock := range state.LastClockWords {
		s.words[int(c.id)+index].lastClock = lastClock
	}
	s.indexTimers(c.id, state.Timers)
	c.state.chips = state.Chips
}

// indexTimers adds timers, whose lanes count from the word firstWord, to s.timers.
func (s *frozenState) indexTimers(firstWord kernel.ConstructID, timers []kernel.Timer) {
	for _, timer := range timers {
		if timer.Every > 1 {
			s.timers[Signal(uint32(firstWord)<<6+timer.Lane)] = timer
		}
	}
}

func (s *frozenState) getSpeed(id kernel.ConstructID) world.Speed {
	if c := s.byID[id]; c != nil && c.state != nil {
		return c.state.speed
	}
	return 0
}

// Settings implements [compile.Runtime].
func (s *frozenState) Settings(id kernel.ConstructID) (world.PlayerID, world.Speed) {
	return s.accountIDs[id], s.getSpeed(id)
}

// On implements [compile.Runtime].
func (s *frozenState) On(signal Signal) bool {
	return s.words[signal.WordIndex()].on&signal.Mask() != 0
}

// ReadDriverState implements [compile.Runtime].
func (s *frozenState) ReadDriverState(slot compile.Slot, driver *graph.Driver) {
	role := driver.Kind.Role()
	driver.On = role.Drives() && s.On(slot.Signal)
	switch {
	case role == world.RoleFlipFlop:
		driver.LastClock = toClockSample(s.words[slot.Signal.WordIndex()].lastClock&slot.Signal.Mask() != 0)
	case role.IsTimed():
		timer := s.timers[slot.Signal]
		driver.Every = max(timer.Every, 1)
		driver.Elapsed = timer.Elapsed
	}
}

// ModuleState implements [compile.Runtime].
func (s *frozenState) ModuleState(owner kernel.ConstructID, module compile.Module) world.State {
	if module.IsRunningChip {
		return world.State{ChipState: s.byID[owner].state.chips[module.ChipIndex]}
	}
	state := world.State{ChipState: module.SavedState}
	for bit, signal := range module.Bits {
		if s.On(signal) {
			state.Value |= 1 << bit
		}
	}
	return state
}
