package kernel

import (
	"math/rand/v2"
	"slices"
	"testing"
)

func TestGatherMatchesPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 5000 {
		on := random.Uint64()
		wiring := taps{}
		for lane := range tapLanes {
			wiring[0][lane] = uint8(random.IntN(openTap + 1))
			wiring[1][lane] = uint8(random.IntN(openTap + 1))
		}
		a, b := gather(on, &wiring)
		if expectedA, expectedB := gatherPortable(on, &wiring); a != expectedA || b != expectedB {
			t.Fatalf("gathering %x by %v gives %x and %x, not %x and %x", on, wiring, a, b, expectedA, expectedB)
		}
	}
}

func TestGatherWideMatchesPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for range 2000 {
		on := wordLevels{random.Uint64(), random.Uint64(), random.Uint64(), random.Uint64()}
		var halves [2]taps
		for index := range 4 * tapLanes {
			halves[index&1][index>>1&1][index>>2] = uint8(random.Uint32())
		}
		a, b := gatherWide(&on, &halves[0], &halves[1])
		if expectedA, expectedB := gatherWidePortable(&on, &halves[0], &halves[1]); a != expectedA || b != expectedB {
			t.Fatalf("gathering %x by %v gives %x and %x, expected %x and %x", on, halves, a, b, expectedA, expectedB)
		}
	}
}

func TestGatherBlocksReadEveryEdge(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for wordCount := 1; wordCount < 200; wordCount += 3 {
		words := make([]Word, wordCount)
		for w := range words {
			words[w].On = random.Uint64()
		}
		edgesByWord := make([][]edge, 3)
		expected := make([]uint64, 2*len(edgesByWord))
		for range 400 {
			lane := random.Uint32N(uint32(64 * wordCount))
			reader := target(random.IntN(64 * len(expected)))
			edgesByWord[reader>>7] = append(edgesByWord[reader>>7], edge{lane, reader})
			expected[reader>>6] |= words[lane>>6].On >> (lane & 63) & 1 << (reader & 63)
		}
		blocks, _ := buildGatherBlocks(edgesByWord, 0)
		for _, gatherInputs := range []func([]Word, []gatherBlock, []uint64){gatherBlocks, gatherBlocksPortable} {
			actual := slices.Repeat([]uint64{random.Uint64()}, len(expected))
			gatherInputs(words, blocks, actual)
			if !slices.Equal(actual, expected) {
				t.Fatalf("gathering from %d words gives %x, expected %x", wordCount, actual, expected)
			}
		}
	}
}

func TestTestMasksMatchesPortable(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	for count := range 64 {
		on := random.Uint64()
		masks := make([]uint64, roundUpMaskCount(count+1))
		for i := range masks {
			masks[i] = 1 << random.IntN(64)
		}
		if actual, expected := testMasks(on, masks), testMasksPortable(on, masks); actual != expected {
			t.Fatalf("testing %x with %x gives %x, expected %x", on, masks, actual, expected)
		}
	}
}
