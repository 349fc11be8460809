package classroom

import (
	"encoding/json"
	"sync"

	"gatecraft/server/store"
	"gatecraft/world/classrules"
)

// The kinds of [store.Record] that the class writes. Their values are stored.
const (
	kindSettings   = "class"
	kindPerson     = "person"
	kindPlot       = "plot"
	kindSubmission = "submission"
	kindLabPin     = "lab-pin"
	kindCommand    = "command"
	// A kindWork record holds the packed blocks of the submission that has the same key.
	kindWork = "work"
	// A kindMergedDigests record holds the space-separated digests of an entry that was merged into another.
	// Its key is the merged entry's player.
	kindMergedDigests = "merged digests"
)

// database is the mutex and the transaction that the components of a [Class] share.
type database struct {
	store *store.Store
	// afterCommit is called at the end of each transaction, with mu held.
	afterCommit func()

	// mu guards pending and the state of every component.
	mu sync.Mutex
	// pending has the records of the transaction in progress.
	pending []store.Record
}

// update calls edit with the mutex held, and queues the records that it puts as one write.
// There is no rollback: an edit that returns an error must have changed nothing.
func (db *database) update(edit func() error) error {
	db.mu.Lock()
	defer db.mu.Unlock()
	err := edit()
	if len(db.pending) > 0 {
		db.store.PutRecords(db.pending...)
		db.pending = nil
	}
	db.afterCommit()
	return err
}

// putRecord adds record to the transaction in progress.
func (db *database) putRecord(record store.Record) { db.pending = append(db.pending, record) }

// deleteRecord adds a deletion to the transaction in progress.
func (db *database) deleteRecord(kind string, key int64) {
	db.putRecord(store.Record{Kind: kind, Key: key})
}

// jsonRecord is a type that is stored as JSON.
type jsonRecord interface {
	settings | Person | classrules.Plot | Submission | commandRecord | labPin
}

// putJSON adds value to the transaction in progress.
func putJSON[T jsonRecord](db *database, kind string, key int64, value *T) {
	data, err := json.Marshal(value)
	if err != nil {
		panic(err) // Only a time beyond the year 9999 has no JSON, and deadlines are checked.
	}
	db.putRecord(store.Record{Kind: kind, Key: key, Data: data})
}
