package regroup

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

// Costs are in halves of a machine instruction.
const (
	// extractionCost takes one bit out of a word.
	extractionCost = 4
	// insertionCost puts a single bit into a word, fieldCost some bits of another word, and broadcastCost copies of a bit.
	insertionCost = 4
	fieldCost     = 6
	broadcastCost = 6
	// alignmentCost is the average for the shift and the inversion of an operand that is one field.
	alignmentCost = 1
	chainCost     = 14
	reducedCost   = 7
	// bitwiseMuxCost is added for a multiplexer whose lanes have different conditions.
	bitwiseMuxCost = 3
)

// gateCosts has the cost of one gate, which is also that of the same operation on words. That of a register is its
// load and its store.
var gateCosts = [...]int{gates.Register: 4, gates.And: 2, gates.Xor: 2, gates.Mux: 4}

// costModel estimates the instructions that a plan takes.
type costModel struct {
	*plan
	// wordUses counts, by gate, the uses that read it within its word.
	wordUses []int32
}

// account adds the uses by the operation of current to wordUses if sign is 1, or removes them if it is -1.
// It returns the growth of the cost.
func (c *costModel) account(current *pack, sign int) (growth int) {
	cost := 0
	useWithinWord := func(id gates.ID) {
		growth -= c.getExtractionCost(id)
		c.wordUses[id] += int32(sign)
		growth += c.getExtractionCost(id)
	}
	switch {
	case current.isDissolved:
		for _, m := range current.members {
			cost += gateCosts[c.Gates[m.id].Kind]
		}
	case current.role == reduction:
		cost = c.estimateReduction(current.operands[0], useWithinWord)
	default:
		cost = c.estimateOperation(current)
		for _, vector := range current.operands {
			cost += c.estimateGather(vector, useWithinWord)
		}
		if current.role == chain {
			for _, m := range current.members[:len(current.members)-1] {
				useWithinWord(m.id)
			}
		}
	}
	return growth + sign*cost
}

func (c *costModel) getExtractionCost(id gates.ID) int {
	if c.getWord(id) == nil || c.wordUses[id] >= c.useCounts[id] {
		return 0
	}
	return extractionCost
}

func (c *costModel) sumExtractionCosts(current *pack) (cost int) {
	for _, m := range current.members {
		cost += c.getExtractionCost(m.id)
	}
	return cost
}

func (c *costModel) estimateOperation(current *pack) int {
	kind := c.Gates[current.members[0].id].Kind
	switch {
	case current.role == chain:
		return chainCost
	case current.role != parallel:
		return 0
	case kind == gates.Mux && !isUniform(current.operands[0]):
		return gateCosts[kind] + bitwiseMuxCost
	default:
		return gateCosts[kind]
	}
}

// estimateGather returns the cost of making a word of vector, as [gates.Emitter.Gather] does.
func (c *costModel) estimateGather(vector []operand, useWithinWord func(gates.ID)) (cost int) {
	if isUniform(vector) {
		return alignmentCost
	}
	fields := make([]operandKey, 0, laneCount)
	for _, o := range vector {
		id := o.literal.ID()
		key := operandKey{word: c.getWord(id), distance: int32(int(c.laneOf[id]) - o.lane)}
		keyCost := fieldCost
		switch {
		case id == 0:
			continue
		case c.useCounts[id] > 1 && countCopies(vector, id) >= gates.MinBroadcastCount:
			key = operandKey{literal: id.Literal()}
			keyCost = broadcastCost
		case key.word == nil:
			cost += insertionCost
			continue
		default:
			useWithinWord(id)
		}
		if !slices.Contains(fields, key) {
			fields = append(fields, key)
			cost += keyCost
		}
	}
	if len(fields) == 1 && cost == fieldCost {
		return alignmentCost
	}
	return cost
}

func (c *costModel) estimateReduction(leaves []operand, useWithinWord func(gates.ID)) (cost int) {
	var words []*pack
	for _, leaf := range leaves {
		id := leaf.literal.ID()
		if !c.isReduced(leaves, leaf) {
			cost += gateCosts[gates.And]
			continue
		}
		useWithinWord(id)
		if word := c.getWord(id); !slices.Contains(words, word) {
			words = append(words, word)
			cost += reducedCost
		}
	}
	return cost
}
