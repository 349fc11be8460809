package worldcopy

import (
	"context"
	"encoding/binary"
	"errors"
	"io"
	"os"
	"path/filepath"

	"gatecraft/server/store"

	"gatecraft/internal/fileutil"
	"gatecraft/server/store/internal/worldfile"
)

// WriteSnapshot writes to w a consistent copy of the world in directory, which may be in use: the length of its file,
// and the file.
func WriteSnapshot(ctx context.Context, directory string, w io.Writer) error {
	source, err := newWorldSource(directory)
	if err != nil {
		return err
	}
	// Whoever takes the snapshot checks it.
	source.check = func(context.Context, string) error { return nil }
	removeAbandonedCopies(directory)
	return source.withCheckedCopy(ctx, directory, func(tempPath string) error {
		file, err := os.Open(tempPath)
		if err != nil {
			return err
		}
		defer file.Close()
		info, err := file.Stat()
		if err == nil {
			err = binary.Write(w, binary.LittleEndian, info.Size())
		}
		if err == nil {
			_, err = io.Copy(w, file)
		}
		return err
	})
}

// ReadSnapshot reads from r what [WriteSnapshot] wrote, and makes it the world in directory. The previous world is
// deleted only once all data has arrived.
func ReadSnapshot(r io.Reader, directory string) (err error) {
	lock, err := worldfile.Lock(directory)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, lock.Unlock()) }()
	tempPath := filepath.Join(directory, worldfile.NewName)
	// After the file has been published there is nothing to remove.
	defer func() { _ = os.Remove(tempPath) }()
	file, err := os.OpenFile(tempPath, os.O_WRONLY|os.O_CREATE|os.O_TRUNC, 0o600)
	if err != nil {
		return err
	}
	var size int64
	if err = binary.Read(r, binary.LittleEndian, &size); err == nil {
		_, err = io.CopyN(file, r, size)
	}
	if err = errors.Join(err, file.Sync(), file.Close()); err != nil {
		return err
	}
	for _, name := range worldFiles {
		if err := fileutil.RemoveIfExists(filepath.Join(directory, name)); err != nil {
			return err
		}
	}
	return fileutil.RenameDurably(tempPath, filepath.Join(directory, store.FileName))
}
