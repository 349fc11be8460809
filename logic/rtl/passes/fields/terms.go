package fields

import (
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
)

// maxTermCount bounds the time to compare all pairs of the terms of one Or or Xor.
const maxTermCount = 64

// term is an operand of a tree of Or nodes, or of Xor nodes.
type term struct {
	id rtl.NodeID
	field
}

// simplifyTerms joins the terms of the tree at root that can share their shift and mask.
func (s *simplifier) simplifyTerms(root rtl.NodeID) rtl.NodeID {
	op := s.getNode(root).Op
	operands := s.listTerms(root)
	var terms []term
	for _, id := range operands {
		added := s.makeTerm(id)
		for index := 0; index < len(terms); index++ {
			if joined, isJoined := s.joinTerms(op, terms[index], added); isJoined {
				terms = slices.Delete(terms, index, index+1)
				added = s.makeTerm(joined)
				index = -1
			}
		}
		terms = append(terms, added)
	}
	if column, isGathered := s.gatherColumn(terms); isGathered {
		return column
	}
	if len(terms) == len(operands) {
		return root
	}
	result := rtl.Zero
	for _, t := range terms {
		result = s.Apply(op, result, t.id)
	}
	return result
}

func (s *simplifier) makeTerm(id rtl.NodeID) term {
	t := term{id, s.parseField(id)}
	if s.isShared(id) {
		t.savedCount = 0
	}
	return t
}

// listTerms returns the operands of the tree of unshared nodes that have the operation of root.
func (s *simplifier) listTerms(root rtl.NodeID) (ids []rtl.NodeID) {
	top := s.getNode(root)
	for pending := []rtl.NodeID{top.B, top.A}; len(pending) > 0; {
		id := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		if node := s.getNode(id); node.Op == top.Op && !s.isShared(id) && len(ids)+len(pending) < maxTermCount {
			pending = append(pending, node.B, node.A)
		} else {
			ids = append(ids, id)
		}
	}
	return ids
}

// joinTerms returns the result of op for a and b, if that takes fewer operations than they do.
func (s *simplifier) joinTerms(op rtl.Op, a, b term) (joined rtl.NodeID, isJoined bool) {
	savedCount := a.savedCount + b.savedCount
	both := field{source: a.source, shift: a.shift, mask: op.Evaluate(a.mask, b.mask, 0)}
	if a.source == b.source && a.shift == b.shift && s.countOperations(both) <= savedCount {
		return s.emitField(both), true
	}
	if a.shift == b.shift && a.mask == b.mask && max(s.countOperations(a.field), s.countOperations(b.field)) < savedCount {
		return s.emitField(field{source: s.Apply(op, a.source, b.source), shift: a.shift, mask: a.mask}), true
	}
	if extended, isExtended := s.extendSign(a, b); isExtended {
		return extended, true
	}
	return s.extendSign(b, a)
}

// extendSign returns the union of low and high as an arithmetic shift, if high repeats the highest bit of low.
func (s *simplifier) extendSign(low, high term) (extended rtl.NodeID, isExtended bool) {
	bit, isFill := s.matchFill(high.field)
	topIndex := bits.Len64(low.mask) - 1
	if !isFill || high.savedCount == 0 || topIndex < 0 || high.mask&rtl.LowMask(topIndex+1) != 0 {
		return 0, false
	}
	sign := s.resolveField(field{source: bit, mask: 1})
	top := s.resolveField(field{source: low.source, shift: low.shift + topIndex, mask: 1})
	if sign != top || sign.mask == 0 {
		return 0, false
	}
	aligned := s.applyConstant(rtl.ShiftLeft, low.source, uint64(63-low.shift-topIndex))
	shifted := s.applyConstant(rtl.ShiftRightSigned, aligned, uint64(63-topIndex))
	return s.applyConstant(rtl.And, shifted, low.mask|high.mask), true
}

// resolveField returns f as a field of its deepest source, whatever that costs.
func (s *simplifier) resolveField(f field) field {
	for range maxFieldDepth {
		inner, exists := s.findInnerField(f)
		if !exists {
			break
		}
		f = inner
	}
	return f
}
