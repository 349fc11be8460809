package store

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gatecraft/engine"
	"gatecraft/internal/fileutil"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/server/store/internal/worldfile"
)

// Open locks the world in directory, checks all of it, and returns it with its recovery state, less the parts
// that come from the generator. If there is no world, it creates one with the settings that create returns.
// If create is nil the world is opened read-only, and other readers may have it open too.
func Open(
	ctx context.Context, directory string, create func() (Settings, error),
) (*Store, engine.RecoveryState, error) {
	if create == nil {
		return openReadOnly(ctx, directory)
	}
	return openWritable(ctx, directory, create, checkConcurrently)
}

// Reopen is like [Open], for writing to a world that this process has just closed.
// It skips the checks whose duration grows with the edit log.
func Reopen(ctx context.Context, directory string) (*Store, engine.RecoveryState, error) {
	return openWritable(ctx, directory, RequireExisting, checkRecentOnly)
}

// RequireExisting is a create function for [Open] that opens a world for writing, and fails if there is none.
func RequireExisting() (Settings, error) { return Settings{}, ErrNoWorld }

// OpenDraft is like [Reopen], for a temporary copy of a world. [Store.Scrub] does not rebuild
// the copy, because its caller does so once after all edits.
func OpenDraft(ctx context.Context, draftDirectory string) (*Store, engine.RecoveryState, error) {
	s, recovery, err := Reopen(ctx, draftDirectory)
	if err == nil {
		s.isDraft = true
	}
	return s, recovery, err
}

// Inspect opens the world file at path for reading its settings, position, players and records. It takes no lock
// and checks only what it reads, so it is quick, and it may succeed on a corrupt file.
func Inspect(ctx context.Context, path string) (*Store, error) {
	// SQLite deletes the write-ahead log of an empty file.
	if worldfile.GetSize(path) == 0 {
		return nil, worldfile.WrapReadError(path, errors.New("it is empty or missing"))
	}
	reader, err := sqlitefile.OpenReadOnly(ctx, path)
	if err != nil {
		return nil, err
	}
	s := newStore(reader)
	err = readMetaJSON(ctx, reader, "settings", &s.settings)
	if err == nil {
		err = errors.Join(s.loadPosition(ctx), s.loadPlayers(ctx, reader))
	}
	if err != nil {
		return nil, errors.Join(s.WrapCorruption(err), s.Close())
	}
	return s, nil
}

// openReadOnly loads the world in directory, which may be read-only.
func openReadOnly(ctx context.Context, directory string) (*Store, engine.RecoveryState, error) {
	path := filepath.Join(directory, FileName)
	if isMissing(path) {
		return nil, engine.RecoveryState{}, worldfile.NewMissingError(directory)
	}
	lock, err := worldfile.LockShared(directory)
	if err != nil {
		return nil, engine.RecoveryState{}, err
	}
	reader, err := sqlitefile.OpenReadOnly(ctx, path)
	if err != nil {
		return nil, engine.RecoveryState{}, errors.Join(err, lock.Unlock())
	}
	return loadStore(ctx, reader, lock, checkSerially)
}

func openWritable(
	ctx context.Context, directory string, create func() (Settings, error), mode checkMode,
) (*Store, engine.RecoveryState, error) {
	path := filepath.Join(directory, FileName)
	var settings Settings
	if isMissing(path) {
		// Bad settings are refused before anything is written to the disk.
		var err error
		if settings, err = create(); err != nil {
			return nil, engine.RecoveryState{}, err
		}
	}
	lock, err := worldfile.Lock(directory)
	if err != nil {
		return nil, engine.RecoveryState{}, err
	}
	reader, err := openLockedFile(ctx, path, settings)
	if err != nil {
		return nil, engine.RecoveryState{}, errors.Join(err, lock.Unlock())
	}
	return loadStore(ctx, reader, lock, mode)
}

// openLockedFile returns a reader of the file at path, which it creates with settings if it is missing.
func openLockedFile(ctx context.Context, path string, settings Settings) (*sqlitefile.Reader, error) {
	if isMissing(path) {
		if err := createFile(ctx, path, settings); err != nil {
			return nil, fmt.Errorf("cannot create %s: %w", path, err)
		}
	}
	if err := rollBackHotJournal(ctx, path); err != nil {
		return nil, worldfile.WrapReadError(path, err)
	}
	db, err := sqlitefile.Open(path, "mode=ro")
	return &sqlitefile.Reader{DB: db, Path: path}, err
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// rollBackHotJournal reverts a transaction that a crash interrupted, which a read-only connection cannot do.
// Only a new or restored file has a rollback journal, while it switches to a write-ahead log.
func rollBackHotJournal(ctx context.Context, path string) error {
	if !worldfile.Exists(path + "-journal") {
		return nil
	}
	db, err := sqlitefile.Open(path, "mode=rw")
	if err != nil {
		return err
	}
	_, err = db.ExecContext(ctx, "PRAGMA user_version")
	return errors.Join(err, db.Close())
}

// createFile builds the file under a temporary name and renames it to path, so that a world file is never incomplete.
func createFile(ctx context.Context, path string, settings Settings) error {
	settingsJSON, err := json.Marshal(settings)
	if err != nil {
		return err
	}
	if _, err := os.Stat(path + "-wal"); err == nil {
		const advice = "put the file back or use another folder"
		return fmt.Errorf("%s-wal is there without it, and may hold a world's last edits: %s", FileName, advice)
	}
	tempPath := filepath.Join(filepath.Dir(path), worldfile.NewName)
	// The file holds the codes, so only its owner may read it. SQLite gives its side files the same mode.
	if err := os.WriteFile(tempPath, nil, 0o600); err != nil {
		return err
	}
	db, err := sqlitefile.Open(tempPath, "_pragma=journal_mode(MEMORY)")
	if err != nil {
		return err
	}
	db.SetMaxOpenConns(1)
	const createTables = "BEGIN; PRAGMA application_id = %d; PRAGMA user_version = %d; %s"
	_, err = db.ExecContext(ctx, fmt.Sprintf(createTables, worldfile.ApplicationID, FormatVersion, schema))
	if err == nil {
		const insertMeta = "INSERT INTO meta VALUES ('settings', ?, ?), ('checkpoint', x'00', ?); COMMIT"
		settingsChecksum := mutation.Checksum(settingsJSON)
		_, err = db.ExecContext(ctx, insertMeta, settingsJSON, settingsChecksum, mutation.SetCheckpoint{}.Checksum())
	}
	if err := errors.Join(err, db.Close()); err != nil {
		return err
	}
	return fileutil.RenameDurably(tempPath, path)
}
