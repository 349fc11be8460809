package worlddir_test

import (
	"errors"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/transport"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var requireNoError = worldtest.RequireNoError

// openAndClose opens or creates the world of options, and reports whether it was created.
func openAndClose(t *testing.T, options worlddir.Options) (isNew bool, err error) {
	opened, err := worlddir.Open(t.Context(), options, options.NewSettings, engine.Config{Workers: 1})
	if err != nil {
		return false, err
	}
	return opened.IsNew, opened.Store.Close()
}

func TestOpenCreatesOnceAndRefusesOtherSettings(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	for _, expected := range []bool{true, false} {
		isNew, err := openAndClose(t, worlddir.Options{Directory: directory, Seed: new(int64(7))})
		if err != nil || isNew != expected {
			t.Fatalf("IsNew = %v, error = %v, expected %v", isNew, err, expected)
		}
	}
	for expected, options := range map[string]worlddir.Options{
		"--seed 7, not 8":                {Directory: directory, Seed: new(int64(8))},
		"--terrain hills, not classroom": {Directory: directory, Terrain: "classroom"},
	} {
		_, err := openAndClose(t, options)
		if err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("error = %v, expected it to contain %q", err, expected)
		}
	}
	requireNoError(t, worlddir.Verify(t.Context(), directory)) // A refusal has released the lock.
}

func TestOpenRefusesDirectoryWhoseWorldFileIsMissing(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	requireNoError(t, worlddir.WriteTeacherLink(directory, transport.Link{Address: "127.0.0.1:1"}))
	_, err := openAndClose(t, worlddir.Options{Directory: directory})
	if err == nil || !strings.Contains(err.Error(), "has held a world") {
		t.Errorf("error = %v, expected a refusal", err)
	}
	if _, err := os.Stat(filepath.Join(directory, store.FileName)); err == nil {
		t.Error("a world file was created")
	}
}

func TestReadChunkPrefersOverlayUntilEvicted(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t)
	pos := world.Pos{X: 3, Y: 200, Z: 5}
	var builder world.BatchBuilder
	builder.Set(pos, world.Block{Kind: world.Stone})
	batch := builder.Batch()
	c.Unsaved = worlddir.NewOverlay()
	c.Unsaved.Add(5, batch, []*world.Chunk{batch.Apply(batch.Patches[0], c.Generator.Chunk(pos.Chunk()))})
	for _, step := range []struct {
		savedBatch uint64
		expected   world.Kind
	}{{4, world.Stone}, {5, world.Air}} {
		c.Unsaved.EvictSaved(step.savedBatch)
		chunk, err := c.ReadChunk(pos.Chunk())
		requireNoError(t, err)
		if actual := chunk.Kind(pos.Cell()); actual != step.expected {
			t.Errorf("after the checkpoint of batch %d: kind = %v, expected %v", step.savedBatch, actual, step.expected)
		}
	}
}

func TestLoaderLoadsNearestFirstAndSkipsDropped(t *testing.T) {
	t.Parallel()
	loaded := make(chan world.ColumnPos)
	loader := worlddir.StartLoader(worldtest.OpenClassroom(t).World, worlddir.LoaderOptions{
		WorkerCount: 1,
		Log:         slog.New(slog.DiscardHandler),
		OnLoaded:    func(column engine.LoadedColumn) { loaded <- column.Pos },
		OnFailed:    func(pos world.ColumnPos) { t.Errorf("column %v failed", pos) },
	})
	near := world.ColumnPos{X: 1}
	dropped := world.ColumnPos{X: 2}
	far := world.ColumnPos{X: 3}
	loader.Update(&engine.Changes{ColumnRequests: []engine.ColumnRequest{
		{Pos: far, Distance: 9}, {Pos: dropped, Distance: 4}, {Pos: near, Distance: 1},
	}})
	// The worker cannot pass near until it is received.
	loader.Update(&engine.Changes{DroppedColumns: []world.ColumnPos{dropped}})
	actual := []world.ColumnPos{<-loaded, <-loaded}
	if expected := []world.ColumnPos{near, far}; !slices.Equal(actual, expected) {
		t.Fatalf("loaded %v, expected %v", actual, expected)
	}
	loader.Stop()
}

func TestRestoreReturnsWorldToBackup(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	_, err := worlddir.EnrollOffline(t.Context(), directory, []classrules.Enrollment{{ID: "1", Name: "Ada"}}, false)
	requireNoError(t, err)
	backupPath := filepath.Join(t.TempDir(), "backup.db")
	requireNoError(t, worldcopy.BackUpTo(t.Context(), directory, backupPath))
	_, err = worlddir.EnrollOffline(t.Context(), directory, []classrules.Enrollment{{ID: "2", Name: "Ben"}}, false)
	requireNoError(t, err)

	report, err := worlddir.Restore(t.Context(), backupPath, directory)
	requireNoError(t, err)
	if !slices.Equal(report.Names, []string{"Ada"}) || report.ReplacedDirectory == "" {
		t.Errorf("report = %+v, expected only Ada, and a directory with the replaced files", report)
	}
}

func TestOfflineCommandRefusesOpenWorld(t *testing.T) {
	t.Parallel()
	_, err := worlddir.ExportOffline(t.Context(), worldtest.OpenClassroom(t).Directory, world.Box{})
	if !errors.Is(err, store.ErrInUse) {
		t.Errorf("error = %v, expected %v", err, store.ErrInUse)
	}
}
