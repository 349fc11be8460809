package regroup

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

const (
	minChainLength = 4
	// maxChainLength leaves a bit for the last carry.
	maxChainLength = laneCount - 1
)

// carryStep describes a gate that equals carry while propagate is 1, and generate otherwise.
type carryStep struct{ propagate, carry, generate gates.Literal }

// findChains adds a pack for each ripple carry chain of an adder, an incrementer or a comparator.
func (p *plan) findChains() (chains []*pack) {
	steps := map[gates.ID]carryStep{}
	// successors has the step that takes each step as its carry.
	successors := map[gates.ID]gates.ID{}
	var firstSteps []gates.ID
	isOpenStep := func(literal gates.Literal) bool {
		_, isStep := steps[literal.ID()]
		return isStep && successors[literal.ID()] == 0
	}
	for index := range p.Gates {
		id := gates.ID(index)
		candidates := p.listCarrySteps(id)
		if len(candidates) == 0 {
			continue
		}
		chosen := slices.IndexFunc(candidates, func(s carryStep) bool { return isOpenStep(s.carry) })
		if chosen < 0 {
			chosen = 0
			firstSteps = append(firstSteps, id)
		} else {
			successors[candidates[chosen].carry.ID()] = id
		}
		steps[id] = candidates[chosen]
	}
	for _, id := range firstSteps {
		var ids []gates.ID
		for ; id != 0; id = successors[id] {
			ids = append(ids, id)
		}
		for part := range slices.Chunk(ids, maxChainLength) {
			if len(part) >= minChainLength {
				chains = append(chains, p.addChain(part, steps))
			}
		}
	}
	return chains
}

// listCarrySteps returns the ways in which the gate id can be the carry of a half adder, a full adder or a comparator.
func (p *plan) listCarrySteps(id gates.ID) (steps []carryStep) {
	gate := &p.Gates[id]
	a, b, c := gate.Operands[0], gate.Operands[1], gate.Operands[2]
	switch {
	case !p.isFree(id):
	case gate.Kind == gates.And && p.hasXor(a, b):
		steps = append(steps, carryStep{b, a, gates.False}, carryStep{a, b, gates.False})
	case gate.Kind == gates.Mux:
		for _, s := range []carryStep{{a, b, c}, {a.Invert(), c, b}} {
			if p.hasXor(a, s.carry) || p.isXorOf(a, s.generate) {
				steps = append(steps, s)
			}
		}
	}
	return steps
}

// isXorOf reports whether result is an exclusive or that reads the gate of literal.
func (p *plan) isXorOf(result, literal gates.Literal) bool {
	gate := &p.Gates[result.ID()]
	return gate.Kind == gates.Xor && slices.Contains(gate.Operands[:2], literal.ID().Literal())
}

// hasXor reports whether an exclusive or of the gates of a and b is in use.
func (p *plan) hasXor(a, b gates.Literal) bool {
	// A carry has few readers.
	const maxReaderCount = 8
	if len(p.GetReaders(a.ID())) > len(p.GetReaders(b.ID())) {
		a, b = b, a
	}
	readers := p.GetReaders(a.ID())
	return len(readers) <= maxReaderCount &&
		slices.ContainsFunc(readers, func(reader gates.ID) bool { return p.isXorOf(reader.Literal(), b) })
}

// addChain adds the pack of ids. Its operands are the propagate and generate bits of carries that are never inverted.
func (p *plan) addChain(ids []gates.ID, steps map[gates.ID]carryStep) *pack {
	var members []member
	var propagates, generates []operand
	var isCarryInverted []bool
	isInverted := false
	for lane, id := range ids {
		s := steps[id]
		isInverted = isInverted != (lane > 0 && s.carry.IsInverted())
		members = append(members, member{id, lane})
		propagates = append(propagates, operand{s.propagate, lane})
		generates = append(generates, operand{s.generate.InvertIf(isInverted), lane})
		isCarryInverted = append(isCarryInverted, isInverted)
	}
	added := p.addPack(chain, members)
	added.operands = [][]operand{propagates, generates}
	added.carryIn = steps[ids[0]].carry
	added.isCarryInverted = isCarryInverted
	return added
}
