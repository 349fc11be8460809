package worldcopy

import (
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"time"

	"gatecraft/server/store"

	"gatecraft/internal/fileutil"
	"gatecraft/server/store/internal/worldfile"
)

// worldFiles are valid only together. The database is first, so that an interrupted restore leaves no world at all
// rather than one without its last edits.
var worldFiles = []string{
	store.FileName,
	store.FileName + "-wal",
	store.FileName + "-shm",
	store.FileName + "-journal",
	worldfile.CommitMarkerName,
}

// CheckBackup runs check on a copy of a backup.
func CheckBackup(ctx context.Context, file string, check Check) error {
	source, err := newBackupSource(file, check)
	if err != nil {
		return err
	}
	return source.withCheckedCopy(ctx, os.TempDir(), func(string) error { return nil })
}

// Restore checks the backup at file with check, applies edit to a copy, and makes that the world in directory, whatever
// state that is in. It returns the directory to which it has moved the previous files, or "" if there were none.
func Restore(
	ctx context.Context,
	file, directory string,
	check Check,
	edit DraftEdit,
) (replacedDirectory string, err error) {
	source, err := newBackupSource(file, check)
	if err != nil {
		return "", err
	}
	if !worldfile.Exists(directory) {
		// A bad backup must not leave a new directory behind.
		if err := CheckBackup(ctx, file, check); err != nil {
			return "", err
		}
	}
	lock, err := worldfile.Lock(directory)
	if err != nil {
		return "", err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	install := func(tempPath string) error {
		present := slices.DeleteFunc(
			slices.Clone(worldFiles),
			func(name string) bool { return !worldfile.Exists(filepath.Join(directory, name)) },
		)
		if len(present) > 0 {
			replacedDirectory = filepath.Join(directory, replacedPrefix+time.Now().UTC().Format(timestampLayout))
			if err := os.Mkdir(replacedDirectory, 0o700); err != nil {
				return err
			}
		}
		for _, name := range present {
			oldPath := filepath.Join(directory, name)
			if err := fileutil.RenameDurably(oldPath, filepath.Join(replacedDirectory, name)); err != nil {
				return fmt.Errorf("%w: put back whatever is in %s, or restore again", err, replacedDirectory)
			}
		}
		return fileutil.RenameDurably(tempPath, filepath.Join(directory, store.FileName))
	}
	err = source.withCheckedCopy(
		ctx,
		directory,
		func(tempPath string) error { return editDraft(ctx, tempPath, edit, install) },
	)
	return replacedDirectory, err
}
