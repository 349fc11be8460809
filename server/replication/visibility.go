package replication

import (
	"slices"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// A plot consists of whole columns, so each viewer has one visibility for a column. Blocks are redacted and
// compressed once for each visibility, outside the tick, by the first connection that needs them.

func (r *Replicator) getVisibility(v *Viewer, c *column) classrules.Visibility {
	return r.rules.GetVisibilityAt(v.principal, c.pos.Chunk(0).Origin())
}

// applyRules adopts changes.Rules, and unloads each column from the viewers whose visibility of it has changed.
// It runs before the step's patches are queued, and sendColumns then sends the columns again.
func (r *Replicator) applyRules(changes *engine.Changes) {
	previous := r.rules
	if changes.Rules == nil || changes.Rules == previous {
		return
	}
	r.rules = changes.Rules
	if !r.rules.Grid.Exists() {
		return
	}
	for pos, c := range r.columns {
		number := r.rules.Grid.At(pos.Chunk(0).Origin())
		if r.rules.Plots[number] == previous.Plots[number] {
			continue
		}
		// Most of a plot is bare terrain, which is the same for every visibility and need not be sent again.
		keepLoaded := c.isBareTerrain() && !slices.ContainsFunc(changes.Patched, func(p engine.PatchedChunk) bool {
			return p.Patch.Chunk.Column() == pos
		})
		for v, sentVisibility := range c.holders {
			switch visibility := r.rules.GetVisibility(v.principal, number); {
			case visibility == sentVisibility:
			case keepLoaded:
				c.holders[v] = visibility
			default:
				r.unloadColumn(v, c)
			}
		}
	}
}

// isBareTerrain reports whether the column is on a plot and has no edit, part or signal.
func (c *column) isBareTerrain() bool {
	return c.terrain != nil && c.chunks == *c.terrain && c.feeds == [world.ColumnChunks]*signalFeed{}
}

// getMessage returns the message that loads the column with the given visibility.
func (c *column) getMessage(visibility classrules.Visibility) OutboundMessage {
	if c.isBareTerrain() {
		visibility = classrules.TerrainOnly
	}
	if c.messages[visibility].Bytes != nil {
		return c.messages[visibility]
	}
	pos, chunks := c.pos, c.chunks
	if visibility == classrules.TerrainOnly {
		chunks = *c.terrain
	}
	c.messages[visibility] = newLazyMessage(columnSize, func() protocol.Message {
		if visibility == classrules.SealedChips {
			for y, chunk := range chunks {
				chunks[y] = chunk.SealChips()
			}
		}
		return &protocol.Column{Pos: pos, Chunks: world.PackChunks(chunks[:]...)}
	})
	return c.messages[visibility]
}

// newPatchMessage returns the message for patched. visibility is [classrules.SealedChips] or [classrules.FullDetail].
func newPatchMessage(patched engine.PatchedChunk, visibility classrules.Visibility) OutboundMessage {
	return newLazyMessage(32+len(patched.Patch.Edits), func() protocol.Message {
		batch := patched.Batch.ExtractPatch(patched.Patch).OmitMemories()
		if visibility == classrules.SealedChips {
			batch = batch.SealChips()
		}
		return &protocol.Patch{Batch: batch.Pack()}
	})
}
