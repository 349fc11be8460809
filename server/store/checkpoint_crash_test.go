package store_test

import (
	"context"
	"database/sql"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// makeImage returns pages firstIndex to firstIndex+pageCount-1, each filled with the byte in fill.
func makeImage(firstIndex, pageCount int, fill string) (image memimage.Image) {
	for i := range pageCount {
		image = append(image, memimage.Page{Index: firstIndex + i, Data: strings.Repeat(fill, memimage.PageBytes)})
	}
	return image
}

func countPageRows(t *testing.T, directory string) (rowCount int) {
	t.Helper()
	db, err := sql.Open("sqlite", filepath.Join(directory, store.FileName))
	requireNoError(t, err)
	requireNoError(t, db.QueryRowContext(t.Context(), "SELECT count(*) FROM memory_pages").Scan(&rowCount), db.Close())
	return rowCount
}

// startWithHook opens the world in directory, and calls beforeCommit on the store's goroutine before each transaction.
func startWithHook(t *testing.T, directory string, beforeCommit func(entry []byte)) *store.Store {
	t.Helper()
	s, _, err := store.Reopen(t.Context(), directory)
	requireNoError(t, err)
	journal := func(_ context.Context, entry []byte) (store.Position, error) {
		beforeCommit(entry)
		return store.Position{Journal: "test", Seq: s.Position().Seq + 1}, nil
	}
	requireNoError(t, s.StartLeading(t.Context(), journal), s.Sync(t.Context()))
	return s
}

func TestCrashBetweenTransactionsLeavesOneWholeCheckpoint(t *testing.T) {
	directory := t.TempDir()
	// The second checkpoint deletes, replaces and adds pages. The last one keeps most of those that it finds.
	before := slices.Concat(makeImage(0, 150, "a"), makeImage(1000, 1200, "b"))
	for i := range before[150:] {
		before[150+i].Data = "b"
	}
	after := makeImage(0, 250, "c")
	s, _ := openStore(t, directory)
	saveMemories(t, s, before)
	requireNoError(t, s.Close())

	var crashDirectories []string
	s = startWithHook(t, directory, func([]byte) {
		crashDirectory := t.TempDir()
		crashDirectories = append(crashDirectories, crashDirectory)
		if err := os.CopyFS(crashDirectory, os.DirFS(directory)); err != nil {
			t.Error(err)
		}
	})
	checkpoint := makeCheckpoint(t, after)
	checkpoint.Chunks[0].Chunk.Version = 7
	s.Checkpoint(checkpoint, nil)
	requireNoError(t, s.SyncCheckpoints(t.Context()), s.Close())
	expectStoredMemories(t, directory, after)

	crashCountByVersion := map[uint32]int{}
	for _, crashDirectory := range crashDirectories {
		s, recovery := openStore(t, crashDirectory)
		version := recovery.Versions[ramPosition.Chunk()]
		crashCountByVersion[version]++
		expected := before
		if version == 7 {
			expected = after
		}
		if !slices.Equal(recovery.Memories[ramPosition.Chunk()][ramPosition.Cell()][0], expected) {
			t.Fatalf("the memory does not belong to the chunk of version %d", version)
		}
		// This commits the generation that the interrupted checkpoint had started.
		expected = slices.Concat(expected, makeImage(5000, 1, "d"))
		saveMemories(t, s, expected)
		requireNoError(t, s.Close())
		expectStoredMemories(t, crashDirectory, expected)
		if rowCount := countPageRows(t, crashDirectory); rowCount != len(expected) {
			t.Errorf("the file has %d rows of pages, expected %d", rowCount, len(expected))
		}
	}
	if crashCountByVersion[0] < 4 || crashCountByVersion[7] < 2 {
		t.Errorf("crashes by chunk version: %v, expected several before and after the commit", crashCountByVersion)
	}
}

func TestEditOvertakesLargeCheckpoint(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	requireNoError(t, s.Close())
	journalBytes := 0
	isEditQueued := make(chan struct{})
	s = startWithHook(t, directory, func(entry []byte) {
		if len(entry) > memimage.PageBytes {
			<-isEditQueued
		}
		journalBytes += len(entry)
	})
	image := makeImage(0, 1024, "a")
	s.Checkpoint(makeCheckpoint(t, image), nil)
	batch := world.Place(world.Pos{Y: 70}, world.Block{})
	edit := engine.AcceptedEdit{Number: 1, Edit: engine.Edit{Batch: batch, Packed: batch.Pack()}}
	bytesAtAcknowledgement := make(chan int, 1)
	s.Append(edit, time.Now(), func() { bytesAtAcknowledgement <- journalBytes })
	close(isEditQueued)
	if actual := <-bytesAtAcknowledgement; actual > 1<<20 {
		t.Errorf("the edit waited for %d bytes of the checkpoint, expected at most 1 MiB", actual)
	}
	// Closing commits the rest.
	requireNoError(t, s.Close())
	expectStoredMemories(t, directory, image)
}

func TestScrubRemovesPagesThatQueuedCheckpointReplaces(t *testing.T) {
	directory := t.TempDir()
	s, _ := openStore(t, directory)
	saveMemories(t, s, makeImage(0, 1000, "s"))
	s.Checkpoint(makeCheckpoint(t), nil)
	requireNoError(t, s.Scrub(t.Context()))
	data, err := os.ReadFile(filepath.Join(directory, store.FileName))
	requireNoError(t, err, s.Close())
	if strings.Contains(string(data), strings.Repeat("s", 100)) {
		t.Error("the file still holds a deleted page")
	}
}
