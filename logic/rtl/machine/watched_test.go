package machine_test

import (
	"math/big"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/wasm"
	"gatecraft/logic/table"
)

// Each pulse inverts the output, and the input of the next cycle inverts it back, until the input at changeIndex.
func TestWatchedCyclesIgnoreChangesBetweenCycles(t *testing.T) {
	const cycleCount, changeIndex = 700, 600
	b := rtl.NewBuilder("toggle")
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	data := b.AddInput("data")
	toggle := b.AddRegister("toggle", rtl.FlipFlop, 1, new(big.Int))
	b.ConnectRegister(toggle, b.InvertWord(toggle.Value), rtl.One, clock)
	b.AddOutput(b.ApplyBitwise(rtl.Xor, toggle.Value, data), "difference")
	design := b.Finish()
	cycles := table.Cycles{
		Count: cycleCount, Clocks: table.Bits{1}, Set: table.Bits{2}, Outputs: make([]uint64, cycleCount),
	}
	for index := range uint64(cycleCount) {
		cycles.Inputs = append(cycles.Inputs, index%2<<1)
	}
	cycles.Inputs[changeIndex] ^= 2
	for backend := range compilers {
		runner := compileDesign(t, backend, design).NewMachine(1)
		done, hasSettled := runner.RunWatchedCycles(0, cycles, table.Bits{1})
		if done != changeIndex || !hasSettled || cycles.Outputs[done] != 1 {
			t.Errorf("%s: %d cycles done, settled %v, output %d; expected %d, true and 1",
				backend, done, hasSettled, cycles.Outputs[done], changeIndex)
		}
	}
}

// A program compiles a routine for only a few sets of watched outputs. Each placement of a chip may watch another.
func TestEveryWatchedSetGetsMachineCode(t *testing.T) {
	if !wasm.IsSupported {
		t.Skip("this processor gets no machine code")
	}
	const maskCount, cycleCount, width = 12, 20, 32
	b := rtl.NewBuilder("hash")
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	state := b.AddRegister("state", rtl.FlipFlop, width, big.NewInt(3))
	next := state.Value
	for range 300 {
		next = b.AddWords(b.MultiplyWords(next, next), state.Value)
	}
	b.ConnectRegister(state, next, rtl.One, clock)
	b.AddOutput(b.Slice(state.Value, 0, 2*width), make([]string, 2*width)...)
	design := b.Finish()
	workByBackend := map[string]int64{}
	for backend := range compilers {
		program := compileDesign(t, backend, design)
		cycles := table.Cycles{Count: cycleCount, Clocks: table.Bits{1}, Outputs: make([]uint64, cycleCount)}
		for maskIndex := range maskCount {
			runner := program.NewMachine(1)
			runner.RunWatchedCycles(0, cycles, table.Bits{1 << (width + maskIndex)})
			workByBackend[backend] = runner.TakeWork()
		}
	}
	if workByBackend["machine code"] > workByBackend["interpreter"]/2 {
		t.Errorf("work for the last mask: %v, expected at most half as much in machine code", workByBackend)
	}
}
