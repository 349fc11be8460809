package chip

import (
	"math"
	"slices"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// Macro is a word-level design that is a chip by itself, or is nested in other chips. It never changes.
type Macro struct {
	// Design is as its front end made it. The order of its registers and memories is part of the stored state.
	Design *rtl.Design
	// Netlist or Memory, if either is set, is what Design was made from.
	Netlist *Def
	Memory  *world.Memory

	gateCount, weight int
	// outputDependencies marks the input pins that an output depends on without a register between.
	outputDependencies table.Bits
	// clockPins marks the input pins that a trigger depends on.
	clockPins table.Bits
	// isSynchronous is set if the state changes only at once after a change of clockPins.
	isSynchronous bool
	// isWritable has an element for each memory of Design.
	isWritable []bool
	// loadCode compiles Design for a placed chip, and loadStart returns the state that it starts in.
	loadCode  func() (*code, error)
	loadStart func() rtl.Snapshot
}

// NewMacro returns the macro of design, which has not been optimized.
func NewMacro(design *rtl.Design) *Macro {
	m := &Macro{
		Design:             design,
		gateCount:          design.CountOperations(),
		weight:             design.CountOperations() + len(design.Registers) + len(design.Memories),
		outputDependencies: design.FindInputPins(design.Outputs, math.MaxUint64),
		clockPins:          design.FindInputPins(design.ListTriggerNodes(), 1),
		isSynchronous:      isSynchronous(design),
		isWritable:         make([]bool, len(design.Memories)),
	}
	for _, write := range design.MemoryWrites {
		m.isWritable[write.Memory] = true
	}
	m.loadCode = sync.OnceValues(func() (*code, error) { return compileDesign(design, Options{IsPlaced: true}) })
	m.loadStart = sync.OnceValue(m.computeStart)
	return m
}

// OfMacro returns the definition of a chip that is macro alone.
func OfMacro(macro *Macro) *Def {
	pins := macro.Design.Pins
	def := &Def{Name: macro.Design.Name, Inputs: len(pins.Inputs), bareMacro: macro}
	inputs := make([]Net, len(pins.Inputs))
	for pin, name := range pins.Inputs {
		inputs[pin] = Net(pin)
		def.Parts = append(def.Parts, Part{Name: name})
	}
	firstOutput := def.AddMacro(macro, inputs)
	for pin, name := range pins.Outputs {
		def.Outputs = append(def.Outputs, Output{Name: name, Net: firstOutput + Net(pin)})
	}
	return def
}

// isSynchronous reports whether design has only flip-flops and write ports whose triggers depend on inputs alone, and
// delay registers that pass inputs to those.
func isSynchronous(design *rtl.Design) bool {
	roots := design.ListTriggerNodes()
	for _, register := range design.Registers {
		switch register.Kind {
		case rtl.Feedback, rtl.Latch:
			return false
		case rtl.Delay:
			roots = append(roots, register.Next)
		case rtl.FlipFlop:
		}
	}
	isReadByOutput := design.FindFanIn(design.Outputs)
	for id, isReadByRoot := range design.FindFanIn(roots) {
		node := design.Nodes[id]
		isDelay := node.Op == rtl.State && design.Registers[node.Value].Kind == rtl.Delay
		if isReadByRoot && (node.Op == rtl.State || node.Op == rtl.Read) || isReadByOutput[id] && isDelay {
			return false
		}
	}
	return true
}

// computeStart returns the state in which the design has settled with its inputs off.
func (m *Macro) computeStart() rtl.Snapshot {
	firesAtStart := func(trigger rtl.Trigger) bool { return trigger.FiresAtStart }
	hasReset := func(register rtl.Register) bool { return slices.ContainsFunc(register.Triggers, firesAtStart) }
	if m.isSynchronous && !slices.ContainsFunc(m.Design.Registers, hasReset) {
		return m.Design.MakeInitialSnapshot()
	}
	code, err := m.loadCode()
	if err != nil {
		return m.Design.MakeInitialSnapshot() // [Compile] reports err.
	}
	return code.saveCopy(code.program.NewMachine(1), 0)
}
