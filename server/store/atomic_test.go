package store_test

import (
	"bytes"
	"context"
	"errors"
	"runtime"
	"testing"

	"gatecraft/server/store"
)

func TestAtomicallyWritesOneJournalEntry(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}
	s, _, err := store.Reopen(t.Context(), directory)
	if err != nil {
		t.Fatal(err)
	}
	var entryCount uint64
	err = s.StartLeading(t.Context(), func(_ context.Context, entry []byte) (store.Position, error) {
		entryCount++
		changeCount := bytes.Count(entry, []byte("change"))
		recordCount := bytes.Count(entry, []byte("record"))
		if changeCount != recordCount {
			t.Errorf("entry %d has %d changes and %d records", entryCount, changeCount, recordCount)
		}
		return store.Position{Journal: "test", Seq: entryCount}, nil
	})
	if err != nil {
		t.Fatal(err)
	}
	for range 20 {
		s.Atomically(func() {
			s.PutRecords(store.Record{Kind: "first", Data: []byte("change")})
			for range 100 {
				runtime.Gosched()
			}
			s.PutRecords(store.Record{Kind: "second", Data: []byte("record")})
		})
	}
	if err := errors.Join(s.SyncOrFail(t.Context()), s.Close()); err != nil || entryCount == 0 {
		t.Errorf("the journal has %d entries: %v", entryCount, err)
	}
}
