package kernel

import (
	"math/bits"
	"slices"
)

// rangeAllocator allocates index ranges of an array. It rounds lengths up to powers of two, so that freed ranges
// can be reused.
type rangeAllocator struct {
	// end is the array length that all ranges allocated so far need.
	end       uint32
	freeLists [32][]uint32
}

// allocate returns the first index of a range of the given length.
func (a *rangeAllocator) allocate(length int) uint32 {
	class := bits.Len(uint(length - 1))
	if list := a.freeLists[class]; len(list) > 0 {
		a.freeLists[class] = list[:len(list)-1]
		return list[len(list)-1]
	}
	a.end += 1 << class
	return a.end - 1<<class
}

// free releases the range that allocate(length) returned at first.
func (a *rangeAllocator) free(first uint32, length int) {
	class := bits.Len(uint(length - 1))
	a.freeLists[class] = append(a.freeLists[class], first)
}

// extendSlice returns s with the given length. The added elements are zero, because s never shrinks.
func extendSlice[T Word | smallRule | taps | Timer | uint32 | uint64](s []T, length uint32) []T {
	return slices.Grow(s, int(length)-len(s))[:length]
}
