package chip

import (
	"fmt"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// untimedRegion is the word-level design of a chip, and its relation to the parts of the definition.
//
// The design's inputs are the chip's pins and then, from the next word on, the exports of the timed region. Its outputs
// are the chip's and then, in the same way, the exports of the untimed region.
type untimedRegion struct {
	def    *Def
	design *rtl.Design
	// flipFlops lists the untimed flip-flops in ascending order. They are the first registers of design.
	flipFlops []Net
	// macros lists the untimed macro instances in ascending order.
	macros []untimedMacro
	// clockPins marks the pins that can trigger any of those.
	clockPins table.Bits
}

type untimedMacro struct {
	macroIndex, firstRegister, firstMemory int
}

// newBareRegion returns the region of a definition that [OfMacro] made.
func newBareRegion(def *Def) *untimedRegion {
	return &untimedRegion{def: def, design: def.bareMacro.Design, macros: []untimedMacro{{}}}
}

// lowerUntimedRegion returns the untimed region of p.
//
// A flip-flop or a macro with an immediate clock sees the new level of a pin and the old level of a gate. So the gates
// read the inputs through delay registers, while a clock, and data that is straight from a pin, do not.
func lowerUntimedRegion(p *partition) *untimedRegion {
	def := p.def
	u := &untimedRegion{def: def, clockPins: table.NewBits(def.Inputs)}
	l := newLowering(def)
	for net := range Net(len(def.Parts)) {
		if part := &def.Parts[net]; part.Op.IsFlipFlop() && !p.isTimed[net] {
			l.addRegister(net, rtl.FlipFlop, part.On)
			u.flipFlops = append(u.flipFlops, net)
		}
	}
	for index, instance := range def.Macros {
		if !p.isTimed[instance.Net] {
			l.instances[index] = l.AddInstance(instance.Macro.Design, instance.Start)
			u.macros = append(u.macros, untimedMacro{index, l.instances[index].FirstRegister, l.instances[index].FirstMemory})
		}
	}
	clocks := p.listUntimedClocks()
	markFanIn(make([]bool, len(def.Parts)), clocks, func(net Net) []Net {
		if int(net) < def.Inputs {
			u.clockPins.Put(int(net), true)
		}
		return def.Parts[net].In
	})

	pinNodes := l.addDelayedInputs(p.timedExports, len(clocks) > 0)
	for _, net := range def.topology.order {
		switch part := &def.Parts[net]; {
		case !p.isLowered[net]:
		case part.Op.isGate() || part.Op.Instant():
			l.nodes[net] = l.lowerGate(part, l.nodes)
		case part.Op == MacroInstance:
			copy(l.nodes[net+1:], l.lowerMacroOutputs(net))
		}
	}
	l.connectClockedParts(p, pinNodes)
	l.addOutputPins()
	if len(p.untimedExports) > 0 {
		for range countPaddingBits(len(def.Outputs)) {
			l.AddOutput(rtl.NewBit(rtl.Zero), "")
		}
		for _, net := range p.untimedExports {
			l.AddOutput(rtl.NewBit(l.nodes[net]), fmt.Sprint("net ", net))
		}
	}
	u.design = l.Finish()
	// Gates that have not settled can give the flip-flops any values in the first tick.
	u.design.HasArbitraryState = true
	return u
}

func countWords(bitCount int) int { return (bitCount + 63) / 64 }

func countPaddingBits(bitCount int) int { return 64*countWords(bitCount) - bitCount }

// addDelayedInputs adds the inputs of the design, and gives the pins and timedExports their nodes, which are delayed
// if isClocked. It returns the node of each pin without the delay.
func (l *lowering) addDelayedInputs(timedExports []Net, isClocked bool) (pinNodes []rtl.NodeID) {
	names := l.def.Pins().Inputs
	if len(timedExports) > 0 {
		names = append(names, make([]string, countPaddingBits(len(names)))...)
	}
	firstExport := len(names)
	for _, net := range timedExports {
		names = append(names, fmt.Sprint("net ", net))
	}
	inputs := l.AddInput(names...)
	delayed := inputs
	if isClocked {
		delayed = addDelay(l.Builder, "inputs", inputs)
	}
	for pin := range l.def.Inputs {
		pinNodes = append(pinNodes, l.Slice(inputs, pin, 1).Bit())
		l.nodes[pin] = l.Slice(delayed, pin, 1).Bit()
	}
	for index, net := range timedExports {
		l.nodes[net] = l.Slice(delayed, firstExport+index, 1).Bit()
	}
	return pinNodes
}

// connectClockedParts connects the flip-flops and macros of the untimed region. pinNodes has the new levels of the
// pins.
func (l *lowering) connectClockedParts(p *partition, pinNodes []rtl.NodeID) {
	edgeNodes := slices.Clone(l.nodes)
	copy(edgeNodes, pinNodes)
	for net := range l.def.Parts {
		part := &l.def.Parts[net]
		hasNewLevel := func(source Net) bool { return edgeNodes[source] != l.nodes[source] }
		if part.Op == Join && p.isLowered[net] && slices.ContainsFunc(part.In, hasNewLevel) {
			edgeNodes[net] = l.lowerGate(part, edgeNodes)
		}
	}
	for _, flipFlop := range l.registers {
		l.connectFlipFlop(flipFlop, edgeNodes)
	}
	for index, instance := range l.def.Macros {
		if inputs := l.def.Parts[instance.Net].In; !p.isTimed[instance.Net] {
			l.ConnectInstance(l.instances[index], gatherNodes(edgeNodes, inputs), gatherNodes(l.nodes, inputs))
		}
	}
}

// makeSnapshot returns the state of the design that has the flip-flops and macros of l, and the given inputs.
func (u *untimedRegion) makeSnapshot(l Levels, inputs table.Bits) rtl.Snapshot {
	snapshot := u.design.MakeInitialSnapshot()
	copy(snapshot.Inputs, inputs)
	for index, net := range u.flipFlops {
		snapshot.Registers[index] = convertToBit(l.On[net])
	}
	for _, macro := range u.macros {
		copy(snapshot.Registers[macro.firstRegister:], l.Macros[macro.macroIndex].Registers)
		copy(snapshot.Memories[macro.firstMemory:], l.Macros[macro.macroIndex].Memories)
	}
	return snapshot
}

// getMacroState returns the registers and memories in snapshot of the untimed macro at macroIndex in [Def.Macros].
func (u *untimedRegion) getMacroState(snapshot rtl.Snapshot, macroIndex int) rtl.Snapshot {
	position, _ := slices.BinarySearchFunc(u.macros, macroIndex, func(macro untimedMacro, index int) int {
		return macro.macroIndex - index
	})
	macro := u.macros[position]
	design := u.def.Macros[macroIndex].Macro.Design
	return rtl.Snapshot{
		Registers: snapshot.Registers[macro.firstRegister:][:len(design.Registers)],
		Memories:  snapshot.Memories[macro.firstMemory:][:len(design.Memories)],
	}
}
