package history

import (
	"context"
	"slices"

	"gatecraft/world"
)

// FindForeignPart returns the position of a part of work that none of builders has ever placed there.
// Terrain and signs are ignored. A part that someone removed and that an undo or a rollback then
// restored still counts for its builder, and a rollback counts as nobody's placement.
func (h *History) FindForeignPart(
	ctx context.Context, work *world.Batch, builders []world.PlayerID,
) (position world.Pos, found bool, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.syncIndex(ctx); err != nil {
		return world.Pos{}, false, err
	}
	plan := h.newPlan()
	for _, patch := range work.Patches {
		unattributed := listParts(work, patch)
		if len(unattributed) == 0 {
			continue
		}
		plan.forEachWrite(ctx, patch.Chunk, func(edit uint32, cell world.Cell, placed *world.Block) {
			isByBuilder := h.index.rollbacksByEdit[edit] == nil && slices.Contains(builders, h.index.authors[edit-1])
			if part := unattributed[cell]; part != nil && isByBuilder && isSamePart(part, placed) {
				delete(unattributed, cell)
			}
		})
		if plan.err != nil {
			return world.Pos{}, false, plan.err
		}
		for _, edit := range patch.Edits {
			if unattributed[edit.Cell] != nil {
				return patch.Chunk.At(edit.Cell), true, nil
			}
		}
	}
	return world.Pos{}, false, nil
}

// listParts returns the blocks of patch that take part in a circuit, by cell.
func listParts(work *world.Batch, patch world.Patch) map[world.Cell]*world.Block {
	parts := map[world.Cell]*world.Block{}
	for _, edit := range patch.Edits {
		block := &work.Palette[edit.Block]
		if role := block.Kind.Role(); role != world.RoleNone && role != world.RoleSign {
			parts[edit.Cell] = block
		}
	}
	return parts
}

// isSamePart reports whether a and b are equal apart from their running state and their labels.
func isSamePart(a, b *world.Block) bool {
	normalized := *b
	normalized.State = a.State
	normalized.Label = a.Label
	return *a == normalized
}
