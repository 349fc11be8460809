package fields

import "gatecraft/logic/rtl"

// maxFieldDepth bounds the nodes that one field looks through.
const maxFieldDepth = 80

// field is the bits that mask selects of source after a shift: right by a positive count, or left by a negative one.
type field struct {
	source rtl.NodeID
	shift  int
	mask   uint64
	// savedCount is the number of nodes that are no longer needed if the field is computed from source.
	savedCount int
}

// shiftBits shifts value as a field does. A shift by 64 or more gives 0.
func shiftBits(value uint64, shift int) uint64 {
	if shift < 0 {
		return value << -shift
	}
	return value >> shift
}

// parseField returns the node id as a field of the deepest source from which that costs no further operation.
func (s *simplifier) parseField(id rtl.NodeID) field {
	best := field{source: id, mask: s.getNode(id).Mask}
	isExclusive := true
	current := best
	for depth := range maxFieldDepth {
		inner, exists := s.findInnerField(current)
		if !exists {
			break
		}
		isExclusive = isExclusive && (depth == 0 || !s.isShared(current.source))
		if isExclusive {
			inner.savedCount++
		}
		current = inner
		if s.countOperations(current)-current.savedCount <= s.countOperations(best)-best.savedCount {
			best = current
		}
	}
	return best
}

// findInnerField returns f as a field of an operand of its source, if it is one.
func (s *simplifier) findInnerField(f field) (inner field, exists bool) {
	node := s.getNode(f.source)
	b := s.getNode(node.B)
	isConstant := b.Op == rtl.Constant
	isDisjunction := node.Op == rtl.Or || node.Op == rtl.Xor
	f.source = node.A
	switch {
	case node.Op == rtl.And && isConstant:
	case node.Op == rtl.ShiftRight && isConstant:
		f.shift += int(b.Value & 63)
	case node.Op == rtl.ShiftLeft && isConstant:
		f.shift -= int(b.Value & 63)
	case isDisjunction && shiftBits(b.Mask, f.shift)&f.mask == 0:
	case isDisjunction && shiftBits(s.getNode(node.A).Mask, f.shift)&f.mask == 0:
		f.source = node.B
	default:
		return f, false
	}
	// The mask has only bits that the old source could have, so it hides those that the node would have cleared.
	f.mask &= shiftBits(s.getNode(f.source).Mask, f.shift)
	return f, true
}

// countOperations returns the number of nodes that compute f from its source.
func (s *simplifier) countOperations(f field) (count int) {
	if f.shift != 0 {
		count++
	}
	if shiftBits(s.getNode(f.source).Mask, f.shift)&^f.mask != 0 {
		count++
	}
	return count
}

func (s *simplifier) emitField(f field) rtl.NodeID {
	switch {
	case f.mask == 0:
		return rtl.Zero
	case f.shift < 0:
		return s.applyConstant(rtl.And, s.applyConstant(rtl.ShiftLeft, f.source, uint64(-f.shift)), f.mask)
	}
	return s.applyConstant(rtl.And, s.applyConstant(rtl.ShiftRight, f.source, uint64(f.shift)), f.mask)
}

// simplifyField returns the node id with at most one shift and one mask, if it is a chain of more.
func (s *simplifier) simplifyField(id rtl.NodeID) rtl.NodeID {
	if f := s.parseField(id); s.countOperations(f) < f.savedCount || s.hasSkippedTerm(id, f) {
		return s.emitField(f)
	}
	return id
}

// hasSkippedTerm reports whether f, the field of the node id, leaves out other parts of a concatenation. That may make
// the concatenation unused.
func (s *simplifier) hasSkippedTerm(id rtl.NodeID, f field) bool {
	for ; id != f.source; id = s.getNode(id).A {
		if op := s.getNode(id).Op; op == rtl.Or || op == rtl.Xor {
			return true
		}
	}
	return false
}

// matchFill returns the node, 0 or 1, of which every bit of f is a copy.
func (s *simplifier) matchFill(f field) (bit rtl.NodeID, isFill bool) {
	node := s.getNode(f.source)
	return node.B, node.Op == rtl.Subtract && node.A == rtl.Zero && s.getNode(node.B).Mask == 1
}
