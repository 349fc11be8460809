package bitparallel

// kernelSet is one implementation of the inner loops.
type kernelSet struct {
	// execute carries out instructions, which runs divides by opcode.
	execute func(slots []vector, runs []instructionRun, instructions []instruction)
	// executeBanks is execute for each of banks.
	executeBanks func(banks *bankSet, runs []instructionRun, instructions []instruction)
	// applyMoves carries out moves, at least one, in those of usedLanes in which condition is 1.
	applyMoves func(slots []vector, moves []move, condition operand, usedLanes *vector) (hasChanged bool)
	// splitWords and transposeGroups transpose 64 pins of every lane in two steps, between which the bits are in a block.
	// splitWords takes the word of lane i from words[i*stride].
	splitWords func(target *block, words []uint64, stride int)
	// transposeGroups transposes groups of 8 by 8 bits, from the slots at sources to consecutive vectors of target. It
	// is its own inverse.
	transposeGroups func(target, slots []vector, sources []slotOffset)
	// joinWords is the inverse of splitWords. It also XORs each word with inversion.
	joinWords func(words []uint64, stride int, source *block, inversion uint64)
	// instructionCost is the time of one instruction or move, and wordCost that of transposing 64 pins, in picoseconds.
	instructionCost, wordCost int64
}

// block is one word of pins for every lane. Byte j of word w of vector 8*g+i is byte g of the word of lane
// (8*j+i)*vectorWords+w.
type block [64]vector

var portableKernels = kernelSet{
	execute: executePortable, executeBanks: executeBanksPortable, applyMoves: applyMovesPortable,
	splitWords: splitWordsPortable, transposeGroups: transposeGroupsPortable, joinWords: joinWordsPortable,
	instructionCost: 2500, wordCost: 900_000,
}

func executePortable(slots []vector, runs []instructionRun, instructions []instruction) {
	for _, run := range runs {
		for _, current := range instructions[:run.count] {
			a := &slots[current.a.getIndex()]
			b := &slots[current.b.getIndex()]
			result := &slots[current.result.getIndex()]
			switch run.opcode {
			case andOpcode:
				result.setWords(a[0]&b[0], a[1]&b[1], a[2]&b[2], a[3]&b[3])
			case orOpcode:
				result.setWords(a[0]|b[0], a[1]|b[1], a[2]|b[2], a[3]|b[3])
			case andNotOpcode:
				result.setWords(a[0]&^b[0], a[1]&^b[1], a[2]&^b[2], a[3]&^b[3])
			default:
				result.setWords(a[0]^b[0], a[1]^b[1], a[2]^b[2], a[3]^b[3])
			}
		}
		instructions = instructions[run.count:]
	}
}

func executeBanksPortable(banks *bankSet, runs []instructionRun, instructions []instruction) {
	for _, slots := range banks {
		executePortable(slots, runs, instructions)
	}
}

// setWords stores word by word, which is faster than assigning a composite literal.
func (v *vector) setWords(word0, word1, word2, word3 uint64) {
	v[0] = word0
	v[1] = word1
	v[2] = word2
	v[3] = word3
}

func applyMovesPortable(slots []vector, moves []move, condition operand, usedLanes *vector) bool {
	var anyDifference uint64
	for word, lanes := range slots[condition.slot.getIndex()] {
		lanes = (lanes ^ uint64(condition.inversion)) & usedLanes[word]
		for _, current := range moves {
			target := &slots[current.target.getIndex()][word]
			value := slots[current.value.slot.getIndex()][word] ^ uint64(current.value.inversion)
			difference := (*target ^ value) & lanes
			*target ^= difference
			anyDifference |= difference
		}
	}
	return anyDifference != 0
}

// swapBits exchanges the bits of high that mask marks with the bits of low that lie distance above those.
func swapBits(low, high uint64, distance int, mask uint64) (newLow, newHigh uint64) {
	difference := (low>>(distance&63) ^ high) & mask
	return low ^ difference<<(distance&63), high ^ difference
}

// transposeMatrix transposes 8 by 8 elements of elementBits bits. Each row is a word, or several such matrices are
// side by side in the words. masks marks the low half of every 8, 4 and 2 elements.
func transposeMatrix(rows *[8]uint64, elementBits int, masks *[3]uint64) {
	row0, row4 := swapBits(rows[0], rows[4], 4*elementBits, masks[0])
	row1, row5 := swapBits(rows[1], rows[5], 4*elementBits, masks[0])
	row2, row6 := swapBits(rows[2], rows[6], 4*elementBits, masks[0])
	row3, row7 := swapBits(rows[3], rows[7], 4*elementBits, masks[0])
	row0, row2 = swapBits(row0, row2, 2*elementBits, masks[1])
	row1, row3 = swapBits(row1, row3, 2*elementBits, masks[1])
	row4, row6 = swapBits(row4, row6, 2*elementBits, masks[1])
	row5, row7 = swapBits(row5, row7, 2*elementBits, masks[1])
	rows[0], rows[1] = swapBits(row0, row1, elementBits, masks[2])
	rows[2], rows[3] = swapBits(row2, row3, elementBits, masks[2])
	rows[4], rows[5] = swapBits(row4, row5, elementBits, masks[2])
	rows[6], rows[7] = swapBits(row6, row7, elementBits, masks[2])
}

var (
	byteMasks = [3]uint64{0x00000000ffffffff, 0x0000ffff0000ffff, 0x00ff00ff00ff00ff}
	bitMasks  = [3]uint64{0x0f0f0f0f0f0f0f0f, 0x3333333333333333, 0x5555555555555555}
)

// matrixLanes is the distance between the lanes of the rows of one matrix of bytes.
const matrixLanes = laneCount / 8

func splitWordsPortable(target *block, words []uint64, stride int) {
	var rows [8]uint64
	for lane := range matrixLanes {
		for row := range rows {
			rows[row] = words[(lane+row*matrixLanes)*stride]
		}
		transposeMatrix(&rows, 8, &byteMasks)
		for row := range rows {
			target[8*row+lane/vectorWords][lane%vectorWords] = rows[row]
		}
	}
}

func joinWordsPortable(words []uint64, stride int, source *block, inversion uint64) {
	var rows [8]uint64
	for lane := range matrixLanes {
		for row := range rows {
			rows[row] = source[8*row+lane/vectorWords][lane%vectorWords]
		}
		transposeMatrix(&rows, 8, &byteMasks)
		for row := range rows {
			words[(lane+row*matrixLanes)*stride] = rows[row] ^ inversion
		}
	}
}

func transposeGroupsPortable(target, slots []vector, sources []slotOffset) {
	var rows [groupPins]uint64
	for first := 0; first < len(sources); first += groupPins {
		for word := range vectorWords {
			for row := range rows {
				rows[row] = slots[sources[first+row].getIndex()][word]
			}
			transposeMatrix(&rows, 1, &bitMasks)
			for row := range rows {
				target[first+row][word] = rows[row]
			}
		}
	}
}
