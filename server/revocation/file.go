package revocation

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"

	"gatecraft/internal/fileutil"
	"gatecraft/server/store"
)

// DirectoryName is the subdirectory for list files, in a world's directory or in the user's.
const DirectoryName = "revocations"

// ErrInvalidFile is wrapped by the error for a file that holds no list of the expected world.
var ErrInvalidFile = errors.New("it is not this world's revocation list")

// File is the location of one world's list outside its database.
type File struct {
	Path string
	// World is the fingerprint of the world.
	World string
}

type fileContent struct {
	World   string `json:"world"`
	Entries List   `json:"entries"`
}

// Locate returns the list file under directory for the world that has settings. The file may not exist.
func Locate(directory string, settings store.Settings) File {
	fingerprint := settings.Identity.Fingerprint()
	return File{Path: filepath.Join(directory, DirectoryName, fingerprint+".json"), World: fingerprint}
}

// Read returns the list. The error wraps [fs.ErrNotExist] if the file is missing.
func (f File) Read() (List, error) {
	data, err := os.ReadFile(f.Path)
	if err != nil {
		return nil, err
	}
	var content fileContent
	if err := json.Unmarshal(data, &content); err != nil {
		return nil, fmt.Errorf("%s: %w: %w", f.Path, ErrInvalidFile, err)
	}
	if content.World != f.World {
		return nil, fmt.Errorf("%s: %w: its world is %.64q, expected %q", f.Path, ErrInvalidFile, content.World, f.World)
	}
	return List{}.Merge(content.Entries), nil
}

// Add merges entries into the file, durably. It creates a missing file and replaces an invalid one.
func (f File) Add(entries List) error {
	stored, err := f.Read()
	if err == nil && len(entries.Subtract(stored)) == 0 {
		return nil
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) && !errors.Is(err, ErrInvalidFile) {
		return err
	}
	data, err := json.MarshalIndent(fileContent{World: f.World, Entries: stored.Merge(entries)}, "", "\t")
	if err != nil {
		return err
	}
	if err := fileutil.MakePrivateDirectory(filepath.Dir(f.Path)); err != nil {
		return err
	}
	return fileutil.WriteAtomically(f.Path, data, 0o600)
}
