// Package blueprint reads and writes pieces of the world as text, in the format of docs/files.md.
//
// [Load] or [Parse] a file, then paste it with [Blueprint.Batch] or find its inputs and outputs
// with [Blueprint.Pins]. [Write] goes the other way.
//
// To add an attribute, add a row to the table in attribute.go.
package blueprint

import (
	"errors"
	"fmt"
	"path/filepath"
	"strings"

	"gatecraft/world"
)

// Limits on a blueprint. [Parse] refuses a file past any of them, and [Write] refuses to make one.
const (
	// MaxBytes is the size of the largest file.
	MaxBytes = 256 << 20
	// MaxBlocks is the most blocks in all sections, air aside: what one batch can hold.
	MaxBlocks = world.MaxBatchBlocks
	// MaxSymbols is the most lines in a legend.
	MaxSymbols = 1 << 20
	// MaxSections is the most chips, netlists and contents that a file defines.
	MaxSections = 1 << 14
	// MaxSpan is the most cells in a row and the most rows in a layer: the width of the world.
	MaxSpan = 2*world.Extent + 1
	// MaxLayer is the farthest that a layer can lie above or below layer 0.
	MaxLayer = world.Height - 1
)

// Blueprint is a piece of the world. It never changes, so any goroutine may use it.
type Blueprint struct {
	name   string
	legend []legendEntry
	// rows are those that hold a block, ordered by y and then z.
	rows []row
}

// legendEntry is one symbol's meaning, and where the layers use it.
type legendEntry struct {
	symbol string
	part
	line     int
	useCount int
	firstPos world.Pos
	// secondLine is the line of the second use, which is an error if the block is a pin.
	secondLine int
}

type row struct {
	y, z int32
	line int
	// cells leave out air, and run eastward.
	cells []cell
}

type cell struct {
	x           int32
	legendIndex uint32
}

// Size counts the blocks that are not air.
func (b *Blueprint) Size() int {
	count := 0
	for _, row := range b.rows {
		count += len(row.cells)
	}
	return count
}

// Blocks yields every block but air, relative to the blueprint's 0,0,0, ordered by y, z and x.
func (b *Blueprint) Blocks(yield func(world.Pos, world.Block) bool) {
	for _, row := range b.rows {
		for _, cell := range row.cells {
			if !yield(world.Pos{X: cell.x, Y: row.y, Z: row.z}, b.legend[cell.legendIndex].Block) {
				return
			}
		}
	}
}

// Bounds returns the smallest box around the blocks that are not air, or the zero box if there are none.
func (b *Blueprint) Bounds() world.Box {
	if len(b.rows) == 0 {
		return world.Box{}
	}
	box := world.Box{
		Min: world.Pos{X: MaxSpan, Y: b.rows[0].y, Z: MaxSpan},
		Max: world.Pos{X: -MaxSpan, Z: -MaxSpan, Y: b.rows[len(b.rows)-1].y},
	}
	for _, row := range b.rows {
		box.Min.X = min(box.Min.X, row.cells[0].x)
		box.Max.X = max(box.Max.X, row.cells[len(row.cells)-1].x)
		box.Min.Z = min(box.Min.Z, row.z)
		box.Max.Z = max(box.Max.Z, row.z)
	}
	return box
}

// lineError is the form of every error that belongs to a line of the file.
type lineError struct{ error }

// wrapLineError prefixes err with name and line, unless it has a line already, from a section that this line uses.
func wrapLineError(name string, line int, err error) error {
	if errors.As(err, new(lineError)) {
		return err
	}
	return lineError{fmt.Errorf("%s:%d: %w", name, line, err)}
}

// Name returns the name of the blueprint's file, without its directory and extension.
func (b *Blueprint) Name() string {
	return strings.TrimSuffix(filepath.Base(b.name), filepath.Ext(b.name))
}
