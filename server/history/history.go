// Package history answers who changed what from a world's log, rolls work back, and erases a person from the log.
//
// The log has no before-states: a cell held whatever was last written there, or else generated terrain. An index
// in memory finds those writes. It is read from the file, so it costs the tick nothing and is no part of the format.
package history

import (
	"context"
	"slices"
	"sync"

	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// editsPerTransaction is how many edits are read or rewritten in one transaction.
const editsPerTransaction = 4096

// World is the running world whose history it is.
type World interface {
	// Terrain returns a chunk as it was generated.
	Terrain(world.ChunkPos) *world.Chunk
	// Hold delays the edits for which shouldHold returns true until release is called, except those of Apply. Every edit
	// that was made before it returns is queued for the log.
	Hold(ctx context.Context, shouldHold func(world.PlayerID, *world.Batch) bool) (release func(), err error)
	// Apply makes an edit, logged as by [world.SystemPlayerID] with seq, and returns once it is on disk.
	Apply(ctx context.Context, batch *world.Batch, seq uint32) error
	// Checkpoint returns once the checkpoint on disk reflects an edit.
	Checkpoint(ctx context.Context, edit uint64) error
}

// History answers queries on the edit log of one world. It is safe for concurrent use, and runs one operation at a
// time.
type History struct {
	store *store.Store
	grid  classrules.Grid
	world World

	mu sync.Mutex
	// index is nil until it is needed.
	index *logIndex
}

// New returns the history of a world. It reads nothing yet.
func New(file *store.Store, grid classrules.Grid, running World) *History {
	return &History{store: file, grid: grid, world: running}
}

// UpdateIndex indexes the edits that are new on disk. Every method does so: calling it now and then only keeps them
// quick.
func (h *History) UpdateIndex(ctx context.Context) error {
	h.mu.Lock()
	defer h.mu.Unlock()
	return h.updateIndex(ctx)
}

func (h *History) updateIndex(ctx context.Context) error {
	if h.index == nil {
		index := newIndex(h.grid)
		addRollback := func(rollback *Rollback) {
			rollback.Player = h.store.ResolvePlayer(rollback.Player)
			index.addRollback(rollback)
		}
		if err := store.ScanJSONRecords(ctx, h.store, kindRollback, addRollback); err != nil {
			return err
		}
		h.index = index
	}
	for {
		last := uint64(h.index.getLastEdit())
		err := h.store.ScanBatchRange(ctx, last+1, last+editsPerTransaction, h.index.addEdit)
		if err != nil || uint64(h.index.getLastEdit()) < last+editsPerTransaction {
			return err
		}
	}
}

// applyBehindBarrier calls buildPlan and then apply, while the edits that could invalidate the plan are delayed. Those
// are the edits of player, and any in chunks.
func (h *History) applyBehindBarrier(
	ctx context.Context,
	player world.PlayerID,
	chunks []world.ChunkPos,
	buildPlan func() (*changePlan, error),
	apply func(*changePlan) error,
) error {
	isGuarded := map[world.ChunkPos]bool{}
	for _, pos := range chunks {
		isGuarded[pos] = true
	}
	// If the plan reaches beyond those chunks, it is made once more while all building waits.
	attempt := func(holdsAll bool) (done bool, err error) {
		release, err := h.world.Hold(ctx, func(author world.PlayerID, batch *world.Batch) bool {
			for _, patch := range batch.Patches {
				if holdsAll || author == player || isGuarded[patch.Chunk] {
					return true
				}
			}
			return slices.ContainsFunc(batch.Flips, func(flip world.Flip) bool {
				return holdsAll || author == player || isGuarded[flip.Pos.Chunk()]
			})
		})
		if err != nil {
			return false, err
		}
		defer release()
		if err := h.syncIndex(ctx); err != nil {
			return false, err
		}
		plan, err := buildPlan()
		if err != nil {
			return false, err
		}
		for pos := range plan.chunks {
			if !holdsAll && !isGuarded[pos] {
				return false, nil
			}
		}
		return true, apply(plan)
	}
	done, err := attempt(false)
	if !done && err == nil {
		_, err = attempt(true)
	}
	return err
}

// syncIndex waits for the queued edits to reach the disk, and indexes them.
func (h *History) syncIndex(ctx context.Context) error {
	if err := h.store.WriteError(); err != nil {
		return err
	}
	if err := h.store.Sync(ctx); err != nil {
		return err
	}
	return h.updateIndex(ctx)
}

// applyChange applies change as one edit or, if it exceeds the limits of a batch, as several. seq is logged with each.
func (h *History) applyChange(ctx context.Context, change *world.Batch, seq uint32) error {
	for rest, flips := change.Patches, change.Flips; len(rest)+len(flips) > 0; {
		var patchCount, size int
		maxPatchCount := min(len(rest), world.MaxBatchChunks)
		for patchCount < maxPatchCount && size+len(rest[patchCount].Edits) <= world.MaxBatchBlocks {
			size += len(rest[patchCount].Edits)
			patchCount++
		}
		batch := &world.Batch{Palette: change.Palette, Patches: rest[:patchCount]}
		rest = rest[patchCount:]
		// The flips go last, because their inputs may be among the blocks.
		if len(rest) == 0 {
			batch.Flips = flips[:min(len(flips), world.MaxBatchBlocks-size)]
			flips = flips[len(batch.Flips):]
		}
		if err := h.world.Apply(ctx, batch, seq); err != nil {
			return err
		}
	}
	return h.updateIndex(ctx)
}

// InvalidateIndex discards the index, so that the log is read again. Call it after two players are merged.
func (h *History) InvalidateIndex() {
	h.mu.Lock()
	defer h.mu.Unlock()
	h.index = nil
}
