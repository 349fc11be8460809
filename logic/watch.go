package logic

import (
	"slices"

	"gatecraft/logic/compile"
	"gatecraft/logic/kernel"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// Watch follows the signals of one chunk for its viewers, in the order of [layout.SignalEncoding.Sent].
// Set Pos, and call [Sim.RefreshWatch] after each run.
type Watch struct {
	Pos world.ChunkPos
	// DriversOnly leaves lamps, and the nets that have a bit of their own, off, for a world whose logic is turned off.
	DriversOnly bool

	// SignalCount is the number of bits in On and Fast. Both are valid until the next Refresh.
	SignalCount int
	On          layout.Bits
	// Fast marks the signals that changed more than once in the last run.
	Fast layout.Bits
	// PlainSignalCount counts the signals before the bits of numbers. Those bits are shown as they are, however fast
	// they change.
	PlainSignalCount int
	// Slowed is set while any construct in the chunk gets fewer ticks than it needs.
	Slowed bool

	region        *compile.Region
	regionVersion uint32
	// sent is the [layout.SignalEncoding.Sent] of layout.
	layout *layout.Layout
	sent   []int32
	// addresses holds, for each signal, the index of its word in words, times 64, plus its lane.
	addresses []uint32
	words     []watchedWord
}

// watchedWord is a copy of an arena word as it was last read. Comparing these is all that an idle chunk costs.
type watchedWord struct {
	on, fast          uint64
	index, generation uint32
}

// RefreshWatch brings watch up to date, and reports whether anything in it may have changed.
func (s *Sim) RefreshWatch(watch *Watch) bool {
	isChanged, isOutdated := s.RefreshLocatedWatch(watch)
	if !isOutdated {
		return isChanged
	}
	watch.locateSignals(s.wiring.Region(watch.Pos), s.wiring, s.constructs)
	_, anyFast := watch.copyWords(s.constructs)
	watch.gatherBits(anyFast)
	return true
}

// RefreshLocatedWatch is [Sim.RefreshWatch], unless any signal of watch may have another address. It then leaves watch
// as it is, and sets isOutdated.
func (s *Sim) RefreshLocatedWatch(watch *Watch) (isChanged, isOutdated bool) {
	if watch.isOutdated(s.wiring.Region(watch.Pos), s.constructs.arena.Words()) {
		return false, true
	}
	isChanged, anyFast := watch.copyWords(s.constructs)
	if isChanged {
		watch.gatherBits(anyFast)
	}
	return isChanged, false
}

// EstimateRelocation returns the time that [Sim.RefreshWatch] takes for an outdated watch, as a number of signals.
func (s *Sim) EstimateRelocation(watch *Watch) int {
	const signalsPerWatch, signalsPerWord, newLayoutFactor = 64, 3, 6
	next := s.wiring.Region(watch.Pos).NextLayout()
	if next == watch.layout {
		return signalsPerWatch + len(watch.sent) + signalsPerWord*len(watch.words)
	}
	return signalsPerWatch + newLayoutFactor*next.SignalCount()
}

// isOutdated reports whether any signal of w may have another address. region is that of w.Pos.
func (w *Watch) isOutdated(region *compile.Region, words []kernel.Word) bool {
	if region != w.region || region != nil && region.Version() != w.regionVersion {
		return true
	}
	return slices.ContainsFunc(w.words, func(watched watchedWord) bool {
		return words[watched.index].Generation != watched.generation
	})
}

// copyWords updates w.words and w.Slowed, and reports whether they changed and whether any lane is fast.
func (w *Watch) copyWords(constructs *constructTable) (changed, anyFast bool) {
	words := constructs.arena.Words()
	slowed := false
	var fastLanes uint64
	var owner kernel.ConstructID
	var c *construct
	for i := range w.words {
		watched := &w.words[i]
		word := &words[watched.index]
		if c == nil || word.Owner != owner {
			owner = word.Owner
			c = &constructs.byID[owner]
			slowed = slowed || c.isSlowed()
		}
		fast := word.Fast
		if fast != 0 && c.speed() == world.Paused {
			fast = 0 // No run will clear the marks.
		}
		changed = changed || watched.on != word.On || watched.fast != fast
		watched.on = word.On
		watched.fast = fast
		fastLanes |= fast
	}
	changed = changed || slowed != w.Slowed
	w.Slowed = slowed
	return changed, fastLanes != 0
}

// gatherBits fills w.On and w.Fast from w.words.
func (w *Watch) gatherBits(anyFast bool) {
	clear(w.Fast)
	for i := range w.On {
		addresses := w.addresses[i*64 : min(i*64+64, len(w.addresses))]
		var on uint64
		for lane, address := range addresses {
			on |= w.words[address>>6].on >> (address & 63) & 1 << (lane & 63)
		}
		w.On[i] = on
		if anyFast {
			for lane, address := range addresses {
				w.Fast[i] |= w.words[address>>6].fast >> (address & 63) & 1 << (lane & 63)
			}
		}
	}
}

// locateSignals rebuilds w.addresses and w.words for region, which may be nil.
func (w *Watch) locateSignals(region *compile.Region, wiring *compile.Wiring, constructs *constructTable) {
	w.region = region
	w.addresses = w.addresses[:0]
	w.words = w.words[:0]
	w.PlainSignalCount = 0
	if region != nil {
		w.regionVersion = region.Version()
		region = region.Preview()
	}
	if region != nil {
		if w.layout != region.Layout() {
			w.layout = region.Layout()
			w.sent = w.layout.SignalEncoding().Sent
		}
		// recentIndexes is a direct-mapped cache of indexes in w.words. After a miss, a word is only listed twice.
		var recentIndexes [512]uint32
		watchWord := func(wordIndex uint32) uint32 {
			index := &recentIndexes[wordIndex%uint32(len(recentIndexes))]
			if len(w.words) == 0 || w.words[*index].index != wordIndex {
				*index = uint32(len(w.words))
				generation := constructs.arena.Words()[wordIndex].Generation
				w.words = append(w.words, watchedWord{index: wordIndex, generation: generation})
			}
			return *index
		}
		// Through a tap or a chip, an undriven net can get a driver from an edit that does not touch it.
		// The generation of its construct then changes.
		for owner := range wiring.UndrivenNetOwners(region) {
			if constructs.byID[owner].isStateful {
				watchWord(uint32(owner))
			}
		}
		for _, index := range w.sent {
			signal := wiring.Signal(region, int(index))
			if int(index) < region.Layout().PlainSignalCount() {
				w.PlainSignalCount++
			}
			if w.DriversOnly && !region.Layout().IsDriver(int(index)) {
				signal = 0
			}
			w.addresses = append(w.addresses, watchWord(signal.WordIndex())<<6|uint32(signal&63))
		}
	}
	w.SignalCount = len(w.addresses)
	w.On = layout.NewBits(w.SignalCount)
	w.Fast = layout.NewBits(w.SignalCount)
}
