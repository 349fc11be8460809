// Package store keeps a world in one SQLite file: its settings, its players, the log of every
// batch, and a checkpoint of the edited chunks and all running state.
//
// A [Store] is composed of one type for each kind of data: [PlayerTable], [EditLog], [CheckpointTable] and
// [RecordTable]. Each reads the file directly, and writes by queueing typed mutations, which one background
// goroutine commits in order. On a cluster's owner, each transaction goes to the [Journal] first.
//
// A corrupt file is reported as such and never written to.
package store

import (
	"errors"
	"sync/atomic"

	"github.com/gofrs/flock"

	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
	"gatecraft/server/store/internal/writequeue"
)

// FileName is the name of the world file within its directory.
const FileName = worldfile.Name

var (
	// ErrInUse means that another process has the world open.
	ErrInUse = worldfile.ErrInUse
	// ErrDamaged is wrapped by every error that reports a corrupt world file.
	ErrDamaged = worldfile.ErrDamaged
	// ErrNoWorld means that a directory holds no world file.
	ErrNoWorld = worldfile.ErrNoWorld
)

// Store is an open world. It is safe for concurrent use.
type Store struct {
	*PlayerTable
	*EditLog
	*CheckpointTable
	*RecordTable

	// lock is nil for a store from [Inspect].
	lock   *flock.Flock
	reader *sqlitefile.Reader
	queue  *writequeue.Queue
	// writer is nil until [Store.StartWriting].
	writer   *fileWriter
	settings Settings
	position atomic.Pointer[Position]
	cipher   journalCipher
	// isDraft is set by [OpenDraft].
	isDraft bool
}

// newStore returns a store on reader whose tables are not loaded yet.
func newStore(reader *sqlitefile.Reader) *Store {
	queue := writequeue.New()
	records := &RecordTable{reader: reader, queue: queue}
	players := newPlayerTable(queue, records)
	s := &Store{
		PlayerTable:     players,
		EditLog:         &EditLog{reader: reader, queue: queue, players: players},
		CheckpointTable: newCheckpointTable(reader, queue),
		RecordTable:     records,
		reader:          reader,
		queue:           queue,
	}
	s.position.Store(&Position{})
	return s
}

// Settings returns the settings that the world was created with.
func (s *Store) Settings() Settings { return s.settings }

// WrapCorruption wraps cause, an inconsistency in the file, in an error that tells the user how to restore a backup.
// The result wraps [ErrDamaged] unless cause is a system error, such as a full disk.
func (s *Store) WrapCorruption(cause error) error {
	return worldfile.WrapReadError(s.reader.Path, cause)
}

// Close commits the queued writes and unlocks the world. It returns an error if any write is lost.
func (s *Store) Close() error {
	// The writer is closed last, since only the last connection merges the write-ahead log into the file.
	err := s.reader.Close()
	if s.writer != nil {
		commitErr := s.queue.Close()
		err = errors.Join(err, s.writer.close(commitErr))
	}
	if s.lock != nil {
		err = errors.Join(err, s.lock.Unlock())
	}
	return err
}
