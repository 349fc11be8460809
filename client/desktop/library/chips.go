// Package library is the player's collection of parts, chips and blueprints: the palette, packing and unpacking
// chips, and saving and opening files.
package library

import (
	"context"
	"errors"
	"slices"
	"strings"

	"gatecraft/client/editor"
	"gatecraft/client/task"
	"gatecraft/world"
)

// Chips is the player's chip directory, with its designs cached in memory.
type Chips struct {
	directory editor.BlueprintDirectory
	// designs is sorted by name, ignoring case.
	designs []*world.Design
}

// NewChips returns the chips in the user directory home. It is empty until [Chips.StartLoading] completes.
func NewChips(home string) *Chips { return &Chips{directory: editor.NewChipDirectory(home)} }

// StartLoading reads the directory in the background. It keeps every readable chip, and passes the errors
// of the others, or nil, to onComplete.
func (c *Chips) StartLoading(tasks *task.Runner, onComplete func(error)) {
	directory := c.directory
	tasks.RunInBackground(func(ctx context.Context) func() {
		designs, err := readDesigns(ctx, directory)
		return func() {
			for _, design := range designs {
				c.insertDesign(design)
			}
			onComplete(err)
		}
	})
}

func readDesigns(ctx context.Context, directory editor.BlueprintDirectory) (designs []*world.Design, err error) {
	entries, err := directory.List()
	for _, entry := range entries {
		clip, loadErr := editor.LoadClip(ctx, entry.Path, "")
		if loadErr != nil {
			err = errors.Join(err, loadErr)
		} else if design, isChip := clip.Chip(); isChip {
			designs = append(designs, design)
		}
	}
	return designs, err
}

// Designs returns the chips, sorted by name. The caller must not modify the slice.
func (c *Chips) Designs() []*world.Design { return c.designs }

// SaveDesign writes design to the directory. Unless replace is set, it fails with [editor.ErrNameTaken]
// if another chip has the same name.
func (c *Chips) SaveDesign(design *world.Design, replace bool) error {
	if err := c.directory.SaveChip(design, replace); err != nil {
		return err
	}
	c.insertDesign(design)
	return nil
}

// RemoveDesign deletes the file of design.
func (c *Chips) RemoveDesign(design *world.Design) error {
	if err := c.directory.Remove(c.getPath(design)); err != nil {
		return err
	}
	c.designs = slices.DeleteFunc(c.designs, func(other *world.Design) bool { return other == design })
	return nil
}

func (c *Chips) getPath(design *world.Design) string { return c.directory.Path(design.Name) }

func (c *Chips) insertDesign(design *world.Design) {
	c.designs = slices.DeleteFunc(c.designs, func(other *world.Design) bool { return other.Name == design.Name })
	c.designs = append(c.designs, design)
	slices.SortFunc(c.designs, func(a, b *world.Design) int {
		return strings.Compare(strings.ToLower(a.Name), strings.ToLower(b.Name))
	})
}
