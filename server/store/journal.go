package store

import (
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"slices"

	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/writequeue"
	"gatecraft/world"
)

// Position is how much of a cluster's journal a file holds. It is zero for a file that belongs to no cluster.
type Position struct {
	// Journal is the random ID that a cluster gets when it is created.
	Journal string `json:"journal"`
	// Seq is the sequence number of the last message.
	Seq uint64 `json:"seq"`
}

// Journal makes entry durable for a whole cluster, and returns its position.
// It retries until ctx ends, so any error is permanent.
type Journal func(ctx context.Context, entry []byte) (Position, error)

// Entry is one transaction from a journal.
type Entry struct {
	transaction mutation.Transaction
	// size is the length of the encoded transaction, in bytes.
	size int
	// Batches lists the batches that the entry appends to the edit log.
	Batches []LoggedBatch
	// Records lists the records that the entry writes or deletes, in order.
	Records []Record
	// Checkpoint is the number of the last batch that the entry's checkpoint reflects, or 0 if it has none.
	Checkpoint uint64
	// RequestsScrub is set if the owner has called [Store.Scrub].
	RequestsScrub bool
}

// Position returns the journal position of the file on disk.
func (s *Store) Position() Position { return *s.position.Load() }

func (s *Store) loadPosition(ctx context.Context) error {
	var position Position
	err := readMetaJSON(ctx, s.reader, "position", &position)
	if errors.Is(err, sql.ErrNoRows) {
		return nil
	}
	s.position.Store(&position)
	return err
}

// DecodeEntry decrypts and decodes data that a [Journal] was given. It must be the entry that follows
// the last one that s has decoded or holds. Empty data is an entry that changes nothing.
func (s *Store) DecodeEntry(data []byte) (Entry, error) {
	plaintext, err := s.cipher.decrypt(data)
	if err != nil {
		return Entry{}, err
	}
	entry, err := decodePlainEntry(plaintext)
	if err == nil {
		s.cipher.switchKey(entry.transaction)
	}
	return entry, err
}

func decodePlainEntry(data []byte) (Entry, error) {
	transaction, err := mutation.Decode(data)
	if err != nil {
		return Entry{}, fmt.Errorf("an entry of the cluster's journal cannot be read: %w", err)
	}
	entry := Entry{transaction: transaction, size: len(data)}
	var fragments []byte
	for _, m := range transaction {
		switch m := m.(type) {
		case mutation.PutFragment:
			fragments = append(fragments, m.Data...)
			continue
		case mutation.AppendBatch:
			batch, err := world.UnpackBatch(append(fragments, m.Data...), world.MaxBatchBytes)
			if err != nil {
				return Entry{}, fmt.Errorf("edit %d of the cluster's journal cannot be read: %w", m.Number, err)
			}
			logged := LoggedBatch{Number: uint64(m.Number), Player: world.PlayerID(m.Player), Batch: batch}
			entry.Batches = append(entry.Batches, logged)
		case mutation.PutRecord:
			entry.Records = append(entry.Records, Record(m))
		case mutation.DeleteRecord:
			entry.Records = append(entry.Records, Record{Kind: m.Kind, Key: m.Key})
		case mutation.SetCheckpoint:
			entry.Checkpoint = m.BatchNumber
		case mutation.RequestScrub:
			entry.RequestsScrub = true
		}
		fragments = nil
	}
	return entry, nil
}

// ApplyEntry queues entry, whose position in the journal is position. The journal has made it durable already, so it
// may wait a second to share a transaction. onCommit is called on the store's goroutine once it is on disk.
func (s *Store) ApplyEntry(entry Entry, position Position, onCommit func()) {
	mutations := append(slices.Clip(entry.transaction), mutation.SetPosition(position))
	s.queue.AddLazily(writequeue.Write{Mutations: mutations, Size: entry.size, OnCommit: onCommit})
}

// RotateJournalKey queues a new encryption key. It is for a cluster's owner, and for the node that creates
// a cluster, whose first key reaches the others in snapshots and never passes through the journal.
func (s *Store) RotateJournalKey() {
	key := []byte(rand.Text())
	s.PutRecords(Record{Kind: kindJournalKey, Data: key})
	if s.writer.journal == nil {
		s.cipher.setKey(key)
	}
}

// DetachFromCluster deletes the journal position and the journal key of the closed world file at path,
// so that the cluster which it came from does not bring it up to date again.
func DetachFromCluster(ctx context.Context, path string) error {
	db, err := sqlitefile.Open(path, "_pragma=synchronous(FULL)")
	if err != nil {
		return err
	}
	transaction := mutation.Transaction{
		mutation.DeletePosition{}, mutation.CreateRecordsTable{}, mutation.DeleteRecord{Kind: kindJournalKey},
	}
	return errors.Join(transaction.Commit(ctx, db), db.Close())
}
