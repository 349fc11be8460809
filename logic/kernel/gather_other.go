//go:build !amd64 || purego

package kernel

func gather(on uint64, t *taps) (a, b uint64) { return gatherPortable(on, t) }

func gatherWide(on *wordLevels, lower, upper *taps) (a, b uint64) {
	return gatherWidePortable(on, lower, upper)
}

func testMasks(on uint64, masks []uint64) uint64 { return testMasksPortable(on, masks) }

const gatherBlockCost = portableBlockCost

func gatherBlocks(words []Word, blocks []gatherBlock, inputs []uint64) {
	gatherBlocksPortable(words, blocks, inputs)
}
