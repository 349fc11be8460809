package node

import (
	"context"
	"errors"
	"fmt"

	"gatecraft/engine"
	"gatecraft/internal/parallel"
	"gatecraft/server/classroom"
	"gatecraft/server/cluster"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/terrain"
	"gatecraft/world"
)

// mirrorUpdate is what one journal entry changed.
type mirrorUpdate struct {
	batches []engine.ReplicatedBatch
	// lastBatch is the number of the last batch so far.
	lastBatch uint64
	// plots is nil unless the entry changed any.
	plots classroom.PlotReplica
}

// mirror keeps a copy of the owner's blocks and file up to date from the journal. It runs no logic.
// One goroutine at a time reads the journal, and any may read chunks.
type mirror struct {
	// world has no engine.
	world       worlddir.World
	journalID   string
	reader      *cluster.Reader
	workerCount int

	// lastBatch is the number of the last batch. versions has that of each edited chunk as of then.
	lastBatch uint64
	versions  map[world.ChunkPos]uint32
	// plots is as of the last entry.
	plots classroom.PlotReplica
	// onUpdate is set during follow.
	onUpdate func(mirrorUpdate)
}

// newMirror returns the mirror of file, which is at position in the journal. It closes file if it fails.
func newMirror(
	ctx context.Context, member *membership, file *store.Store, recovery engine.RecoveryState, position store.Position,
) (*mirror, error) {
	m := &mirror{
		world:       worlddir.World{Store: file, Unsaved: worlddir.NewOverlay()},
		journalID:   position.Journal,
		workerCount: member.config.Workers,
		lastBatch:   recovery.Batch,
		versions:    recovery.Versions,
	}
	m.reader = member.journal.NewReader(position.Journal, position.Seq, m.applyEntry)
	if err := m.loadState(ctx, recovery); err != nil {
		return nil, errors.Join(err, file.Close())
	}
	return m, nil
}

func (m *mirror) loadState(ctx context.Context, recovery engine.RecoveryState) (err error) {
	file := m.world.Store
	m.world.Generator, err = terrain.New(file.Settings().TerrainSettings())
	if err != nil {
		return err
	}
	for _, logged := range recovery.BatchesToReplay {
		if _, err := m.applyBatch(logged.Player, logged.Batch); err != nil {
			return err
		}
	}
	m.plots, err = classroom.LoadPlotReplica(ctx, file)
	if err != nil {
		return err
	}
	return file.StartFollowing(ctx)
}

// follow applies new entries until ctx ends or one fails, and calls onUpdate for each that changes blocks or plots.
func (m *mirror) follow(ctx context.Context, onUpdate func(mirrorUpdate)) error {
	m.onUpdate = onUpdate
	defer func() { m.onUpdate = nil }()
	return m.reader.Follow(ctx)
}

// applyEntry applies the journal entry numbered seq to the chunks and the plots, and queues it for the file.
func (m *mirror) applyEntry(ctx context.Context, seq uint64, data []byte) error {
	file := m.world.Store
	entry, err := file.DecodeEntry(data)
	if err != nil {
		return err
	}
	update, err := m.applyToMemory(entry)
	if err != nil {
		return err
	}
	if m.onUpdate != nil && (len(update.batches) > 0 || update.plots != nil) {
		m.onUpdate(update)
	}
	file.ApplyEntry(entry, store.Position{Journal: m.journalID, Seq: seq}, func() {
		if entry.Checkpoint != 0 {
			m.world.Unsaved.EvictSaved(entry.Checkpoint)
		}
	})
	if entry.RequestsScrub {
		return file.Scrub(ctx)
	}
	if file.WriteError() != nil {
		_ = file.Sync(ctx) // This only stops reading the journal until the disk has caught up.
	}
	return nil
}

func (m *mirror) applyToMemory(entry store.Entry) (update mirrorUpdate, err error) {
	update.batches = make([]engine.ReplicatedBatch, len(entry.Batches))
	for i, logged := range entry.Batches {
		if logged.Number != m.lastBatch+1 {
			return update, fmt.Errorf("the cluster's journal has edit %d after edit %d", logged.Number, m.lastBatch)
		}
		update.batches[i], err = m.applyBatch(logged.Player, logged.Batch)
		if err != nil {
			return update, err
		}
	}
	update.lastBatch = m.lastBatch
	update.plots, err = m.plots.ApplyRecords(entry.Records)
	if err == nil && update.plots != nil {
		m.plots = update.plots
	}
	return update, err
}

func (m *mirror) applyBatch(author world.PlayerID, batch *world.Batch) (engine.ReplicatedBatch, error) {
	chunks := make([]*world.Chunk, len(batch.Patches))
	errs := make([]error, len(batch.Patches))
	parallel.For(m.workerCount, len(chunks), func(i int) {
		chunks[i], errs[i] = m.world.ReadChunk(batch.Patches[i].Chunk)
		if errs[i] == nil {
			chunks[i] = batch.Apply(batch.Patches[i], chunks[i])
		}
	})
	if err := errors.Join(errs...); err != nil {
		return engine.ReplicatedBatch{}, err
	}
	m.lastBatch++
	m.world.Unsaved.Add(m.lastBatch, batch, chunks)
	for i, patch := range batch.Patches {
		m.versions[patch.Chunk] = chunks[i].Version
	}
	return engine.ReplicatedBatch{Author: author, Batch: batch, Chunks: chunks}, nil
}
