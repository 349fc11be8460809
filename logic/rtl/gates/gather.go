package gates

import (
	"cmp"
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
)

// MinBroadcastCount is the fewest copies of a bit for which negating it is cheaper than shifting each into a word.
const MinBroadcastCount = 2

// field is the bits of a gathered word that one shift or one broadcast provides.
type field struct {
	// source is the node that is shifted left by distance, or else the bit that is broadcast.
	source      rtl.NodeID
	distance    int
	isBroadcast bool
	mask        uint64
}

// Shift returns word shifted left by distance, or right if that is negative.
func (e *Emitter) Shift(word rtl.NodeID, distance int) rtl.NodeID {
	if distance < 0 {
		return e.Graph.Apply(rtl.ShiftRight, word, e.Graph.AddConstant(uint64(-distance)))
	}
	return e.Graph.Apply(rtl.ShiftLeft, word, e.Graph.AddConstant(uint64(distance)))
}

// ApplyConstant returns the result of op on word and value.
func (e *Emitter) ApplyConstant(op rtl.Op, word rtl.NodeID, value uint64) rtl.NodeID {
	return e.Graph.Apply(op, word, e.Graph.AddConstant(value))
}

// Concatenate returns the word that has literals[i] in bit i, and 0 where that is [Unused] or missing.
func (e *Emitter) Concatenate(literals []Literal) rtl.NodeID {
	fields, inverted := e.findFields(literals)
	return e.ApplyConstant(rtl.Xor, e.joinFields(fields), inverted)
}

// Gather returns a word that, in an exclusive or with inverted, has literals[i] in bit i. Its other bits are arbitrary.
func (e *Emitter) Gather(literals []Literal) (word rtl.NodeID, inverted uint64) {
	fields, inverted := e.findFields(literals)
	hasConstant := slices.Contains(literals, False) || slices.Contains(literals, True)
	if len(fields) == 1 && !hasConstant {
		return e.alignField(fields[0]), inverted
	}
	return e.joinFields(fields), inverted
}

func (e *Emitter) findFields(literals []Literal) (fields []field, inverted uint64) {
	for position, literal := range literals {
		if literal == Unused {
			continue
		}
		location := e.GetLocation(literal)
		if location.IsInverted {
			inverted |= 1 << position
		}
		if location.Word == rtl.Zero {
			continue
		}
		next := field{source: location.Word, distance: position - location.Position}
		if CountCopies(literals, literal.ID()) >= MinBroadcastCount {
			next = field{source: e.GetNode(e.getStored(literal)), isBroadcast: true}
		}
		index := slices.IndexFunc(fields, func(f field) bool {
			return f.source == next.source && f.distance == next.distance && f.isBroadcast == next.isBroadcast
		})
		if index < 0 {
			index = len(fields)
			fields = append(fields, next)
		}
		fields[index].mask |= 1 << position
	}
	return fields, inverted
}

// CountCopies returns how many of literals read the gate id.
func CountCopies(literals []Literal, id ID) (count int) {
	for _, literal := range literals {
		if literal.ID() == id {
			count++
		}
	}
	return count
}

// alignField returns a word that has the bits of f at their positions, and arbitrary others.
func (e *Emitter) alignField(f field) rtl.NodeID {
	if f.isBroadcast {
		return e.Graph.Apply(rtl.Subtract, rtl.Zero, f.source)
	}
	return e.Shift(f.source, f.distance)
}

// joinFields joins the single bits first, so that [Lift] sees those as one concatenation.
func (e *Emitter) joinFields(fields []field) rtl.NodeID {
	slices.SortStableFunc(fields, func(a, b field) int {
		return cmp.Compare(min(e.Design.Nodes[a.source].Mask, 2), min(e.Design.Nodes[b.source].Mask, 2))
	})
	word := rtl.Zero
	for _, f := range fields {
		var part rtl.NodeID
		if sourceMask := bits.RotateLeft64(f.mask, -f.distance); !f.isBroadcast && sourceMask < f.mask {
			// Masking before the shift takes the smaller constant, which more often fits in an instruction.
			part = e.Shift(e.ApplyConstant(rtl.And, f.source, sourceMask), f.distance)
		} else {
			part = e.ApplyConstant(rtl.And, e.alignField(f), f.mask)
		}
		word = e.Graph.Apply(rtl.Or, word, part)
	}
	return word
}
