package kernel

import "gatecraft/logic/graph"

// ConstructID identifies a loaded construct: it is the index of its first word in the [Arena]. 0 is no construct.
type ConstructID uint32

// Signal is the address of one bit in an [Arena]: the word index times 64, plus the lane.
// It is valid until its construct is freed. The zero Signal is always off.
type Signal uint32

// WordIndex returns the index of the word that holds s.
func (s Signal) WordIndex() uint32 { return uint32(s >> 6) }

// Mask returns the bit of s in its word.
func (s Signal) Mask() uint64 { return 1 << (s & 63) }

// Placement maps the sources of a loaded graph to signals.
type Placement struct {
	ID ConstructID
	// laneCount is that of the graph, and firstJoin is the lane of its first join.
	laneCount, firstJoin uint32
}

// Signal returns the address of source.
func (p Placement) Signal(source graph.Source) Signal {
	if source == 0 {
		return 0
	}
	return Signal(uint32(p.ID)<<6 + p.laneOf(source))
}

// laneOf returns the lane of source, which must not be 0, counted from the first word of the construct.
func (p Placement) laneOf(source graph.Source) uint32 {
	lane := uint32(source - 1)
	if lane >= p.laneCount {
		return lane - p.laneCount + p.firstJoin
	}
	return lane
}

// Span maps some Lanes of the word with index From to the word with index To of a bit set, by a left Rotation.
type Span struct {
	From, To uint32
	Lanes    uint64
	Rotation int
}

// AppendSpan adds to spans that signal maps to index bit of a bit set. It extends the last span if possible.
func AppendSpan(spans []Span, signal Signal, bit int) []Span {
	next := Span{signal.WordIndex(), uint32(bit >> 6), signal.Mask(), (bit - int(signal)) & 63}
	if len(spans) > 0 {
		last := &spans[len(spans)-1]
		if last.From == next.From && last.To == next.To && last.Rotation == next.Rotation {
			last.Lanes |= next.Lanes
			return spans
		}
	}
	return append(spans, next)
}
