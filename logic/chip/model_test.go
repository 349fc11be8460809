package chip_test

import (
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

// computeGate returns the output of a gate or an instant part for the levels on.
func computeGate(part chip.Part, on []bool) bool {
	onCount := 0
	for _, net := range part.In {
		if on[net] {
			onCount++
		}
	}
	isCovered := slices.ContainsFunc(part.Rows, func(row string) bool {
		for column, cell := range row {
			if cell != '-' && cell == '1' != on[part.In[column]] {
				return false
			}
		}
		return true
	})
	areAllOn := onCount == len(part.In)
	return [...]bool{
		chip.And: areAllOn, chip.Nand: !areAllOn, chip.Or: onCount > 0, chip.Nor: onCount == 0,
		chip.Xor: onCount%2 == 1, chip.Xnor: onCount%2 == 0, chip.Cover: isCovered, chip.NotCover: !isCovered,
		chip.Join: onCount > 0, chip.High: true,
	}[part.Op]
}

func isClockActive(part chip.Part, on []bool) bool {
	return on[part.In[1]] == (part.Op == chip.FlipFlop)
}

// blockModel is the slow model of a chip of blocks: in every inner tick all parts of one depth read their inputs, and
// then change together.
type blockModel struct {
	def       *chip.Def
	on, armed []bool
	macros    []*rtltest.Model
	// histories has the inputs of every step of each macro, to replay after a tick that oscillates.
	histories [][]table.Bits
}

// newBlockModel returns the model of def, whose macros start with their inputs off.
func newBlockModel(def *chip.Def) *blockModel {
	start := def.Start()
	m := &blockModel{def: def, on: start.On, armed: start.Armed}
	for _, instance := range def.Macros {
		m.histories = append(m.histories, []table.Bits{table.NewBits(len(def.Parts[instance.Net].In))})
	}
	m.replayMacros()
	return m
}

func (m *blockModel) replayMacros() {
	m.macros = nil
	for index, history := range m.histories {
		m.macros = append(m.macros, rtltest.NewModel(m.def.Macros[index].Macro.Design))
		for _, inputs := range history {
			m.macros[index].Step(inputs)
		}
	}
}

// step returns the outputs after a tick with pins, or nil if the chip oscillates and so keeps its state.
func (m *blockModel) step(pins table.Bits) table.Bits {
	before := blockModel{def: m.def, on: slices.Clone(m.on), armed: slices.Clone(m.armed)}
	before.histories = slices.Clone(m.histories)
	for pin := range m.def.Inputs {
		m.on[pin] = pins.Has(pin)
	}
	if !m.settleDepth(0) {
		*m = before
		m.replayMacros()
		return nil
	}
	return gatherOutputs(m.def, m.on)
}

func gatherOutputs(def *chip.Def, on []bool) table.Bits {
	outputs := table.NewBits(len(def.Outputs))
	for pin, output := range def.Outputs {
		outputs.Put(pin, on[output.Net])
	}
	return outputs
}

func (m *blockModel) settleDepth(depth int) bool {
	// No random chip that settles takes as many ticks.
	const maxTicks = 400
	scopes := m.def.AllScopes()
	hasDeeperScope := slices.ContainsFunc(scopes, func(scope chip.Scope) bool { return scope.Depth > depth })
	for range maxTicks {
		for net, part := range m.def.Parts {
			if part.Op.Instant() {
				m.on[net] = computeGate(part, m.on)
			}
		}
		if hasDeeperScope && !m.settleDepth(depth+1) {
			return false
		}
		on := slices.Clone(m.on)
		armed := slices.Clone(m.armed)
		for net, part := range m.def.Parts {
			if scopes[part.Scope].Depth == depth && !m.evaluatePart(net, on, armed) {
				return false
			}
		}
		if slices.Equal(on, m.on) && slices.Equal(armed, m.armed) {
			return true
		}
		m.on = on
		m.armed = armed
	}
	return false
}

// evaluatePart writes the next levels of the part at net to on and armed, and reports false if it oscillates.
func (m *blockModel) evaluatePart(net int, on, armed []bool) bool {
	switch part := m.def.Parts[net]; {
	case part.Op == chip.Input || part.Op == chip.MacroOutput:
	case part.Op.IsFlipFlop():
		armed[net] = !isClockActive(part, m.on)
		if m.armed[net] && !armed[net] {
			on[net] = m.on[part.In[0]]
		}
	case part.Op == chip.MacroInstance:
		inputs := table.NewBits(len(part.In))
		for pin, source := range part.In {
			inputs.Put(pin, m.on[source])
		}
		history := m.histories[part.MacroIndex]
		if slices.Equal(inputs, history[len(history)-1]) {
			return true
		}
		m.histories[part.MacroIndex] = append(history, inputs)
		outputs, hasSettled := m.macros[part.MacroIndex].Step(inputs)
		for pin := range m.def.Macros[part.MacroIndex].Macro.Design.Pins.Outputs {
			on[net+1+pin] = outputs.Has(pin)
		}
		return hasSettled
	default:
		on[net] = computeGate(part, m.on)
	}
	return true
}

// netlistModel is the slow model of a netlist whose gates read only earlier gates: they take no time, and then all
// flip-flops whose clocks have an edge change together.
type netlistModel struct {
	def       *chip.Def
	on, armed []bool
}

func newNetlistModel(def *chip.Def) *netlistModel {
	m := &netlistModel{def: def, armed: make([]bool, len(def.Parts))}
	for _, part := range def.Parts {
		m.on = append(m.on, part.On && part.Op.IsFlipFlop())
	}
	m.step(nil)
	return m
}

// step is as [blockModel.step].
func (m *netlistModel) step(pins table.Bits) table.Bits {
	const maxRounds = 400
	on := slices.Clone(m.on)
	armed := slices.Clone(m.armed)
	for pin := range m.def.Inputs {
		on[pin] = pins.Has(pin)
	}
	for range maxRounds {
		for net, part := range m.def.Parts {
			if part.Op != chip.Input && !part.Op.IsFlipFlop() {
				on[net] = computeGate(part, on)
			}
		}
		old := slices.Clone(on)
		for net, part := range m.def.Parts {
			if part.Op.IsFlipFlop() {
				if armed[net] && isClockActive(part, old) {
					on[net] = old[part.In[0]]
				}
				armed[net] = !isClockActive(part, old)
			}
		}
		if slices.Equal(on, old) {
			m.on = on
			m.armed = armed
			return gatherOutputs(m.def, on)
		}
	}
	return nil
}
