package logic

import (
	"context"
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/kernel"
)

const (
	// settleRoundTicks is the number of ticks between two checks for a repeated state.
	settleRoundTicks = 256
	// settleAllowance is about the most work between two checks for cancellation.
	settleAllowance = 1 << 24
)

// Settle runs all constructs with their clocks stopped, until a tick would change nothing.
// It reports false if one oscillates, or if ctx ends first.
func (s *Sim) Settle(ctx context.Context) bool {
	s.revision++
	constructs := s.constructs
	constructs.accounts.removeIdle()
	maxTicks := chip.SettleLimit(constructs.counts.Gates) + 1
	for _, a := range constructs.accounts.active {
		for listIndex := range a.awake {
			// The order is backward because sleepConstruct moves the last entry of the list.
			for _, id := range slices.Backward(a.awake[listIndex].ids) {
				if !constructs.settleConstruct(ctx, id, maxTicks) {
					return false
				}
				if c := &constructs.byID[id]; !c.hasClock && !c.hasButton {
					constructs.sleepConstruct(id)
				}
			}
		}
	}
	return true
}

// settleConstruct reports whether the construct id settles within maxTicks. It returns early if a state recurs, which
// it detects by comparing each round with one saved at every power of two (Brent's algorithm).
func (t *constructTable) settleConstruct(ctx context.Context, id kernel.ConstructID, maxTicks int) bool {
	var saved []kernel.Word
	for round := 1; maxTicks > 0; round++ {
		for remaining := min(maxTicks, settleRoundTicks); remaining > 0 && ctx.Err() == nil; {
			result := t.runWithoutClocks(id, remaining, settleAllowance)
			remaining -= result.Ticks
			if result.Settled {
				return true
			}
		}
		if ctx.Err() != nil {
			return false
		}
		maxTicks -= settleRoundTicks
		if e := t.byID[id].eventDriven; e != nil && !e.kernel.Chips().IsEmpty() {
			continue // Chips have state outside the words.
		}
		words := t.arena.ConstructWords(id)
		if slices.EqualFunc(words, saved, isSameState) {
			return false
		}
		if round&(round-1) == 0 {
			saved = append(saved[:0], words...)
		}
	}
	return false
}

func isSameState(a, b kernel.Word) bool { return a.On == b.On && a.LastClock == b.LastClock }

// runWithoutClocks runs the construct id with its clocks stopped, for at most tickCount ticks and about allowance work.
func (t *constructTable) runWithoutClocks(id kernel.ConstructID, tickCount int, allowance int64) kernel.Result {
	e := t.byID[id].eventDriven
	if e == nil {
		affordableTicks := allowance/kernel.GetSmallTickWork(int(t.byID[id].listIndex)) + 1
		return t.runSmall(id, int(min(int64(tickCount), affordableTicks)), true)
	}
	result, _ := t.runUnscheduled(e, kernel.RunOptions{Ticks: tickCount, Allowance: allowance, StopTimers: true})
	return result
}

// runSmall runs the small construct id for at most tickCount ticks. stopTimers keeps its clocks and buttons still.
func (t *constructTable) runSmall(id kernel.ConstructID, tickCount int, stopTimers bool) kernel.Result {
	activeTicks := t.arena.RunSmall(id, tickCount, stopTimers)
	work := int64(min(activeTicks+1, tickCount)) * kernel.GetSmallTickWork(int(t.byID[id].listIndex))
	return kernel.Result{Work: work, Ticks: activeTicks, Settled: activeTicks < tickCount}
}
