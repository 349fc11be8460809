// Package polarity has the pass that removes inverters, each of which costs as much as a gate.
package polarity

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
)

const (
	maxSweepCount = 24
	// maxVisitCount bounds the number of gates that the sweeps visit, besides the first two.
	maxVisitCount = 4 << 20
)

// Choose returns design with fewer inverters. By De Morgan's laws, a gate can compute either its value or the
// opposite, and so can a flip-flop store either. An inverter remains where a reader needs the other of the two.
func Choose(design *rtl.Design) *rtl.Design {
	network := gates.Lift(design)
	a := newAssignment(network)
	// Changes that cost nothing move inverters along, until they meet others and cancel.
	for sweep := range min(maxSweepCount, 2+maxVisitCount/len(network.Gates)) {
		for index := range a.variables {
			if sweep%2 == 0 {
				index = len(a.variables) - 1 - index
			}
			a.improve(a.variables[index], sweep)
		}
	}
	return a.emit()
}

// choice is the polarity of one gate.
type choice uint8

const (
	// invertedResult says that a gate computes the opposite of its value.
	invertedResult choice = 1 << iota
	// invertedOperands says that an exclusive or reads the opposites of both operands.
	invertedOperands
)

// assignment is a choice for each gate of a network.
type assignment struct {
	network   *gates.Network
	useCounts []int32
	// variables has the gates whose polarity is free.
	variables []gates.ID
	choices   []choice
	// demands counts, by literal, the readers that need it and cannot read its opposite as well.
	demands []int32
}

func newAssignment(network *gates.Network) *assignment {
	a := &assignment{
		network: network, useCounts: network.CountUses(),
		choices: make([]choice, len(network.Gates)), demands: make([]int32, 2*len(network.Gates)),
	}
	isClockLogic := network.FindClockLogic()
	for index, gate := range network.Gates {
		id := gates.ID(index)
		if a.useCounts[id] == 0 {
			continue
		}
		isFlipFlop := gate.Kind == gates.Register && network.Source.Registers[gate.Index].Kind == rtl.FlipFlop
		if gate.Kind.IsLogic() || isFlipFlop && !isClockLogic[id] {
			a.variables = append(a.variables, id)
		}
		if !gate.Kind.IsLogic() {
			a.addDemands(id, 1)
		}
	}
	for _, register := range network.Source.Registers {
		a.demands[network.Literals[register.Enable]]++
	}
	for _, output := range network.Source.Outputs {
		a.demands[network.Literals[output]]++
	}
	// Each gate starts as most of its readers need it, so no inverter is left inside a tree of gates.
	for _, id := range slices.Backward(a.variables) {
		if !network.Gates[id].Kind.IsLogic() {
			continue
		}
		if a.demands[id.Literal().Invert()] > a.demands[id.Literal()] {
			a.choices[id] = invertedResult
		}
		a.addDemands(id, 1)
	}
	return a
}

// countInverters returns 1 if a reader needs the opposite of what the gate id computes, and 0 otherwise.
func (a *assignment) countInverters(id gates.ID) int {
	if id != 0 && a.demands[a.getResult(id).Invert()] > 0 {
		return 1
	}
	return 0
}

func (a *assignment) getResult(id gates.ID) gates.Literal {
	return id.Literal().InvertIf(a.choices[id]&invertedResult != 0)
}

// addDemands adds change to the demand for each literal that the gate id reads, and returns the growth in inverters.
// The condition of a multiplexer and the bits of a concatenation serve in either polarity.
func (a *assignment) addDemands(id gates.ID, change int32) (growth int) {
	add := func(literal gates.Literal) {
		growth -= a.countInverters(literal.ID())
		a.demands[literal] += change
		growth += a.countInverters(literal.ID())
	}
	gate := &a.network.Gates[id]
	isInverted := a.choices[id]&invertedResult != 0
	switch {
	case gate.Kind == gates.Register:
		add(a.network.GetNext(int(gate.Index)).InvertIf(isInverted))
	case gate.Kind == gates.Xor:
		isFirstInverted := a.choices[id]&invertedOperands != 0
		add(gate.Operands[0].InvertIf(isFirstInverted))
		add(gate.Operands[1].InvertIf(isFirstInverted != isInverted))
	case gate.Kind == gates.Mux, gate.Kind == gates.Word && a.network.Source.Nodes[gate.Index].Op == rtl.Mux:
		add(gate.Operands[1].InvertIf(isInverted))
		add(gate.Operands[2].InvertIf(isInverted))
	case gate.Kind == gates.And, gate.Kind == gates.Word:
		add(gate.Operands[0].InvertIf(isInverted))
		add(gate.Operands[1].InvertIf(isInverted))
	}
	return growth
}

// toggle flips the bits flags in the choice of the gate id, and returns the growth in inverters.
func (a *assignment) toggle(id gates.ID, flags choice) (growth int) {
	growth = a.addDemands(id, -1) - a.countInverters(id)
	a.choices[id] ^= flags
	growth += a.countInverters(id)
	return growth + a.addDemands(id, 1)
}

// improve tries the other choices of the gate id, and keeps each that adds no inverter.
func (a *assignment) improve(id gates.ID, sweep int) {
	lastFlags := invertedResult
	if a.network.Gates[id].Kind == gates.Xor {
		lastFlags |= invertedOperands
	}
	for index := range int(lastFlags) {
		flags := choice(1 + (index+sweep)%int(lastFlags))
		if a.toggle(id, flags) > 0 {
			a.toggle(id, flags)
		}
	}
}

func (a *assignment) emit() *rtl.Design {
	emitter := gates.NewEmitter(a.network)
	var invertedRegisters []int
	for index, gate := range a.network.Gates {
		id := gates.ID(index)
		switch {
		case a.useCounts[id] == 0:
		case gate.Kind.IsLogic():
			emitter.EmitLogic(a.getResult(id), a.choices[id]&invertedOperands != 0)
		case gate.Kind == gates.Register && a.getResult(id).IsInverted():
			emitter.Define(a.getResult(id), emitter.Graph.AddState(int(gate.Index)))
			invertedRegisters = append(invertedRegisters, int(gate.Index))
		default:
			emitter.Emit(id)
		}
	}
	emitter.ConnectSinks()
	for _, index := range invertedRegisters {
		emitter.Design.Registers[index].Next = emitter.GetNode(a.network.GetNext(index).Invert())
		emitter.Design.Registers[index].Initial ^= 1
		emitter.MoveRegister(index, index, 0, true)
	}
	return emitter.Finish()
}
