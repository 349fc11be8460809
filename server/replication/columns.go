package replication

import (
	"slices"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// sendBacklog is the backlog above which a client is sent no more columns.
	sendBacklog = 64 << 10
	// patchBacklog is the backlog above which an edited column is unloaded from a client instead of patched, and sent
	// again later. So a stalled client costs bounded memory.
	patchBacklog = 512 << 10
	// patchStaleness is the longest that an edit waits, in ticks, however far away it is.
	patchStaleness = 2
	// columnSize is the estimate of a column's size on the stream.
	columnSize = 2 << 10
)

// column is a column that is in some player's range.
type column struct {
	pos    world.ColumnPos
	chunks world.Column
	feeds  [world.ColumnChunks]*signalFeed
	// terrain is [engine.LoadedColumn.Terrain].
	terrain *world.Column
	// holders has the visibility with which each viewer was sent the column.
	holders map[*Viewer]classrules.Visibility
	// messages caches the encoded column for each visibility. An entry that has not been needed has no Bytes.
	messages [classrules.VisibilityCount]OutboundMessage
}

func (r *Replicator) applyColumnChanges(changes *engine.Changes) {
	for _, pos := range changes.DroppedColumns {
		if c := r.columns[pos]; c != nil {
			for v := range c.holders {
				r.unloadColumn(v, c)
			}
			delete(r.columns, pos)
		}
	}
	for _, loaded := range changes.LoadedColumns {
		r.columns[loaded.Pos] = &column{
			pos: loaded.Pos, chunks: *loaded.Chunks, terrain: loaded.Terrain, holders: map[*Viewer]classrules.Visibility{},
		}
	}
	for _, p := range changes.Patched {
		c := r.columns[p.Patch.Chunk.Column()]
		c.chunks[p.Patch.Chunk.Y] = p.Chunk
		c.messages[classrules.SealedChips] = OutboundMessage{}
		c.messages[classrules.FullDetail] = OutboundMessage{}
		var messages [classrules.VisibilityCount]OutboundMessage
		for v, visibility := range c.holders {
			if visibility == classrules.TerrainOnly {
				continue
			}
			if messages[visibility].Bytes == nil {
				messages[visibility] = newPatchMessage(p, visibility)
			}
			switch message := messages[visibility]; {
			case v.backlog() > patchBacklog:
				r.unloadColumn(v, c)
			case v.id == p.Author:
				// The author must receive the patch before the edit's result.
				v.enqueue(message, r.tick, 0)
			default:
				v.enqueue(
					message,
					r.tick,
					min(r.boundScale.Bounds(distanceToChunk(v.body.Eye(), p.Patch.Chunk)).Staleness, patchStaleness),
				)
			}
		}
	}
}

// sendColumns sends the nearest columns that a viewer lacks, as fast as the client takes them.
func (r *Replicator) sendColumns(v *Viewer) {
	if centre := v.body.Feet.Column(); centre != v.centre {
		v.centre = centre
		v.loadedPrefix = 0
		for pos, c := range v.loadedColumns {
			// One column of hysteresis keeps a walk along a border from sending the same columns repeatedly.
			if !centre.IsWithinRadius(pos, v.radius+1) {
				r.unloadColumn(v, c)
			}
		}
	}
	gap := false
	for _, offset := range world.GetColumnOffsets(v.radius)[v.loadedPrefix:] {
		if pos := v.centre.Add(offset); v.loadedColumns[pos] == nil && pos.InBounds() {
			if v.backlog() > sendBacklog {
				return
			}
			if c := r.columns[pos]; c != nil {
				r.loadColumn(v, c)
			} else {
				gap = true
			}
		}
		if !gap {
			v.loadedPrefix++
		}
	}
}

func (r *Replicator) loadColumn(v *Viewer, c *column) {
	visibility := r.getVisibility(v, c)
	v.loadedColumns[c.pos] = c
	c.holders[v] = visibility
	// Signals go first, so that circuits are lit from the moment that they show.
	for _, f := range c.feeds {
		if f != nil && visibility != classrules.TerrainOnly {
			v.signals = append(v.signals, signalSubscription{feed: f})
			r.scheduler.streamFrame(v, &v.signals[len(v.signals)-1], r.scheduler.encodeFrame(f, r.tick))
		}
	}
	r.scheduler.enqueueNear(v, c.getMessage(visibility))
}

func (r *Replicator) unloadColumn(v *Viewer, c *column) {
	delete(v.loadedColumns, c.pos)
	delete(c.holders, v)
	v.loadedPrefix = 0
	if c.feeds != [world.ColumnChunks]*signalFeed{} {
		v.signals = slices.DeleteFunc(v.signals, func(s signalSubscription) bool { return s.feed.pos.Column() == c.pos })
	}
	// The message has the previous tick, since frames sent in this one can only belong to the column's next load.
	v.enqueue(NewMessage(&protocol.Unload{Pos: c.pos, Tick: r.tick - 1}), r.tick, patchStaleness)
}
