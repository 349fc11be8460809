package schedule

import (
	"slices"

	"gatecraft/logic/rtl"
)

// The assignments of a block happen at once, but its code stores each value as soon as it has it. This file keeps
// later statements from seeing those stores.

// orderAssignments returns b with its assignments to slots in an order in which, as far as loops allow, each comes
// before those whose slots it reads. The assignments to memories follow in their own order.
func orderAssignments(b block) block {
	var stores, writes []assignment
	storeIndices := map[Variable]int{}
	for _, a := range b.assignments {
		if a.write != nil {
			writes = append(writes, a)
			continue
		}
		storeIndices[a.slot] = len(stores)
		stores = append(stores, a)
	}

	// A depth-first search, in which the vertices after the nodes are the stores.
	nodeCount := len(b.design.Nodes)
	isVisited := make([]bool, nodeCount+len(stores))
	var pending []int
	for index := range stores {
		pending = append(pending, nodeCount+index)
	}
	ordered := make([]assignment, 0, len(b.assignments))
	for len(pending) > 0 {
		vertex := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		switch {
		case vertex < 0:
			ordered = append(ordered, stores[^vertex])
			continue
		case isVisited[vertex]:
		case vertex >= nodeCount:
			pending = append(pending, ^(vertex - nodeCount), int(stores[vertex-nodeCount].value))
		case b.design.Nodes[vertex].Op == rtl.State:
			if index, isStored := storeIndices[Variable(b.design.Nodes[vertex].Value)]; isStored {
				pending = append(pending, nodeCount+index)
			}
		default:
			for _, operand := range b.design.Nodes[vertex].Operands() {
				pending = append(pending, int(operand))
			}
		}
		isVisited[vertex] = true
	}
	slices.Reverse(ordered)
	return block{b.graph, append(ordered, writes...)}
}

// slotSaver makes each read of a slot that may have been overwritten read a copy of its old value.
type slotSaver struct {
	program *Program
	// time counts the statements so far, and writeTimes has that of the first write of each slot on the way here.
	time       int
	writeTimes map[Variable]int
	// lists has the lists of statements that enclose the present one, outermost first.
	lists []*openList
}

type openList struct {
	// startTimes has the time of each statement so far, and saves the statements to insert before some of them.
	startTimes []int
	saves      map[int][]Statement
	copies     map[Variable]Variable
}

func (c *compiler) saveOverwrittenSlots(code []Statement) []Statement {
	s := &slotSaver{program: c.program, writeTimes: map[Variable]int{}}
	code, _ = s.rewrite(code)
	return code
}

// rewrite returns code with the copies that it needs, and the slots that it is the first to write.
func (s *slotSaver) rewrite(code []Statement) (rewritten []Statement, written []Variable) {
	list := &openList{}
	s.lists = append(s.lists, list)
	for index := range code {
		statement := &code[index]
		s.time++
		list.startTimes = append(list.startTimes, s.time)
		operands, count := statement.Operands()
		for _, operand := range operands[:count] {
			*operand = s.getOldValue(*operand)
		}
		if statement.Branch != nil {
			written = append(written, s.rewriteBranch(statement.Branch)...)
		} else if statement.HasResult() && s.program.IsSlot(statement.Result) && s.writeTimes[statement.Result] == 0 {
			s.writeTimes[statement.Result] = s.time
			written = append(written, statement.Result)
		}
	}
	s.lists = s.lists[:len(s.lists)-1]
	if list.saves == nil {
		return code, written
	}
	for index, statement := range code {
		rewritten = append(append(rewritten, list.saves[index]...), statement)
	}
	return rewritten, written
}

func (s *slotSaver) rewriteBranch(branch *Branch) (written []Variable) {
	time := s.time
	var writtenByElse []Variable
	branch.Then, written = s.rewrite(branch.Then)
	for _, slot := range written {
		delete(s.writeTimes, slot)
	}
	branch.Else, writtenByElse = s.rewrite(branch.Else)
	written = slices.DeleteFunc(written, func(slot Variable) bool { return s.writeTimes[slot] != 0 })
	for _, slot := range written {
		s.writeTimes[slot] = time
	}
	return append(written, writtenByElse...)
}

// getOldValue returns a variable with the value that operand had at the start of the block.
func (s *slotSaver) getOldValue(operand Variable) Variable {
	if !s.program.IsSlot(operand) || s.writeTimes[operand] == 0 {
		return operand
	}
	writeTime := s.writeTimes[operand]
	depth := len(s.lists) - 1
	for s.lists[depth].startTimes[0] > writeTime {
		depth--
	}
	list := s.lists[depth]
	if list.saves == nil {
		list.saves = map[int][]Statement{}
		list.copies = map[Variable]Variable{}
	}
	saved, exists := list.copies[operand]
	if !exists {
		saved = s.program.addVariable(s.program.Variables[operand].Mask)
		list.copies[operand] = saved
		nextIndex, _ := slices.BinarySearch(list.startTimes, writeTime+1)
		list.saves[nextIndex-1] = append(list.saves[nextIndex-1], Statement{Opcode: Move, Result: saved, A: operand})
	}
	return saved
}

// deferWrites moves the writes to a memory to the end of code if one precedes a read of it, or an earlier port.
func (c *compiler) deferWrites(code []Statement) []Statement {
	ports := c.program.Design.MemoryWrites
	lastPorts := map[int]int32{}
	isDeferred := map[int]bool{}
	ForEachStatement(code, func(s *Statement) {
		switch s.Opcode {
		case ReadMemory:
			_, isWritten := lastPorts[int(s.Index)]
			isDeferred[int(s.Index)] = isDeferred[int(s.Index)] || isWritten
		case WriteMemory:
			memory := ports[s.Index].Memory
			isDeferred[memory] = isDeferred[memory] || lastPorts[memory] > s.Index
			lastPorts[memory] = s.Index
		}
	})
	var deferredPorts []int32
	ForEachStatement(code, func(s *Statement) {
		if s.Opcode != WriteMemory || !isDeferred[ports[s.Index].Memory] {
			return
		}
		deferredPorts = append(deferredPorts, s.Index)
		buffer := c.plan.portBuffers[s.Index]
		*s = Statement{Opcode: If, A: c.getConstant(1), Branch: &Branch{Then: []Statement{
			{Opcode: Move, Result: buffer, A: c.getConstant(1)},
			{Opcode: Move, Result: buffer + 1, A: s.A},
			{Opcode: Move, Result: buffer + 2, A: s.B},
		}}}
	})
	slices.Sort(deferredPorts)
	for _, port := range deferredPorts {
		buffer := c.plan.portBuffers[port]
		code = append(code, Statement{Opcode: If, A: buffer, Branch: &Branch{Then: []Statement{
			{Opcode: Move, Result: buffer, A: c.getConstant(0)},
			{Opcode: WriteMemory, Index: port, A: buffer + 1, B: buffer + 2},
		}}})
	}
	return code
}
