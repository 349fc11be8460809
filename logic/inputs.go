package logic

import (
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// Flip sets the switch, the button or the number input at flip.Pos, which must hold one. Nets and lamps follow at once.
// It returns the work of updating the readers of the input, in gate evaluations.
func (s *Sim) Flip(flip world.Flip) (work int64) {
	for bit, signal := range s.Signals(flip.Pos) {
		work += s.Set(signal, flip.Value>>bit&1 != 0 || flip.On && bit == 0)
	}
	return work
}

// Set is [Sim.Flip] for the signal of a switch or a button, or for one bit of a number input.
func (s *Sim) Set(signal Signal, on bool) (work int64) {
	var levels uint64
	if on {
		levels = signal.Mask()
	}
	id, work := s.constructs.setInputs(signal.WordIndex(), signal.Mask(), levels)
	return work + s.propagateInputs(id)
}

// propagateInputs updates the nets of the construct id after setInputs, wakes it, and returns the work. id may be 0.
func (s *Sim) propagateInputs(id kernel.ConstructID) (work int64) {
	if id == 0 {
		return 0
	}
	if e := s.constructs.byID[id].eventDriven; e != nil {
		work = e.kernel.PropagateJoins()
	} else {
		s.constructs.arena.PropagateSmallJoins(id)
	}
	s.constructs.wakeConstruct(id)
	s.revision++
	return work
}

// setInputs gives the input lanes of the word wordIndex the given levels.
// It returns their construct, or 0 if nothing has changed, and the work in gate evaluations.
func (t *constructTable) setInputs(wordIndex uint32, lanes, levels uint64) (id kernel.ConstructID, work int64) {
	word := &t.arena.Words()[wordIndex]
	diff := (word.On ^ levels) & lanes
	c := &t.byID[word.Owner]
	// Pressing a button that is already on restarts its countdown.
	if diff == 0 && !c.hasButton {
		return 0, 0
	}
	e := c.eventDriven
	if e == nil {
		t.arena.SetSmallInputs(wordIndex, lanes, levels, c.hasButton)
		return word.Owner, kernel.WordCost
	}
	if e.runner.HasHistory() {
		work = t.speculator.InvalidateSpeculation(&e.runner)
	}
	return word.Owner, work + e.kernel.SetInputs(wordIndex, lanes, levels)
}
