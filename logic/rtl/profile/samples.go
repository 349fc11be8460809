package profile

import "math/bits"

// Samples is a set of the samples of one [Profile]: sample i is bit i%64 of word i/64.
type Samples []uint64

// Count returns the number of samples in s.
func (s Samples) Count() (count int) {
	for _, word := range s {
		count += bits.OnesCount64(word)
	}
	return count
}

// CountRuns returns the number of maximal runs of consecutive samples in s.
func (s Samples) CountRuns() (count int) {
	var carry uint64
	for _, word := range s {
		count += bits.OnesCount64(word &^ (word<<1 | carry))
		carry = word >> 63
	}
	return count
}

// CountUnion returns the number of samples that are in s or in other.
func (s Samples) CountUnion(other Samples) (count int) {
	for index, word := range s {
		count += bits.OnesCount64(word | other[index])
	}
	return count
}

// Add adds the samples of each of others to s, and returns s.
func (s Samples) Add(others ...Samples) Samples {
	for _, other := range others {
		for index, word := range other {
			s[index] |= word
		}
	}
	return s
}

// Remove removes the samples of other from s, and returns s.
func (s Samples) Remove(other Samples) Samples {
	for index, word := range other {
		s[index] &^= word
	}
	return s
}

// Intersect removes the samples that other lacks from s, and returns s.
func (s Samples) Intersect(other Samples) Samples {
	for index, word := range other {
		s[index] &= word
	}
	return s
}
