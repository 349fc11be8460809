package store

import (
	"context"
	"database/sql"
	"fmt"
	"sync"

	"gatecraft/engine"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/server/store/internal/writequeue"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// CheckpointTable holds the latest checkpoint: the edited chunks and the running state of all circuits.
type CheckpointTable struct {
	reader *sqlitefile.Reader
	queue  *writequeue.Queue
	// signalPages and memoryPages are used by one call of Checkpoint at a time.
	signalPages signalPageIndex
	memoryPages memoryPageIndex

	mu sync.RWMutex
	// storedChunks has, for each column, a bit for each of its chunks that is in the file.
	storedChunks map[world.ColumnPos]uint16
}

func newCheckpointTable(reader *sqlitefile.Reader, queue *writequeue.Queue) *CheckpointTable {
	return &CheckpointTable{reader: reader, queue: queue, storedChunks: map[world.ColumnPos]uint16{}}
}

// Checkpoint encodes checkpoint on the caller's goroutine and queues it. Its batches must be queued already. onCommit
// is called once it is on disk. Calls must not overlap.
//
// It takes effect in one transaction. Many memory pages are written before that, and their predecessors are deleted
// after it, in small transactions that later writes overtake: see [CheckpointTable.SyncCheckpoints].
func (t *CheckpointTable) Checkpoint(checkpoint *engine.Checkpoint, onCommit func()) {
	var mutations mutation.Transaction
	for _, saved := range checkpoint.Chunks {
		row := mutation.PutChunk{
			Key: encodeChunkKey(saved.Pos), Version: int64(saved.Chunk.Version), Data: world.PackChunks(saved.Chunk),
		}
		if saved.HasCircuits {
			row.Wired = 1
		}
		mutations = append(mutations, row)
	}
	mutations = append(mutations, t.signalPages.update(checkpoint.Signals.Chunks)...)
	mutations = append(mutations, mutation.SetCheckpoint{BatchNumber: checkpoint.Batch})

	t.deleteObsoletePages()
	update := t.memoryPages.planUpdate(checkpoint.Signals.Memories())
	var splitter writeSplitter
	splitter.addSeparately(update.prepare)
	splitter.addTogether(append(mutations, update.commit...))
	splitter.addSeparately(update.cleanUp)
	splitter.getLastWrite().OnCommit = onCommit
	t.queue.AddInBackground(splitter.writes...)
}

// SyncCheckpoints is [Store.Sync] that also waits for all transactions of the checkpoints that have been queued.
func (t *CheckpointTable) SyncCheckpoints(ctx context.Context) error {
	return t.queue.SyncBackground(ctx)
}

// deleteObsoletePages queues the deletion of the memory pages that an interrupted checkpoint has left in the file.
func (t *CheckpointTable) deleteObsoletePages() {
	var splitter writeSplitter
	splitter.addSeparately(t.memoryPages.takeObsolete())
	t.queue.AddInBackground(splitter.writes...)
}

// ReadCheckpointBatch returns the number of the last batch that the checkpoint on disk reflects.
func (t *CheckpointTable) ReadCheckpointBatch(ctx context.Context) (batchNumber uint64, err error) {
	err = readMeta(ctx, t.reader, "checkpoint", func(data []byte) error {
		r := codec.NewReader(data)
		batchNumber = r.Uint64()
		return r.Close()
	})
	return batchNumber, err
}

// LoadEditedChunks sets chunks[i] to the stored chunk that is i above pos. Entries without a stored chunk are left
// unchanged.
func (t *CheckpointTable) LoadEditedChunks(pos world.ChunkPos, chunks []*world.Chunk) error {
	t.mu.RLock()
	storedMask := t.storedChunks[pos.Column()]
	t.mu.RUnlock()
	if uint32(storedMask)>>pos.Y&(1<<len(chunks)-1) == 0 {
		return nil
	}
	const query = "SELECT * FROM chunks WHERE place BETWEEN ? AND ?"
	firstKey := encodeChunkKey(pos)
	err := t.reader.ScanRows(context.Background(), query, func(rows *sql.Rows) error {
		row, err := scanChunkRow(rows)
		if err == nil {
			chunks[row.Key-firstKey], err = unpackChunkRow(row)
		}
		return err
	}, firstKey, firstKey+int64(len(chunks))-1)
	if err != nil {
		return worldfile.WrapReadError(t.reader.Path, err)
	}
	return nil
}

// markStored records that the file holds the chunk at pos.
func (t *CheckpointTable) markStored(pos world.ChunkPos) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.storedChunks[pos.Column()] |= 1 << pos.Y
}

// loadCheckpoint checks all chunks, signals and memories, and sets the fields of recovery that describe the checkpoint.
func (t *CheckpointTable) loadCheckpoint(ctx context.Context, recovery *engine.RecoveryState) (err error) {
	if recovery.Batch, err = t.ReadCheckpointBatch(ctx); err != nil {
		return err
	}
	recovery.Versions = map[world.ChunkPos]uint32{}
	err = t.reader.ScanRows(ctx, "SELECT * FROM chunks", func(rows *sql.Rows) error {
		row, err := scanChunkRow(rows)
		if err != nil {
			return err
		}
		pos := decodeChunkKey(row.Key)
		recovery.Versions[pos] = uint32(row.Version)
		t.markStored(pos)
		if row.Wired == 0 {
			return nil
		}
		chunk, err := unpackChunkRow(row)
		recovery.CircuitChunks = append(recovery.CircuitChunks, engine.SavedChunk{Pos: pos, Chunk: chunk, HasCircuits: true})
		return err
	})
	if err != nil {
		return err
	}
	recovery.Signals, err = t.signalPages.load(ctx, t.reader)
	if err != nil {
		return err
	}
	t.memoryPages, err = loadMemoryPages(ctx, t.reader)
	recovery.Memories = t.memoryPages.stored
	return err
}

func scanChunkRow(rows *sql.Rows) (row mutation.PutChunk, err error) {
	var checksum int64
	if err := rows.Scan(&row.Key, &row.Version, &row.Wired, &row.Data, &checksum); err != nil {
		return row, err
	}
	if checksum != row.Checksum() {
		return row, wrapChunkError(row.Key, errChecksum)
	}
	return row, nil
}

func unpackChunkRow(row mutation.PutChunk) (*world.Chunk, error) {
	var chunks [1]*world.Chunk
	if err := world.UnpackChunks(row.Data, chunks[:]); err != nil {
		return nil, wrapChunkError(row.Key, err)
	}
	return chunks[0], nil
}

func wrapChunkError(key int64, err error) error {
	return fmt.Errorf("the chunk at %v: %w", decodeChunkKey(key).Origin(), err)
}
