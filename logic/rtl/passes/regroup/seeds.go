package regroup

import (
	"cmp"
	"slices"

	"gatecraft/logic/rtl/gates"
)

// minRegisterCount is the fewest registers that start a pack by looking alike.
const minRegisterCount = 4

// strategy is an order of the seeds from which packs spread.
type strategy int

const (
	// followBuses starts at carry chains and at the words that the design has, whose bits have a known order.
	followBuses strategy = iota
	// followCopies starts at registers with equal logic far behind them, as the copies of a module have.
	followCopies
)

// findPacks fills p with packs.
func (p *plan) findPacks(chosen strategy) {
	s := &spreader{plan: p}
	words := p.findWords()
	chains := p.findChains()
	if chosen == followBuses {
		s.spreadFrom(chains...)
		s.spreadFrom(words...)
	} else {
		p.packRegisters(s, sortByCommonSize(p.classifyRegisters(shapeDepth-1, false)))
	}
	const shallowDepth = 3
	p.packRegisters(s, p.classifyRegisters(shallowDepth, true))
	p.packRegisters(s, p.classifyRegisters(shallowDepth, false))
	s.spreadFrom(slices.Concat(chains, words)...)
	for _, found := range p.packs {
		p.updateOperands(found)
	}
}

// findWords adds a source for each word whose bits are read, and a sink for each concatenation.
func (p *plan) findWords() (words []*pack) {
	var extracted grouping[gates.Literal]
	for index, gate := range p.Gates {
		id := gates.ID(index)
		switch {
		case p.useCounts[id] == 0:
		case gate.Kind == gates.Extract:
			extracted.add(gate.Operands[0], member{id, int(gate.Index)})
		case gate.Kind == gates.Concat:
			var vector []operand
			for position, literal := range p.GetOperands(id) {
				vector = append(vector, operand{literal, position})
			}
			added := p.addPack(sink, []member{{id: id}})
			added.operands = [][]operand{vector}
			words = append(words, added)
		}
	}
	for _, members := range extracted.groups {
		words = append(words, p.addPack(source, members))
	}
	return words
}

// classifyRegisters returns the free registers in classes of one domain and shape at depth, largest first. If
// comparesConditions is set, the multiplexers before those of a class also have the same conditions.
func (p *plan) classifyRegisters(depth int, comparesConditions bool) [][]member {
	type class struct {
		domain            gates.Domain
		shape, conditions uint32
	}
	var classes grouping[class]
	for index, gate := range p.Gates {
		id := gates.ID(index)
		if gate.Kind != gates.Register || !p.isFree(id) {
			continue
		}
		key := class{domain: p.getDomain(id), shape: p.shapes[depth][id]}
		if comparesConditions {
			key.conditions = p.hashConditions(p.GetNext(int(gate.Index)).ID(), 2)
		}
		classes.add(key, member{id: id})
	}
	return classes.sortBySize()
}

// sortByCommonSize puts first the classes whose size the most registers share. That is likely the number of copies.
func sortByCommonSize(classes [][]member) [][]member {
	registerCounts := map[int]int{}
	for _, class := range classes {
		registerCounts[len(class)] += len(class)
	}
	slices.SortStableFunc(classes, func(a, b []member) int {
		return cmp.Compare(registerCounts[len(b)], registerCounts[len(a)])
	})
	return classes
}

// hashConditions returns a hash of the conditions of the multiplexers up to depth gates behind id.
func (p *plan) hashConditions(id gates.ID, depth int) (hash uint32) {
	gate := &p.Gates[id]
	if depth == 0 || !gate.Kind.IsLogic() {
		return 0
	}
	if gate.Kind == gates.Mux {
		hash = mixHash(0, uint32(gate.Operands[0]))
	}
	for _, literal := range p.GetOperands(id) {
		hash += p.hashConditions(literal.ID(), depth-1)
	}
	return hash
}

func (p *plan) packRegisters(s *spreader, classes [][]member) {
	for _, class := range classes {
		if len(class) >= minRegisterCount {
			p.packClass(s, class)
		}
	}
}

// packClass makes packs of the registers of class that are still free, and spreads from each.
func (p *plan) packClass(s *spreader, class []member) {
	slices.SortFunc(class, func(a, b member) int { return cmp.Compare(p.Gates[a.id].Index, p.Gates[b.id].Index) })
	remaining := p.orderShiftRegisters(class)
	for len(remaining) > 0 {
		var members []member
		for ; len(remaining) > 0 && len(members) < laneCount; remaining = remaining[1:] {
			if p.isFree(remaining[0]) {
				members = append(members, member{remaining[0], len(members)})
			}
		}
		if len(members) >= minRegisterCount {
			s.spreadFrom(p.addPack(parallel, members))
		}
	}
}

// orderShiftRegisters returns the registers of class, each directly after the one whose value it takes, if any.
func (p *plan) orderShiftRegisters(class []member) (ordered []gates.ID) {
	isPending := map[gates.ID]bool{}
	for _, m := range class {
		isPending[m.id] = true
	}
	successors := map[gates.ID]gates.ID{}
	hasPredecessor := map[gates.ID]bool{}
	for _, m := range class {
		next := p.GetNext(int(p.Gates[m.id].Index)).ID()
		predecessor := p.findRegister(next, 3, func(id gates.ID) bool {
			return id != m.id && isPending[id] && successors[id] == 0
		})
		if predecessor != 0 {
			successors[predecessor] = m.id
			hasPredecessor[m.id] = true
		}
	}
	// The second round takes the rings.
	for _, takesAny := range []bool{false, true} {
		for _, m := range class {
			for id := m.id; isPending[id] && (takesAny || !hasPredecessor[m.id]); id = successors[id] {
				ordered = append(ordered, id)
				isPending[id] = false
			}
		}
	}
	return ordered
}

// findRegister returns a register that matches, at most depth gates behind id, or else 0.
func (p *plan) findRegister(id gates.ID, depth int, matches func(gates.ID) bool) gates.ID {
	if p.Gates[id].Kind == gates.Register && matches(id) {
		return id
	}
	if depth == 0 || !p.Gates[id].Kind.IsLogic() {
		return 0
	}
	for _, literal := range p.GetOperands(id) {
		if found := p.findRegister(literal.ID(), depth-1, matches); found != 0 {
			return found
		}
	}
	return 0
}
