// Package fields simplifies the shifts and masks with which a front end slices and concatenates words.
package fields

import (
	"math/bits"

	"gatecraft/logic/rtl"
)

// simplifier copies a design, node by node.
type simplifier struct {
	*rtl.Graph
	design *rtl.Design
	// useCounts has the uses that each new node takes over from the source. It lacks the last nodes.
	useCounts []int32
}

// Simplify returns source with fewer operations for its bit fields.
func Simplify(source *rtl.Design) *rtl.Design {
	s := &simplifier{}
	s.design, s.Graph = rtl.Restart(source)
	useCounts := source.CountUses()
	isInnerTerm := findInnerTerms(source, useCounts)
	newIDs := make([]rtl.NodeID, len(source.Nodes))
	for id, node := range source.Nodes {
		node.A = newIDs[node.A]
		node.B = newIDs[node.B]
		node.C = newIDs[node.C]
		newID := s.CopyNode(node)
		if newID != node.A && newID != node.B && !isInnerTerm[id] {
			newID = s.simplifyNode(newID)
		}
		newIDs[id] = newID
		s.addUses(newID, useCounts[id])
	}
	for sink := range s.design.IterateSinks() {
		*sink = newIDs[*sink]
	}
	return rtl.DropUnseen(s.design)
}

// findInnerTerms marks each Or or Xor that only one node with the same operation uses.
func findInnerTerms(design *rtl.Design, useCounts []int32) []bool {
	isInnerTerm := make([]bool, len(design.Nodes))
	for _, node := range design.Nodes {
		if node.Op != rtl.Or && node.Op != rtl.Xor {
			continue
		}
		for _, operand := range node.Operands() {
			isInnerTerm[operand] = design.Nodes[operand].Op == node.Op && useCounts[operand] == 1
		}
	}
	return isInnerTerm
}

func (s *simplifier) addUses(id rtl.NodeID, count int32) {
	for len(s.useCounts) <= int(id) {
		s.useCounts = append(s.useCounts, 0)
	}
	s.useCounts[id] += count
}

func (s *simplifier) countUses(id rtl.NodeID) int32 {
	if int(id) >= len(s.useCounts) {
		return 0
	}
	return s.useCounts[id]
}

// isShared reports whether the node id is still needed after one of its users has been replaced.
func (s *simplifier) isShared(id rtl.NodeID) bool { return s.countUses(id) > 1 }

func (s *simplifier) getNode(id rtl.NodeID) rtl.Node { return s.design.Nodes[id] }

func (s *simplifier) applyConstant(op rtl.Op, operand rtl.NodeID, value uint64) rtl.NodeID {
	return s.Apply(op, operand, s.AddConstant(value))
}

// simplifyNode returns a node that equals the node id, and costs no more.
func (s *simplifier) simplifyNode(id rtl.NodeID) rtl.NodeID {
	node := s.getNode(id)
	b := s.getNode(node.B)
	isConstant := b.Op == rtl.Constant
	switch {
	case node.Op == rtl.Or, node.Op == rtl.Xor:
		return s.simplifyTerms(id)
	case node.Op == rtl.Multiply && isConstant && bits.OnesCount64(b.Value) == 1:
		return s.applyConstant(rtl.ShiftLeft, node.A, uint64(bits.TrailingZeros64(b.Value)))
	case node.Op == rtl.Equal && isConstant:
		return s.splitComparison(id, node.A, b.Value)
	case node.Op == rtl.And && !isConstant:
		return s.simplifyConjunction(id)
	}
	return s.simplifyField(id)
}

// simplifyConjunction simplifies the node id, which is the And of two variables.
func (s *simplifier) simplifyConjunction(id rtl.NodeID) rtl.NodeID {
	node := s.getNode(id)
	for _, operands := range [2][2]rtl.NodeID{{node.A, node.B}, {node.B, node.A}} {
		masked := s.getNode(operands[0])
		if mask := s.getNode(masked.B); masked.Op == rtl.And && mask.Op == rtl.Constant &&
			s.getNode(operands[1]).Mask&^mask.Value == 0 {
			return s.Apply(rtl.And, masked.A, operands[1])
		}
		fill := s.parseField(operands[0])
		if bit, isFill := s.matchFill(fill); isFill && !s.isShared(operands[0]) && node.Mask > 1 {
			return s.Select(bit, s.applyConstant(rtl.And, operands[1], fill.mask), rtl.Zero)
		}
	}
	a := s.parseField(node.A)
	b := s.parseField(node.B)
	if a.shift != b.shift || a.savedCount == 0 || b.savedCount == 0 || s.isShared(node.A) || s.isShared(node.B) {
		return id
	}
	return s.emitField(field{source: s.Apply(rtl.And, a.source, b.source), shift: a.shift, mask: a.mask & b.mask})
}

// maxSplitUses is the most comparisons that one concatenation of bits may have for each to test the bits themselves.
const maxSplitUses = 3

// splitComparison returns the node id, which compares word with value, as a conjunction if word concatenates bits.
// Yosys writes the enables of flip-flops in that form.
func (s *simplifier) splitComparison(id, word rtl.NodeID, value uint64) rtl.NodeID {
	if s.getNode(word).Op != rtl.Or || s.countUses(word) > maxSplitUses {
		return id
	}
	allSet, anySet := rtl.One, rtl.Zero
	var seenBits uint64
	for pending := []rtl.NodeID{word}; len(pending) > 0; pending = pending[1:] {
		term := s.getNode(pending[0])
		if term.Op == rtl.Or && bits.OnesCount64(term.Mask) > 1 && len(pending) < 64 {
			pending = append(pending, term.A, term.B)
			continue
		}
		if bits.OnesCount64(term.Mask) != 1 || term.Mask&seenBits != 0 {
			return id
		}
		seenBits |= term.Mask
		bit := s.simplifyField(s.applyConstant(rtl.ShiftRight, pending[0], uint64(bits.TrailingZeros64(term.Mask))))
		if value&term.Mask != 0 {
			allSet = s.Apply(rtl.And, allSet, bit)
		} else {
			anySet = s.Apply(rtl.Or, anySet, bit)
		}
	}
	if value&^seenBits != 0 {
		return rtl.Zero
	}
	return s.Apply(rtl.And, allSet, s.Invert(anySet))
}
