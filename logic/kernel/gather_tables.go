package kernel

import "slices"

const (
	// gatherTableWordCost is the work of building the tables of one word.
	gatherTableWordCost = 1024
	// maxJoinSourcesPerWord bounds the sources of all joins of a construct, with nested joins expanded, for each of
	// its words. Past it, gathering them would cost more than pushing their changes.
	maxJoinSourcesPerWord = 256
)

// gatherTables says where the gates and joins of a construct in dense mode find their inputs.
type gatherTables struct {
	// gateBlocks has at least one block for each word of gates, and joinBlocks for each word of joins. A join reads
	// only drivers there, and is the OR of its inputs a and b in all the blocks of its word.
	gateBlocks, joinBlocks []gatherBlock
	// gateWork and joinWork are the work of one tick.
	gateWork, joinWork int64
}

// newGatherTables inverts f, whose construct has gates in its first gateWords words and joins from word driverWords
// on. It reports false if the joins have too many sources.
func newGatherTables(f *fanout, gateWords, driverWords int) (tables gatherTables, isBuilt bool) {
	wordCount := len(f.rows)
	firstJoinLane := uint32(driverWords) << 6
	edgesByWord := make([][]edge, wordCount)
	joinSources := make([][]uint32, (wordCount-driverWords)<<6)
	joinSourceCount := 0
	for lane := range uint32(wordCount) << 6 {
		// All sources of a join are lower lanes, so its list is complete by now.
		drivers := []uint32{lane}
		if lane >= firstJoinLane {
			drivers = joinSources[lane-firstJoinLane]
			for index, driver := range drivers {
				edgesByWord[lane>>6] = append(edgesByWord[lane>>6], edge{driver, newTarget(lane, index&1)})
			}
		}
		for reader := range f.listReaders(lane) {
			if readerLane := reader.getLane(); readerLane < firstJoinLane {
				edgesByWord[readerLane>>6] = append(edgesByWord[readerLane>>6], edge{lane, reader})
			} else {
				joinSources[readerLane-firstJoinLane] = append(joinSources[readerLane-firstJoinLane], drivers...)
				joinSourceCount += len(drivers)
			}
			if joinSourceCount > maxJoinSourcesPerWord*wordCount {
				return gatherTables{}, false
			}
		}
	}
	tables.gateBlocks, tables.gateWork = buildGatherBlocks(edgesByWord[:gateWords], 0)
	tables.joinBlocks, tables.joinWork = buildGatherBlocks(edgesByWord[driverWords:], driverWords)
	return tables, true
}

// buildGatherBlocks returns the blocks of the words from firstWord on, which read the edges in edgesByWord,
// and the work of one tick of those words.
func buildGatherBlocks(edgesByWord [][]edge, firstWord int) (blocks []gatherBlock, work int64) {
	blocks = make([]gatherBlock, 0, len(edgesByWord))
	for index, edges := range edgesByWord {
		firstBlock := len(blocks)
		targetWord := uint16(firstWord + index)
		blocks = append(blocks, gatherBlock{targetWord: targetWord})
		// nextBlocks has, for each input of the word, the first block that may still take an edge of it.
		var nextBlocks [128]int
		for _, e := range edges {
			for isAdded := false; !isAdded; nextBlocks[e.reader&127]++ {
				blockIndex := firstBlock + nextBlocks[e.reader&127]
				if blockIndex == len(blocks) {
					blocks = append(blocks, gatherBlock{targetWord: targetWord, keptInputs: -1})
				}
				isAdded = blocks[blockIndex].addEdge(e)
			}
		}
		work += denseWordCost
	}
	for i := range blocks {
		work += gatherBlockCost + int64(blocks[i].sourceCount+1)/2
	}
	return blocks, work
}

// addEdge makes b gather e, unless it has no room for another source word. It reports whether it did.
func (b *gatherBlock) addEdge(e edge) bool {
	sourceWord := uint16(e.lane >> 6)
	index := slices.Index(b.sourceWords[:b.sourceCount], sourceWord)
	if index < 0 {
		index = int(b.sourceCount)
		if index == len(b.sourceWords) {
			return false
		}
		b.sourceWords[index] = sourceWord
		b.sourceCount++
	}
	b.byteIndexes[e.reader&127] = uint8(index<<3) | uint8(e.lane>>3&7)
	b.bitMasks[e.reader&127] = 1 << (e.lane & 7)
	return true
}
