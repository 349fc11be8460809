package store

import (
	"context"
	"database/sql"
	"encoding/json"
	"fmt"
	"slices"
	"sync/atomic"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/server/store/internal/writequeue"
)

// Record is a value with a two-part key. Writing one whose Data is nil deletes it.
type Record struct {
	Kind string
	Key  int64
	Data []byte
}

// RecordTable is a key-value table for the state of other packages, such as the class.
// Those packages define the kinds of records and their data.
type RecordTable struct {
	reader *sqlitefile.Reader
	queue  *writequeue.Queue
	// isCreated is set once the SQL table has been seen. It is created with its first row, and never dropped.
	isCreated atomic.Bool
	observer  atomic.Pointer[recordObserver]
}

// recordObserver is notified of the commits that store a record of its kind.
type recordObserver struct {
	kind   string
	notify func()
}

// PutRecords queues records, which are committed in one transaction.
func (t *RecordTable) PutRecords(records ...Record) {
	write := writequeue.Write{Mutations: mutation.Transaction{mutation.CreateRecordsTable{}}}
	for _, record := range records {
		write.Size += len(record.Data)
		if record.Data == nil {
			write.Mutations = append(write.Mutations, mutation.DeleteRecord{Kind: record.Kind, Key: record.Key})
		} else {
			write.Mutations = append(write.Mutations, mutation.PutRecord(record))
		}
	}
	t.queue.Add(write)
}

// ScanRecords calls visit with each committed record of kind, in the order of their keys.
func (t *RecordTable) ScanRecords(ctx context.Context, kind string, visit func(Record) error) error {
	return t.scanRecords(ctx, "WHERE kind = ? ORDER BY key", visit, kind)
}

// ReadRecord returns the data of the committed record with kind and key, or nil if there is none.
func (t *RecordTable) ReadRecord(ctx context.Context, kind string, key int64) (data []byte, err error) {
	err = t.scanRecords(ctx, "WHERE kind = ? AND key = ?", func(record Record) error {
		data = record.Data
		return nil
	}, kind, key)
	return data, err
}

// ScanJSONRecords calls visit with the decoded JSON data of each committed record of kind.
func ScanJSONRecords[T any](ctx context.Context, s *Store, kind string, visit func(*T)) error {
	return scanJSON(ctx, s.RecordTable, kind, visit)
}

func scanJSON[T any](ctx context.Context, t *RecordTable, kind string, visit func(*T)) error {
	return t.ScanRecords(ctx, kind, func(record Record) error {
		value := new(T)
		if err := json.Unmarshal(record.Data, value); err != nil {
			return worldfile.WrapReadError(t.reader.Path, fmt.Errorf("the record of %s %d: %w", kind, record.Key, err))
		}
		visit(value)
		return nil
	})
}

// ObserveRecords has notify called after each commit that stores a record of kind, before that commit is
// acknowledged. notify runs on the writer's goroutine, so it may read but must not wait for a write.
// A table has one observer, until stop is called.
func (t *RecordTable) ObserveRecords(kind string, notify func()) (stop func()) {
	observer := &recordObserver{kind: kind, notify: notify}
	t.observer.Store(observer)
	return func() { t.observer.CompareAndSwap(observer, nil) }
}

func (t *RecordTable) notifyObserver(committed mutation.Transaction) {
	observer := t.observer.Load()
	isObserved := func(m mutation.Mutation) bool {
		put, ok := m.(mutation.PutRecord)
		return ok && put.Kind == observer.kind
	}
	if observer != nil && slices.ContainsFunc(committed, isObserved) {
		observer.notify()
	}
}

// checkRecords verifies the checksum of every record.
func (t *RecordTable) checkRecords(ctx context.Context) error {
	return t.scanRecords(ctx, "", func(Record) error { return nil })
}

// scanRecords calls visit with each record that the SQL clause selects. arguments are the clause's parameters.
func (t *RecordTable) scanRecords(
	ctx context.Context, clause string, visit func(Record) error, arguments ...any,
) error {
	if !t.isCreated.Load() {
		if exists, err := t.reader.HasTable(ctx, "records"); err != nil || !exists {
			return err
		}
		t.isCreated.Store(true)
	}
	return t.reader.ScanRows(ctx, "SELECT * FROM records "+clause, func(rows *sql.Rows) error {
		var row mutation.PutRecord
		var checksum int64
		if err := rows.Scan(&row.Kind, &row.Key, &row.Data, &checksum); err != nil {
			return err
		}
		if checksum != row.Checksum() {
			return fmt.Errorf("the record of %s %d: %w", row.Kind, row.Key, errChecksum)
		}
		return visit(Record(row))
	}, arguments...)
}
