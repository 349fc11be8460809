package machine_test

import (
	"math/big"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
)

// buildChain returns a design in which the rise of its input passes through length registers of kind, one in each
// round, to its output.
func buildChain(kind rtl.RegisterKind, length int) *rtl.Design {
	builder := rtl.NewBuilder("chain")
	input := builder.AddInput("input")
	previous := input
	for range length {
		stage := builder.AddRegister("stage", kind, 1, new(big.Int))
		if kind == rtl.Latch {
			builder.ConnectRegister(stage, builder.ApplyBitwise(rtl.Or, previous, stage.Value), input.Bit())
		} else {
			builder.ConnectRegister(stage, builder.InvertWord(stage.Value), rtl.One, rtl.Trigger{Node: previous.Bit()})
		}
		previous = stage.Value
	}
	builder.AddOutput(previous, "output")
	return builder.Finish()
}

func TestLongChainWithoutLoopSettles(t *testing.T) {
	const length = 3500
	for _, kind := range []rtl.RegisterKind{rtl.Latch, rtl.FlipFlop} {
		design := buildChain(kind, length)
		if actual := design.MeasureChainLength(); actual != length {
			t.Errorf("kind %d: the chain length is %d, expected %d", kind, actual, length)
		}
		outputs := table.NewBits(1)
		running := compileDesign(t, "interpreter", design, passes.Regroup).NewMachine(1)
		if hasSettled := running.Step(0, table.Bits{1}, outputs); !hasSettled || !outputs.Has(0) {
			t.Errorf("kind %d: settled %v with the output %v, expected true and 1", kind, hasSettled, outputs)
		}
	}
}
