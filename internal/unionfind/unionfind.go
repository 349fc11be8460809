// Package unionfind partitions consecutive integers into disjoint sets.
package unionfind

// Forest holds the parent of each element. Each set is a tree, named by its root. The zero Forest is empty.
type Forest[T ~int32 | ~uint32] []T

// Add creates the next element, in a set of its own, and returns it.
func (f *Forest[T]) Add() T {
	element := T(len(*f))
	*f = append(*f, element)
	return element
}

// FindRoot returns the root of the set that contains element, and halves the path to it.
func (f Forest[T]) FindRoot(element T) T {
	for f[element] != element {
		f[element] = f[f[element]]
		element = f[element]
	}
	return element
}

// MergeInto merges the set of element into the set of target, whose root stays the root.
func (f Forest[T]) MergeInto(element, target T) {
	root := f.FindRoot(target)
	f[f.FindRoot(element)] = root
}

// MergeToLowest merges the sets of a and b under the lower of their roots.
// If all merges use it, the root of each set is its lowest element.
func (f Forest[T]) MergeToLowest(a, b T) {
	a = f.FindRoot(a)
	b = f.FindRoot(b)
	f[max(a, b)] = min(a, b)
}
