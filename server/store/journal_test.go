package store_test

import (
	"context"
	"errors"
	"testing"
	"time"

	"gatecraft/server/store"
	"gatecraft/world"
)

// With a write error, the server would refuse edits that the next owner can take, and confirm orders without saving
// them.
func TestFencedStoreNeitherCommitsNorFails(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	err := s.Close()
	if err == nil {
		s, _, err = store.Reopen(t.Context(), directory)
	}
	if err == nil {
		err = s.StartLeading(
			t.Context(),
			func(context.Context, []byte) (store.Position, error) { return store.Position{}, errors.New("fenced") },
		)
	}
	if err != nil {
		t.Fatal(err)
	}
	s.Append(
		newAcceptedBatch(1, 1, world.Place(world.Pos{Y: 9}, world.Block{Kind: world.Sand})),
		time.Now(),
		func() { t.Error("the edit was acknowledged") },
	)
	if err := errors.Join(s.Close(), s.WriteError()); err != nil {
		t.Error(err)
	}
	s, recovery := openStore(t, directory)
	if err := s.Close(); err != nil || len(recovery.BatchesToReplay) > 0 {
		t.Errorf("the file has %d edits, or %v", len(recovery.BatchesToReplay), err)
	}
}
