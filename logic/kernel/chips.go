package kernel

import (
	"cmp"
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// ChipSet connects the chips of an [EventDriven] construct, which package chip evaluates, to its words.
// Chips are indexed as in [graph.Graph.Chips].
type ChipSet struct {
	// banks, feeds and readLanes are nil in a construct without chips.
	banks []*bank
	// dirtyBanks lists the banks with a chip that has an input which it has not evaluated.
	dirtyBanks []*bank
	exact      bool
	// feeds lists, for each word, the chip inputs that read it.
	feeds [][]feed
	// readLanes marks the lanes of each word that any gate, join or chip reads.
	readLanes []uint64
	gateCount int
}

// bank is the chips of one design. Each has stride words for its outputs, from firstWord on.
type bank struct {
	copies *chip.Copies
	// outputs is [chip.Copies.Outputs].
	outputs                             []uint64
	firstWord, firstChip, count, stride int
	// dirtyIndexes lists the copies that isCopyDirty marks. allIndexes lists all copies, and takes its place while
	// areAllDirty is set.
	dirtyIndexes, allIndexes []int32
	isCopyDirty              []bool
	areAllDirty              bool
	// isListed is set while the bank is in ChipSet.dirtyBanks.
	isListed bool
}

// getDirtyIndexes returns the copies that the next tick evaluates, if b is listed.
func (b *bank) getDirtyIndexes() []int32 {
	if b.areAllDirty {
		return b.allIndexes
	}
	return b.dirtyIndexes
}

// clearDirty records that all copies have evaluated their inputs. The caller removes b from its list.
func (b *bank) clearDirty() {
	for _, index := range b.dirtyIndexes {
		b.isCopyDirty[index] = false
	}
	b.dirtyIndexes = b.dirtyIndexes[:0]
	b.areAllDirty = false
	b.isListed = false
}

// removeDirtyCopy keeps the next tick from evaluating the copy at index. b stays listed.
func (b *bank) removeDirtyCopy(index int) {
	if b.areAllDirty {
		b.areAllDirty = false
		b.dirtyIndexes = append(b.dirtyIndexes[:0], b.allIndexes...)
		for i := range b.isCopyDirty {
			b.isCopyDirty[i] = true
		}
	}
	b.isCopyDirty[index] = false
	b.dirtyIndexes = slices.DeleteFunc(b.dirtyIndexes, func(other int32) bool { return int(other) == index })
}

// listBank makes the next tick evaluate the dirty copies of b.
func (s *ChipSet) listBank(b *bank) {
	if !b.isListed {
		b.isListed = true
		s.dirtyBanks = append(s.dirtyBanks, b)
	}
}

// IsEmpty reports whether the construct has no chip.
func (s *ChipSet) IsEmpty() bool { return s.banks == nil }

// GateCount returns the number of gates inside all chips.
func (s *ChipSet) GateCount() int { return s.gateCount }

// IsExact reports whether any chip may be evaluated gate delay by gate delay, which makes the cost of a tick
// unpredictable.
func (s *ChipSet) IsExact() bool { return s.exact }

// IsDirty reports whether any chip has an input that it has not evaluated. If so, the next tick is not settled.
func (s *ChipSet) IsDirty() bool { return len(s.dirtyBanks) > 0 }

// SetDirty gives restarted chips the [ChipSet.IsDirty] value that they had before.
func (s *ChipSet) SetDirty(isDirty bool) {
	s.dirtyBanks = s.dirtyBanks[:0]
	for _, b := range s.banks {
		b.clearDirty()
		// The first tick of restarted copies takes all of them, whenever it comes.
		b.areAllDirty = true
		if isDirty {
			s.listBank(b)
		}
	}
}

// State returns the state of the chip with the given index.
func (s *ChipSet) State(index int) world.ChipState {
	bankIndex, _ := slices.BinarySearchFunc(s.banks, index, func(b *bank, index int) int {
		return cmp.Compare(b.firstChip+b.count-1, index)
	})
	b := s.banks[bankIndex]
	return b.copies.State(index - b.firstChip)
}

// restoreStates restarts all chips from states.
func (s *ChipSet) restoreStates(states []world.ChipState) {
	for _, b := range s.banks {
		b.copies.Reset(states[b.firstChip:][:b.count])
	}
}

// prepareTick spends about allowance on the exact chips, and reports whether the next tick can be taken.
func (s *ChipSet) prepareTick(allowance int64) (work int64, isReady bool) {
	for _, b := range s.dirtyBanks {
		if !b.copies.Exact() {
			continue
		}
		bankWork, isDone := b.copies.WorkAhead(b.getDirtyIndexes(), allowance-work)
		work += bankWork
		if !isDone {
			return work, false
		}
	}
	return work, true
}

// load starts the chips of g and writes their outputs to words.
func (s *ChipSet) load(g *graph.Graph, placement Placement, words []Word, readers *fanout) {
	if len(g.Chips) == 0 {
		return
	}
	s.gateCount = g.CountChipGates()
	s.feeds = make([][]feed, len(words))
	firstChip := 0
	for chips := range g.ChipGroups {
		b := newBank(chips, firstChip)
		firstChip += len(chips)
		s.banks = append(s.banks, b)
		s.exact = s.exact || b.copies.Exact()
		s.connectInputs(b, chips, placement)
		b.writeOutputs(chips, words)
	}
	s.readLanes = make([]uint64, len(words))
	for w, feeds := range s.feeds {
		s.readLanes[w] = readers.readByGate[w] | readers.hasOverflow[w] | groupFeeds(feeds)
	}
	s.SetDirty(true)
}

func newBank(chips []graph.Chip, firstChip int) *bank {
	b := &bank{
		firstWord:   chips[0].FirstLane >> 6,
		firstChip:   firstChip,
		count:       len(chips),
		stride:      chips[0].Program.OutputWords(),
		allIndexes:  make([]int32, len(chips)),
		isCopyDirty: make([]bool, len(chips)),
	}
	states := make([]world.ChipState, len(chips))
	for i := range chips {
		states[i] = chips[i].State
		b.allIndexes[i] = int32(i)
	}
	b.copies = chips[0].Program.Place(states)
	b.outputs = b.copies.Outputs()
	return b
}

// writeOutputs gives the output lanes of chips their initial levels.
func (b *bank) writeOutputs(chips []graph.Chip, words []Word) {
	for offset, levels := range b.outputs {
		words[b.firstWord+offset].On = levels
	}
	for i := range chips {
		if lane := chips[i].OscillationLane(); chips[i].Oscillating {
			words[lane>>6].On |= 1 << (lane & 63)
		}
	}
}
