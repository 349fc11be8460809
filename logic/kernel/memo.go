package kernel

import (
	"slices"

	"gatecraft/logic/chip"
)

// Memo is a copy of the state of an [EventDriven] construct, in the representation that is fastest to compare.
type Memo struct {
	driverWords []Word
	timers      timerList
	chips       []chip.Memo
	chipsDirty  bool
}

// NewMemo copies the present state of e.
func NewMemo(e *EventDriven) Memo {
	memo := Memo{
		driverWords: slices.Clone(e.Words()[:e.driverWords]),
		timers:      slices.Clone(e.timers),
		chipsDirty:  e.chips.IsDirty(),
	}
	for _, b := range e.chips.banks {
		memo.chips = append(memo.chips, b.copies.Memo())
	}
	return memo
}

// Matches reports whether e, from which m was made, is in the same state again, and returns the work of comparing
// chips.
func (m *Memo) Matches(e *EventDriven) (same bool, work int64) {
	// The last words are chip outputs, which differ most often.
	words := e.arena.words[e.id:][:len(m.driverWords)]
	for w := len(words) - 1; w >= 0; w-- {
		if words[w].On != m.driverWords[w].On || words[w].LastClock != m.driverWords[w].LastClock {
			return false, 0
		}
	}
	if !slices.Equal(e.timers, m.timers) || e.chips.IsDirty() != m.chipsDirty {
		return false, 0
	}
	same = slices.EqualFunc(e.chips.banks, m.chips, func(b *bank, memo chip.Memo) bool {
		return b.copies.Repeats(memo)
	})
	return same, int64(e.chips.gateCount >> 8)
}
