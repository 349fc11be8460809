package settings

import (
	"bytes"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"

	"github.com/pelletier/go-toml/v2"

	"gatecraft/internal/fileutil"
	"gatecraft/world/textfile"
)

// MaxFileBytes is the maximum size of a [File]. A larger one is treated as invalid.
const MaxFileBytes = 64 << 10

// Validator is a value that can validate itself.
type Validator interface{ Check() error }

// File keeps a value as TOML that only its owner can read.
type File[T Validator] struct {
	path string
	// lastContents is the encoding of the last value read or written. Different contents indicate an external edit.
	lastContents []byte
}

// Load decodes the file at path over defaults. On an error it returns defaults.
func Load[T Validator](path string, defaults T) (*File[T], T, error) {
	f := &File[T]{path: path}
	value := defaults
	err := readFile(path, &value)
	if errors.Is(err, fs.ErrNotExist) {
		return f, defaults, nil
	} else if err != nil {
		return f, defaults, err
	}
	f.lastContents, err = toml.Marshal(value)
	return f, value, err
}

func readFile[T Validator](path string, value *T) error {
	text, err := textfile.Read(path, MaxFileBytes)
	if err != nil {
		return err
	} else if len(text) > MaxFileBytes {
		return fmt.Errorf("%s is longer than %d bytes", path, MaxFileBytes)
	}
	if text, err = textfile.Decode(path, text); err != nil {
		return err
	}
	err = toml.NewDecoder(bytes.NewReader(text)).DisallowUnknownFields().Decode(value)
	if unknown, ok := errors.AsType[*toml.StrictMissingError](err); ok {
		line, _ := unknown.Errors[0].Position()
		return fmt.Errorf("%s:%d: %q is no setting", path, line, strings.Join(unknown.Errors[0].Key(), "."))
	} else if at, ok := errors.AsType[*toml.DecodeError](err); ok {
		line, _ := at.Position()
		return fmt.Errorf(
			"%s:%d: write name = value, with a whole number, true, false or text in quotes, and each name once",
			path,
			line,
		)
	} else if err == nil {
		err = (*value).Check()
	}
	if err != nil {
		return fmt.Errorf("%s: %w", path, err)
	}
	return nil
}

// Save replaces the file atomically, after renaming one that is invalid or was edited externally. In that case, or on a
// failure, it returns a notice for the player.
func (f *File[T]) Save(value T) (notice string) {
	backupPath, err := f.save(value)
	switch {
	case err != nil:
		return fmt.Sprintf("Changes last only until you quit, since they cannot be saved: %v.", err)
	case backupPath != "":
		return fmt.Sprintf("%s had been changed outside the game. It is kept as %s.", filepath.Base(f.path), backupPath)
	}
	return ""
}

func (f *File[T]) save(value T) (backupPath string, err error) {
	text, err := toml.Marshal(value)
	if err != nil {
		return "", err
	}
	if err := os.MkdirAll(filepath.Dir(f.path), 0o700); err != nil {
		return "", err
	}
	pending, err := fileutil.CreatePending(f.path, 0o600)
	if err != nil {
		return "", err
	}
	defer pending.Discard()
	if _, err := pending.Write(text); err != nil {
		return "", err
	}
	if f.isChangedExternally() {
		backupPath = findBackupPath(f.path)
		if err := os.Rename(f.path, backupPath); err != nil {
			return "", err
		}
	}
	f.lastContents = text
	return backupPath, pending.Commit()
}

// isChangedExternally reports whether the file exists, and is unreadable or differs from lastContents.
func (f *File[T]) isChangedExternally() bool {
	contents, err := textfile.Read(f.path, MaxFileBytes)
	return !errors.Is(err, fs.ErrNotExist) && (err != nil || !bytes.Equal(contents, f.lastContents))
}

func findBackupPath(path string) string {
	for n := 1; ; n++ {
		name := fmt.Sprintf("%s.%d.old", path, n)
		if _, err := os.Lstat(name); err != nil {
			return name
		}
	}
}
