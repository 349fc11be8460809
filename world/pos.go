package world

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
)

const (
	// Extent is the largest distance of a block from the origin along x and z.
	Extent = 1_000_000
	// Height is the number of layers: y runs from 0 to Height-1.
	Height = 256
	// ChunkSize is the length of a chunk's edge, in blocks.
	ChunkSize = 16
	// ColumnChunks is the number of chunks in a column.
	ColumnChunks = Height / ChunkSize
)

// Pos is the position of a block.
type Pos struct {
	X int32 `json:"X"`
	Y int32 `json:"Y"`
	Z int32 `json:"Z"`
}

// ParsePos reads "X,Y,Z" and refuses a position outside the world.
func ParsePos(text string) (Pos, error) {
	words := strings.Split(text, ",")
	if len(words) != 3 {
		return Pos{}, fmt.Errorf("%q is not a position: write X,Y,Z, such as -20,64,5", text)
	}
	var coordinates [3]int32
	for i, word := range words {
		coordinate, err := strconv.ParseInt(strings.TrimSpace(word), 10, 32)
		if err != nil {
			return Pos{}, fmt.Errorf("%q is not a position: %q is not a whole number within ±%d", text, word, Extent)
		}
		coordinates[i] = int32(coordinate)
	}
	pos := Pos{coordinates[0], coordinates[1], coordinates[2]}
	return pos, pos.Check()
}

func (p Pos) String() string { return fmt.Sprintf("%d,%d,%d", p.X, p.Y, p.Z) }

// InBounds reports whether p lies in the world.
func (p Pos) InBounds() bool {
	return p.Y >= 0 && p.Y < Height && p.X >= -Extent && p.X <= Extent && p.Z >= -Extent && p.Z <= Extent
}

// Check returns an error that states the world's bounds if p lies outside them.
func (p Pos) Check() error {
	if p.InBounds() {
		return nil
	}
	return fmt.Errorf("%v is outside the world: x and z reach ±%d, and y runs from 0 to %d", p, Extent, Height-1)
}

// Add returns p moved by offset.
func (p Pos) Add(offset Pos) Pos { return Pos{p.X + offset.X, p.Y + offset.Y, p.Z + offset.Z} }

// Sub returns the offset from origin to p.
func (p Pos) Sub(origin Pos) Pos { return Pos{p.X - origin.X, p.Y - origin.Y, p.Z - origin.Z} }

// Step returns the block that touches the given face of p.
func (p Pos) Step(direction Dir) Pos { return p.Add(direction.Offset()) }

// Toward returns the position that is distance steps from p in direction.
func (p Pos) Toward(direction Dir, distance int) Pos {
	step := direction.Offset()
	return p.Add(Pos{step.X * int32(distance), step.Y * int32(distance), step.Z * int32(distance)})
}

// Chunk returns the chunk that holds p.
func (p Pos) Chunk() ChunkPos { return ChunkPos{p.X >> 4, p.Y >> 4, p.Z >> 4} }

// Cell returns the index of p within its chunk.
func (p Pos) Cell() Cell { return Cell(p.Y&15<<8 | p.Z&15<<4 | p.X&15) }

// ChunkPos is the position of a chunk, counted in chunks.
type ChunkPos struct{ X, Y, Z int32 }

// Origin returns the chunk's lowest north-west block.
func (c ChunkPos) Origin() Pos { return Pos{c.X << 4, c.Y << 4, c.Z << 4} }

// At returns the position of one of the chunk's cells.
func (c ChunkPos) At(cell Cell) Pos { return c.Origin().Add(cell.Offset()) }

// Step returns the chunk that touches the given face of c.
func (c ChunkPos) Step(direction Dir) ChunkPos { return ChunkPos(Pos(c).Step(direction)) }

// Column returns the column that holds c.
func (c ChunkPos) Column() ColumnPos { return ColumnPos{c.X, c.Z} }

// InBounds reports whether any block of c lies in the world.
func (c ChunkPos) InBounds() bool { return c.Y >= 0 && c.Y < ColumnChunks && c.Column().InBounds() }

// Compare orders chunks by z, then x, then y.
func (c ChunkPos) Compare(other ChunkPos) int {
	return cmp.Or(cmp.Compare(c.Z, other.Z), cmp.Compare(c.X, other.X), cmp.Compare(c.Y, other.Y))
}

// Box is the blocks between two corners, both included.
type Box struct {
	Min Pos `json:"Min"`
	Max Pos `json:"Max"`
}

// BoxOf returns the box with the two given corners, in any order.
func BoxOf(a, b Pos) Box {
	return Box{
		Pos{min(a.X, b.X), min(a.Y, b.Y), min(a.Z, b.Z)},
		Pos{max(a.X, b.X), max(a.Y, b.Y), max(a.Z, b.Z)},
	}
}

// Contains reports whether pos lies in the box.
func (b Box) Contains(pos Pos) bool {
	return pos.X >= b.Min.X && pos.X <= b.Max.X && pos.Y >= b.Min.Y && pos.Y <= b.Max.Y && pos.Z >= b.Min.Z &&
		pos.Z <= b.Max.Z
}

// Extend returns the smallest box that contains b and pos.
func (b Box) Extend(pos Pos) Box { return Box{BoxOf(b.Min, pos).Min, BoxOf(b.Max, pos).Max} }

// Intersect returns the part of b that lies in another box. If there is none, it contains no position.
func (b Box) Intersect(other Box) Box {
	return Box{BoxOf(b.Min, other.Min).Max, BoxOf(b.Max, other.Max).Min}
}

// Intersects reports whether two boxes share a block.
func (b Box) Intersects(other Box) bool {
	shared := b.Intersect(other)
	return shared.Contains(shared.Min)
}

// Positions yields each of the box's blocks, ordered by y, z and x.
func (b Box) Positions(yield func(Pos) bool) {
	for y := b.Min.Y; y <= b.Max.Y; y++ {
		for z := b.Min.Z; z <= b.Max.Z; z++ {
			for x := b.Min.X; x <= b.Max.X; x++ {
				if !yield(Pos{x, y, z}) {
					return
				}
			}
		}
	}
}

// Volume counts the box's blocks.
func (b Box) Volume() int64 {
	size := b.Max.Sub(b.Min)
	return (int64(size.X) + 1) * (int64(size.Y) + 1) * (int64(size.Z) + 1)
}

// Chunks lists the chunks that the box meets, in the order of [ChunkPos.Compare].
func (b Box) Chunks() []ChunkPos {
	var list []ChunkPos
	first := b.Min.Chunk()
	last := b.Max.Chunk()
	for z := first.Z; z <= last.Z; z++ {
		for x := first.X; x <= last.X; x++ {
			for y := first.Y; y <= last.Y; y++ {
				list = append(list, ChunkPos{x, y, z})
			}
		}
	}
	return list
}
