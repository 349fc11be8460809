package regroup

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

// planEmitter writes the design of a plan.
type planEmitter struct {
	*plan
	emitter *gates.Emitter
}

// word is a node whose bits in inverted are the opposites of their lanes. Bits outside the lanes are arbitrary.
type word struct {
	node     rtl.NodeID
	inverted uint64
}

func emitPlan(p *plan) *rtl.Design {
	e := planEmitter{p, gates.NewEmitter(p.Network)}
	var registerPacks []*pack
	for _, id := range p.order {
		current := p.packOf[id]
		switch {
		case current == nil || !current.isOptional():
			e.emitter.Emit(id)
		case id != current.members[0].id:
		case current.role == chain:
			e.emitChain(current)
		case current.role == reduction:
			e.emitReduction(current)
		case p.Gates[id].Kind == gates.Register:
			e.emitRegister(current)
			registerPacks = append(registerPacks, current)
		default:
			e.emitLogic(current)
		}
	}
	e.emitter.ConnectSinks()
	for index, current := range registerPacks {
		e.connectRegister(current, len(p.Source.Registers)+index)
	}
	return e.emitter.Finish()
}

// arrange returns the literals of vector by their positions in a word, which are their lanes plus offset.
func arrange(vector []operand, offset int) []gates.Literal {
	literals := slices.Repeat([]gates.Literal{gates.Unused}, vector[len(vector)-1].lane+offset+1)
	for _, o := range vector {
		literals[o.lane+offset] = o.literal
	}
	return literals
}

func (e planEmitter) defineMembers(current *pack, result word, offset int) {
	for _, m := range current.members {
		position := m.lane + offset
		isInverted := result.inverted>>position&1 != 0
		e.emitter.DefineBit(m.id, gates.Location{Word: result.node, Position: position, IsInverted: isInverted})
	}
}

func (e planEmitter) emitRegister(current *pack) {
	design := e.emitter.Design
	first := e.Source.Registers[e.Gates[current.members[0].id].Index]
	register := rtl.Register{Name: first.Name, Kind: first.Kind}
	offset := -current.members[0].lane
	for _, m := range current.members {
		index := int(e.Gates[m.id].Index)
		register.Width = m.lane + offset + 1
		register.Initial |= e.Source.Registers[index].Initial << (m.lane + offset)
		e.emitter.MoveRegister(index, len(design.Registers), m.lane+offset, false)
	}
	design.Registers = append(design.Registers, register)
	e.defineMembers(current, word{node: e.emitter.Graph.AddState(len(design.Registers) - 1)}, offset)
}

func (e planEmitter) connectRegister(current *pack, registerIndex int) {
	registers := e.emitter.Design.Registers
	first := registers[e.Gates[current.members[0].id].Index]
	registers[registerIndex].Next = e.emitter.Concatenate(arrange(current.operands[0], -current.members[0].lane))
	registers[registerIndex].Enable = first.Enable
	registers[registerIndex].Triggers = first.Triggers
}

// chooseOffset returns the distance from lanes to positions. It is the least that saves shifting an operand of current.
func (e planEmitter) chooseOffset(current *pack) int {
	firstLane, lastLane := current.members[0].lane, current.members[len(current.members)-1].lane
	var offsets []int
	for _, vector := range current.operands {
		middle := vector[len(vector)/2]
		offset := e.emitter.GetLocation(middle.literal).Position - middle.lane
		if !isUniform(vector) && firstLane+offset >= 0 && lastLane+offset < laneCount {
			offsets = append(offsets, offset)
		}
	}
	if len(offsets) == 0 {
		return -firstLane
	}
	return slices.Min(offsets)
}

func (e planEmitter) emitLogic(current *pack) {
	offset := e.chooseOffset(current)
	builder := wordBuilder{emitter: e.emitter, offset: offset}
	for _, m := range current.members {
		builder.lanes |= 1 << (m.lane + offset)
	}
	operands := current.operands
	switch e.Gates[current.members[0].id].Kind {
	case gates.And:
		e.defineMembers(current, builder.buildAnd(operands[0], operands[1]), offset)
	case gates.Xor:
		e.defineMembers(current, builder.buildXor(operands[0], operands[1]), offset)
	default:
		e.defineMembers(current, builder.buildMux(operands[0], operands[1], operands[2]), offset)
	}
}

// emitChain adds the propagate bits, the carries that are generated and the first carry. Where a bit of that sum
// differs from the propagate bit, a carry has arrived.
func (e planEmitter) emitChain(current *pack) {
	graph := e.emitter.Graph
	propagates := e.emitter.Concatenate(arrange(current.operands[0], 0))
	generates := e.emitter.Concatenate(arrange(current.operands[1], 0))
	stops := e.emitter.ApplyConstant(rtl.Xor, propagates, rtl.LowMask(len(current.members)))
	sum := graph.Apply(rtl.Add, propagates, e.emitter.Shift(graph.Apply(rtl.And, generates, stops), 1))
	sum = graph.Apply(rtl.Add, sum, e.emitter.GetNode(current.carryIn))
	carries := word{node: graph.Apply(rtl.Xor, sum, propagates)}
	for lane, isInverted := range current.isCarryInverted {
		if isInverted {
			carries.inverted |= 2 << lane
		}
	}
	e.defineMembers(current, carries, 1)
}

// emitReduction takes the leaves that share a word with one comparison or one parity.
func (e planEmitter) emitReduction(current *pack) {
	root := current.members[len(current.members)-1].id
	leaves := current.operands[0]
	op, result := rtl.And, rtl.One
	if e.Gates[root].Kind == gates.Xor {
		op, result = rtl.Xor, rtl.Zero
	}
	var words grouping[*pack]
	for index, leaf := range leaves {
		if e.isReduced(leaves, leaf) {
			words.add(e.getWord(leaf.literal.ID()), member{lane: index})
		} else {
			result = e.emitter.Graph.Apply(op, result, e.emitter.GetNode(leaf.literal))
		}
	}
	for _, group := range words.groups {
		var literals []gates.Literal
		for _, m := range group {
			literals = append(literals, leaves[m.lane].literal)
		}
		result = e.emitter.Graph.Apply(op, result, e.reduceWord(op, literals))
	}
	e.emitter.Define(root.Literal(), result)
}

// reduceWord returns op, which is And or Xor, of literals, which are distinct bits of one word.
func (e planEmitter) reduceWord(op rtl.Op, literals []gates.Literal) rtl.NodeID {
	var mask, inverted uint64
	for _, literal := range literals {
		location := e.emitter.GetLocation(literal)
		mask |= 1 << location.Position
		if location.IsInverted {
			inverted |= 1 << location.Position
		}
	}
	masked := e.emitter.ApplyConstant(rtl.And, e.emitter.GetLocation(literals[0]).Word, mask)
	if op == rtl.And {
		return e.emitter.ApplyConstant(rtl.Equal, masked, mask^inverted)
	}
	parity := e.emitter.Graph.Apply(rtl.Parity, masked, rtl.Zero)
	return e.emitter.ApplyConstant(rtl.Xor, parity, rtl.Parity.Evaluate(inverted, 0, 0))
}
