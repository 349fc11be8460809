package worldcopy

import (
	"encoding/binary"
	"errors"
	"io"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"gatecraft/server/store"

	"gatecraft/server/store/internal/worldfile"
)

const (
	// replacedPrefix starts the name of a directory to which [Restore] has moved a world's files.
	replacedPrefix = "replaced-"
	// applicationIDOffset is the position of the application id in a SQLite file's header.
	applicationIDOffset = 68
)

// Copies lists what a world's directory holds besides the live world file.
type Copies struct {
	// Files are the paths of the backups, renamed ones included, and of the replaced world files.
	Files []string
	// Drafts are the paths of unfinished copies.
	Drafts []string
	// LastRestore is the time of the latest restore into the directory, or zero if there was none.
	// It is the present time if a replaced directory has been renamed.
	LastRestore time.Time
}

// ListCopies returns the copies in a world's directory.
func ListCopies(directory string) (Copies, error) {
	var copies Copies
	entries, err := os.ReadDir(directory)
	if err != nil {
		return copies, err
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(directory, name)
		switch {
		case strings.HasPrefix(name, worldfile.TempPrefix), name == worldfile.NewName:
			copies.Drafts = append(copies.Drafts, path)
		case strings.HasPrefix(name, replacedPrefix) && entry.IsDir():
			copies.addRestoreTime(strings.TrimPrefix(name, replacedPrefix))
			err = errors.Join(err, copies.addDirectory(path))
		case name == worldfile.BackupDirectory && !entry.Type().IsRegular():
			err = errors.Join(err, copies.addDirectory(path))
		}
	}
	return copies, err
}

// addRestoreTime advances c.LastRestore to timestamp, which is the end of a replaced directory's name.
func (c *Copies) addRestoreTime(timestamp string) {
	restoreTime, err := time.Parse(timestampLayout, timestamp)
	if err != nil {
		restoreTime = time.Now()
	}
	if restoreTime.After(c.LastRestore) {
		c.LastRestore = restoreTime
	}
}

// addDirectory adds the copies in directory and its subdirectories.
func (c *Copies) addDirectory(directory string) error {
	entries, err := os.ReadDir(directory)
	// A replaced world may have lost its header, and its write-ahead log holds data even if the database is missing.
	// In any other directory, a file of that name may be another program's, and only its header identifies it.
	worldPath := filepath.Join(directory, store.FileName)
	isReplaced := strings.HasPrefix(filepath.Base(directory), replacedPrefix)
	if isReplaced && (worldfile.Exists(worldPath) || worldfile.Exists(worldPath+"-wal")) {
		c.Files = append(c.Files, worldPath)
	}
	for _, entry := range entries {
		name := entry.Name()
		path := filepath.Join(directory, name)
		switch {
		case strings.HasPrefix(name, worldfile.TempPrefix):
			c.Drafts = append(c.Drafts, path)
		case entry.IsDir() && name != "lost+found":
			err = errors.Join(err, c.addDirectory(path))
		case !entry.Type().IsRegular(), isReplaced && name == store.FileName:
		case isBackupName(name):
			c.Files = append(c.Files, path)
		default:
			isWorld, headerErr := hasWorldHeader(path)
			err = errors.Join(err, headerErr)
			if isWorld {
				c.Files = append(c.Files, path)
			}
		}
	}
	return err
}

func isBackupName(name string) bool {
	return slices.ContainsFunc([]string{automaticLayout, manualLayout}, func(layout string) bool {
		_, err := time.Parse(layout, name)
		return err == nil
	})
}

// hasWorldHeader reports whether the file at path is a world file. It returns an error if the file is unreadable.
func hasWorldHeader(path string) (bool, error) {
	file, err := os.Open(path)
	if errors.Is(err, fs.ErrNotExist) {
		return false, nil
	}
	if err != nil {
		return false, err
	}
	defer file.Close()
	var id [4]byte
	_, err = file.ReadAt(id[:], applicationIDOffset)
	if errors.Is(err, io.EOF) {
		return false, nil
	}
	return err == nil && binary.BigEndian.Uint32(id[:]) == worldfile.ApplicationID, err
}
