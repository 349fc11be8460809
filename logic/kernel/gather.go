package kernel

import "slices"

// taps says which lane of its small construct each of 32 lanes reads: input a first, then input b.
type taps [2][tapLanes]uint8

const (
	tapLanes = 32
	// openTap is the tap of an input that nothing drives in a construct of one word, and openWideTap in a larger one.
	openTap     = 64
	openWideTap = maxSmallSignals
)

var openTaps, openWideTaps = fillTaps(openTap), fillTaps(openWideTap)

func fillTaps(lane uint8) (t taps) {
	for index := range tapLanes {
		t[0][index] = lane
		t[1][index] = lane
	}
	return t
}

// gatherPortable returns the two inputs of the lanes of t in a construct of one word.
func gatherPortable(on uint64, t *taps) (a, b uint64) {
	for i := tapLanes - 1; i >= 0; i-- {
		a = a<<1 | on>>t[0][i]&1
		b = b<<1 | on>>t[1][i]&1
	}
	return a, b
}

// gatherWidePortable returns the two inputs of one word of a larger small construct.
func gatherWidePortable(on *wordLevels, lower, upper *taps) (a, b uint64) {
	for _, t := range [2]*taps{upper, lower} {
		for i := tapLanes - 1; i >= 0; i-- {
			a = a<<1 | on[t[0][i]>>6]>>(t[0][i]&63)&1
			b = b<<1 | on[t[1][i]>>6]>>(t[1][i]&63)&1
		}
	}
	return a, b
}

// roundUpMaskCount returns count rounded up to the masks that testMasks takes at once.
func roundUpMaskCount(count int) int { return (count + 7) &^ 7 }

// testMasksPortable returns a word whose bit i is on if on and masks[i] have a bit in common.
func testMasksPortable(on uint64, masks []uint64) (results uint64) {
	for _, mask := range slices.Backward(masks) {
		results = 2*results + toBit(on&mask != 0)
	}
	return results
}

// gatherBlock says which lanes of up to 32 words the inputs of one word read: input a of all 64 lanes, then input b.
type gatherBlock struct {
	// byteIndexes has 8 times the index in sourceWords, plus the byte in that word. bitMasks has the bit in that byte,
	// or 0 for an input that the block does not gather.
	byteIndexes, bitMasks [128]uint8
	// keptInputs is 0 in the first block of a word. In the others, which add to its result, all its bits are on.
	keptInputs              int32
	targetWord, sourceCount uint16
	sourceWords             [32]uint16
}

// gatherBlocksPortable stores the inputs a and b of the target word w of each block in inputs[2w] and inputs[2w+1].
func gatherBlocksPortable(words []Word, blocks []gatherBlock, inputs []uint64) {
	for i := range blocks {
		block := &blocks[i]
		gathered := inputs[2*int(block.targetWord):][:2]
		gathered[0] &= uint64(block.keptInputs)
		gathered[1] &= uint64(block.keptInputs)
		for tap, byteIndex := range &block.byteIndexes {
			levels := uint8(words[block.sourceWords[byteIndex>>3]].On >> (byteIndex & 7 * 8))
			gathered[tap>>6] |= toBit(levels&block.bitMasks[tap] != 0) << (tap & 63)
		}
	}
}

// portableBlockCost is the work of one [gatherBlock] without vector instructions. Dense mode then hardly ever pays.
const portableBlockCost = 128
