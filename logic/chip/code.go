package chip

import (
	"fmt"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/table"
)

// code is a word-level design that has been optimized and compiled.
type code struct {
	// design is the optimized design, and hasSourceState is [rtl.Design.HasState] of its source.
	design         *rtl.Design
	hasSourceState bool
	program        *machine.Program
	parallel       *parallelCode
	// bitLevelResults caches the results of ignoresFall for the design of parallel, by the text of the clocks.
	bitLevelResults sync.Map
}

func compileDesign(source *rtl.Design, options Options) (*code, error) {
	optimize := passes.Optimize
	if options.IsPlaced {
		optimize = passes.OptimizeForSteps
	}
	compile := machine.Compile
	if options.UsesMachineCode {
		compile = machine.CompileEagerly
	}
	stages := optimize(source, options.Skip...)
	design := stages[len(stages)-1].Design
	program, err := compile(design)
	if err != nil {
		return nil, err
	}
	parallel := &parallelCode{design: passes.FindBitParallelDesign(stages), machine: program}
	return &code{design: design, hasSourceState: source.HasState(), program: program, parallel: parallel}, nil
}

// ignoresFall is [machine.Program.IgnoresFall]. Once the passes have regrouped pins into words, a clock may seem to
// reach the logic that reads the other pins of its word, so it also asks the design from before those passes.
func (c *code) ignoresFall(clocks table.Bits) bool {
	if c.program.IgnoresFall(clocks) {
		return true
	}
	key := fmt.Sprint(clocks)
	result, isKnown := c.bitLevelResults.Load(key)
	if !isKnown {
		result = schedule.IgnoresFall(c.parallel.design, clocks)
		c.bitLevelResults.Store(key, result)
	}
	return result == true
}

// saveCopy returns the state of one copy in runner, as a snapshot of the source design.
func (c *code) saveCopy(runner *machine.Machine, copyIndex int) rtl.Snapshot {
	return c.design.ExportSnapshot(runner.Save(copyIndex))
}

// loadCopy is the inverse of [code.saveCopy].
func (c *code) loadCopy(runner *machine.Machine, copyIndex int, snapshot rtl.Snapshot) {
	runner.Load(copyIndex, c.design.ImportSnapshot(snapshot))
}
