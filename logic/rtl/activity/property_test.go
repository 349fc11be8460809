package activity_test

import (
	"flag"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/activity"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

var seedCount = flag.Uint64("seeds", 60, "the number of random designs")

// observeRegisters returns design with a further word of outputs for each register.
func observeRegisters(design *rtl.Design) *rtl.Design {
	extended, graph := rtl.Extend(design)
	extended.Outputs = slices.Clone(design.Outputs)
	for index := range design.Registers {
		extended.Outputs = append(extended.Outputs, graph.AddState(index))
	}
	return extended
}

// drawSteps returns steps of which most toggle the clock, and a few change some or all of the other inputs.
func drawSteps(random *rand.Rand, count int) table.Cycles {
	set := table.Bits{rtl.LowMask(64), rtl.LowMask(rtltest.InputCount - 64)}
	steps := table.Cycles{Count: count, Set: set}
	inputs := table.NewBits(rtltest.InputCount)
	for range count {
		switch choice := random.IntN(16); {
		case choice == 0:
			inputs = table.Bits{random.Uint64(), random.Uint64() & set[1]}
		case choice < 3:
			pin := random.IntN(rtltest.InputCount)
			inputs[pin/64] ^= 1 << (pin % 64)
		}
		if random.IntN(8) != 0 {
			inputs[0] ^= 1
		}
		steps.Inputs = append(steps.Inputs, inputs...)
	}
	return steps
}

// guardRandomDesign returns the random design of seed, and that design with arbitrary guards.
func guardRandomDesign(seed uint64, random *rand.Rand) (design, guarded *rtl.Design) {
	design = observeRegisters(rtl.DropUnseen(rtl.MergeDuplicates(rtltest.GenerateDesign(seed), true)))
	// A short profile makes every reset look rare, and a long one keeps some flip-flops out of their domain.
	steps := drawSteps(random, 2<<random.IntN(5))
	observed := profile.Collect(design, profile.Recording{Start: design.MakeInitialSnapshot(), Cycles: steps})
	return design, activity.GuardArbitrarily(design, observed, random)
}

func TestArbitraryGroupsMatchModel(t *testing.T) {
	for seed := range 5 * *seedCount {
		random := rand.New(rand.NewPCG(seed, 1))
		design, guarded := guardRandomDesign(seed, random)
		model := rtltest.NewModel(design)
		guardedModel := rtltest.NewModel(guarded)
		steps := drawSteps(random, 150)
		for index := range steps.Count {
			expected, hasSettled := model.Step(steps.GetInputs(index))
			if !hasSettled {
				break
			}
			if actual, _ := guardedModel.Step(steps.GetInputs(index)); !slices.Equal(actual, expected) {
				t.Fatalf("seed %d, step %d: outputs %x, expected %x", seed, index, actual, expected)
			}
		}
	}
}

// runModelCycles returns the outputs of model for cycles, whose clock is the first pin, or nil if it oscillates.
func runModelCycles(model *rtltest.Model, cycles table.Cycles) (outputs []uint64) {
	for index := range cycles.Count {
		low := cycles.GetInputs(index)
		for stepIndex, inputs := range []table.Bits{low, {low[0] | 1, low[1]}, low} {
			stepOutputs, hasSettled := model.Step(inputs)
			if !hasSettled {
				return nil
			}
			if stepIndex == 0 {
				outputs = append(outputs, stepOutputs...)
			}
		}
	}
	return outputs
}

// The first batch of cycles runs in the interpreter, and the others as machine code.
func TestArbitraryGroupsMatchModelOnMachine(t *testing.T) {
	for seed := range *seedCount {
		random := rand.New(rand.NewPCG(seed, 2))
		design, guarded := guardRandomDesign(seed, random)
		program, err := machine.CompileEagerly(guarded)
		if err != nil {
			t.Fatal(err)
		}
		runner := program.NewMachine(1)
		model := rtltest.NewModel(design)
		_, hasSettled := model.Step(table.NewBits(rtltest.InputCount))
		for batch := 0; batch < 5 && hasSettled; batch++ {
			cycles := drawSteps(random, 24)
			cycles.Set[0] &^= 1
			cycles.Clocks = table.Bits{1, 0}
			for index := range cycles.Count {
				cycles.GetInputs(index)[0] &^= 1
			}
			expected := runModelCycles(model, cycles)
			if expected == nil {
				break
			}
			cycles.Outputs = make([]uint64, len(expected))
			if done, _ := runner.RunCycles(0, cycles); done != cycles.Count || !slices.Equal(cycles.Outputs, expected) {
				t.Fatalf("seed %d, batch %d: the outputs of %d cycles differ from those of the model", seed, batch, done)
			}
		}
	}
}
