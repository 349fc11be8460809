package schedule

import (
	"slices"

	"gatecraft/logic/rtl/profile"

	"gatecraft/logic/rtl"
)

const noVariable Variable = -1

// emitter writes the code of one block. It computes each node just before its first use, which keeps few alive.
type emitter struct {
	*placement
	compiler *compiler
	// variables has the variable of each node that has been emitted.
	variables []Variable
	// aliases has the slot of each variable that stands for the new value of one.
	aliases map[Variable]Variable
	// code is that of the region which is being emitted.
	code []Statement
}

// emitBlock returns the code of b, with the branches that suit samples.
func (c *compiler) emitBlock(b block, samples profile.Samples) []Statement {
	if len(b.assignments) == 0 {
		return nil
	}
	b = orderAssignments(testBitsInPlace(b))
	choices, _ := chooseBranches(b, samples)
	e := c.newEmitter(placeBlock(b, choices))
	orderEffects(e.placement, c.program.Design)
	e.findNeeds()
	e.emitEffects(&e.root)
	return c.deferWrites(e.resolveAliases(c.saveOverwrittenSlots(e.code)))
}

func (c *compiler) newEmitter(p *placement) *emitter {
	return &emitter{
		placement: p, compiler: c, variables: slices.Repeat([]Variable{noVariable}, len(p.design.Nodes)),
		aliases: map[Variable]Variable{},
	}
}

// testBitsInPlace returns b in a graph of its own, in which no condition shifts a word only to test some of its bits.
func testBitsInPlace(b block) block {
	target := newGraph()
	copied, _ := b.copyTo(target, func(_ rtl.NodeID, node rtl.Node) (rtl.NodeID, bool) {
		if node.Op != rtl.Mux {
			return 0, false
		}
		return target.Select(target.simplifyCondition(node.A), node.B, node.C), true
	})
	return copied
}

// simplifyCondition returns a node that is zero whenever the node id is, and only then.
func (g *graph) simplifyCondition(id rtl.NodeID) rtl.NodeID {
	masked := *g.getNode(id)
	shifted := *g.getNode(masked.A)
	mask := g.getNode(masked.B)
	amount := g.getNode(shifted.B)
	if masked.Op != rtl.And || shifted.Op != rtl.ShiftRight || mask.Op != rtl.Constant || amount.Op != rtl.Constant ||
		amount.Value >= 32 || mask.Value>>(32-amount.Value) != 0 {
		return id
	}
	simplified := g.Apply(rtl.And, shifted.A, g.AddConstant(mask.Value<<amount.Value))
	g.setTrace(simplified, g.getTrace(id))
	return simplified
}

func (e *emitter) emitEffects(r *region) {
	for _, effect := range r.effects {
		if effect.fork == nil {
			e.emitStore(effect.store)
			continue
		}
		for _, id := range effect.fork.needs {
			e.emitNode(id)
		}
		e.emitNode(effect.fork.condition)
		if !effect.fork.isEmitted {
			e.emitFork(effect.fork)
		}
	}
}

func (e *emitter) emitStore(a assignment) {
	isNew := !e.isAvailable(a.value)
	value := e.emitNode(a.value)
	switch {
	case a.write != nil:
		address := e.emitNode(a.write.address)
		e.code = append(e.code, Statement{Opcode: WriteMemory, Index: a.write.portIndex, A: address, B: value})
	case isNew && e.useCounts[a.value] == 1 && e.nodeForks[a.value] == nil:
		e.code[len(e.code)-1].Result = a.slot
	default:
		e.code = append(e.code, Statement{Opcode: Move, Result: a.slot, A: value})
	}
}

func (e *emitter) isAvailable(id rtl.NodeID) bool {
	return e.variables[id] != noVariable || e.getNode(id).Op.OperandCount() == 0
}

func (e *emitter) getVariable(id rtl.NodeID) Variable {
	switch node := e.getNode(id); node.Op {
	case rtl.Constant:
		return e.compiler.getConstant(node.Value)
	case rtl.State:
		return Variable(node.Value)
	}
	return e.variables[id]
}

// emitNode emits root and all that it needs, unless that has been done, and returns its variable.
// It does not recurse over operands, since a chain of nodes can be millions long.
func (e *emitter) emitNode(root rtl.NodeID) Variable {
	for pending := []rtl.NodeID{root}; len(pending) > 0; {
		id := pending[len(pending)-1]
		if e.isAvailable(id) {
			pending = pending[:len(pending)-1]
			continue
		}
		pendingCount := len(pending)
		for _, need := range e.listNeeds(id) {
			if !e.isAvailable(need) {
				pending = append(pending, need)
			}
		}
		switch {
		case len(pending) > pendingCount:
		case e.nodeForks[id] != nil:
			e.emitFork(e.nodeForks[id])
		default:
			e.emitOperation(id)
		}
	}
	return e.getVariable(root)
}

// listNeeds returns the nodes to emit before the node id. The first is emitted last: a condition, so that its test
// can be fused with it, or else the operand with the shortest chain.
func (e *emitter) listNeeds(id rtl.NodeID) []rtl.NodeID {
	if f := e.nodeForks[id]; f != nil {
		return append([]rtl.NodeID{f.condition}, f.needs...)
	}
	return e.getNode(id).Operands()
}

func (e *emitter) emitOperation(id rtl.NodeID) {
	node := e.getNode(id)
	if node.Op == rtl.Guard {
		e.variables[id] = e.getVariable(node.A)
		return
	}
	statement := Statement{
		Opcode: Opcode(node.Op), Result: e.compiler.program.addVariable(node.Mask),
		A: e.getVariable(node.A), B: e.getVariable(node.B), C: e.getVariable(node.C),
	}
	if node.Op == rtl.Read {
		statement.Opcode = ReadMemory
		statement.Index = int32(node.Value)
	}
	e.variables[id] = statement.Result
	e.code = append(e.code, statement)
}

// emitFork emits f, whose condition and needs have been emitted.
func (e *emitter) emitFork(f *fork) {
	f.isEmitted = true
	for _, id := range f.results {
		e.variables[id] = e.compiler.program.addVariable(e.getNode(id).Mask)
	}
	outer := e.code
	var arms [2][]Statement
	for armIndex := range arms {
		e.code = nil
		e.emitEffects(&f.arms[armIndex])
		for _, id := range f.results {
			value := e.emitNode(e.choices[id].arms[armIndex])
			e.code = append(e.code, Statement{Opcode: Move, Result: e.variables[id], A: value})
		}
		arms[armIndex] = e.code
	}
	outer = append(outer, Statement{Opcode: If, A: e.getVariable(f.condition), Branch: &Branch{arms[0], arms[1]}})
	e.code = outer
	e.bindStoredResults(f)
}
