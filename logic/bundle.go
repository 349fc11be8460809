package logic

import (
	"cmp"
	"math/bits"
	"slices"

	"gatecraft/logic/kernel"
	"gatecraft/logic/table"
)

// Bundle is a list of signals that is set or read a word at a time. It is valid until the next [Sim.Rewire].
type Bundle struct {
	// spans is sorted by arena word, so that each word is set once, however the signals are ordered.
	spans []kernel.Span
}

// NewBundle returns the bundle whose bits are signals.
func NewBundle(signals []Signal) (bundle Bundle) {
	var spans []kernel.Span
	for bit, signal := range signals {
		if signal != 0 {
			spans = kernel.AppendSpan(spans, signal, bit)
		}
	}
	slices.SortFunc(spans, compareSpans)
	for _, span := range spans {
		if last := len(bundle.spans) - 1; last >= 0 && compareSpans(bundle.spans[last], span) == 0 {
			bundle.spans[last].Lanes |= span.Lanes
		} else {
			bundle.spans = append(bundle.spans, span)
		}
	}
	return bundle
}

func compareSpans(a, b kernel.Span) int {
	return cmp.Or(cmp.Compare(a.From, b.From), cmp.Compare(a.To, b.To), cmp.Compare(a.Rotation, b.Rotation))
}

// Select returns the bundle that has only the signals of b that mask marks, as the same bits.
func (b Bundle) Select(mask table.Bits) (selected Bundle) {
	for _, span := range b.spans {
		span.Lanes &= bits.RotateLeft64(mask[span.To], -span.Rotation)
		if span.Lanes != 0 {
			selected.spans = append(selected.spans, span)
		}
	}
	return selected
}

// SetBundle is [Sim.Set] for each signal of bundle that mask marks, with its bit in levels. A nil mask marks all.
func (s *Sim) SetBundle(bundle Bundle, mask, levels table.Bits) {
	// The words of a construct are adjacent, so it is propagated once.
	var changedID kernel.ConstructID
	// Once a word of an event-driven construct has been set, its other words need only its kernel.
	var changedKernel *kernel.EventDriven
	words := s.constructs.arena.Words()
	for spans := bundle.spans; len(spans) > 0; {
		wordIndex := spans[0].From
		spanCount, lanes, wordLevels := gatherWord(spans, mask, levels)
		spans = spans[spanCount:]
		if lanes == 0 {
			continue
		}
		if changedKernel != nil && words[wordIndex].Owner == changedID {
			changedKernel.SetInputs(wordIndex, lanes, wordLevels)
			continue
		}
		id, _ := s.constructs.setInputs(wordIndex, lanes, wordLevels)
		if id != changedID && id != 0 {
			s.propagateInputs(changedID)
			changedID = id
			changedKernel = nil
			if e := s.constructs.byID[id].eventDriven; e != nil {
				changedKernel = e.kernel
			}
		}
	}
	s.propagateInputs(changedID)
}

// gatherWord returns how many of spans are in the arena word of the first, their lanes that mask marks, and the levels
// of those.
func gatherWord(spans []kernel.Span, mask, levels table.Bits) (spanCount int, lanes, wordLevels uint64) {
	for ; spanCount < len(spans) && spans[spanCount].From == spans[0].From; spanCount++ {
		span := &spans[spanCount]
		spanLanes := span.Lanes
		if mask != nil {
			spanLanes &= bits.RotateLeft64(mask[span.To], -span.Rotation)
		}
		lanes |= spanLanes
		wordLevels |= bits.RotateLeft64(levels[span.To], -span.Rotation) & spanLanes
	}
	return spanCount, lanes, wordLevels
}

// ReadBundle overwrites levels with those of the signals of bundle.
func (s *Sim) ReadBundle(bundle Bundle, levels table.Bits) {
	clear(levels)
	words := s.constructs.arena.Words()
	for _, span := range bundle.spans {
		levels[span.To] |= bits.RotateLeft64(words[span.From].On&span.Lanes, span.Rotation)
	}
}
