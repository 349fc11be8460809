package bitparallel

// blockOffsets has the offset of each vector of a block.
var blockOffsets = func() (offsets [64]slotOffset) {
	for index := range offsets {
		offsets[index] = slotOffset(index * vectorBytes)
	}
	return offsets
}()

// outputWord says where 64 output pins are found.
type outputWord struct {
	// slots has an entry for each pin, padded to whole groups with the slot of the constant 0.
	slots []slotOffset
	// inversion marks the pins whose slots hold their inverse.
	inversion uint64
}

// transposer converts between records, which have some words of pins for each lane, and vectors, which have a pin each.
type transposer struct {
	kernels *kernelSet
	block   *block
	// partialWords has one word of each record when there are fewer records than lanes.
	partialWords [laneCount]uint64
}

func newTransposer(kernels *kernelSet) *transposer {
	return &transposer{kernels: kernels, block: new(block)}
}

// readWord fills pins, which has up to 8 whole groups, from the words at words[i*stride] of recordCount records. The
// lanes past the last record get 0.
func (t *transposer) readWord(pins []vector, words []uint64, stride, recordCount int) {
	if recordCount < laneCount {
		for lane := range recordCount {
			t.partialWords[lane] = words[lane*stride]
		}
		clear(t.partialWords[recordCount:])
		words, stride = t.partialWords[:], 1
	}
	t.kernels.splitWords(t.block, words[:(laneCount-1)*stride+1], stride)
	t.kernels.transposeGroups(pins, t.block[:], blockOffsets[:len(pins)])
}

// writeWord writes the pins of word to words[i*stride] for recordCount records.
func (t *transposer) writeWord(words []uint64, stride, recordCount int, slots []vector, word *outputWord) {
	t.kernels.transposeGroups(t.block[:], slots, word.slots)
	clear(t.block[len(word.slots):])
	if recordCount == laneCount {
		t.kernels.joinWords(words[:(laneCount-1)*stride+1], stride, t.block, word.inversion)
		return
	}
	t.kernels.joinWords(t.partialWords[:], 1, t.block, word.inversion)
	for lane, levels := range t.partialWords[:recordCount] {
		words[lane*stride] = levels
	}
}
