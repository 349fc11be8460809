// Package interpreter is the back end that runs a program at once, on any platform, without compiling it.
package interpreter

import (
	"slices"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/table"
)

// Code is a program in the form that is interpreted. Any number of instances, on any goroutines, may share it.
type Code struct {
	program               *schedule.Program
	round, outputs, adopt []instruction
	// initialMemories has the pages that all instances share until they write to a memory.
	initialMemories []memory
	// variablePool has arrays of all variables, with the constants filled in.
	variablePool sync.Pool
}

// Compile returns the code of program.
func Compile(program *schedule.Program) *Code {
	c := &Code{
		program: program,
		round:   flatten(nil, program.Round), outputs: flatten(nil, program.Outputs), adopt: flatten(nil, program.Adopt),
	}
	for _, declared := range program.Design.Memories {
		c.initialMemories = append(c.initialMemories, newMemory(declared.Width, declared.Initial))
	}
	c.variablePool.New = func() any {
		variables := make([]uint64, len(program.Variables))
		for index, variable := range program.Variables {
			variables[index] = variable.Mask
		}
		return &variables
	}
	return c
}

// Instance is one copy of a program, with its own state. It is for one goroutine at a time.
type Instance struct {
	code     *Code
	slots    []uint64
	memories []memory
	// executedCount counts the instructions since [Instance.TakeStatementCount].
	executedCount int64
	// pageCost is the result of [Instance.TakePageCost].
	pageCost int64
}

// NewInstance returns a copy with the initial values of the design, before it has settled.
func (c *Code) NewInstance() *Instance {
	return &Instance{code: c, slots: slices.Clone(c.program.InitialSlots), memories: slices.Clone(c.initialMemories)}
}

// Clone returns an instance with the state of in. It may be called on several goroutines, after [Instance.Save].
func (in *Instance) Clone() *Instance {
	return &Instance{code: in.code, slots: slices.Clone(in.slots), memories: slices.Clone(in.memories)}
}

// GetInputs returns the levels of the inputs, for reading.
func (in *Instance) GetInputs() table.Bits { return in.code.program.GetInputs(in.slots) }

// acquireVariables returns an array of variables that has the slots of in. Put it back in the pool afterwards.
func (in *Instance) acquireVariables() *[]uint64 {
	variables, _ := in.code.variablePool.Get().(*[]uint64)
	copy(*variables, in.slots)
	return variables
}

// Step settles in with inputs, and then writes outputs unless that is nil. If in oscillates, it keeps its registers
// and its inputs.
func (in *Instance) Step(inputs, outputs table.Bits) (hasSettled bool) {
	program := in.code.program
	pooled := in.acquireVariables()
	variables := *pooled
	copy(program.GetInputs(variables), inputs)
	for repeatCount := 0; !hasSettled && repeatCount <= program.MaxRepeats; repeatCount++ {
		in.execute(in.code.round, variables)
		hasSettled = variables[program.RepeatSlot()] == 0
	}
	if hasSettled {
		copy(in.slots, variables)
		if outputs != nil {
			in.execute(in.code.outputs, variables)
			copy(outputs, program.GetOutputs(variables))
		}
	}
	in.code.variablePool.Put(pooled)
	return hasSettled
}

// ReadOutputs writes the present outputs.
func (in *Instance) ReadOutputs(outputs table.Bits) {
	pooled := in.acquireVariables()
	in.execute(in.code.outputs, *pooled)
	copy(outputs, in.code.program.GetOutputs(*pooled))
	in.code.variablePool.Put(pooled)
}

// Save returns the state of in.
func (in *Instance) Save() rtl.Snapshot {
	snapshot := in.code.program.SaveSlots(in.slots)
	for index := range in.memories {
		snapshot.Memories = append(snapshot.Memories, in.memories[index].save())
	}
	return snapshot
}

// Load gives in the state in snapshot. A memory without a write port keeps its initial contents.
func (in *Instance) Load(snapshot rtl.Snapshot) {
	design := in.code.program.Design
	for index, isWritable := range design.FindWritableMemories() {
		if isWritable {
			in.memories[index] = newMemory(design.Memories[index].Width, snapshot.Memories[index])
		}
	}
	in.code.program.LoadSlots(in.slots, snapshot)
	in.AdoptInputs(in.GetInputs())
}

// AdoptInputs gives in the levels in inputs without firing a trigger.
func (in *Instance) AdoptInputs(inputs table.Bits) {
	copy(in.GetInputs(), inputs)
	pooled := in.acquireVariables()
	in.execute(in.code.adopt, *pooled)
	copy(in.slots, *pooled)
	in.code.variablePool.Put(pooled)
}

// TakeStatementCount returns about the number of statements that in has run since the last call.
func (in *Instance) TakeStatementCount() int64 {
	count := in.executedCount
	in.executedCount = 0
	return count
}
