package worlddir

import (
	"cmp"
	"context"
	"errors"
	"runtime"
	"time"

	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
)

// storeOpener opens the existing world in directory for writing.
type storeOpener func(ctx context.Context, directory string) (*store.Store, engine.RecoveryState, error)

// offlineWorld is a world that is changed without a server. It is a [history.World] for one erasure.
type offlineWorld struct {
	World
	class   *classroom.Class
	history *history.History
	// recovery is the state that was read from the file, with the batches that Apply has logged since.
	recovery engine.RecoveryState
}

// editOffline opens the world in directory, calls edit, and closes the world.
func editOffline(
	ctx context.Context, directory string, open storeOpener, edit func(context.Context, *offlineWorld) error,
) (err error) {
	w := &offlineWorld{}
	w.Store, w.recovery, err = open(ctx, directory)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, w.Store.Close()) }()
	w.Generator, err = terrain.New(w.Store.Settings().TerrainSettings())
	if err != nil {
		return err
	}
	w.class, err = classroom.Open(ctx, w.Store, w.Generator.Plots())
	if err != nil {
		return err
	}
	w.history = history.New(w.Store, w.Generator.Plots(), w)
	if err := w.Store.StartWriting(ctx); err != nil {
		return err
	}
	// The store retries a failed write without end, and nobody would tell the user.
	ctx, cancel := context.WithCancelCause(ctx)
	defer cancel(nil)
	go w.Store.WatchFailure(ctx, cancel)
	if err := edit(ctx, w); err != nil {
		return cmp.Or(context.Cause(ctx), err)
	}
	return nil
}

func (w *offlineWorld) Terrain(pos world.ChunkPos) *world.Chunk { return w.Generator.Chunk(pos) }

func (*offlineWorld) Hold(context.Context, func(world.PlayerID, *world.Batch) bool) (func(), error) {
	return func() {}, nil
}

func (w *offlineWorld) Apply(ctx context.Context, batch *world.Batch, seq uint32) error {
	logged := engine.LoggedBatch{Player: world.SystemPlayerID, Batch: batch}
	w.recovery.BatchesToReplay = append(w.recovery.BatchesToReplay, logged)
	number := w.recovery.Batch + uint64(len(w.recovery.BatchesToReplay))
	edit := engine.Edit{Seq: seq, Batch: batch, Packed: batch.Pack()}
	w.Store.Append(engine.AcceptedEdit{Number: number, Player: logged.Player, Edit: edit}, time.Now(), nil)
	return w.Store.Sync(ctx)
}

// Checkpoint replays the log as a start after a crash does, and saves the result.
func (w *offlineWorld) Checkpoint(ctx context.Context, _ uint64) error {
	if len(w.recovery.BatchesToReplay) == 0 {
		return nil
	}
	w.recovery.Source = w.ReadChunk
	config := engine.Config{Workers: max(runtime.GOMAXPROCS(0)/2, 1)}
	if err := w.startEngine(ctx, w.Store.Settings(), w.recovery, config); err != nil {
		return err
	}
	w.Store.Checkpoint(w.Engine.TakeCheckpoint(), nil)
	return w.Store.SyncCheckpoints(ctx)
}
