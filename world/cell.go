package world

import "math/bits"

// Cell is a block's index within its chunk: y<<8 | z<<4 | x.
type Cell uint16

const (
	// ChunkCells is the number of blocks in a chunk.
	ChunkCells = ChunkSize * LayerCells
	// LayerCells is the number of blocks in one horizontal layer of a chunk.
	LayerCells = ChunkSize * ChunkSize
)

var axisShift = [4]uint8{0, 8, 4}

// CellAt returns the cell at coordinates from 0 to 15.
func CellAt(x, y, z int) Cell { return Cell(y<<8 | z<<4 | x) }

// Offset returns the cell's position from its chunk's origin.
func (c Cell) Offset() Pos { return Pos{int32(c & 15), int32(c >> 8), int32(c >> 4 & 15)} }

// Step returns the cell that touches the given face of c, and whether it lies in the next chunk.
func (c Cell) Step(direction Dir) (next Cell, crossed bool) {
	shift := axisShift[direction>>1&3] & 15
	coordinate := c>>shift&15 + 1 - Cell(direction&1)<<1
	return c&^(15<<shift) | coordinate&15<<shift, coordinate > 15
}

// CellSet is a set of a chunk's cells.
type CellSet [ChunkCells / 64]uint64

// Add adds cell to the set.
func (s *CellSet) Add(cell Cell) { s[cell>>6] |= 1 << (cell & 63) }

// Has reports whether cell is in the set.
func (s *CellSet) Has(cell Cell) bool { return s[cell>>6]>>(cell&63)&1 != 0 }

// Union returns a new set of the cells that are in either.
func (s *CellSet) Union(other *CellSet) *CellSet {
	var union CellSet
	for i := range union {
		union[i] = s[i] | other[i]
	}
	return &union
}

// Len counts the set's cells.
func (s *CellSet) Len() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}
