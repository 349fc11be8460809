package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"path/filepath"
	"time"

	"gatecraft/engine"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/server/store/internal/writequeue"
	"gatecraft/world"
)

// LoggedBatch is one batch of the edit log. If its author was merged into another player, Player is that one.
type LoggedBatch struct {
	Number uint64
	Time   time.Time
	Player world.PlayerID
	Seq    uint32
	Batch  *world.Batch
}

// EditLog holds every batch that the world has accepted, numbered from 1.
type EditLog struct {
	reader *sqlitefile.Reader
	queue  *writequeue.Queue
	// players resolves the authors that were merged.
	players *PlayerTable
}

// Append queues batch, with now as its time. onCommit is called on the store's goroutine once it is on disk.
func (l *EditLog) Append(batch engine.AcceptedEdit, now time.Time, onCommit func()) {
	mutations, row := splitFragments(nil, mutation.BatchRow{
		Number: int64(batch.Number), UnixMilli: now.UnixMilli(), Player: int64(batch.Player),
		Session: int64(batch.Session), Seq: int64(batch.Seq), Data: batch.Packed,
	})
	mutations = append(mutations, mutation.AppendBatch{BatchRow: row})
	l.queue.Add(writequeue.Write{Mutations: mutations, Size: len(batch.Packed), OnCommit: onCommit})
}

// RewriteBatches replaces batches in one transaction, and blocks until that is on disk.
// The checkpoint must reflect them already, so that they are never replayed.
func (l *EditLog) RewriteBatches(ctx context.Context, batches []LoggedBatch) error {
	var mutations mutation.Transaction
	for _, batch := range batches {
		row := mutation.BatchRow{
			Number: int64(batch.Number), UnixMilli: batch.Time.UnixMilli(), Player: int64(batch.Player),
			Seq: int64(batch.Seq), Data: batch.Batch.Pack(),
		}
		mutations = append(mutations, mutation.DeleteFragments{BatchNumber: row.Number})
		mutations, row = splitFragments(mutations, row)
		mutations = append(mutations, mutation.ReplaceBatch{BatchRow: row})
	}
	l.queue.Add(writequeue.Write{Mutations: mutations})
	return l.queue.Sync(ctx)
}

// splitFragments moves the part of row.Data that does not fit in one row to fragments, which it appends to mutations.
func splitFragments(mutations mutation.Transaction, row mutation.BatchRow) (mutation.Transaction, mutation.BatchRow) {
	for len(row.Data) > maxFragmentBytes {
		data := row.Data[:maxFragmentBytes]
		mutations = append(mutations, mutation.PutFragment{BatchNumber: row.Number, Index: row.FragmentCount, Data: data})
		row.FragmentCount++
		row.Data = row.Data[maxFragmentBytes:]
	}
	return mutations, row
}

// ListAppliedSeqs waits for the queued writes, and returns in order the request numbers of session's logged batches
// that are at least firstSeq.
func (l *EditLog) ListAppliedSeqs(
	ctx context.Context,
	session engine.SessionID,
	firstSeq uint32,
) (seqs []uint32, err error) {
	if err := l.queue.Sync(ctx); err != nil {
		return nil, err
	}
	const query = "SELECT seq FROM batches WHERE session = ? AND seq >= ? ORDER BY seq"
	err = l.reader.ScanRows(ctx, query, func(rows *sql.Rows) error {
		seqs = append(seqs, 0)
		return rows.Scan(&seqs[len(seqs)-1])
	}, int64(session), int64(firstSeq))
	return seqs, err
}

// ScanBatchRange calls visit, in order, with each committed batch whose number is from first to last.
func (l *EditLog) ScanBatchRange(ctx context.Context, first, last uint64, visit func(LoggedBatch)) error {
	return l.scanBatches(ctx, "number BETWEEN ? AND ?", visit, int64(first), int64(last))
}

// ScanBatchesByNumber calls visit, in order, with each committed batch whose number is in numbers.
func (l *EditLog) ScanBatchesByNumber(ctx context.Context, numbers []uint32, visit func(LoggedBatch)) error {
	numbersJSON, err := json.Marshal(numbers)
	if err != nil {
		return err
	}
	return l.scanBatches(ctx, "number IN (SELECT value FROM json_each(?))", visit, string(numbersJSON))
}

// scanBatches calls visit with each batch that the SQL condition selects. arguments are the condition's parameters.
func (l *EditLog) scanBatches(ctx context.Context, condition string, visit func(LoggedBatch), arguments ...any) error {
	query := "SELECT * FROM batches WHERE " + condition + " ORDER BY number"
	return l.reader.ScanRows(ctx, query, func(rows *sql.Rows) error {
		row, err := l.scanBatchRow(ctx, rows)
		var batch *world.Batch
		if err == nil {
			batch, err = world.UnpackBatch(row.Data, world.MaxBatchBytes)
		}
		if err != nil {
			return fmt.Errorf("edit %d of the log: %w", row.Number, err)
		}
		author := l.players.ResolvePlayer(world.PlayerID(row.Player))
		visit(LoggedBatch{uint64(row.Number), time.UnixMilli(row.UnixMilli), author, uint32(row.Seq), batch})
		return nil
	}, arguments...)
}

// loadBatches checks the log, and adds the batches after recovery.Batch to recovery.BatchesToReplay.
func (l *EditLog) loadBatches(ctx context.Context, mode checkMode, recovery *engine.RecoveryState) error {
	var lastNumber int64
	if mode == checkRecentOnly {
		lastNumber = int64(recovery.Batch)
	}
	err := l.reader.ScanRows(ctx, "SELECT * FROM batches WHERE number > ? ORDER BY number", func(rows *sql.Rows) error {
		lastNumber++
		if err := l.loadBatch(ctx, rows, lastNumber, recovery); err != nil {
			return fmt.Errorf("edit %d of its log: %w", lastNumber, err)
		}
		return nil
	}, lastNumber)
	if err != nil {
		return err
	}
	if uint64(lastNumber) < recovery.Batch {
		return fmt.Errorf("its log ends at edit %d of at least %d", lastNumber, recovery.Batch)
	}
	return worldfile.CheckCommitMarker(filepath.Dir(l.reader.Path), lastNumber)
}

func (l *EditLog) loadBatch(
	ctx context.Context, rows *sql.Rows, expectedNumber int64, recovery *engine.RecoveryState,
) error {
	row, err := l.scanBatchRow(ctx, rows)
	switch {
	case err != nil:
		return err
	case row.Number != expectedNumber:
		return errors.New("it is missing")
	case uint64(row.Number) <= recovery.Batch:
		return nil
	}
	batch, err := world.UnpackBatch(row.Data, world.MaxBatchBytes)
	logged := engine.LoggedBatch{Player: world.PlayerID(row.Player), Batch: batch}
	recovery.BatchesToReplay = append(recovery.BatchesToReplay, logged)
	return err
}

// scanBatchRow checks the current row of rows and its fragments, and returns it with the whole packed batch as Data.
func (l *EditLog) scanBatchRow(ctx context.Context, rows *sql.Rows) (row mutation.BatchRow, err error) {
	var checksum int64
	err = rows.Scan(
		&row.Number, &row.UnixMilli, &row.Player, &row.Session, &row.Seq, &row.FragmentCount, &row.Data, &checksum,
	)
	if err != nil {
		return row, err
	}
	if checksum != row.Checksum() {
		return row, errChecksum
	}
	if row.FragmentCount == 0 {
		return row, nil
	}
	var packed []byte
	for index := range row.FragmentCount {
		const query = "SELECT data, checksum FROM fragments WHERE batch = ? AND piece = ?"
		fragment := mutation.PutFragment{BatchNumber: row.Number, Index: index}
		if err := l.reader.QueryRowContext(ctx, query, row.Number, index).Scan(&fragment.Data, &checksum); err != nil {
			return row, err
		}
		if checksum != fragment.Checksum() {
			return row, errChecksum
		}
		packed = append(packed, fragment.Data...)
	}
	row.Data = append(packed, row.Data...)
	return row, nil
}
