// Package bitset stores a fixed number of bits in 64-bit words.
package bitset

import "math/bits"

// Set holds bit i in bit i%64 of word i/64. Bits past its end read as off.
type Set []uint64

// New returns a Set of bitCount bits, all off. It is never nil.
func New(bitCount int) Set { return make(Set, (bitCount+63)/64) }

// Has reports whether bit index is on.
func (s Set) Has(index int) bool { return index>>6 < len(s) && s[index>>6]>>(index&63)&1 != 0 }

// Put turns bit index on or off.
func (s Set) Put(index int, on bool) {
	var bit uint64
	if on {
		bit = 1
	}
	s[index>>6] = s[index>>6]&^(1<<(index&63)) | bit<<(index&63)
}

// Number returns the 32 bits from index first on, the first being the lowest.
func (s Set) Number(first int) (value uint32) {
	for bit := range 32 {
		if s.Has(first + bit) {
			value |= 1 << bit
		}
	}
	return value
}

// PutNumber is the inverse of [Set.Number].
func (s Set) PutNumber(first int, value uint32) {
	for bit := range 32 {
		s.Put(first+bit, value>>bit&1 != 0)
	}
}

// Add turns on the bits that are on in other, which is no longer than s.
func (s Set) Add(other Set) {
	for index, word := range other {
		s[index] |= word
	}
}

// Indices yields the index of each bit that is on, in ascending order.
func (s Set) Indices(yield func(int) bool) {
	for index, word := range s {
		for ; word != 0; word &= word - 1 {
			if !yield(index<<6 | bits.TrailingZeros64(word)) {
				return
			}
		}
	}
}
