package worldcopy

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gatecraft/server/store"

	"gatecraft/internal/fileutil"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
)

// sideFileSuffixes name the files that SQLite keeps beside a database.
var sideFileSuffixes = []string{"-wal", "-shm", "-journal"}

// DraftEdit changes the checked copy of a world in draftDirectory, which it opens with [store.OpenDraft].
type DraftEdit func(ctx context.Context, draftDirectory string) error

// editDraft applies edit to the world file at draftPath, detaches it from its cluster, and calls keep with a
// rebuilt and checked file that holds no deleted bytes.
func editDraft(ctx context.Context, draftPath string, edit DraftEdit, keep func(rebuiltPath string) error) error {
	directory := filepath.Dir(draftPath)
	if err := edit(ctx, directory); err != nil {
		return err
	}
	if err := store.DetachFromCluster(ctx, draftPath); err != nil {
		return err
	}
	return copySource{path: draftPath, advice: "try again", check: checkRows}.withCheckedCopy(ctx, directory, keep)
}

// RewriteCopy atomically replaces the copy at path with the result of edit. If the copy is damaged,
// it is left alone and isDamaged is set.
func RewriteCopy(ctx context.Context, path string, edit DraftEdit) (isDamaged bool, err error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 {
		return true, nil
	}
	if err != nil {
		return false, err
	}
	isChecked := false
	err = copySource{path: path, check: checkRows}.withCheckedCopy(ctx, filepath.Dir(path), func(draftPath string) error {
		isChecked = true
		return editDraft(ctx, draftPath, edit, func(rebuiltPath string) error {
			if err := mergeSideFiles(ctx, path); err != nil {
				return err
			}
			return fileutil.RenameDurably(rebuiltPath, path)
		})
	})
	if !isChecked && errors.Is(err, store.ErrDamaged) {
		return true, nil
	}
	return false, err
}

// mergeSideFiles moves the logs of the database at path into it and deletes them. SQLite would otherwise
// apply them to the file that replaces the database.
func mergeSideFiles(ctx context.Context, path string) error {
	if worldfile.Exists(path+"-wal") || worldfile.Exists(path+"-journal") {
		db, err := sqlitefile.Open(path, "mode=rw&_pragma=synchronous(FULL)")
		if err != nil {
			return err
		}
		_, err = db.ExecContext(ctx, "PRAGMA journal_mode = DELETE")
		if err := errors.Join(err, db.Close()); err != nil {
			return fmt.Errorf("cannot checkpoint %s: %w", path, err)
		}
	}
	return removeSideFiles(path)
}

func removeSideFiles(path string) error {
	for _, suffix := range sideFileSuffixes {
		if err := fileutil.RemoveIfExists(path + suffix); err != nil {
			return err
		}
	}
	return nil
}

// RemoveCopy deletes the copy at path with its side files.
func RemoveCopy(path string) error {
	if err := fileutil.RemoveIfExists(path); err != nil {
		return err
	}
	return removeSideFiles(path)
}
