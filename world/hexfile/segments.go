package hexfile

import (
	"cmp"
	"fmt"
	"slices"
)

// segmentList is a sparse array of words or bytes, as runs of consecutive addresses.
type segmentList struct {
	segments []segment
	values   []uint32
}

// segment is count values at consecutive addresses. They are those from valueIndex on or, if isRepeated is set, the one
// at valueIndex.
type segment struct {
	address, count, valueIndex int
	isRepeated                 bool
	// line is the number of the line on which the segment starts.
	line int
}

func (s segment) getEnd() int { return s.address + s.count }

// add puts count copies of value at address and the addresses after it.
func (l *segmentList) add(line, address, count int, value uint32) {
	if count == 0 {
		return
	}
	last := len(l.segments) - 1
	if count == 1 && last >= 0 && !l.segments[last].isRepeated && l.segments[last].getEnd() == address {
		l.segments[last].count++
	} else {
		l.segments = append(l.segments, segment{address, count, len(l.values), count > 1, line})
	}
	l.values = append(l.values, value)
}

// sortByAddress returns an error if an address has two values.
func (l *segmentList) sortByAddress() *Error {
	slices.SortFunc(l.segments, func(a, b segment) int {
		return cmp.Or(cmp.Compare(a.address, b.address), cmp.Compare(a.line, b.line))
	})
	for i := 1; i < len(l.segments); i++ {
		previous, next := l.segments[i-1], l.segments[i]
		if next.address < previous.getEnd() {
			err := fmt.Errorf("address %#x already has a word: remove one of the two", next.address)
			return &Error{Line: max(previous.line, next.line), Err: err}
		}
	}
	return nil
}

// nonzeroValues yields each value that is not 0, with its address. The list must be sorted.
func (l *segmentList) nonzeroValues(yield func(address int, value uint32) bool) {
	for _, s := range l.segments {
		stride := 1
		if s.isRepeated {
			if l.values[s.valueIndex] == 0 {
				continue
			}
			stride = 0
		}
		for i := range s.count {
			value := l.values[s.valueIndex+i*stride]
			if value != 0 && !yield(s.address+i, value) {
				return
			}
		}
	}
}
