package machine

import (
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/table"
)

func TestPanicInCompilationLeavesDesignInInterpreter(t *testing.T) {
	b := rtl.NewBuilder("inverter")
	b.AddOutput(b.InvertWord(b.AddInput("input")), "output")
	program, err := Compile(b.Finish())
	if err != nil {
		t.Fatal(err)
	}
	o := newOptimizer(program, &schedule.Shape{Clocks: table.Bits{0}})
	program.cycleOptimizers = []*optimizer{o}
	// The profiler panics on a recording that has no inputs.
	o.recordings = []profile.Recording{{Cycles: table.Cycles{Count: 1}}}
	o.compile(o.beginCompilation())
	if o.module.Load() != nil {
		t.Fatal("the compilation made a module, expected it to fail")
	}
	cycles := table.Cycles{Count: 2, Set: table.Bits{1}, Inputs: []uint64{1, 0}, Outputs: make([]uint64, 2)}
	program.NewMachine(1).RunCycles(0, cycles)
	if cycles.Outputs[0] != 0 || cycles.Outputs[1] != 1 {
		t.Errorf("outputs %v, expected [0 1]", cycles.Outputs)
	}
}
