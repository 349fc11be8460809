// Package machine runs copies of a word-level design, one at a time.
//
// A copy starts in the interpreter. Once a design has done enough work to repay it, machine code is compiled on a
// background goroutine, and takes over each busy copy between two calls. Both give the same results.
package machine

import (
	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// Machine is some copies of a program, each with its own state. It is for one goroutine at a time.
type Machine struct {
	program *Program
	copies  []runningCopy
	work    int64
}

// NewMachine returns copyCount copies that have settled with all their inputs off. A design that oscillates
// with those inputs keeps its initial values, since the first step may set others.
func (p *Program) NewMachine(copyCount int) *Machine {
	m := &Machine{program: p, copies: make([]runningCopy, copyCount)}
	for index := range m.copies {
		m.copies[index].backend = p.getStart().Clone()
	}
	return m
}

// Step settles one copy with the levels of all its inputs, and then writes its outputs unless that is nil.
// If the copy oscillates, it keeps the registers and inputs that it had, and outputs is not written.
func (m *Machine) Step(copyIndex int, inputs, outputs table.Bits) (hasSettled bool) {
	c := &m.copies[copyIndex]
	hasSettled = c.backend.Step(inputs, outputs)
	c.isSettled = hasSettled
	if !hasSettled {
		c.resetActivity(m.program)
	}
	work := c.takeWork(1)
	m.work += work
	c.considerStepCode(m.program, 1, work)
	return hasSettled
}

// GetInputs returns the levels of the inputs of one copy, for reading until it next runs.
func (m *Machine) GetInputs(copyIndex int) table.Bits { return m.copies[copyIndex].backend.GetInputs() }

// ReadOutputs writes the present outputs of one copy.
func (m *Machine) ReadOutputs(copyIndex int, outputs table.Bits) {
	c := &m.copies[copyIndex]
	c.backend.ReadOutputs(outputs)
	m.work += c.takeWork(1)
}

// Save returns the state of one copy.
func (m *Machine) Save(copyIndex int) rtl.Snapshot { return m.copies[copyIndex].save(m.program) }

// CountUnsavedBytes returns the size of the memory pages that one copy has written since it was last saved or loaded.
// [Machine.Save] takes time in proportion to it.
func (m *Machine) CountUnsavedBytes(copyIndex int) int {
	return m.copies[copyIndex].backend.CountUnsavedBytes()
}

// Load gives one copy the state in snapshot. No trigger fires, and each [rtl.Delay] register takes its next value.
func (m *Machine) Load(copyIndex int, snapshot rtl.Snapshot) {
	m.copies[copyIndex].backend.Load(snapshot)
	m.copies[copyIndex].isSettled = false
}

// TakeWork returns the time that m has taken since the last call, in gate evaluations of about 2 ns.
func (m *Machine) TakeWork() (work int64) {
	work = m.work
	m.work = 0
	return work
}
