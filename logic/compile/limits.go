package compile

import (
	"fmt"

	"gatecraft/world"
)

// PrepareBatch checks and compiles the chips that batch places, so that [Compiler.ApplyEdits] need not, and returns the
// number of parts, including those in chips. It refuses a batch with more than partLimit before compiling anything.
func PrepareBatch(batch *world.Batch, partLimit int) (partCount int, err error) {
	partCount, err = measureCircuit(batch, partLimit)
	if err != nil {
		return 0, err
	}
	if partCount > partLimit {
		return partCount, fmt.Errorf("one edit or blueprint may place %d parts, counting those in its chips, "+
			"and this one has at least %d: split it into pieces", partLimit, partCount)
	}
	for _, block := range batch.Palette {
		if block.Design == nil || block.Piece != 0 {
			continue
		}
		if err := PrepareDesign(block.Design); err != nil {
			return 0, err
		}
	}
	return partCount, nil
}

// CheckTickTime returns an error if one tick of a chip in batch, which [PrepareBatch] has accepted, could take so long
// that it would hold up a server.
func CheckTickTime(batch *world.Batch) error {
	for _, block := range batch.Palette {
		if block.Design == nil || block.Piece != 0 {
			continue
		}
		program, err := lookUpDesign(block.Design).loadProgram(block.Design)
		if err == nil {
			err = program.CheckTickTime()
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// CheckChunkLimit returns an error if the designs and the states of the chips in chunk, which have been prepared, could
// grow beyond [world.MaxChunkChipBytes].
func CheckChunkLimit(pos world.ChunkPos, chunk *world.Chunk) error {
	var designs []*world.Design
	stateBytes := 0
	for _, block := range chunk.Modules {
		if block.Design == nil {
			continue
		}
		designs = append(designs, block.Design)
		entry := lookUpDesign(block.Design)
		if block.Piece == 0 && entry.measureDesign(block.Design) == nil {
			stateBytes += entry.loadDefinition(block.Design).StateBytes()
		}
	}
	if stateBytes+world.DesignBytes(designs...) > world.MaxChunkChipBytes {
		return fmt.Errorf("the chips in the 16-block cube at %v would take more than %d MiB, which is the limit: "+
			"spread them out", pos.Origin(), world.MaxChunkChipBytes>>20)
	}
	return nil
}

// measureCircuit counts the devices of blocks and the parts in its chips, and checks the states of those chips.
// It returns as soon as the count exceeds partLimit, and has then compiled nothing.
func measureCircuit(blocks *world.Batch, partLimit int) (partCount int, err error) {
	useCounts := countPaletteUses(blocks)
	// Every design has to be read, even if the first block of its row is missing.
	seenDesigns := map[*world.Design]bool{}
	designPartCount := 0
	memory := int64(0)
	memoryLimit := min(max(2*bytesPerCompiledPart*int64(partLimit), minDesignMemory), MaxDesignMemory)
	for i, block := range blocks.Palette {
		size := 0
		if role := block.Kind.Role(); role != world.RoleNone && !role.Conducts() {
			size = max(block.Bits(), 1)
		}
		if block.Design != nil {
			innerCount, err := CountParts(block.Design)
			if err != nil {
				return 0, err
			}
			if !seenDesigns[block.Design] {
				seenDesigns[block.Design] = true
				designBytes, _ := Footprint(block.Design)
				designPartCount += innerCount
				memory += designBytes
			}
			if block.Piece == 0 {
				size = innerCount + len(block.Design.Outputs)
			}
		}
		partCount += useCounts[i] * size
		if max(partCount, designPartCount) > partLimit {
			return max(partCount, designPartCount), nil
		}
		if memory > memoryLimit {
			return 0, fmt.Errorf("the different chips in one edit or blueprint may take %d MiB of memory, and these "+
				"would take more: use copies of fewer, or split it into pieces", memoryLimit>>20)
		}
	}
	if err := checkChipStates(blocks); err != nil {
		return 0, err
	}
	return max(partCount, designPartCount), nil
}

// countPaletteUses returns the number of cells that each entry of blocks.Palette fills.
func countPaletteUses(blocks *world.Batch) []int {
	counts := make([]int, len(blocks.Palette))
	for _, patch := range blocks.Patches {
		for _, edit := range patch.Edits {
			counts[edit.Block]++
		}
	}
	return counts
}

func checkChipStates(blocks *world.Batch) error {
	for _, block := range blocks.Palette {
		if block.Design == nil {
			continue
		}
		if err := lookUpDesign(block.Design).checkState(block.Design, block.ChipState); err != nil {
			return err
		}
	}
	return nil
}
