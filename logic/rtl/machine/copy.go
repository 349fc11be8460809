package machine

import (
	"context"
	"runtime"
	"sync/atomic"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/interpreter"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
)

const (
	// These are the work of one call of each back end, and the statements that machine code runs for one unit of work.
	// The interpreter runs one.
	interpreterCallWork      = 12
	compiledCallWork         = 20
	compiledStatementsInWork = 6
	// minSwitchWork is the work that a copy must have done since it last changed its back end, to repay doing so again.
	minSwitchWork = 100_000
	// maxInstanceBytes bounds the memory of all the instances of machine code in the process. Further copies stay in the
	// interpreter, whose copies take little more than their registers.
	maxInstanceBytes = 512 << 20
)

var instanceBytes atomic.Int64

// backend is an instance of the interpreter or of machine code.
type backend interface {
	GetInputs() table.Bits
	Step(inputs, outputs table.Bits) (hasSettled bool)
	AdoptInputs(inputs table.Bits)
	ReadOutputs(outputs table.Bits)
	Save() rtl.Snapshot
	Load(snapshot rtl.Snapshot)
	TakeStatementCount() int64
	CountUnsavedBytes() int
}

// runningCopy is one copy of a program.
type runningCopy struct {
	backend backend
	// compiled is backend, if that is machine code.
	compiled *wasm.Instance
	// isSettled is set once a step has settled since the state was loaded. The code of a cycle relies on that.
	isSettled bool
	// recentWork is about what machine code would have saved since the copy last looked for some.
	recentWork int64
}

// takeWork returns the work since the last call, in which the back end was called callCount times.
func (c *runningCopy) takeWork(callCount int64) int64 {
	if c.compiled == nil {
		return callCount*interpreterCallWork + c.backend.TakeStatementCount()
	}
	return callCount*compiledCallWork + c.compiled.TakeStatementCount()/compiledStatementsInWork
}

// save returns the state without the registers that only the machine code has.
func (c *runningCopy) save(program *Program) rtl.Snapshot {
	snapshot := c.backend.Save()
	snapshot.Registers = snapshot.Registers[:len(program.Design().Registers)]
	return snapshot
}

// considerStepCode moves c, which has just taken work for stepCount steps, from the interpreter to machine code when
// that pays. It never does for steps that are shorter than a call of machine code.
func (c *runningCopy) considerStepCode(program *Program, stepCount, work int64) {
	interpreted, isInterpreted := c.backend.(*interpreter.Instance)
	if !isInterpreted {
		return
	}
	work -= interpreted.TakePageCost()
	c.recentWork = max(c.recentWork+work-stepCount*compiledCallWork-work/compiledStatementsInWork, 0)
	if c.recentWork >= minSwitchWork || program.isEager {
		program.stepOptimizer.addWork(c.recentWork)
		c.adoptModule(program, program.stepOptimizer.module.Load())
	}
}

// adoptModule moves c to module, unless that is nil or c has it, or there is no room for another instance.
func (c *runningCopy) adoptModule(program *Program, module *wasm.Module) {
	c.recentWork = 0
	// A snapshot of a copy that has never settled would lose the triggers that are to fire at its start.
	if module == nil || !c.isSettled || c.compiled != nil && c.compiled.Module() == module {
		return
	}
	byteCount := module.EstimateInstanceBytes()
	if instanceBytes.Load()+byteCount > maxInstanceBytes && !program.isEager {
		return
	}
	instance, err := module.NewInstance(context.Background(), c.save(program))
	if err != nil {
		// The present back end gives the same results.
		return
	}
	instanceBytes.Add(byteCount)
	runtime.AddCleanup(instance, func(freed int64) { instanceBytes.Add(-freed) }, byteCount)
	c.backend = instance
	c.compiled = instance
}

// resetActivity makes machine code compute every group of nodes again. Call it after a step that did not settle:
// that restores the activity flags with the other registers, but not the memories that the flags describe.
func (c *runningCopy) resetActivity(program *Program) {
	if c.compiled != nil && c.compiled.Module().Program().RegisterCount > len(program.Design().Registers) {
		c.backend.Load(c.save(program))
	}
}
