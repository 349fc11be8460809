package schedule_test

import (
	"math/big"
	"strings"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/rtl/schedule"
	"gatecraft/logic/table"
)

var clockShape = &schedule.Shape{Clocks: table.Bits{1}}

// dumpCycle returns the routines of program from that of the cycle on.
func dumpCycle(t *testing.T, program *schedule.Program) string {
	t.Helper()
	var text strings.Builder
	if err := program.Dump(&text); err != nil {
		t.Fatal(err)
	}
	_, cycle, _ := strings.Cut(text.String(), "cycle:\n")
	return cycle
}

// buildSwap returns a design whose two registers swap their values at each edge of its clock.
func buildSwap(isRising bool) *rtl.Design {
	builder := rtl.NewBuilder("swap")
	clock := rtl.Trigger{Node: builder.AddInput("clock").Bit()}
	if !isRising {
		clock.Node = builder.Invert(clock.Node)
	}
	a := builder.AddRegister("a", rtl.FlipFlop, 8, big.NewInt(1))
	b := builder.AddRegister("b", rtl.FlipFlop, 8, big.NewInt(2))
	builder.ConnectRegister(a, b.Value, rtl.One, clock)
	builder.ConnectRegister(b, a.Value, rtl.One, clock)
	builder.AddOutput(a.Value, make([]string, 8)...)
	return builder.Finish()
}

func TestCycleHasNoEdgeDetectionAndSavesOneOfTwoSwappedRegisters(t *testing.T) {
	cycle := dumpCycle(t, schedule.Compile(buildSwap(true), schedule.Options{Shape: clockShape}))
	if lineCount := strings.Count(cycle, "\n"); lineCount != 4 || strings.Count(cycle, " = move ") != 4 {
		t.Errorf("the cycle is\n%sexpected four moves: the output, one saved register and the two registers", cycle)
	}
}

func TestIgnoresFallOnlyWithoutFallingTriggers(t *testing.T) {
	for _, isRising := range []bool{true, false} {
		if actual := schedule.IgnoresFall(buildSwap(isRising), clockShape.Clocks); actual != isRising {
			t.Errorf("with a rising trigger %v, IgnoresFall is %v", isRising, actual)
		}
	}
}

func TestProfileMovesUnusedCaseToFallback(t *testing.T) {
	builder := rtl.NewBuilder("modes")
	clock := rtl.Trigger{Node: builder.AddInput("clock").Bit()}
	isMultiplying := builder.AddInput("mode").Bit()
	for index := range int64(6) {
		register := builder.AddRegister("value", rtl.FlipFlop, 8, big.NewInt(index))
		step := builder.ConstantWord(big.NewInt(3+index), 8)
		sum := builder.AddWords(register.Value, step)
		next := builder.SelectWord(isMultiplying, builder.MultiplyWords(sum, step), sum)
		builder.ConnectRegister(register, builder.AddWords(next, next), rtl.One, clock)
		builder.AddOutput(next, make([]string, 8)...)
	}
	design := rtl.MergeDuplicates(builder.Finish(), true)
	recording := profile.Recording{
		Start: design.MakeInitialSnapshot(), Cycles: table.Cycles{Count: 64, Clocks: clockShape.Clocks},
	}
	options := schedule.Options{Shape: clockShape, Profile: profile.Collect(design, recording), SearchEffort: 10_000}
	cycle, fallback, _ := strings.Cut(dumpCycle(t, schedule.Compile(design, options)), "fallback:\n")
	if strings.Contains(cycle, "multiply") || strings.Count(fallback, "multiply") != 6 {
		t.Errorf("the cycle is\n%sand the fallback\n%sexpected all six products in the latter", cycle, fallback)
	}
}
