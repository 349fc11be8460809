package history

import (
	"context"
	"slices"

	"gatecraft/server/store"
	"gatecraft/world"
)

// editFilter selects the edits that follow after: those of author, those of rollback or, if neither is set, all.
type editFilter struct {
	after    uint32
	author   world.PlayerID
	rollback *Rollback
}

func (x *logIndex) isOmitted(filter editFilter, edit uint32) bool {
	return edit > filter.after && (filter.author == 0 || filter.author == x.authors[edit-1]) &&
		(filter.rollback == nil || filter.rollback == x.rollbacksByEdit[edit])
}

// changePlan is a change to the world that has been computed from the log.
type changePlan struct {
	history *History
	// chunks has every chunk that the plan depends on.
	chunks  map[world.ChunkPos]*chunkState
	changes map[world.Pos]*world.Block
	// flips restore the values of switches and number inputs, after the changes.
	flips []world.Flip
	// keptCount counts the cells that stay as they are because someone else has built there since.
	keptCount int
	// changesChips is set by [changePlan.dropNoOpChanges] if a piece of a chip comes or goes.
	changesChips bool

	// loadedBatches has the edits that were read from the file, and err the first failure to read one.
	loadedBatches map[uint32]*world.Batch
	err           error
}

// chunkState is a chunk's generated terrain and the last write to each of its cells.
type chunkState struct {
	terrain *world.Chunk
	// lastWrites has the last block that was written to each cell, if any was.
	lastWrites map[world.Cell]*world.Block
}

func (h *History) newPlan() *changePlan {
	return &changePlan{
		history:       h,
		chunks:        map[world.ChunkPos]*chunkState{},
		changes:       map[world.Pos]*world.Block{},
		loadedBatches: map[uint32]*world.Batch{},
	}
}

// forEachWrite calls visit for each write in the chunk at pos, newest first. visit must not modify the blocks.
func (p *changePlan) forEachWrite(
	ctx context.Context,
	pos world.ChunkPos,
	visit func(edit uint32, cell world.Cell, block *world.Block),
) {
	index := p.history.index
	for _, write := range slices.Backward(index.writes[pos]) {
		if write.block != notIndexed {
			visit(write.edit, write.cell, &index.palette[write.block])
			continue
		}
		if p.loadedBatches[write.edit] == nil && p.err == nil {
			p.err = p.history.store.ScanBatchRange(ctx, uint64(write.edit), uint64(write.edit),
				func(logged store.LoggedBatch) { p.loadedBatches[write.edit] = logged.Batch })
		}
		if p.err != nil {
			return
		}
		batch := p.loadedBatches[write.edit]
		i, _ := batch.Find(pos)
		for _, edit := range batch.Patches[i].Edits {
			visit(write.edit, edit.Cell, &batch.Palette[edit.Block])
		}
	}
}

func (p *changePlan) loadChunk(ctx context.Context, pos world.ChunkPos) *chunkState {
	state := p.chunks[pos]
	if state == nil {
		state = &chunkState{p.history.world.Terrain(pos), map[world.Cell]*world.Block{}}
		var seen world.CellSet
		p.forEachWrite(ctx, pos, func(_ uint32, cell world.Cell, block *world.Block) {
			if !seen.Has(cell) {
				seen.Add(cell)
				state.lastWrites[cell] = block
			}
		})
		p.chunks[pos] = state
	}
	return state
}

// getBlockBefore returns the block at pos before the plan is applied, as it was last placed.
func (p *changePlan) getBlockBefore(ctx context.Context, pos world.Pos) world.Block {
	if !pos.InBounds() {
		return world.Block{}
	}
	state := p.loadChunk(ctx, pos.Chunk())
	if block := state.lastWrites[pos.Cell()]; block != nil {
		return *block
	}
	return state.terrain.Block(pos.Cell())
}

func (p *changePlan) getBlockAfter(ctx context.Context, pos world.Pos) world.Block {
	if block := p.changes[pos]; block != nil {
		return *block
	}
	return p.getBlockBefore(ctx, pos)
}

// revertEdits plans the changes that make the chunk at pos what it would be without the edits that filter selects.
//
// A later rollback is nobody's work: it only uncovered an older write. So the search for a
// cell's block goes on beneath it, and from there leaves out what that rollback left out too.
func (p *changePlan) revertEdits(ctx context.Context, pos world.ChunkPos, filter editFilter) {
	index := p.history.index
	state := p.loadChunk(ctx, pos)
	var found, omitted, kept world.CellSet
	inheritedFilters := map[world.Cell][]editFilter{}
	p.forEachWrite(ctx, pos, func(edit uint32, cell world.Cell, block *world.Block) {
		switch {
		case found.Has(cell):
			if !omitted.Has(cell) && index.isOmitted(filter, edit) {
				kept.Add(cell)
			}
		case slices.ContainsFunc(inheritedFilters[cell],
			func(filter editFilter) bool { return index.isOmitted(filter, edit) }):
		case index.isOmitted(filter, edit):
			omitted.Add(cell)
		case edit > filter.after && index.rollbacksByEdit[edit] != nil:
			inheritedFilters[cell] = append(inheritedFilters[cell], index.rollbacksByEdit[edit].getRevertedEdits())
		default:
			found.Add(cell)
			if omitted.Has(cell) {
				p.changes[pos.At(cell)] = block
			}
		}
	})
	generated := &world.Block{}
	for cell := range state.lastWrites {
		if omitted.Has(cell) && !found.Has(cell) {
			if block := state.terrain.Block(cell); block != *generated {
				generated = new(block)
			}
			p.changes[pos.At(cell)] = generated
		}
	}
	p.keptCount += kept.Len()
}

// dropNoOpChanges drops the changes that leave a block as it is, so that it keeps its running state.
func (p *changePlan) dropNoOpChanges(ctx context.Context) {
	for pos, block := range p.changes {
		if old := p.getBlockBefore(ctx, pos); *block == old {
			delete(p.changes, pos)
		} else if block.Design != nil || old.Design != nil {
			p.changesChips = true
		}
	}
}

func (p *changePlan) buildBatch() *world.Batch {
	var builder world.BatchBuilder
	// Changes share their blocks, and a pointer is far quicker to look up.
	indices := map[*world.Block]uint32{}
	for pos, block := range p.changes {
		i, ok := indices[block]
		if !ok {
			i = builder.Index(*block)
			indices[block] = i
		}
		builder.SetIndex(pos, i)
	}
	batch := builder.Batch()
	batch.Flips = p.flips
	return batch
}
