// Package catalog loads the labs that a server offers: those built in, and those in the teacher's lab directory.
package catalog

import (
	"context"
	"path/filepath"
	"sync"
	"sync/atomic"

	"gatecraft/assets"
	"gatecraft/logic/lab"
)

// directoryName is the subdirectory of a world's directory that holds the teacher's labs.
const directoryName = "labs"

var parseBuiltIn = sync.OnceValues(func() (lab.Course, error) { return lab.ParseCourse(assets.Labs()) })

// LoadBuiltIn returns the built-in labs. They are parsed once.
func LoadBuiltIn() (lab.Course, error) { return parseBuiltIn() }

// IsPublic reports whether candidate is a built-in lab, whose solution anyone can read.
func IsPublic(candidate *lab.Lab) bool {
	course, _ := LoadBuiltIn() // No server starts if they are invalid.
	builtIn := course.Find(candidate.StudentView().ID)
	return builtIn != nil && builtIn.Source() == candidate.Source()
}

// GetDirectory returns the directory of the teacher's labs for the world in worldDirectory.
func GetDirectory(worldDirectory string) string { return filepath.Join(worldDirectory, directoryName) }

// Source reads the present version of every lab.
type Source func(context.Context) (lab.Course, error)

// NewDirectorySource returns the source of the built-in labs and the teacher's labs in worldDirectory.
func NewDirectorySource(worldDirectory string) Source {
	return func(ctx context.Context) (lab.Course, error) {
		course, err := LoadBuiltIn()
		if err != nil {
			return nil, err
		}
		return course.With(ctx, GetDirectory(worldDirectory))
	}
}

// Catalog caches the latest valid result of a [Source]. It is safe for concurrent use.
type Catalog struct {
	source Source
	course atomic.Pointer[lab.Course]
}

// New returns a catalog that holds initial until the first successful [Catalog.Reload].
func New(source Source, initial lab.Course) *Catalog {
	c := &Catalog{source: source}
	c.course.Store(&initial)
	return c
}

// Load returns a catalog of the built-in labs and the teacher's labs in worldDirectory, or an error if one is invalid.
func Load(ctx context.Context, worldDirectory string) (*Catalog, error) {
	c := New(NewDirectorySource(worldDirectory), nil)
	if err := c.Reload(ctx); err != nil {
		return nil, err
	}
	return c, nil
}

// Reload reads the source again. If that fails, the catalog is unchanged.
func (c *Catalog) Reload(ctx context.Context) error {
	course, err := c.source(ctx)
	if err == nil {
		c.course.Store(&course)
	}
	return err
}

// Course returns the labs as they were last read. The caller must not modify the result.
func (c *Catalog) Course() lab.Course { return *c.course.Load() }
