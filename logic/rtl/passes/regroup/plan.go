package regroup

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl/gates"
)

const (
	laneCount = 64
	// minPackSize is the fewest members with which a pack is started.
	minPackSize = 3
)

// role says what a pack becomes.
type role uint8

const (
	// parallel members are registers, or gates that do not depend on each other.
	parallel role = iota
	// chain members are successive carries, which one addition computes.
	chain
	// reduction members are a tree of And or Xor gates, whose root is the last. Only that has a value.
	reduction
	// source members are bits of a word that the design already has, in their own positions.
	source
	// sink has one member, a concatenation.
	sink
)

// member is a gate in a lane. Lanes only matter relative to each other, so they may be negative.
type member struct {
	id   gates.ID
	lane int
}

// operand is what the member in lane reads.
type operand struct {
	literal gates.Literal
	lane    int
}

// pack is some gates that are evaluated at once.
type pack struct {
	role role
	// members is sorted by lane.
	members []member
	// operands has a vector for each operand of the word operation. For a parallel pack, it follows from members.
	operands [][]operand
	// carryIn and isCarryInverted belong to a chain. The latter marks the members that are the opposite of a carry.
	carryIn         gates.Literal
	isCarryInverted []bool
	// isDissolved makes the members single gates again.
	isDissolved bool
	isQueued    [stepCount]bool
}

// isOptional reports whether p may be dissolved.
func (p *pack) isOptional() bool { return p.role != source && p.role != sink }

// plan is a partition of some of the gates of a network into packs.
type plan struct {
	*analysis
	packs []*pack
	// packOf and laneOf are indexed by gate.
	packOf []*pack
	laneOf []int16
	// order has the gates in an order of evaluation in which the members of each pack are adjacent.
	order []gates.ID
}

func newPlan(a *analysis) *plan {
	return &plan{analysis: a, packOf: make([]*pack, len(a.Gates)), laneOf: make([]int16, len(a.Gates))}
}

func (p *plan) isFree(id gates.ID) bool { return p.isPackable[id] && p.packOf[id] == nil }

// getWord returns the pack whose word has the value of the gate id, or nil if that is computed alone.
func (p *plan) getWord(id gates.ID) *pack {
	owner := p.packOf[id]
	if owner == nil || owner.isDissolved || owner.role == reduction || owner.role == sink {
		return nil
	}
	return owner
}

func (p *plan) addPack(r role, members []member) *pack {
	added := &pack{role: r, members: members}
	slices.SortStableFunc(members, func(a, b member) int { return cmp.Compare(a.lane, b.lane) })
	for _, m := range members {
		p.packOf[m.id] = added
		p.laneOf[m.id] = int16(m.lane)
	}
	p.packs = append(p.packs, added)
	return added
}

// extendPack adds m to target, and reports whether it could.
func (p *plan) extendPack(target *pack, m member) bool {
	first, last := target.members[0], target.members[len(target.members)-1]
	index, isTaken := slices.BinarySearchFunc(target.members, m.lane, func(other member, lane int) int {
		return cmp.Compare(other.lane, lane)
	})
	isInRange := max(last.lane, m.lane)-min(first.lane, m.lane) < laneCount
	if target.role != parallel || isTaken || !isInRange || !p.isFree(m.id) || !p.areCompatible(first.id, m.id) {
		return false
	}
	target.members = slices.Insert(target.members, index, m)
	p.packOf[m.id] = target
	p.laneOf[m.id] = int16(m.lane)
	return true
}

// mergePacks moves the members of absorbed into target, distance lanes further on, and reports whether it could.
func (p *plan) mergePacks(target, absorbed *pack, distance int) bool {
	if absorbed == target || target.role != parallel || absorbed.role != parallel ||
		!p.areCompatible(target.members[0].id, absorbed.members[0].id) {
		return false
	}
	merged := slices.Clone(target.members)
	for _, m := range absorbed.members {
		merged = append(merged, member{m.id, m.lane + distance})
	}
	slices.SortFunc(merged, func(a, b member) int { return cmp.Compare(a.lane, b.lane) })
	count := len(merged)
	merged = slices.CompactFunc(merged, func(a, b member) bool { return a.lane == b.lane })
	if len(merged) < count || merged[count-1].lane-merged[0].lane >= laneCount {
		return false
	}
	target.members = merged
	absorbed.members = nil
	for _, m := range merged {
		p.packOf[m.id] = target
		p.laneOf[m.id] = int16(m.lane)
	}
	return true
}

// removeMembers takes the members for which isRemoved is true out of target, a parallel pack, and returns them.
func (p *plan) removeMembers(target *pack, isRemoved func(member) bool) (removed []member) {
	for _, m := range target.members {
		if isRemoved(m) {
			removed = append(removed, m)
			p.packOf[m.id] = nil
		}
	}
	target.members = slices.DeleteFunc(target.members, isRemoved)
	p.updateOperands(target)
	return removed
}

// removeDissolved forgets the packs that are dissolved or empty.
func (p *plan) removeDissolved() {
	for id, owner := range p.packOf {
		if owner != nil && owner.isDissolved {
			p.packOf[id] = nil
		}
	}
	p.packs = slices.DeleteFunc(p.packs, func(other *pack) bool { return other.isDissolved || len(other.members) == 0 })
}

// updateOperands computes the operands of target, if it is a parallel pack. It swaps those of an And or a Xor where
// they then match those of the lane before better.
func (p *plan) updateOperands(target *pack) {
	if target.role != parallel {
		return
	}
	target.operands = nil
	var buffer [1]gates.Literal
	for index, m := range target.members {
		sources := p.GetSources(m.id, &buffer)
		if index == 0 {
			for range sources {
				target.operands = append(target.operands, make([]operand, len(target.members)))
			}
		}
		for slot, literal := range sources {
			target.operands[slot][index] = operand{literal, m.lane}
		}
		if len(sources) == 2 && index > 0 {
			a, b := target.operands[0][index-1:], target.operands[1][index-1:]
			if p.rateMatch(a[0], b[1])+p.rateMatch(b[0], a[1]) > p.rateMatch(a[0], a[1])+p.rateMatch(b[0], b[1]) {
				a[1], b[1] = b[1], a[1]
			}
		}
	}
}

// rateMatch returns how well a and b suit one vector.
func (p *plan) rateMatch(a, b operand) (rating int) {
	const identityRating, samePackRating, shapeRating = 100, 30, 2
	first, second := a.literal.ID(), b.literal.ID()
	if first == second {
		return identityRating
	}
	if word := p.getWord(first); word != nil && word == p.getWord(second) {
		rating += samePackRating
		if int(p.laneOf[first])-a.lane == int(p.laneOf[second])-b.lane {
			rating += samePackRating
		}
	}
	for _, shapes := range &p.shapes {
		if shapes[first] == shapes[second] {
			rating += shapeRating
		}
	}
	if a.literal.IsInverted() == b.literal.IsInverted() {
		rating++
	}
	return rating
}

// countCopies returns how many operands of vector read the gate id.
func countCopies(vector []operand, id gates.ID) (count int) {
	for _, o := range vector {
		if o.literal.ID() == id {
			count++
		}
	}
	return count
}

// isUniform reports whether all operands of vector are the same literal.
func isUniform(vector []operand) bool {
	return !slices.ContainsFunc(vector, func(o operand) bool { return o.literal != vector[0].literal })
}
