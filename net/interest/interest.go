// Package interest decides which avatars each player sees.
//
// A player with at most [MaxNeighbours] others in range sees them all. A player with more is in
// a crowd, and sees those in range who are within three links in the Delaunay graph of all
// players, as in Kiwano. Where that is still too many, the longest links are dropped from both
// ends. Two players in a crowd who are in each other's range see each other, or neither does.
package interest

import (
	"math"
	"slices"
)

// MaxNeighbours is the most others that a player sees.
const MaxNeighbours = 64

// Point is a player's horizontal position and view range, in blocks. X and Z are within a million of the origin.
type Point struct {
	X, Z, Range float64
	// IsRemote marks a player whom another node serves. Others see that player, who gets no list.
	IsRemote bool
}

func (p Point) isInRange(x, z float64) bool {
	dx, dz := x-p.X, z-p.Z
	return dx*dx+dz*dz <= p.Range*p.Range
}

// Finder computes neighbour lists. It reuses its memory between calls, but the result depends on the points alone.
type Finder struct {
	// Everyone disables the rule for crowds, so that each player sees all who are in range.
	Everyone bool

	grid    grid
	crowd   crowdSolver
	sorter  bitmapSorter
	crowded []int32
	// lists are subslices of listStorage.
	lists       [][]int32
	listStorage []int32
}

// FindNeighbours returns, for each point, the indices of the others that it sees, in increasing order. The lists are
// valid until the next call.
func (f *Finder) FindNeighbours(points []Point) [][]int32 {
	f.lists = resize(f.lists, len(points))
	f.listStorage = f.listStorage[:0]
	f.crowded = f.crowded[:0]
	f.sorter.reset(len(points))
	f.grid.indexPoints(points)
	clear(f.lists)
	f.searchInRange(points, false)
	if len(f.crowded) > 0 {
		// Only in a crowd does a local player's list depend on the lists of remote players.
		f.searchInRange(points, true)
		f.crowd.assignNeighbours(points, f.crowded, f.lists)
	}
	return f.lists
}

// searchInRange visits the players whose IsRemote equals isRemote. It adds those with too many others in range to
// f.crowded, and sets the lists of the other local ones.
func (f *Finder) searchInRange(points []Point, isRemote bool) {
	limit := MaxNeighbours
	if f.Everyone {
		limit = math.MaxInt
	}
	for index, e := range f.grid.entries {
		if points[e.player].IsRemote != isRemote {
			continue
		}
		if seen := f.grid.findInRange(index, points[e.player], limit); len(seen) > limit {
			f.crowded = append(f.crowded, e.player)
		} else if !isRemote {
			start := len(f.listStorage)
			f.listStorage = f.sorter.appendSorted(f.listStorage, seen)
			f.lists[e.player] = slices.Clip(f.listStorage[start:])
		}
	}
}

// resize returns s with length n. Its elements are not cleared.
func resize[S ~[]E, E element](s S, n int) S { return slices.Grow(s[:0], n)[:n] }

type element interface {
	int32 | uint64 | []int32 | gridEntry | site | keyedPlayer | crowdState
}
