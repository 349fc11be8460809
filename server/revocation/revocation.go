// Package revocation lists what a restore must not undo: deleted people, replaced codes and changes of the
// presence key.
//
// Each entry is a record in the world's file, so that it reaches every node of a cluster, and is exported to a
// list file outside it, so that it outlasts that file. An entry holds no name, roster id or usable code.
package revocation

import (
	"cmp"
	"context"
	"encoding/json"
	"math/rand/v2"
	"slices"
	"time"

	"gatecraft/server/store"
	"gatecraft/world"
)

// RecordKind is the kind of the store's records that hold an [Entry].
const RecordKind = "revocation"

// Entry is one revocation. Exactly one of Person, Code and Presence is set.
type Entry struct {
	// ID is random, except for a change that was made before entries were recorded.
	ID int64 `json:"id,string"`
	// Time is zero for such a change.
	Time   time.Time `json:"time,omitzero"`
	Person *Person   `json:"person,omitempty"`
	Code   *Code     `json:"code,omitempty"`
	// Presence is the record of the presence API's settings after a change.
	Presence json.RawMessage `json:"presence,omitempty"`
}

// Person identifies a deleted person in earlier copies of the world.
type Person struct {
	Player world.PlayerID `json:"player"`
	// Digests are keyed hashes that recognize the person. Player does not suffice, because a restored
	// world gives the same numbers to other people. Without Digests, Player alone is compared.
	Digests []string `json:"digests,omitempty"`
	// LabLabels are the labels of the teacher's own labs, which a copy of the world's file does not hold.
	LabLabels []string `json:"lab_labels,omitempty"`
}

// Code is the replacement of a personal code. Both fields are hashes. New is empty if the code was only withdrawn.
type Code struct {
	Old string `json:"old"`
	New string `json:"new"`
}

// NewRecord gives entry a new ID and the current time, and returns its record.
func NewRecord(entry Entry) store.Record {
	entry.ID = rand.Int64()
	entry.Time = time.Now().UTC()
	return entry.ToRecord()
}

// ToRecord returns the record that stores the entry.
func (e Entry) ToRecord() store.Record {
	data, err := json.Marshal(e)
	if err != nil {
		panic(err) // Presence comes from the JSON encoder or decoder, and Time from the clock or the decoder.
	}
	return store.Record{Kind: RecordKind, Key: e.ID, Data: data}
}

// List is the entries of one world, oldest first.
type List []Entry

// Load returns the entries that are committed in file.
func Load(ctx context.Context, file *store.Store) (List, error) {
	var list List
	err := store.ScanJSONRecords(ctx, file, RecordKind, func(entry *Entry) { list = append(list, *entry) })
	return List{}.Merge(list), err
}

// Merge returns the union of the list and other.
func (l List) Merge(other List) List {
	merged := append(append(List{}, l...), other.Subtract(l)...)
	slices.SortFunc(merged, func(a, b Entry) int { return cmp.Or(a.Time.Compare(b.Time), cmp.Compare(a.ID, b.ID)) })
	return merged
}

// Subtract returns the entries that are not in other.
func (l List) Subtract(other List) List {
	otherIDs := make(map[int64]bool, len(other))
	for _, entry := range other {
		otherIDs[entry.ID] = true
	}
	return slices.DeleteFunc(slices.Clone(l), func(entry Entry) bool { return otherIDs[entry.ID] })
}

// FilterDeletions returns the entries of deleted people.
func (l List) FilterDeletions() List {
	return slices.DeleteFunc(slices.Clone(l), func(entry Entry) bool { return entry.Person == nil })
}

// FindLatestPresence returns the newest change of the presence settings, if there is one.
func (l List) FindLatestPresence() (Entry, bool) {
	for _, entry := range slices.Backward(l) {
		if entry.Presence != nil {
			return entry, true
		}
	}
	return Entry{}, false
}

// ResolveCodes maps the hash of each replaced code to the hash of the code that is in force instead.
func (l List) ResolveCodes() map[string]string {
	successors := map[string]string{}
	for _, entry := range l {
		if entry.Code != nil {
			successors[entry.Code.Old] = entry.Code.New
		}
	}
	resolved := make(map[string]string, len(successors))
	for oldHash, newHash := range successors {
		// The bound ends a cycle, which only an edited list file can hold.
		for range len(successors) {
			next, isReplaced := successors[newHash]
			if !isReplaced {
				break
			}
			newHash = next
		}
		resolved[oldHash] = newHash
	}
	return resolved
}
