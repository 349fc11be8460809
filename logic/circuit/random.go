package circuit

import "slices"

const (
	// splitMixIncrement is the step of the splitmix64 generator, and mixSplitMix makes a word of its state.
	splitMixIncrement = 0x9e3779b97f4a7c15
	// vectorWords is the number of random words that vector instructions draw at once.
	vectorWords = 4
)

func mixSplitMix(z uint64) uint64 {
	z = (z ^ z>>30) * 0xbf58476d1ce4e5b9
	z = (z ^ z>>27) * 0x94d049bb133111eb
	return z ^ z>>31
}

// randomSource is the splitmix64 generator, with masks that it applies to its words in turn.
type randomSource struct {
	state uint64
	// masks is repeated to fill whole vectors.
	masks []uint64
}

func newRandomSource(seed uint64, masks []uint64) randomSource {
	return randomSource{state: seed, masks: slices.Repeat(masks, vectorWords)}
}

// drawWords fills words, starting with the first mask, and returns sum with outputs added.
//
// Each word of a checksum waits for the multiplication of the word before it. The vector form draws in that time, so
// that the two together take about as long as the checksum alone.
func (r *randomSource) drawWords(words []uint64, sum checksum, outputs []uint64) checksum {
	drawnCount := 0
	if hasVectorDraw {
		drawnCount = len(words) / vectorWords * vectorWords
		addedCount := min(drawnCount, len(outputs)/vectorWords*vectorWords)
		sum = drawVectors(words[:drawnCount], r.masks, r.state, sum, outputs[:addedCount])
		outputs = outputs[addedCount:]
	}
	state := r.state + uint64(drawnCount)*splitMixIncrement
	maskIndex := drawnCount % len(r.masks)
	for index := drawnCount; index < len(words); index++ {
		state += splitMixIncrement
		words[index] = mixSplitMix(state) & r.masks[maskIndex]
		maskIndex++
		if maskIndex == len(r.masks) {
			maskIndex = 0
		}
	}
	r.state = state
	return sum.addWords(outputs)
}
