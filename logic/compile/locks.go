package compile

import (
	"cmp"
	"slices"

	"gatecraft/logic/kernel"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// SetLocked locks or unlocks the constructs ids for a reader on another goroutine. There must be no [Job].
func (w *Wiring) SetLocked(ids []kernel.ConstructID, isLocked bool) {
	w.hasLocks = isLocked
	for _, id := range ids {
		w.constructs[id].isLocked = isLocked
	}
}

// HasLocks reports whether any construct or chunk is locked.
func (w *Wiring) HasLocks() bool { return w.hasLocks }

// IsPartLocked reports whether a [Job] may change the part at pos, its construct or its signals. face selects the lane
// of a bridge.
func (w *Wiring) IsPartLocked(pos world.Pos, face world.Dir) bool {
	if !w.hasLocks {
		return false
	}
	r := w.Region(pos.Chunk())
	if r == nil {
		return false
	}
	if r.isCellLocked(pos.Cell()) {
		return true
	}
	if !hasPart(r.chunk, pos.Cell()) {
		return false
	}
	// The job may be connecting a wire that is in no construct.
	owner := w.FindSlot(pos, face).Owner
	return owner == 0 || w.constructs[owner].isLocked
}

// IsChunkLocked reports whether a [Job] may change any device in the chunk at pos.
func (w *Wiring) IsChunkLocked(pos world.ChunkPos) bool {
	if !w.hasLocks {
		return false
	}
	r := w.Region(pos)
	if r == nil {
		return false
	}
	return r.lockingEdit != nil || slices.ContainsFunc(r.slots, func(slot Slot) bool {
		return w.constructs[slot.Owner].isLocked
	})
}

// isCellLocked reports whether a [Job] edits cell.
func (r *Region) isCellLocked(cell world.Cell) bool {
	return r.lockingEdit != nil && (r.lockingEdit.Cells == nil || r.lockingEdit.Cells.Has(cell))
}

func (r *Region) isAnyCellLocked(cells *world.CellSet) bool {
	for cell := range listCells(cells) {
		if r.isCellLocked(cell) {
			return true
		}
	}
	return false
}

// touchesLockedCell reports whether a [Job] may edit a cell in or next to s, and how many cells it has examined.
func (s segmentRef) touchesLockedCell() (isTouching bool, cellCount int) {
	r := s.region
	for _, port := range r.layout.SegmentPorts(s.segment) {
		next, _ := port.Cell.Step(port.Dir)
		if neighbor := r.neighbors[port.Dir]; neighbor != nil && neighbor.isCellLocked(next) {
			return true, 0
		}
	}
	if r.lockingEdit == nil || isWholeChunkEdit(r.lockingEdit) {
		return r.lockingEdit != nil, 0
	}
	visitEditedCells(r, r.lockingEdit, func(visited *Region, cell world.Cell, face world.Dir) {
		signal, ok := visited.layout.Signal(cell, face)
		isTouching = isTouching || ok && visited == r && signal == len(r.slots)+s.segment
	})
	return isTouching, r.lockingEdit.Cells.Len()
}

// excludeLockedCells changes edit, whose chunk includes the edit of a [Job], so that it leaves the cells of the job as
// they are in r. The commit of the job then installs the chunk and the layout that edit had.
func (r *Region) excludeLockedCells(edit *Edit) {
	r.lockingEdit = &Edit{Pos: edit.Pos, Chunk: edit.Chunk, Layout: edit.Layout, Cells: r.lockingEdit.Cells}
	chunk := cmp.Or(r.chunk, world.UniformChunk(world.Air)).Clone()
	for cell := range listCells(edit.Cells) {
		chunk.Set(cell, edit.Chunk.Block(cell))
	}
	edit.Chunk = chunk
	edit.Layout = layout.New(chunk)
}
