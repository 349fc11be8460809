package compile

import (
	"iter"
	"math/bits"

	"gatecraft/world"
)

// maxTracedCells is the largest number of edited cells in a chunk that are examined one by one.
// A larger edit counts as touching everything in and around the chunk.
const maxTracedCells = 512

// faceVisitor is called with a face of a cell of r. The cell need not hold a part.
type faceVisitor func(r *Region, cell world.Cell, face world.Dir)

// isWholeChunkEdit reports whether edit is too large to examine cell by cell.
func isWholeChunkEdit(edit *Edit) bool { return edit.Cells == nil || edit.Cells.Len() > maxTracedCells }

// visitEditedCells visits both sides of each face of the edited cells that have or had a part.
func visitEditedCells(r *Region, edit *Edit, visit faceVisitor) {
	for cell := range listCells(edit.Cells) {
		if !hasPart(r.chunk, cell) && !hasPart(edit.Chunk, cell) {
			continue
		}
		for _, face := range world.Dirs {
			visit(r, cell, face)
			if next, crossed := cell.Step(face); !crossed {
				visit(r, next, face)
			} else if neighbor := r.neighbors[face]; neighbor != nil {
				visit(neighbor, next, face)
			}
		}
	}
}

// listCells yields the cells of set in ascending order.
func listCells(set *world.CellSet) iter.Seq[world.Cell] {
	return func(yield func(world.Cell) bool) {
		for wordIndex, word := range set {
			for ; word != 0; word &= word - 1 {
				if !yield(world.Cell(wordIndex<<6 | bits.TrailingZeros64(word))) {
					return
				}
			}
		}
	}
}

// visitBorder visits the cells of r.neighbors[face], which must not be nil, that touch a part of r before or after
// edit.
func visitBorder(r *Region, edit *Edit, face world.Dir, visit faceVisitor) {
	for _, cell := range borderCells[face] {
		if hasPart(r.chunk, cell) || hasPart(edit.Chunk, cell) {
			next, _ := cell.Step(face)
			visit(r.neighbors[face], next, face)
		}
	}
}

// hasPart reports whether cell holds a part. chunk is nil for a region without a layout.
func hasPart(chunk *world.Chunk, cell world.Cell) bool {
	return chunk != nil && chunk.Kind(cell).Role() != world.RoleNone
}

// borderCells lists the cells on each face of a chunk.
var borderCells = func() (cells [len(world.Dirs)][]world.Cell) {
	for cell := range world.Cell(world.ChunkCells) {
		for _, face := range world.Dirs {
			if _, crossed := cell.Step(face); crossed {
				cells[face] = append(cells[face], cell)
			}
		}
	}
	return cells
}()
