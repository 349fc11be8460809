package editor

import (
	"slices"

	"gatecraft/world"
)

// maxSmallRAMBytes is the capacity up to which the contents of a RAM add no noticeable time to an export.
const maxSmallRAMBytes = 64 << 10

// listChipPositions returns the position of the first block of each chip in blocks.
func listChipPositions(blocks *world.Batch) (positions []world.Pos) {
	for pos, block := range blocks.Blocks {
		if block.Design != nil && block.Piece == 0 {
			positions = append(positions, pos)
		}
	}
	return positions
}

// mayHoldLargeRAM reports whether blocks has, at any depth, a large RAM or a word-level netlist, which can contain one.
func mayHoldLargeRAM(blocks *world.Batch) bool {
	var designs []*world.Design
	for _, block := range blocks.Palette {
		designs = append(designs, block.Design)
	}
	return slices.ContainsFunc(world.ListNestedDesigns(designs...), func(design *world.Design) bool {
		isLargeRAM := design.Kind == world.RAM && design.Memory != nil && design.Memory.CapacityBytes() > maxSmallRAMBytes
		return isLargeRAM || design.Netlist != nil && design.Netlist.Format == ".rtl"
	})
}
