// Package spare lets another goroutine allocate the array that a slice is about to grow into, so that the owner of the
// slice pays neither for page faults nor for helping the garbage collector.
package spare

// Array is a replacement for the array of one slice. The zero Array replaces nothing.
type Array[T any] struct {
	// capacity is that of the slice when the Array was planned.
	capacity int
	elements []T
}

// Plan returns the Array for s. It reads no element of s.
func Plan[T any](s []T) Array[T] { return Array[T]{capacity: cap(s)} }

// Allocate prepares for the slice to reach the given length, unless it has the capacity already.
func (a *Array[T]) Allocate(length int) {
	if length <= a.capacity {
		return
	}
	a.elements = make([]T, length+length/4)
	// The operating system maps the pages of new memory when they are first written.
	var zero T
	for index := range a.elements {
		a.elements[index] = zero
	}
}

// Replace returns s, moved into the allocated array if that is larger than its own.
func (a *Array[T]) Replace(s []T) []T {
	elements := a.elements
	a.elements = nil
	if len(elements) <= cap(s) {
		return s
	}
	return elements[:copy(elements, s)]
}
