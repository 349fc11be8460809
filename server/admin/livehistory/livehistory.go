// Package livehistory connects a world's history to its running tick loop, for rollbacks and erasures.
package livehistory

import (
	"context"
	"time"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
)

// indexInterval is the time between two reads of the log's new edits.
const indexInterval = 5 * time.Second

// Loop is the part of the tick loop that the history uses.
type Loop interface {
	HoldEdits(ctx context.Context, isHeld func(world.PlayerID, *world.Batch) bool) (release func(), err error)
	ApplyEdit(ctx context.Context, edit engine.Edit) error
	RequestCheckpoint(ctx context.Context) error
}

// New returns the history of the world in file, which applies its edits through loop.
func New(file *store.Store, generator *terrain.Generator, loop Loop) *history.History {
	return history.New(file, generator.Plots(), adapter{file, generator, loop})
}

// RunIndexer keeps the index of log up to date until ctx ends, so that a query has few edits to read first.
func RunIndexer(ctx context.Context, log *history.History) {
	for ctx.Err() == nil {
		_ = log.UpdateIndex(ctx) // The next query of the history returns the same error.
		syncutil.Sleep(ctx, indexInterval)
	}
}

// adapter implements [history.World].
type adapter struct {
	store     *store.Store
	generator *terrain.Generator
	loop      Loop
}

func (a adapter) Terrain(pos world.ChunkPos) *world.Chunk { return a.generator.Chunk(pos) }

func (a adapter) Hold(ctx context.Context, isHeld func(world.PlayerID, *world.Batch) bool) (func(), error) {
	return a.loop.HoldEdits(ctx, isHeld)
}

func (a adapter) Apply(ctx context.Context, batch *world.Batch, seq uint32) error {
	return a.loop.ApplyEdit(ctx, engine.Edit{Batch: batch, Seq: seq, BypassesBarrier: true})
}

func (a adapter) Checkpoint(ctx context.Context, editNumber uint64) error {
	for {
		savedNumber, err := a.store.ReadCheckpointBatch(ctx)
		if err != nil || savedNumber >= editNumber {
			return err
		}
		if err := a.store.WriteError(); err != nil {
			return err
		}
		if err := a.loop.RequestCheckpoint(ctx); err != nil {
			return err
		}
	}
}
