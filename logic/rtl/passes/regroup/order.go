package regroup

import (
	"slices"

	"gatecraft/logic/rtl/gates"
)

// maxWalkLength bounds the search for a pack on a cycle.
const maxWalkLength = 512

// sorter orders the gates of a plan. Packs can form cycles although gates cannot, and it splits one in each.
type sorter struct {
	*plan
	sorted   []gates.ID
	isSorted []bool
	// missingCounts has, by gate, the number of its operands that are not sorted. A gate with none is ready.
	missingCounts []int32
	readyCounts   map[*pack]int
}

// orderUnits returns the gates in use, each after its operands and next to the other members of its pack.
func orderUnits(p *plan) []gates.ID {
	s := &sorter{
		plan: p, isSorted: make([]bool, len(p.Gates)), missingCounts: make([]int32, len(p.Gates)),
		readyCounts: map[*pack]int{},
	}
	for index, useCount := range p.useCounts {
		id := gates.ID(index)
		if useCount == 0 {
			continue
		}
		for _, literal := range p.GetOperands(id) {
			if !s.isInternal(literal.ID(), id) {
				s.missingCounts[id]++
			}
		}
		if s.missingCounts[id] == 0 {
			s.markReady(id)
		}
	}
	releasedCount := 0
	for index, useCount := range p.useCounts {
		for useCount > 0 && !s.isSorted[index] {
			if releasedCount == len(s.sorted) {
				s.splitPack(s.findCyclicPack(gates.ID(index)))
				continue
			}
			s.releaseReaders(s.sorted[releasedCount])
			releasedCount++
		}
	}
	return s.sorted
}

// isInternal reports whether the operation that computes reader also provides its operand id.
func (s *sorter) isInternal(id, reader gates.ID) bool {
	owner := s.packOf[reader]
	if owner == nil || owner != s.packOf[id] {
		return false
	}
	if owner.role != chain {
		return owner.role == reduction
	}
	lane := s.laneOf[reader]
	return owner.operands[0][lane].literal.ID() != id && owner.operands[1][lane].literal.ID() != id
}

func (s *sorter) markReady(id gates.ID) {
	owner := s.packOf[id]
	if owner == nil || !owner.isOptional() {
		s.appendGate(id)
		return
	}
	s.readyCounts[owner]++
	s.appendIfReady(owner)
}

func (s *sorter) appendGate(id gates.ID) {
	s.sorted = append(s.sorted, id)
	s.isSorted[id] = true
}

func (s *sorter) appendIfReady(owner *pack) {
	if s.readyCounts[owner] == len(owner.members) {
		for _, m := range owner.members {
			s.appendGate(m.id)
		}
	}
}

func (s *sorter) releaseReaders(id gates.ID) {
	for _, reader := range s.GetReaders(id) {
		if s.Gates[reader].Kind == gates.Register || s.isInternal(id, reader) {
			continue
		}
		s.missingCounts[reader]--
		if s.missingCounts[reader] == 0 {
			s.markReady(reader)
		}
	}
}

// findCyclicPack follows unsorted operands from start, a ready gate whose pack waits, until it meets a pack again.
func (s *sorter) findCyclicPack(start gates.ID) *pack {
	var visited []*pack
	id := start
	for range maxWalkLength {
		if s.missingCounts[id] > 0 {
			operands := s.GetOperands(id)
			reader := id
			id = operands[slices.IndexFunc(operands, func(literal gates.Literal) bool {
				return !s.isSorted[literal.ID()] && !s.isInternal(literal.ID(), reader)
			})].ID()
			continue
		}
		owner := s.packOf[id]
		if slices.Contains(visited, owner) {
			return owner
		}
		visited = append(visited, owner)
		id = owner.members[slices.IndexFunc(owner.members, func(m member) bool { return s.missingCounts[m.id] > 0 })].id
	}
	return visited[len(visited)-1]
}

// splitPack moves the ready members of a parallel pack to a new one, and dissolves a pack of any other role.
func (s *sorter) splitPack(owner *pack) {
	if owner.role == parallel {
		ready := s.addPack(parallel, s.removeMembers(owner, func(m member) bool { return s.missingCounts[m.id] == 0 }))
		s.updateOperands(ready)
		s.readyCounts[owner] = 0
		s.readyCounts[ready] = len(ready.members)
		s.appendIfReady(ready)
		return
	}
	for _, m := range owner.members {
		for _, literal := range s.GetOperands(m.id) {
			if s.isInternal(literal.ID(), m.id) {
				s.missingCounts[m.id]++
			}
		}
	}
	owner.isDissolved = true
	for _, m := range owner.members {
		s.packOf[m.id] = nil
		if s.missingCounts[m.id] == 0 {
			s.markReady(m.id)
		}
	}
}
