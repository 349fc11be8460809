package schedule

import (
	"maps"
	"slices"

	"gatecraft/logic/rtl"
)

// All multiplexers on one [rtl.Guard] share a fork, whatever their heights and whether they are stored or read.
// Otherwise the nodes that they have in common would be computed outside the branch.

// placementUnit is one node, or all the multiplexers on one guard.
type placementUnit struct {
	id rtl.NodeID
	// muxes is nil unless id is the guard of those.
	muxes []rtl.NodeID
}

// findGuard returns the guard of the node id, if it is a multiplexer on one.
func (g *graph) findGuard(id rtl.NodeID) (guard rtl.NodeID, isGuarded bool) {
	node := g.getNode(id)
	return node.A, node.Op == rtl.Mux && g.getNode(node.A).Op == rtl.Guard
}

// unitSorter is a depth-first search in which the multiplexers on one guard are one vertex.
type unitSorter struct {
	*graph
	muxesByGuard map[rtl.NodeID][]rtl.NodeID
	// These have an element for each node. The first multiplexer on a guard stands for all of them.
	isStarted, isFinished []bool
	units                 []placementUnit
	hasCycle              bool
}

// sortUnits returns the nodes that are used, each after its operands. It returns nil if p has no guard, or if folding
// has made a multiplexer depend on another on the same guard. Guards then count as ordinary conditions.
func (p *placement) sortUnits() []placementUnit {
	s := unitSorter{graph: p.graph, muxesByGuard: map[rtl.NodeID][]rtl.NodeID{}}
	for id := range rtl.NodeID(len(p.useCounts)) {
		if guard, isGuarded := p.findGuard(id); isGuarded && p.useCounts[id] > 0 {
			s.muxesByGuard[guard] = append(s.muxesByGuard[guard], id)
		}
	}
	if len(s.muxesByGuard) == 0 {
		return nil
	}
	s.isStarted = make([]bool, len(p.useCounts))
	s.isFinished = make([]bool, len(p.useCounts))
	for _, root := range p.listRoots() {
		s.visitNode(root)
	}
	if s.hasCycle {
		return nil
	}
	return s.units
}

func (s *unitSorter) visitNode(id rtl.NodeID) {
	unit := placementUnit{id: id}
	members := []rtl.NodeID{id}
	if guard, isGuarded := s.findGuard(id); isGuarded {
		members = s.muxesByGuard[guard]
		unit = placementUnit{guard, members}
	}
	first := members[0]
	if s.isStarted[first] {
		s.hasCycle = s.hasCycle || !s.isFinished[first]
		return
	}
	s.isStarted[first] = true
	for _, member := range members {
		for _, operand := range s.getNode(member).Operands() {
			s.visitNode(operand)
		}
	}
	s.isFinished[first] = true
	s.units = append(s.units, unit)
}

// placeUnits places the operands of each of units, after all its uses.
func (p *placement) placeUnits(units []placementUnit) {
	for _, unit := range slices.Backward(units) {
		if unit.muxes != nil {
			p.placeGuardedResults(unit.id, unit.muxes)
		} else if p.regions[unit.id] != nil {
			p.placeOperands(unit.id)
		}
	}
}

// getGuardFork returns the fork on guard in r, which may have both stores and results.
func (p *placement) getGuardFork(r *region, guard rtl.NodeID) *fork {
	f := p.getFork(forkKey{parent: r, condition: guard})
	if !slices.Contains(p.guardForks[guard], f) {
		p.guardForks[guard] = append(p.guardForks[guard], f)
		f.storedSlots = map[rtl.NodeID]Variable{}
	}
	return f
}

// placeGuardedStore places a, whose value is a multiplexer on a guard, in the fork of that guard if the slot keeps
// its value otherwise. The multiplexer may have other uses.
func (p *placement) placeGuardedStore(r *region, a assignment) {
	mux := p.getNode(a.value)
	if !p.isSlotValue(mux.C, a.slot) {
		p.addStore(r, a)
		return
	}
	if p.useCounts[a.value] > 1 {
		p.useCounts[mux.B]++
	}
	f := p.getGuardFork(r, mux.A)
	f.storedSlots[a.value] = a.slot
	p.placeStore(&f.arms[0], assignment{slot: a.slot, value: mux.B})
}

// enterWriteGuards returns the region within r in which the guards of the write a hold, and a as it is there.
func (p *placement) enterWriteGuards(r *region, a assignment) (*region, assignment) {
	port := *a.write
	a.write = &port
	for p.guardForks != nil {
		guard, isGuarded := p.findGuard(port.enable)
		isEnclosed := func(id rtl.NodeID) bool {
			other, isOperandGuarded := p.findGuard(id)
			return isOperandGuarded && other == guard || p.getNode(id).Op == rtl.Constant
		}
		if !isGuarded || p.getNode(port.enable).C != rtl.Zero || !isEnclosed(port.address) || !isEnclosed(a.value) {
			break
		}
		r = &p.getGuardFork(r, guard).arms[0]
		for _, operand := range []*rtl.NodeID{&port.enable, &port.address, &a.value} {
			if mux := p.getNode(*operand); mux.Op == rtl.Mux {
				*operand = mux.B
				p.useCounts[mux.B]++
			}
		}
	}
	return r, a
}

// placeGuardedResults places those of muxes, which are on guard, that are read.
func (p *placement) placeGuardedResults(guard rtl.NodeID, muxes []rtl.NodeID) {
	results := slices.DeleteFunc(slices.Clone(muxes), func(id rtl.NodeID) bool { return p.regions[id] == nil })
	if len(results) == 0 {
		return
	}
	var parent *region
	var height int32
	for _, id := range results {
		parent = findCommonRegion(parent, p.regions[id])
		height = max(height, p.heights[id]+1)
	}
	for _, f := range p.guardForks[guard] {
		if findCommonRegion(parent, f.parent) == f.parent {
			parent = f.parent
		}
	}
	f := p.getGuardFork(parent, guard)
	p.raiseHeights(f, height)
	for _, id := range results {
		p.regions[id] = parent
		p.nodeForks[id] = f
		if _, isStored := f.storedSlots[id]; isStored {
			continue
		}
		f.results = append(f.results, id)
		p.addUse(p.getNode(id).B, &f.arms[0], height)
		p.addUse(p.getNode(id).C, &f.arms[1], height)
	}
}

// raiseHeights gives at least height to the nodes that the stores in f read, since they now precede its results.
func (p *placement) raiseHeights(f *fork, height int32) {
	raise := func(id rtl.NodeID) { p.heights[id] = max(p.heights[id], height) }
	raise(f.condition)
	for _, e := range slices.Concat(f.arms[0].effects, f.arms[1].effects) {
		switch {
		case e.fork != nil:
			p.raiseHeights(e.fork, height)
		case e.store.write != nil:
			raise(e.store.write.address)
			raise(e.store.value)
		default:
			raise(e.store.value)
		}
	}
}

// bindStoredResults makes later code read the values that f has stored from their slots, so that they cost nothing
// while the branch is skipped. Until [emitter.resolveAliases], an alias keeps such a read from getting the old value.
func (e *emitter) bindStoredResults(f *fork) {
	for _, id := range slices.Sorted(maps.Keys(f.storedSlots)) {
		if e.nodeForks[id] == f {
			e.variables[id] = e.compiler.program.addVariable(e.getNode(id).Mask)
			e.aliases[e.variables[id]] = f.storedSlots[id]
		}
	}
}

// resolveAliases returns code with the slot of each alias in its place.
func (e *emitter) resolveAliases(code []Statement) []Statement {
	ForEachStatement(code, func(s *Statement) {
		operands, count := s.Operands()
		for _, operand := range operands[:count] {
			if slot, isAlias := e.aliases[*operand]; isAlias {
				*operand = slot
			}
		}
	})
	return code
}
