// Package rtltest has a slow model of word-level designs, and random designs, for testing passes and back ends.
package rtltest

import (
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// maxRounds is the number of rounds after which the model takes a design to oscillate.
const maxRounds = 500

// Model runs a design by the rules in the documentation of package rtl, and evaluates every node in every round.
type Model struct {
	design    *rtl.Design
	registers []uint64
	// memories has the words that have been written.
	memories []map[uint64]uint64
	// levels has the level of each trigger in the last round. One that is missing has its initial level.
	levels map[rtl.Trigger]uint64
}

// NewModel returns a model in the initial state of design, before it has settled.
func NewModel(design *rtl.Design) *Model {
	m := &Model{design: design, levels: map[rtl.Trigger]uint64{}}
	for _, register := range design.Registers {
		m.registers = append(m.registers, register.Initial)
	}
	for range design.Memories {
		m.memories = append(m.memories, map[uint64]uint64{})
	}
	return m
}

// Step settles the design with inputs, and returns its outputs. If it does not settle, there are none.
func (m *Model) Step(inputs table.Bits) (outputs table.Bits, hasSettled bool) {
	for range maxRounds {
		values := m.evaluate(inputs)
		if m.updateLevelRegisters(rtl.Feedback, values) || m.updateLevelRegisters(rtl.Latch, values) {
			continue
		}
		if m.fireTriggers(values) {
			continue
		}
		for _, output := range m.design.Outputs {
			outputs = append(outputs, values[output])
		}
		return outputs, true
	}
	return nil, false
}

func (m *Model) evaluate(inputs table.Bits) []uint64 {
	values := make([]uint64, len(m.design.Nodes))
	for id, node := range m.design.Nodes {
		switch node.Op {
		case rtl.Constant:
			values[id] = node.Value
		case rtl.Input:
			values[id] = inputs[node.Value]
		case rtl.State:
			values[id] = m.registers[node.Value]
		case rtl.Read:
			values[id] = m.readMemory(int(node.Value), values[node.A])
		default:
			values[id] = node.Op.Evaluate(values[node.A], values[node.B], values[node.C])
		}
	}
	return values
}

func (m *Model) readMemory(index int, address uint64) uint64 {
	if value, isWritten := m.memories[index][address]; isWritten {
		return value
	}
	memory := m.design.Memories[index]
	return memory.Initial.ReadWord(int(address), memory.Width)
}

func (m *Model) updateLevelRegisters(kind rtl.RegisterKind, values []uint64) (hasChanged bool) {
	for index, register := range m.design.Registers {
		if register.Kind == kind && values[register.Enable] != 0 && m.registers[index] != values[register.Next] {
			m.registers[index] = values[register.Next]
			hasChanged = true
		}
	}
	return hasChanged
}

// fireTriggers updates the flip-flops and memories whose triggers have risen, and the delay registers.
// It reports whether a trigger has risen or a delay register has changed.
func (m *Model) fireTriggers(values []uint64) (hasFired bool) {
	lastLevels := m.levels
	m.levels = map[rtl.Trigger]uint64{}
	hasRisen := func(trigger rtl.Trigger) bool {
		m.levels[trigger] = values[trigger.Node]
		lastLevel, isKnown := lastLevels[trigger]
		rose := values[trigger.Node] == 1 && lastLevel == 0 && (isKnown || trigger.FiresAtStart)
		hasFired = hasFired || rose
		return rose
	}
	for index, register := range m.design.Registers {
		risen := slices.DeleteFunc(slices.Clone(register.Triggers), func(t rtl.Trigger) bool { return !hasRisen(t) })
		if len(risen) > 0 && values[register.Enable] != 0 {
			m.registers[index] = values[register.Next]
		}
		if register.Kind == rtl.Delay && m.registers[index] != values[register.Next] {
			m.registers[index] = values[register.Next]
			hasFired = true
		}
	}
	for _, write := range m.design.MemoryWrites {
		if hasRisen(write.Trigger) && values[write.Enable] != 0 {
			address := values[write.Address]
			kept := m.readMemory(write.Memory, address) &^ write.Mask
			m.memories[write.Memory][address] = kept | values[write.Data]&write.Mask
		}
	}
	return hasFired
}
