package store_test

import (
	"context"
	"database/sql"
	"errors"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

var ramPosition = world.Pos{X: -20, Y: 70, Z: 3}

func requireNoError(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

// saveMemories commits a checkpoint of a world whose one chip has memories.
func saveMemories(t *testing.T, s *store.Store, memories ...memimage.Image) {
	t.Helper()
	s.Checkpoint(makeCheckpoint(t, memories...), func() {})
	requireNoError(t, s.SyncCheckpoints(t.Context()))
}

// makeCheckpoint returns that of a world whose one chip has memories. Its row is incomplete, so it keeps that state.
func makeCheckpoint(t *testing.T, memories ...memimage.Image) *engine.Checkpoint {
	t.Helper()
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 8})
	requireNoError(t, err)
	block := design.Block(world.East)
	block.ChipState = world.NewChipState("\x03", memories)
	var chunk world.Chunk
	chunk.Set(ramPosition.Cell(), block)
	sim := logic.New(1)
	sim.Rewire([]logic.Edit{{Pos: ramPosition.Chunk(), Chunk: &chunk, Layout: layout.New(&chunk)}})
	saved := engine.SavedChunk{Pos: ramPosition.Chunk(), Chunk: &chunk, HasCircuits: true}
	return &engine.Checkpoint{Chunks: []engine.SavedChunk{saved}, Signals: sim.Snapshot()}
}

func expectStoredMemories(t *testing.T, directory string, expected ...memimage.Image) {
	t.Helper()
	s, recovery, err := store.Open(t.Context(), directory, nil)
	requireNoError(t, err)
	requireNoError(t, s.Close())
	if actual := recovery.Memories[ramPosition.Chunk()][ramPosition.Cell()]; !reflect.DeepEqual(actual, expected) {
		t.Errorf("the stored memories are %.200v, expected %.200v", actual, expected)
	}
}

func newFilledImage(pageCount int) (image memimage.Image) {
	for i := range pageCount {
		image = append(image, memimage.Page{Index: 3 * i, Data: strings.Repeat("\x00\xff", memimage.PageBytes/2)})
	}
	return image
}

func executeSQL(t *testing.T, directory, statements string) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(directory, store.FileName))
	requireNoError(t, err)
	_, err = db.ExecContext(t.Context(), statements)
	requireNoError(t, err, db.Close())
}

// replicatedStore is an owner whose journal a follower applies.
type replicatedStore struct {
	owner, follower                   *store.Store
	ownerDirectory, followerDirectory string
	// entryBytes is the size of the last entry of the journal.
	entryBytes int
}

func newReplicatedStore(t *testing.T, ownerDirectory string) *replicatedStore {
	t.Helper()
	r := &replicatedStore{ownerDirectory: ownerDirectory, followerDirectory: t.TempDir()}
	requireNoError(t, os.CopyFS(r.followerDirectory, os.DirFS(ownerDirectory)))
	var ownerErr, followerErr error
	r.owner, _, ownerErr = store.Reopen(t.Context(), r.ownerDirectory)
	r.follower, _, followerErr = store.Reopen(t.Context(), r.followerDirectory)
	requireNoError(t, ownerErr, followerErr)
	requireNoError(t, r.follower.StartFollowing(t.Context()), r.owner.StartLeading(t.Context(), r.appendEntry))
	return r
}

func (r *replicatedStore) appendEntry(_ context.Context, data []byte) (store.Position, error) {
	position := store.Position{Journal: "test", Seq: r.owner.Position().Seq + 1}
	entry, err := r.follower.DecodeEntry(data)
	if err == nil {
		r.entryBytes = len(data)
		r.follower.ApplyEntry(entry, position, func() {})
	}
	return position, err
}

func TestCheckpointJournalsOnlyChangedPages(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	first := newFilledImage(100)
	saveMemories(t, s, nil, first, newFilledImage(2))
	requireNoError(t, s.Close())
	expectStoredMemories(t, directory, nil, first, newFilledImage(2))

	// The reopened store has its own copy of each page, so it must compare them by content.
	r := newReplicatedStore(t, directory)
	second := slices.Concat(first[1:], newFilledImage(101)[100:])
	second[40].Data = strings.Repeat("x", memimage.PageBytes)
	for _, expectedPageCount := range []int{2, 0} {
		saveMemories(t, r.owner, nil, second)
		if actual := r.entryBytes / memimage.PageBytes; actual != expectedPageCount {
			t.Errorf("the checkpoint takes %d bytes, expected %d pages", r.entryBytes, expectedPageCount)
		}
	}
	requireNoError(t, r.owner.Close(), r.follower.Close())
	expectStoredMemories(t, r.ownerDirectory, nil, second)
	expectStoredMemories(t, r.followerDirectory, nil, second)

	ownerHash, ownerErr := store.ComputeHash(t.Context(), r.ownerDirectory)
	followerHash, followerErr := store.ComputeHash(t.Context(), r.followerDirectory)
	executeSQL(t, r.followerDirectory, "DELETE FROM memory_pages WHERE page = 3")
	changedHash, changedErr := store.ComputeHash(t.Context(), r.followerDirectory)
	requireNoError(t, ownerErr, followerErr, changedErr)
	if ownerHash != followerHash || ownerHash == changedHash {
		t.Errorf("hashes: owner %s, follower %s, follower without a page %s", ownerHash, followerHash, changedHash)
	}
}

func TestCheckpointDeletesPagesOfRemovedChip(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	saveMemories(t, s, newFilledImage(3))
	s.Checkpoint(&engine.Checkpoint{Signals: logic.New(1).Snapshot()}, func() {})
	requireNoError(t, s.Close())
	expectStoredMemories(t, directory)
}

func TestOpenReportsDamagedPage(t *testing.T) {
	for _, assignment := range []string{"data = x'01'", "page = 1", "memory = 1", "cell = 0", "generation = 2"} {
		directory := t.TempDir()
		s, _ := openStore(t, directory)
		saveMemories(t, s, newFilledImage(1))
		requireNoError(t, s.Close())
		executeSQL(t, directory, "UPDATE memory_pages SET "+assignment)
		_, _, err := store.Open(t.Context(), directory, nil)
		if !errors.Is(err, store.ErrDamaged) || !strings.Contains(err.Error(), "of a memory in the chunk at") {
			t.Errorf("after %q the error is %v, expected a damaged page", assignment, err)
		}
	}
}

func TestFormat1IsMigratedOnlyForWriting(t *testing.T) {
	directory := t.TempDir()
	path := filepath.Join(directory, store.FileName)
	original, err := os.ReadFile("../testdata/format-1-chips/world.db")
	requireNoError(t, err, os.WriteFile(path, original, 0o600))
	expectStoredMemories(t, directory)
	if unchanged, err := os.ReadFile(path); err != nil || !slices.Equal(unchanged, original) {
		t.Errorf("reading has changed the file (%v)", err)
	}
	s, _ := openStore(t, directory)
	saveMemories(t, s, newFilledImage(1))
	requireNoError(t, s.Close())
	expectStoredMemories(t, directory, newFilledImage(1))
}
