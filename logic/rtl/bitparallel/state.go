package bitparallel

// laneState is the state of up to laneCount copies.
//
// All lanes go through the phases together. That gives each the result that it would have alone, since a phase changes
// nothing in a lane that has completed it.
type laneState struct {
	program *Program
	// usedLanes marks the lanes of the copies. No move changes the others, so they cannot prevent settling.
	usedLanes vector
	// slots ends with the staging slots, which have the levels of the input pins for the next step.
	slots []vector
	// isStale marks the segments with a source that has changed since they were evaluated.
	isStale []bool
	// changes has the classes that have changed since the outputs were written.
	changes sourceSet
	// savedSources is the state before the present step. It is nil if the design cannot oscillate.
	savedSources []vector
	// instructionCount counts the instructions and moves that have been carried out, until it is reset.
	instructionCount int
}

func newLaneState(program *Program, copyCount int) *laneState {
	s := &laneState{
		program: program, slots: newSlots(program.slotCount + program.pinSlotCount),
		isStale: make([]bool, len(program.segments)),
	}
	for lane := range copyCount {
		s.usedLanes.setLane(lane, 1)
	}
	if program.canOscillate {
		s.savedSources = make([]vector, program.sourceCount)
	}
	return s
}

func (s *laneState) getStagedPins() []vector { return s.slots[s.program.slotCount:] }

func (s *laneState) markChanged(sources sourceSet) {
	if sources == 0 {
		return
	}
	s.changes |= sources
	for index := range s.isStale {
		if s.program.segments[index].sources&sources != 0 {
			s.isStale[index] = true
		}
	}
}

// evaluate brings all that reader reads up to date.
func (s *laneState) evaluate(reader phase) {
	for index, isStale := range s.isStale {
		current := &s.program.segments[index]
		if isStale && current.readers&(1<<reader) != 0 {
			s.isStale[index] = false
			s.program.kernels.execute(s.slots, current.runs, current.instructions)
			s.instructionCount += len(current.instructions)
		}
	}
}

// isAnyLaneOn reports whether value is 1 for any copy.
func (s *laneState) isAnyLaneOn(value operand) bool {
	levels := &s.slots[value.slot.getIndex()]
	off := uint64(value.inversion)
	used := &s.usedLanes
	return (levels[0]^off)&used[0]|(levels[1]^off)&used[1]|(levels[2]^off)&used[2]|(levels[3]^off)&used[3] != 0
}

// applyTransfers carries out the assignments of a phase, and returns the classes that they have changed.
func (s *laneState) applyTransfers(current phase) (changes sourceSet) {
	for index := range s.program.transfers[current] {
		next := &s.program.transfers[current][index]
		s.instructionCount += 2
		if !s.isAnyLaneOn(next.condition) {
			continue
		}
		s.instructionCount += len(next.moves)
		hasChanged := s.program.kernels.applyMoves(s.slots, next.moves, next.condition, &s.usedLanes)
		if hasChanged {
			changes |= next.targets
		}
	}
	return changes
}

// runPhase evaluates and carries out the assignments of a phase, and returns the classes that they have changed.
func (s *laneState) runPhase(current phase) sourceSet {
	if len(s.program.transfers[current]) == 0 {
		return 0
	}
	s.evaluate(current)
	changes := s.applyTransfers(current)
	s.markChanged(changes)
	return changes
}

// runEdgePhases updates flip-flops, memories and delay registers at once, and returns the classes that have changed.
func (s *laneState) runEdgePhases() (changes sourceSet) {
	s.evaluate(triggerPhase)
	s.evaluate(delayPhase)
	if s.isAnyLaneOn(s.program.anyRise) {
		s.evaluate(edgePhase)
		changes = s.applyTransfers(edgePhase)
	}
	changes |= s.applyTransfers(delayPhase)
	changes |= s.applyTransfers(triggerPhase)
	s.markChanged(changes)
	return changes
}

// runRound carries out the first settling step of package rtl that changes anything. It reports whether another round
// can change anything.
func (s *laneState) runRound() bool {
	for _, current := range [...]phase{feedbackPhase, latchPhase} {
		changes := s.runPhase(current)
		if changes != 0 {
			return true
		}
	}
	changes := s.runEdgePhases()
	return s.program.canOscillate && changes&registerBits != 0
}

// settle takes the staged pins and settles. If a lane does not settle, it restores the state and reports false.
func (s *laneState) settle() bool {
	copy(s.savedSources, s.slots)
	s.markChanged(s.applyTransfers(inputPhase))
	for range s.program.maxRounds {
		mayChange := s.runRound()
		if !mayChange {
			return true
		}
	}
	copy(s.slots, s.savedSources)
	s.markChanged(allSources)
	return false
}

// deriveTriggerLevels completes a state that has been written lane by lane.
func (s *laneState) deriveTriggerLevels() {
	s.markChanged(allSources)
	s.runPhase(triggerPhase)
}

// readLane returns the number that the sources in word hold in a lane.
func (s *laneState) readLane(word bitWord, lane int) (value uint64) {
	for bit, source := range word {
		value |= s.slots[source.getNodeIndex()].getLane(lane) << bit
	}
	return value
}

func (s *laneState) writeLane(word bitWord, lane int, value uint64) {
	for bit, source := range word {
		s.slots[source.getNodeIndex()].setLane(lane, value>>bit)
	}
}
