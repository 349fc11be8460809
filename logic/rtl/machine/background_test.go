package machine_test

import (
	"math/big"
	"sync"
	"testing"
	"time"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
)

// buildAccumulator returns a design that adds its inputs after the clock to a sum of 16 bits at each rising edge.
func buildAccumulator() *rtl.Design {
	builder := rtl.NewBuilder("accumulator")
	clock := rtl.Trigger{Node: builder.AddInput("clock").Bit()}
	increment := builder.AddInput(make([]string, 16)...)
	sum := builder.AddRegister("sum", rtl.FlipFlop, 16, new(big.Int))
	builder.ConnectRegister(sum, builder.AddWords(sum.Value, increment), rtl.One, clock)
	builder.AddOutput(sum.Value, make([]string, 16)...)
	return builder.Finish()
}

// Several goroutines share one program while it is compiled in the background. Each counts with a step of its own.
func TestMachinesMoveToMachineCodeConcurrently(t *testing.T) {
	if !wasm.IsSupported {
		t.Skip("this processor has no machine code")
	}
	const cycleCount, timeout = 1024, time.Minute
	program := compileDesign(t, "interpreter", buildAccumulator())
	var group sync.WaitGroup
	for increment := uint64(1); increment <= 3; increment++ {
		group.Go(func() {
			m := program.NewMachine(1)
			m.Step(0, table.Bits{increment << 1}, nil)
			m.TakeWork()
			cycles := table.Cycles{Count: cycleCount, Clocks: table.Bits{1}, Outputs: make([]uint64, cycleCount)}
			var expected uint64
			var interpretedWork int64
			for deadline := time.Now().Add(timeout); time.Now().Before(deadline); {
				m.RunCycles(0, cycles)
				for _, actual := range cycles.Outputs {
					if actual != expected {
						t.Errorf("increment %d: the sum is %d, expected %d", increment, actual, expected)
						return
					}
					expected = (expected + increment) & 0xffff
				}
				work := m.TakeWork()
				interpretedWork = max(interpretedWork, work)
				if work < interpretedWork/4 {
					return
				}
			}
			t.Errorf("increment %d: the machine still interprets after %v", increment, timeout)
		})
	}
	group.Wait()
}
