package logic

import (
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/kernel"
	"gatecraft/world"
)

// Settling is a wait, over several calls of [Sim.RunUntilSettled], for the constructs that hold Parts to settle.
type Settling struct {
	Parts []world.Pos
	// tickCount counts the ticks that the slowest of the constructs has had so far.
	tickCount int
}

// Progress is the state of a [Settling].
type Progress uint8

// The values of Progress.
const (
	Unsettled Progress = iota
	Settled
	Oscillating
	// Clocked means that one of the constructs holds a clock, and so never settles.
	Clocked
)

// RunUntilSettled gives the constructs of settling extra ticks, within about budget, and returns the work done.
// Constructs do not affect each other, so no result changes.
func (s *Sim) RunUntilSettled(settling *Settling, budget int64) (Progress, int64) {
	var ids []kernel.ConstructID
	for _, pos := range settling.Parts {
		ids = append(ids, s.findConstruct(pos))
	}
	slices.Sort(ids)
	ids = slices.Compact(ids)
	gateCount := 0
	for _, id := range ids {
		if s.constructs.byID[id].hasClock {
			return Clocked, 0
		}
		gateCount += int(s.constructs.byID[id].gateCount)
	}

	s.revision++
	remainingTicks := chip.SettleLimit(gateCount) + 1 - settling.tickCount
	work := int64(len(settling.Parts)) * kernel.WordCost
	fewestTicks := remainingTicks
	progress := Settled
	for _, id := range ids {
		if !s.constructs.byID[id].isAwake() {
			continue
		}
		result := s.constructs.runWithoutClocks(id, remainingTicks, max(budget/int64(len(ids)), 1))
		work += result.Work
		if !result.Settled {
			if result.Ticks >= remainingTicks {
				return Oscillating, work
			}
			fewestTicks = min(fewestTicks, result.Ticks)
			progress = Unsettled
		}
	}
	settling.tickCount += fewestTicks
	return progress, work
}
