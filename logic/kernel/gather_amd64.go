//go:build !purego

package kernel

import "golang.org/x/sys/cpu"

var hasAVX2 = cpu.X86.HasAVX2

func gather(on uint64, t *taps) (a, b uint64) {
	if hasAVX2 {
		return gatherAVX2(on, t)
	}
	return gatherPortable(on, t)
}

//go:noescape
func gatherAVX2(on uint64, t *taps) (a, b uint64)

func gatherWide(on *wordLevels, lower, upper *taps) (a, b uint64) {
	if hasAVX2 {
		return gatherWideAVX2(on, lower, upper)
	}
	return gatherWidePortable(on, lower, upper)
}

//go:noescape
func gatherWideAVX2(on *wordLevels, lower, upper *taps) (a, b uint64)

func testMasks(on uint64, masks []uint64) uint64 {
	if hasAVX2 {
		return testMasksAVX2(on, masks)
	}
	return testMasksPortable(on, masks)
}

// testMasksAVX2 needs a positive multiple of 8 masks.
//
//go:noescape
func testMasksAVX2(on uint64, masks []uint64) uint64

// gatherBlockCost is the work of one [gatherBlock], without that of its source words.
var gatherBlockCost = chooseGatherBlockCost()

func chooseGatherBlockCost() int64 {
	if hasAVX2 {
		return 3
	}
	return portableBlockCost
}

func gatherBlocks(words []Word, blocks []gatherBlock, inputs []uint64) {
	if hasAVX2 {
		gatherBlocksAVX2(words, blocks, inputs)
	} else {
		gatherBlocksPortable(words, blocks, inputs)
	}
}

// gatherBlocksAVX2 checks no bounds, and blocks must not be empty.
//
//go:noescape
func gatherBlocksAVX2(words []Word, blocks []gatherBlock, inputs []uint64)
