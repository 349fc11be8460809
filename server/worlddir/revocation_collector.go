package worlddir

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"gatecraft/server/revocation"
	"gatecraft/server/store"
)

// revocationCollector merges the revocation lists of one world from several locations.
type revocationCollector struct {
	settings store.Settings
	list     revocation.List
	// paths are the files that have been merged.
	paths []string
}

func (c *revocationCollector) collect(
	ctx context.Context, backupPath, directory string, sources []RevocationSource,
) error {
	if err := c.addDirectory(ctx, directory, backupPath); err != nil {
		return err
	}
	hasOwnList := len(c.paths) > 0
	for _, source := range sources {
		var err error
		if !source.IsFallback {
			err = c.addRequired(ctx, source.Path, backupPath)
		} else if !hasOwnList {
			err = c.addOptional(source.Path)
		}
		if err != nil {
			return err
		}
	}
	// The backup may lie in a subdirectory of another world directory, or beside a copy of the list.
	absolutePath, err := filepath.Abs(backupPath)
	if err != nil {
		return err
	}
	for _, ancestor := range []string{filepath.Dir(absolutePath), filepath.Dir(filepath.Dir(absolutePath))} {
		if err := c.addOptional(ancestor); errors.Is(err, revocation.ErrInvalidFile) {
			return err
		}
	}
	return nil
}

// addRequired merges the list at path, which is a list file or a directory, and fails if there is none.
func (c *revocationCollector) addRequired(ctx context.Context, path, backupPath string) error {
	info, err := os.Stat(path)
	if err != nil {
		return fmt.Errorf("cannot read the revocation list: %w", err)
	}
	file := revocation.Locate(path, c.settings)
	if !info.IsDir() {
		file.Path = path
		return c.addFile(file)
	}
	found := &revocationCollector{settings: c.settings}
	// path may be the subdirectory of list files itself.
	file.Path = filepath.Join(path, filepath.Base(file.Path))
	if err := found.addFile(file); err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	if err := found.addDirectory(ctx, path, backupPath); err != nil {
		return err
	}
	if len(found.paths) == 0 {
		return fmt.Errorf("%s has no revocation list of this world: name the file %s, "+
			"or a world's directory that has it", path, filepath.Join(revocation.DirectoryName, filepath.Base(file.Path)))
	}
	for _, foundPath := range found.paths {
		c.merge(foundPath, found.list)
	}
	return nil
}

// addDirectory merges the list file and the world file in directory, as far as they exist and are of this world.
func (c *revocationCollector) addDirectory(ctx context.Context, directory, backupPath string) error {
	if err := c.addOptional(directory); err != nil {
		return err
	}
	worldPath := filepath.Join(directory, store.FileName)
	if list, isReadable := c.readWorldFile(ctx, worldPath); isReadable && !isSameFile(worldPath, backupPath) {
		c.merge(worldPath, list)
	}
	return nil
}

// readWorldFile returns the revocations in the world file at path. A restore is
// often made because that file is damaged or missing, so that is no error.
func (c *revocationCollector) readWorldFile(ctx context.Context, path string) (list revocation.List, isReadable bool) {
	file, err := store.Inspect(ctx, path)
	if err != nil {
		return nil, false
	}
	defer func() { _ = file.Close() }() // It has only been read.
	if file.Settings().Identity != c.settings.Identity {
		return nil, false
	}
	recorded, loadErr := revocation.Load(ctx, file)
	legacy, deriveErr := deriveLegacyRevocations(ctx, file, filepath.Dir(path), recorded)
	return recorded.Merge(legacy), loadErr == nil && deriveErr == nil
}

// addOptional merges the list file under directory, if there is one.
func (c *revocationCollector) addOptional(directory string) error {
	err := c.addFile(revocation.Locate(directory, c.settings))
	if errors.Is(err, fs.ErrNotExist) {
		return nil
	}
	if err != nil {
		return fmt.Errorf("%w: replace that file with a copy, or delete it to restore without it", err)
	}
	return nil
}

func (c *revocationCollector) addFile(file revocation.File) error {
	list, err := file.Read()
	if err == nil {
		c.merge(file.Path, list)
	}
	return err
}

func (c *revocationCollector) merge(path string, list revocation.List) {
	c.list = c.list.Merge(list)
	if !slices.ContainsFunc(c.paths, func(merged string) bool { return isSameFile(merged, path) }) {
		c.paths = append(c.paths, path)
	}
}

func isSameFile(firstPath, secondPath string) bool {
	first, firstErr := os.Stat(firstPath)
	second, secondErr := os.Stat(secondPath)
	return firstErr == nil && secondErr == nil && os.SameFile(first, second)
}
