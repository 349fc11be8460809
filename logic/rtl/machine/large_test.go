package machine_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

var (
	largeSeedCount = flag.Uint64("large-seeds", 2, "the number of large random designs")
	moduleCount    = flag.Int("modules", 32, "the number of modules in a large random design")
)

// drawPhase returns cycles with random data, in which the mode pins stay at mode.
func drawPhase(random *rand.Rand, design *rtl.Design, mode uint64) table.Cycles {
	const count = 40
	cycles := table.Cycles{
		Count: count, Clocks: table.Bits{1, 0}, Set: table.Bits{^uint64(1), rtl.LowMask(rtltest.InputCount - 64)},
		Outputs: make([]uint64, count*len(design.Outputs)),
	}
	for range count {
		cycles.Inputs = append(cycles.Inputs,
			random.Uint64()<<(1+rtltest.ModePinCount)|mode<<1, random.Uint64()&cycles.Set[1])
	}
	return cycles
}

// Machine code for these designs is split into several functions. Each profile is outdated by a later mode.
// The reference is the interpreter with no passes.
func TestLargeDesignsMatchInterpreterAcrossPhases(t *testing.T) {
	const minOperationCount = 3000
	for seed := range *largeSeedCount {
		design := rtltest.GenerateLargeDesign(seed, *moduleCount)
		random := rand.New(rand.NewPCG(seed, 3))
		unoptimized, err := compilers["interpreter"](design)
		if err != nil {
			t.Fatal(err)
		}
		program := compileDesign(t, "machine code", design)
		if count := program.Design().CountOperations(); count < minOperationCount {
			t.Errorf("seed %d: %d operations, expected at least %d", seed, count, minOperationCount)
		}
		reference := unoptimized.NewMachine(1)
		compiled := program.NewMachine(1)
		for phase, mode := range []uint64{15, 15, 15, 2, 2, 2, 9, 0, 15} {
			cycles := drawPhase(random, design, mode)
			_, hasReferenceSettled := reference.RunCycles(0, cycles)
			expected := slices.Clone(cycles.Outputs)
			clear(cycles.Outputs)
			_, hasSettled := compiled.RunCycles(0, cycles)
			if !hasSettled || !hasReferenceSettled || !slices.Equal(cycles.Outputs, expected) {
				t.Errorf("seed %d, phase %d: outputs %x, settled %v; expected %x and %v",
					seed, phase, cycles.Outputs, hasSettled, expected, hasReferenceSettled)
				break
			}
		}
	}
}
