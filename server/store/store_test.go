package store_test

import (
	"database/sql"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
)

func openStore(t *testing.T, directory string) (*store.Store, engine.RecoveryState) {
	t.Helper()
	s, recovery, err := store.Open(
		t.Context(),
		directory,
		func() (store.Settings, error) { return store.Settings{Generator: terrain.Version, Seed: -7}, nil },
	)
	if err == nil {
		err = s.StartWriting(t.Context())
	}
	if err != nil {
		t.Fatal(err)
	}
	return s, recovery
}

// SQLite keeps such a journal while a new or restored file changes over to a write-ahead log.
func TestOpenRollsBackHotJournal(t *testing.T) {
	directory := t.TempDir()
	crashed := t.TempDir()
	s, _ := openStore(t, directory)
	db, err := sql.Open("sqlite", filepath.Join(directory, store.FileName))
	if err = errors.Join(err, s.Close()); err != nil {
		t.Fatal(err)
	}
	_, err = db.ExecContext(
		t.Context(),
		"PRAGMA journal_mode = DELETE; PRAGMA cache_size = 1; BEGIN; UPDATE meta SET data = zeroblob(1000000)",
	)
	if err = errors.Join(err, os.CopyFS(crashed, os.DirFS(directory)), db.Close()); err != nil {
		t.Fatal(err)
	}
	s, _ = openStore(t, crashed)
	if s.Settings().Seed != -7 || s.Close() != nil {
		t.Errorf("the settings are %+v", s.Settings())
	}
}

func newAcceptedBatch(number uint64, seq uint32, batch *world.Batch) engine.AcceptedEdit {
	return engine.AcceptedEdit{Number: number, Session: 1 << 63, Player: 4, Seq: seq, Packed: batch.Pack()}
}

func TestOpenReturnsCheckpointAndLaterBatches(t *testing.T) {
	directory := filepath.Join(t.TempDir(), "a folder? #1 100%")
	s, _ := openStore(t, directory)
	at := world.Pos{X: -world.Extent, Y: 255, Z: world.Extent}
	small := world.Place(at, world.Block{Kind: world.Sand})
	var noise world.BatchBuilder
	for range 400_000 {
		noise.Set(
			world.Pos{X: rand.Int32N(4000), Y: rand.Int32N(256), Z: rand.Int32N(256)},
			world.Block{Kind: world.Clock, Every: 1 + rand.Uint32N(20_000)},
		)
	}
	large := noise.Batch()
	if len(large.Pack()) < 1<<20 {
		t.Fatal("the batch is too small to need fragments")
	}

	s.Append(newAcceptedBatch(1, 3, small), time.Now(), func() {})
	chunk := engine.SavedChunk{Pos: at.Chunk(), Chunk: small.Apply(small.Patches[0], world.UniformChunk(world.Air))}
	s.Checkpoint(
		&engine.Checkpoint{Batch: 1, Chunks: []engine.SavedChunk{chunk}, Signals: logic.New(1).Snapshot()},
		func() {},
	)
	s.Append(newAcceptedBatch(2, 8, large), time.Now(), func() {})
	if seqs, err := s.ListAppliedSeqs(t.Context(), 1<<63, 3); err != nil || !slices.Equal(seqs, []uint32{3, 8}) {
		t.Errorf("the session's logged edits are %v (%v)", seqs, err)
	}
	if err := s.Close(); err != nil {
		t.Fatal(err)
	}

	s, recovery := openStore(t, directory)
	var column world.Column
	if err := errors.Join(s.LoadEditedChunks(at.Chunk().Column().Chunk(0), column[:]), s.Close()); err != nil {
		t.Fatal(err)
	}
	if column[0] != nil || column[15].Kind(at.Cell()) != world.Sand || recovery.Versions[at.Chunk()] != 1 ||
		s.Settings().Seed != -7 {
		t.Error("the checkpoint or the settings came back changed")
	}
	if len(recovery.BatchesToReplay) != 1 || recovery.BatchesToReplay[0].Player != 4 ||
		!maps.Equal(maps.Collect(recovery.BatchesToReplay[0].Batch.Blocks), maps.Collect(large.Blocks)) {
		t.Errorf("%d batches are to be replayed, and should be the large one alone", len(recovery.BatchesToReplay))
	}
}

func TestOpenReportsCauseOfCorruption(t *testing.T) {
	for statement, expected := range map[string]string{
		"PRAGMA user_version = 99":                    "newer Gatecraft",
		"PRAGMA application_id = 5":                   "not a Gatecraft world",
		"DELETE FROM batches WHERE number = 1":        "edit 1 of its log: it is missing",
		"UPDATE batches SET seq = 9 WHERE number = 2": "edit 2 of its log: its checksum is wrong",
		"UPDATE players SET name = 'b'":               "player 2",
		"DELETE FROM meta WHERE name = 'settings'":    "its settings",
	} {
		directory := t.TempDir()
		s, _ := openStore(t, directory)
		_, _, err := s.ClaimName("a", []byte("key"), false)
		for n := range uint32(2) {
			s.Append(newAcceptedBatch(uint64(n+1), n+1, &world.Batch{}), time.Now(), func() {})
		}
		if err := errors.Join(err, s.Close()); err != nil {
			t.Fatal(err)
		}
		db, err := sql.Open("sqlite", filepath.Join(directory, store.FileName))
		if err != nil {
			t.Fatal(err)
		}
		if _, err := db.ExecContext(t.Context(), statement); errors.Join(err, db.Close()) != nil {
			t.Fatal(err)
		}
		if _, _, err := store.Open(t.Context(), directory, nil); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("after %q: got %v, expected an error that says %q", statement, err, expected)
		}
	}
}
