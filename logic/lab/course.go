package lab

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"gatecraft/world/textfile"
)

// MaxLabs is the maximum number of labs in a directory.
const MaxLabs = 200

// Course is a list of labs with distinct IDs.
type Course []*Lab

// Files maps the names of lab files to their contents.
type Files map[string][]byte

// ParseCourse parses every lab in directory, in order of file names. It does not verify them.
func ParseCourse(directory fs.FS) (Course, error) {
	files, err := readFiles(directory, "", func(name string) ([]byte, error) { return fs.ReadFile(directory, name) })
	if err != nil {
		return nil, err
	}
	return files.parse("", func(*Lab) error { return nil })
}

// ReadFiles reads the lab files in directoryPath. A missing directory has none.
func ReadFiles(directoryPath string) (Files, error) {
	return readFiles(
		os.DirFS(directoryPath),
		directoryPath,
		func(name string) ([]byte, error) { return textfile.Read(filepath.Join(directoryPath, name), MaxBytes) },
	)
}

// With calls [Course.WithFiles] with the files in directoryPath.
func (c Course) With(ctx context.Context, directoryPath string) (Course, error) {
	files, err := ReadFiles(directoryPath)
	if err != nil {
		return c, err
	}
	return c.WithFiles(ctx, directoryPath, files)
}

// WithFiles returns c followed by the labs in files, which must pass [Lab.Verify]. A lab with the ID of one in c
// replaces it. directoryPath is used only in errors.
func (c Course) WithFiles(ctx context.Context, directoryPath string, files Files) (Course, error) {
	loaded, err := files.parse(directoryPath, func(l *Lab) error {
		_, err := l.Verify(ctx)
		return err
	})
	c = slices.Clone(c)
	for _, l := range loaded {
		if i := slices.Index(c, c.Find(l.view.ID)); i >= 0 {
			c[i] = l
		} else {
			c = append(c, l)
		}
	}
	return c, err
}

func readFiles(directory fs.FS, directoryPath string, read func(name string) ([]byte, error)) (Files, error) {
	entries, err := fs.ReadDir(directory, ".")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return nil, fmt.Errorf("cannot read the folder of labs: %w", err)
	}
	files := Files{}
	for _, entry := range entries {
		// Editors and macOS leave hidden files beside the real ones.
		name := entry.Name()
		if strings.HasPrefix(name, ".") || !strings.EqualFold(filepath.Ext(name), ".toml") {
			continue
		}
		if len(files) == MaxLabs {
			return nil, fmt.Errorf(
				"%s: a folder may hold at most %d labs: move some elsewhere",
				filepath.Join(directoryPath, name),
				MaxLabs,
			)
		}
		files[name], err = read(name)
		if err != nil {
			return nil, err
		}
	}
	return files, nil
}

func (f Files) parse(directoryPath string, check func(*Lab) error) (c Course, err error) {
	for _, name := range slices.Sorted(maps.Keys(f)) {
		l, err := Parse(filepath.Join(directoryPath, name), f[name])
		if err == nil {
			err = check(l)
		}
		if err != nil {
			return nil, err
		}
		if other := c.Find(l.view.ID); other != nil {
			return nil, fmt.Errorf("%s: the id %q is also at %s: give each lab its own", l.location, l.view.ID, other.location)
		}
		c = append(c, l)
	}
	return c, nil
}

// Find returns the lab with id, or nil.
func (c Course) Find(id string) *Lab {
	if i := slices.IndexFunc(c, func(l *Lab) bool { return l.view.ID == id }); i >= 0 {
		return c[i]
	}
	return nil
}
