//go:build !purego

package bitparallel

import "golang.org/x/sys/cpu"

var fastestKernels = selectKernels()

func selectKernels() kernelSet {
	if !cpu.X86.HasAVX2 {
		return portableKernels
	}
	return kernelSet{
		execute: executeAVX2, executeBanks: executeBanksAVX2, applyMoves: applyMovesAVX2,
		splitWords: splitWordsAVX2, transposeGroups: transposeGroupsAVX2, joinWords: joinWordsAVX2,
		instructionCost: 700, wordCost: 120_000,
	}
}

//go:noescape
func executeAVX2(slots []vector, runs []instructionRun, instructions []instruction)

//go:noescape
func executeBanksAVX2(banks *bankSet, runs []instructionRun, instructions []instruction)

//go:noescape
func applyMovesAVX2(slots []vector, moves []move, condition operand, usedLanes *vector) (hasChanged bool)

//go:noescape
func splitWordsAVX2(target *block, words []uint64, stride int)

//go:noescape
func transposeGroupsAVX2(target, slots []vector, sources []slotOffset)

//go:noescape
func joinWordsAVX2(words []uint64, stride int, source *block, inversion uint64)
