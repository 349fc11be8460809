package regroup

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

const (
	// minReducedBits is the fewest bits of one word that are worth a comparison or a parity.
	minReducedBits = 3
	// maxTreeSize bounds the gates of one reduction. A larger tree becomes several.
	maxTreeSize = 4 * laneCount
)

// findReductions adds a pack for each tree of And or Xor gates that reads several bits of one word, as a test for
// zero, a decoder or a parity does.
func (p *plan) findReductions() {
	for id := gates.ID(len(p.Gates) - 1); id > 0; id-- {
		kind := p.Gates[id].Kind
		if !p.isFree(id) || kind != gates.And && kind != gates.Xor {
			continue
		}
		tree, leaves := p.collectTree(id)
		if len(leaves) < minReducedBits || !p.isReducible(leaves) {
			continue
		}
		var members []member
		for _, inner := range slices.Backward(tree) {
			if owner := p.packOf[inner]; owner != nil {
				p.removeMembers(owner, func(m member) bool { return m.id == inner })
			}
			members = append(members, member{id: inner})
		}
		p.addPack(reduction, members).operands = [][]operand{leaves}
	}
}

// collectTree returns root and the gates of its kind that only serve it, and the operands of those that lie outside.
func (p *plan) collectTree(root gates.ID) (tree []gates.ID, leaves []operand) {
	tree = []gates.ID{root}
	for index := 0; index < len(tree); index++ {
		for _, literal := range p.GetOperands(tree[index]) {
			id := literal.ID()
			isInner := !literal.IsInverted() && p.Gates[id].Kind == p.Gates[root].Kind && p.useCounts[id] == 1
			isAvailable := p.packOf[id] == nil || p.packOf[id].role == parallel
			if isInner && isAvailable && len(tree) < maxTreeSize {
				tree = append(tree, id)
			} else {
				leaves = append(leaves, operand{literal: literal})
			}
		}
	}
	return tree, leaves
}

// isReducible reports whether leaves are distinct gates, enough of which are in one word.
func (p *plan) isReducible(leaves []operand) bool {
	return slices.ContainsFunc(leaves, func(o operand) bool { return p.isReduced(leaves, o) }) &&
		!slices.ContainsFunc(leaves, func(o operand) bool { return countCopies(leaves, o.literal.ID()) > 1 })
}

// isReduced reports whether leaf shares its word with enough of leaves.
func (p *plan) isReduced(leaves []operand, leaf operand) bool {
	word := p.getWord(leaf.literal.ID())
	if word == nil {
		return false
	}
	count := 0
	for _, other := range leaves {
		if p.packOf[other.literal.ID()] == word {
			count++
		}
	}
	return count >= minReducedBits
}
