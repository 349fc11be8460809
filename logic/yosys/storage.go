package yosys

import (
	"slices"

	"gatecraft/logic/rtl"
)

// register has what the ports and parameters of a storage cell do not say.
type register struct {
	name    string
	initial signal
}

// describeRegister returns the name and the initial value that the wires of its module give to the output of c.
func describeRegister(c *cell) *register {
	output, _ := c.definition.value.Connections.findValue("Q")
	described := &register{name: c.scope.qualifyName(c.definition.name), initial: make(signal, len(output))}
	for index, bit := range output {
		if c.scope.initialOnes[bit] {
			described.initial[index] = netOne
		}
	}
	if len(output) > 0 && c.scope.wires[output[0]] != nil {
		described.name = c.scope.qualifyName(c.scope.wires[output[0]].name)
	}
	return described
}

// storageSlice is the register for the bits from start up to end of a storage cell. They share their control inputs.
type storageSlice struct {
	*cell
	start, end int
	target     rtl.WordRegister
}

func (s storageSlice) hasPort(portName string) bool { return slices.Contains(s.inputs, portName) }

// declareStorage adds the registers of c, one for each run of bits that have the same set and clear inputs.
func (l *lowerer) declareStorage(c *cell) (declared []storageSlice) {
	kind := rtl.Latch
	if c.getSignal("CLK") != nil {
		kind = rtl.FlipFlop
	}
	set := c.getSignal("SET")
	reset := c.getSignal("CLR")
	output := c.getOutput()
	start := 0
	for end := 1; end <= len(output); end++ {
		if end < len(output) && (set == nil || set[end] == set[start] && reset[end] == reset[start]) {
			continue
		}
		target := l.AddRegister(c.register.name, kind, end-start, c.register.initial[start:end].toInteger())
		l.bindSignal(output[start:end], target.Value)
		declared = append(declared, storageSlice{cell: c, start: start, end: end, target: target})
		start = end
	}
	return declared
}

// isActive returns a node that is 1 while the control input portName is at its active level.
func (l *lowerer) isActive(s storageSlice, portName string) rtl.NodeID {
	bits := s.getSignal(portName)
	return l.applyPolarity(bits[min(s.start, len(bits)-1)], s.hasFlag(portName+"_POLARITY"))
}

func (l *lowerer) applyPolarity(bit net, isActiveHigh bool) rtl.NodeID {
	if isActiveHigh {
		return l.gatherBit(bit)
	}
	return l.Invert(l.gatherBit(bit))
}

// registerInputs accumulates the inputs of a register, from the lowest priority to the highest.
type registerInputs struct {
	next     rtl.Word
	enable   rtl.NodeID
	triggers []rtl.Trigger
}

// overrideNext makes the register take value, whatever its enable, while condition is 1.
func (l *lowerer) overrideNext(inputs *registerInputs, condition rtl.NodeID, value rtl.Word) {
	inputs.next = l.SelectWord(condition, value, inputs.next)
	inputs.enable = l.Apply(rtl.Or, inputs.enable, condition)
}

// overrideAsynchronously is overrideNext that does not wait for the clock of a flip-flop.
func (l *lowerer) overrideAsynchronously(inputs *registerInputs, condition rtl.NodeID, value rtl.Word) {
	l.overrideNext(inputs, condition, value)
	if len(inputs.triggers) > 0 {
		inputs.triggers = append(inputs.triggers, rtl.Trigger{Node: condition, FiresAtStart: true})
	}
}

func (l *lowerer) connectStorage(s storageSlice) {
	width := s.end - s.start
	inputs := &registerInputs{next: s.target.Value, enable: rtl.Zero}
	if s.hasPort("D") {
		inputs.next = l.gatherWord(s.getSignal("D")[s.start:s.end])
		inputs.enable = rtl.One
	}
	if s.hasPort("EN") {
		inputs.enable = l.isActive(s, "EN")
	}
	for index, clock := range s.getSignal("CLK") {
		inputs.triggers = append(inputs.triggers, rtl.Trigger{
			Node:         l.applyPolarity(clock, s.getParameter("CLK_POLARITY").hasBit(index)),
			FiresAtStart: s.getParameter("IS_ASYNCHRONOUS").hasBit(index),
		})
	}
	if s.hasPort("SRST") {
		enable := inputs.enable
		l.overrideNext(inputs, l.isActive(s, "SRST"), l.gatherWord(s.getParameter("SRST_VALUE").toSignal(width)))
		if s.hasEnableOverReset {
			inputs.enable = enable
		}
	}
	if s.hasPort("ARST") {
		value := l.gatherWord(s.getParameter("ARST_VALUE").toSignal(width))
		l.overrideAsynchronously(inputs, l.isActive(s, "ARST"), value)
	}
	if s.hasPort("ALOAD") {
		l.overrideAsynchronously(inputs, l.isActive(s, "ALOAD"), l.gatherWord(s.getSignal("AD")))
	}
	if s.hasPort("SET") {
		// The clear has priority, so a set that outlasts it takes effect when the clear ends.
		isCleared := l.isActive(s, "CLR")
		isSet := l.Apply(rtl.And, l.isActive(s, "SET"), l.Invert(isCleared))
		l.overrideAsynchronously(inputs, isSet, l.Replicate(rtl.One, width))
		l.overrideAsynchronously(inputs, isCleared, l.extendBit(rtl.Zero, width))
	}
	l.ConnectRegister(s.target, inputs.next, inputs.enable, inputs.triggers...)
}
