package quota

import (
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// ChunkEdit is the effect of a batch on one chunk.
type ChunkEdit struct {
	Pos           world.ChunkPos
	Before, After *world.Chunk
	// Layout numbers the signals of After. It is nil if After has no parts.
	Layout *layout.Layout
	// Cells has the cells that the batch sets.
	Cells *world.CellSet

	// placedParts has those of Cells that hold a device, and is nil until Prepare. placedChips has no accounts.
	placedParts *world.CellSet
	placedChips []chipGroup
}

// Prepare does the part of the ledgers' work that takes time for each block. Any goroutine may call it, once the
// exported fields are set. Otherwise the ledgers do.
func (e *ChunkEdit) Prepare() {
	if e.placedParts != nil {
		return
	}
	e.placedParts = new(world.CellSet)
	for _, cell := range e.Layout.DeviceCells {
		if e.Cells.Has(cell) {
			e.placedParts.Add(cell)
		}
	}
	for cell, block := range e.After.Modules {
		if block.Design != nil && e.Cells.Has(cell) {
			e.placedChips = addChipBlock(e.placedChips, cell, block, 0)
		}
	}
}
