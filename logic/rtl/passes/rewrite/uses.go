package rewrite

import "gatecraft/logic/rtl/gates"

// recentReaderCount is the number of readers of a gate that are remembered.
const recentReaderCount = 4

// useTracker counts the uses of the gates of a growing network. A gate without uses does not use its operands.
type useTracker struct {
	network *gates.Network
	counts  []int32
	// recentReaders has the latest logic gates that read each gate, or 0. Some may have no uses.
	recentReaders [][recentReaderCount]gates.ID
	// levels has the most logic gates on any path to each gate.
	levels  []int32
	pending []gates.ID
}

// trackNewGates extends the slices to the gates that have been added to the network.
func (t *useTracker) trackNewGates() {
	for id := gates.ID(len(t.counts)); int(id) < len(t.network.Gates); id++ {
		t.counts = append(t.counts, 0)
		t.recentReaders = append(t.recentReaders, [recentReaderCount]gates.ID{})
		t.levels = append(t.levels, 0)
		if !t.network.Gates[id].Kind.IsLogic() {
			continue
		}
		for _, operand := range t.network.GetOperands(id) {
			t.levels[id] = max(t.levels[id], t.levels[operand.ID()]+1)
			readers := &t.recentReaders[operand.ID()]
			copy(readers[1:], readers[:])
			readers[0] = id
		}
	}
}

// retain adds count uses of the gate id.
func (t *useTracker) retain(id gates.ID, count int32) {
	t.trackNewGates()
	t.update(id, count, 1)
}

// release removes count uses of the gate id.
func (t *useTracker) release(id gates.ID, count int32) { t.update(id, -count, -1) }

// update adds change to the count of the gate id, and step to those of the operands of each gate whose count leaves
// or reaches 0.
func (t *useTracker) update(id gates.ID, change, step int32) {
	for {
		t.counts[id] += change
		if t.counts[id] == max(change, 0) {
			for _, operand := range t.network.GetOperands(id) {
				t.pending = append(t.pending, operand.ID())
			}
		}
		if len(t.pending) == 0 {
			return
		}
		id = t.pending[len(t.pending)-1]
		t.pending = t.pending[:len(t.pending)-1]
		change = step
	}
}
