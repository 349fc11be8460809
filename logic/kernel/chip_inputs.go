package kernel

import (
	"cmp"
	"math/bits"
	"slices"

	"gatecraft/logic/graph"
)

// feed copies some lanes of a word, rotated left, into one word of the input pins of a chip.
type feed struct {
	lanes uint64
	pins  *uint64
	bank  *bank
	// copyIndex is allCopies for pins that all copies of the bank share.
	copyIndex int32
	// groupLength counts this feed and the feeds after it that have the same lanes.
	groupLength uint32
	rotation    int
}

const (
	allCopies = -1
	// Once one in bulkDivisor copies of a bank is dirty, and at least minBulkCopies, taking all is faster than a list.
	bulkDivisor   = 4
	minBulkCopies = 16
)

// feedInputs inverts the pins that read the lanes in diff of word w, and marks their chips as dirty.
func (s *ChipSet) feedInputs(w uint32, diff uint64) (work int64) {
	feeds := s.feeds[w]
	for i := 0; i < len(feeds); work++ {
		f := &feeds[i]
		if diff&f.lanes == 0 {
			i += int(f.groupLength)
			continue
		}
		i++
		*f.pins ^= bits.RotateLeft64(diff&f.lanes, f.rotation)
		b := f.bank
		s.listBank(b)
		if f.copyIndex == allCopies {
			b.areAllDirty = true
		} else if !b.areAllDirty && !b.isCopyDirty[f.copyIndex] {
			b.isCopyDirty[f.copyIndex] = true
			b.dirtyIndexes = append(b.dirtyIndexes, f.copyIndex)
			b.areAllDirty = len(b.dirtyIndexes) >= max(b.count/bulkDivisor, minBulkCopies)
		}
	}
	return work
}

// connectInputs adds the feeds of b. A pin that has the same source in all chips is fed only once.
func (s *ChipSet) connectInputs(b *bank, chips []graph.Chip, placement Placement) {
	isShared := make([]bool, len(chips[0].Inputs))
	for pin, source := range chips[0].Inputs {
		isShared[pin] = !slices.ContainsFunc(chips, func(c graph.Chip) bool { return c.Inputs[pin] != source })
	}
	var spans []Span
	addFeeds := func(sources []graph.Source, copyIndex int, pins []uint64) {
		spans = spans[:0]
		for pin, source := range sources {
			if source != 0 && isShared[pin] == (copyIndex == allCopies) {
				spans = AppendSpan(spans, Signal(placement.laneOf(source)), pin)
			}
		}
		for _, span := range spans {
			added := feed{
				lanes: span.Lanes, pins: &pins[span.To], bank: b, copyIndex: int32(copyIndex), rotation: span.Rotation,
			}
			s.feeds[span.From] = append(s.feeds[span.From], added)
		}
	}
	sharedInputs := b.copies.SharedInputs()
	addFeeds(chips[0].Inputs, allCopies, sharedInputs)
	for i := range chips {
		addFeeds(chips[i].Inputs, i, b.copies.Inputs()[i*len(sharedInputs):])
	}
}

// groupFeeds sorts the feeds of one word by their lanes, so that a change skips any number of chips that read other
// lanes at once. It returns all their lanes.
func groupFeeds(feeds []feed) (readLanes uint64) {
	slices.SortStableFunc(feeds, func(a, b feed) int { return cmp.Compare(a.lanes, b.lanes) })
	for i := len(feeds) - 1; i >= 0; i-- {
		feeds[i].groupLength = 1
		if i+1 < len(feeds) && feeds[i+1].lanes == feeds[i].lanes {
			feeds[i].groupLength += feeds[i+1].groupLength
		}
		readLanes |= feeds[i].lanes
	}
	return readLanes
}
