package world

import (
	"cmp"
	"slices"
	"sort"
)

// MaxViewRadius is the farthest that a player can see, in columns.
const MaxViewRadius = 16

// Column is a stack of chunks from the floor to the sky. Terrain is generated and sent by the column.
type Column [ColumnChunks]*Chunk

// ColumnPos is the position of a column, counted in chunks.
type ColumnPos struct{ X, Z int32 }

// Chunk returns the column's y-th chunk from the floor.
func (c ColumnPos) Chunk(y int) ChunkPos { return ChunkPos{c.X, int32(y), c.Z} }

// Add returns c moved by other.
func (c ColumnPos) Add(other ColumnPos) ColumnPos { return ColumnPos{c.X + other.X, c.Z + other.Z} }

// InBounds reports whether any block of the column lies in the world.
func (c ColumnPos) InBounds() bool {
	const edge = Extent / ChunkSize
	return c.X >= -edge && c.X <= edge && c.Z >= -edge && c.Z <= edge
}

// DistanceSquared is measured in columns.
func (c ColumnPos) DistanceSquared(other ColumnPos) int64 {
	dx := int64(c.X - other.X)
	dz := int64(c.Z - other.Z)
	return dx*dx + dz*dz
}

// IsWithinRadius reports whether a viewer in column c with the given radius has other in range.
func (c ColumnPos) IsWithinRadius(other ColumnPos, radius int) bool {
	return c.DistanceSquared(other) <= int64(radius*(radius+1))
}

// GetColumnOffsets returns the offsets of the columns in range of a viewer, nearest first.
// The radius may be up to MaxViewRadius+1. The caller must not change the result.
func GetColumnOffsets(radius int) []ColumnPos {
	isOutside := func(i int) bool { return !ColumnPos{}.IsWithinRadius(columnOffsetsByDistance[i], radius) }
	return columnOffsetsByDistance[:sort.Search(len(columnOffsetsByDistance), isOutside)]
}

var columnOffsetsByDistance = func() []ColumnPos {
	const radius = MaxViewRadius + 1
	var list []ColumnPos
	for z := int32(-radius); z <= radius; z++ {
		for x := int32(-radius); x <= radius; x++ {
			list = append(list, ColumnPos{x, z})
		}
	}
	slices.SortStableFunc(list, func(a, b ColumnPos) int {
		return cmp.Compare(a.DistanceSquared(ColumnPos{}), b.DistanceSquared(ColumnPos{}))
	})
	return list
}()
