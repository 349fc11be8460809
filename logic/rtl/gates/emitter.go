package gates

import (
	"slices"

	"gatecraft/logic/rtl"
)

// Location is the bit Position of the node Word, or its opposite.
type Location struct {
	Word       rtl.NodeID
	Position   int
	IsInverted bool
}

// Emitter turns a network into a design. Each gate must be emitted or defined before any that reads it.
type Emitter struct {
	// Graph appends to Design, which starts with the registers and memories of the source. A pass may add others.
	Graph   *rtl.Graph
	Design  *rtl.Design
	network *Network
	// locations is indexed by gate. That of a word has its node.
	locations []Location
	// nodes is indexed by literal, and has noNode for one that has not been computed.
	nodes []rtl.NodeID
	// movedRegisters has the bit that replaces a register of the source, by the index of that register.
	movedRegisters map[int32]rtl.BitRun
}

const noNode rtl.NodeID = -1

// NewEmitter returns an emitter that has emitted no gate of network.
func NewEmitter(network *Network) *Emitter {
	e := &Emitter{
		network: network, locations: make([]Location, len(network.Gates)),
		nodes: slices.Repeat([]rtl.NodeID{noNode}, 2*len(network.Gates)), movedRegisters: map[int32]rtl.BitRun{},
	}
	blank := *network.Source
	blank.Nodes = blank.Nodes[:rtl.One+1]
	e.Design, e.Graph = rtl.Extend(&blank)
	e.Design.Outputs = slices.Clone(blank.Outputs)
	e.Design.Memories = slices.Clone(blank.Memories)
	e.Design.MemoryWrites = slices.Clone(blank.MemoryWrites)
	e.Design.Origins.Bits = slices.Clone(blank.Origins.Bits)
	e.Design.Origins.Memories = slices.Clone(blank.Origins.Memories)
	for index, register := range blank.Registers {
		e.Design.Registers[index].Triggers = slices.Clone(register.Triggers)
	}
	e.Define(False, rtl.Zero)
	e.nodes[True] = rtl.One
	return e
}

// Lower returns the design of network.
func Lower(network *Network) *rtl.Design {
	e := NewEmitter(network)
	for id, useCount := range network.CountUses() {
		if useCount > 0 {
			e.Emit(ID(id))
		}
	}
	e.ConnectSinks()
	return e.Finish()
}

// Define makes node the value of literal.
func (e *Emitter) Define(literal Literal, node rtl.NodeID) {
	e.nodes[literal] = node
	e.locations[literal.ID()] = Location{Word: node, IsInverted: literal.IsInverted()}
}

// DefineBit makes the bit at location the value of the gate id. It is extracted only if a node reads it alone.
func (e *Emitter) DefineBit(id ID, location Location) { e.locations[id] = location }

// GetLocation returns the bit that has the value of literal.
func (e *Emitter) GetLocation(literal Literal) Location {
	location := e.locations[literal.ID()]
	location.IsInverted = location.IsInverted != literal.IsInverted()
	return location
}

// GetNode returns a node with the value of literal.
func (e *Emitter) GetNode(literal Literal) rtl.NodeID {
	if e.nodes[literal] != noNode {
		return e.nodes[literal]
	}
	location := e.GetLocation(literal)
	if location.IsInverted {
		e.nodes[literal] = e.Graph.Invert(e.GetNode(literal.Invert()))
	} else {
		e.nodes[literal] = e.Graph.Apply(rtl.And, e.Shift(location.Word, -location.Position), rtl.One)
	}
	return e.nodes[literal]
}

// getStored returns the one of literal and its opposite that needs no inverter.
func (e *Emitter) getStored(literal Literal) Literal {
	return literal.InvertIf(e.GetLocation(literal).IsInverted)
}

// Emit adds the nodes of the gate id, in the polarity that suits its operands.
func (e *Emitter) Emit(id ID) {
	gate := &e.network.Gates[id]
	a, b := gate.Operands[0], gate.Operands[1]
	switch gate.Kind {
	case Constant:
	case Register:
		e.Define(id.Literal(), e.Graph.AddState(int(gate.Index)))
	case Extract:
		e.DefineBit(id, Location{Word: e.GetNode(a), Position: int(gate.Index)})
	case Word:
		e.emitWord(id)
	case Concat:
		e.Define(id.Literal(), e.Concatenate(e.network.GetOperands(id)))
	case And, Mux:
		e.EmitLogic(id.Literal().InvertIf(e.getStored(b) != b), false)
	case Xor:
		isFirstInverted := e.getStored(a) != a
		e.EmitLogic(id.Literal().InvertIf(isFirstInverted != (e.getStored(b) != b)), isFirstInverted)
	}
}

func (e *Emitter) emitWord(id ID) {
	gate := &e.network.Gates[id]
	node := e.network.Source.Nodes[gate.Index]
	a, b, c := gate.Operands[0], gate.Operands[1], gate.Operands[2]
	if node.Op == rtl.Mux {
		e.Define(id.Literal(), e.Select(a, e.GetNode(b), e.GetNode(c)))
		return
	}
	node.A = e.GetNode(a)
	node.B = e.GetNode(b)
	e.Define(id.Literal(), e.Graph.CopyNode(node))
}

// EmitLogic computes result, a literal of a logic gate, with one node. That reads the opposites of the gate's data
// operands if result is inverted. isFirstInverted makes an [Xor] read the opposites of both of those.
func (e *Emitter) EmitLogic(result Literal, isFirstInverted bool) {
	gate := &e.network.Gates[result.ID()]
	a, b, c := gate.Operands[0], gate.Operands[1], gate.Operands[2]
	isInverted := result.IsInverted()
	switch {
	case gate.Kind == Mux:
		e.Define(result, e.Select(a, e.GetNode(b.InvertIf(isInverted)), e.GetNode(c.InvertIf(isInverted))))
	case gate.Kind == Xor:
		first := e.GetNode(a.InvertIf(isFirstInverted))
		e.Define(result, e.Graph.Apply(rtl.Xor, first, e.GetNode(b.InvertIf(isFirstInverted != isInverted))))
	case isInverted:
		e.Define(result, e.Graph.Apply(rtl.Or, e.GetNode(a.Invert()), e.GetNode(b.Invert())))
	default:
		e.Define(result, e.Graph.Apply(rtl.And, e.GetNode(a), e.GetNode(b)))
	}
}

// Select is [rtl.Graph.Select] for a condition of either polarity.
func (e *Emitter) Select(condition Literal, ifTrue, ifFalse rtl.NodeID) rtl.NodeID {
	if e.getStored(condition) != condition {
		return e.Graph.Select(e.GetNode(condition.Invert()), ifFalse, ifTrue)
	}
	return e.Graph.Select(e.GetNode(condition), ifTrue, ifFalse)
}

// ConnectSinks connects the outputs, and the registers and write ports of the source, once all gates are emitted.
func (e *Emitter) ConnectSinks() {
	connected := *e.Design
	connected.Registers = connected.Registers[:len(e.network.Source.Registers)]
	for sink := range connected.IterateSinks() {
		*sink = e.GetNode(e.network.Literals[*sink])
	}
}

// MoveRegister records that the source's register of one bit at index is now the bit position of the register at
// newIndex, or the opposite of that bit.
func (e *Emitter) MoveRegister(index, newIndex, position int, isInverted bool) {
	e.movedRegisters[int32(index)] = rtl.BitRun{Register: int32(newIndex), Shift: uint8(position), IsInverted: isInverted}
}

// Finish returns the design, without what no output depends on. Call it after [Emitter.ConnectSinks].
func (e *Emitter) Finish() *rtl.Design {
	for index := range e.Design.Origins.Bits {
		run := &e.Design.Origins.Bits[index]
		if target, isMoved := e.movedRegisters[run.Register]; isMoved {
			run.Register = target.Register
			run.Shift = target.Shift
			run.IsInverted = run.IsInverted != target.IsInverted
		}
	}
	return rtl.DropUnseen(e.Design)
}
