package bitparallel

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
)

var seedCount = flag.Uint64("seeds", 48, "the number of random designs")

var kernelSets = map[string]*kernelSet{"portable": &portableKernels, "fastest": &fastestKernels}

// optimizeDesign runs a random choice of the optional passes. It leaves out those that would add a large table.
func optimizeDesign(design *rtl.Design, random *rand.Rand) *rtl.Design {
	var skipped []passes.Pass
	for _, pass := range passes.ListOptional() {
		if random.IntN(3) == 0 {
			skipped = append(skipped, pass)
		}
	}
	stages := passes.Optimize(design, skipped...)
	optimized := stages[len(stages)-1].Design
	isTooLarge := func(memory rtl.Memory) bool { return memory.Width<<memory.AddressBits > maxMemoryBits }
	if slices.ContainsFunc(optimized.Memories, isTooLarge) {
		return passes.FindBitParallelDesign(stages)
	}
	return optimized
}

// compileAtAnyCost compiles design even if package machine would be faster.
func compileAtAnyCost(tb testing.TB, design *rtl.Design, kernels *kernelSet) *Program {
	tb.Helper()
	program, isCompiled := compileProgram(design, kernels, gateCountLimit)
	if !isCompiled {
		tb.Fatalf("the design %s was refused", design.Name)
	}
	return program
}

func compileMachine(tb testing.TB, design *rtl.Design) *machine.Program {
	tb.Helper()
	program, err := machine.Compile(design)
	if err != nil {
		tb.Fatal(err)
	}
	return program
}

// drawLevels fills words with random levels for pinCount pins.
func drawLevels(random *rand.Rand, words []uint64, pinCount int) {
	for index := range words {
		words[index] = random.Uint64() & rtl.LowMask(pinCount-64*index)
	}
}

func addInput(builder *rtl.Builder, width int) rtl.Word {
	return builder.AddInput(make([]string, width)...)
}

func addOutput(builder *rtl.Builder, value rtl.Word) {
	builder.AddOutput(value, make([]string, value.Width())...)
}
