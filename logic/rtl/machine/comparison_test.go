package machine_test

import (
	"math/big"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/table"
)

// wazero on amd64 miscompiles 0 < x&y where that is the condition of a branch.
func TestMachineCodeComparesZeroWithMaskedWord(t *testing.T) {
	b := rtl.NewBuilder("positive")
	input := b.AddInput(make([]string, 16)...)
	isPositive := b.IsLess(b.ConstantWord(new(big.Int), 3), b.Slice(input, 4, 3), false)
	// The divisions make a branch cheaper than a conditional move.
	quotient := b.Slice(input, 0, 4)
	for range 8 {
		quotient, _ = b.DivideWords(quotient, b.Slice(input, 8, 4), false)
	}
	b.AddOutput(b.SelectWord(isPositive, b.ConstantWord(big.NewInt(5), 4), quotient), make([]string, 4)...)
	program, err := machine.CompileEagerly(b.Finish())
	if err != nil {
		t.Fatal(err)
	}
	runner := program.NewMachine(1)
	cycles := table.Cycles{Count: 2, Set: table.Bits{0xffff}, Inputs: []uint64{0x182, 0x132}, Outputs: make([]uint64, 2)}
	for batch := range 8 {
		runner.RunCycles(0, cycles)
		if expected := []uint64{2, 5}; !slices.Equal(cycles.Outputs, expected) {
			t.Fatalf("batch %d: outputs %v, expected %v", batch, cycles.Outputs, expected)
		}
	}
}
