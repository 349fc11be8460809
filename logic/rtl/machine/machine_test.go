package machine_test

import (
	"errors"
	"flag"
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

var seedCount = flag.Uint64("seeds", 96, "the number of random designs")

// compilers has a way to get each back end.
var compilers = map[string]func(*rtl.Design) (*machine.Program, error){
	"interpreter": machine.Compile, "machine code": machine.CompileEagerly,
}

func compileDesign(t *testing.T, backend string, design *rtl.Design, skipped ...passes.Pass) *machine.Program {
	t.Helper()
	stages := passes.Optimize(design, skipped...)
	program, err := compilers[backend](stages[len(stages)-1].Design)
	if err != nil {
		t.Fatal(err)
	}
	return program
}

// generateDesign returns a design of words for every third seed, and otherwise a small one with unusual clocks.
func generateDesign(seed uint64) *rtl.Design {
	if seed%3 == 0 {
		return rtltest.GenerateDesign(seed / 3)
	}
	return rtltest.GenerateClockingDesign(seed)
}

// choosePasses returns the passes to skip for seed.
func choosePasses(seed uint64) (skipped []passes.Pass) {
	for index, pass := range passes.ListOptional() {
		if seed*0x9e3779b97f4a7c15>>(32+index)&1 != 0 {
			skipped = append(skipped, pass)
		}
	}
	return skipped
}

// runModel returns random steps, and the outputs of the model for each. It stops before a step that does not settle.
func runModel(design *rtl.Design, seed uint64) (steps []table.Step, expected []table.Bits) {
	random := rand.New(rand.NewPCG(seed, 1))
	model := rtltest.NewModel(design)
	inputs := table.NewBits(rtltest.InputCount)
	_, hasSettled := model.Step(inputs)
	for index := uint64(0); hasSettled && index < 120; index++ {
		// Every step moves the clock, and some change other inputs with it.
		step := table.Step{Set: table.Bits{1, 0}, Levels: table.Bits{random.Uint64()&^1 | ^index&1, random.Uint64()}}
		if random.IntN(2) == 0 {
			step.Set = table.Bits{random.Uint64() | 1, rtl.LowMask(rtltest.InputCount - 64)}
		}
		if random.IntN(4) > 0 {
			step.Read = table.NewBits(len(design.Pins.Outputs))
		}
		for pin, level := range step.Inputs {
			inputs.Put(pin, level)
		}
		var outputs table.Bits
		outputs, hasSettled = model.Step(inputs)
		if hasSettled {
			steps = append(steps, step)
			expected = append(expected, outputs)
		}
	}
	return steps, expected
}

// Halfway through, the state moves to a new machine.
func TestStepsMatchModelUnderEveryPassSetting(t *testing.T) {
	comparedCount := 0
	for seed := range *seedCount {
		design := generateDesign(seed)
		steps, expected := runModel(design, seed)
		for backend := range compilers {
			program := compileDesign(t, backend, design, choosePasses(seed)...)
			first := machine.NewDevice(program)
			second := machine.NewDevice(program)
			_, firstErr := first.Run(t.Context(), steps[:len(steps)/2])
			second.Machine().Load(0, first.Machine().Save(0))
			_, secondErr := second.Run(t.Context(), steps[len(steps)/2:])
			if err := errors.Join(firstErr, secondErr); err != nil {
				t.Fatalf("seed %d, %s: %v", seed, backend, err)
			}
			for index, step := range steps {
				if step.Read != nil && !slices.Equal(step.Read, expected[index]) {
					t.Fatalf("seed %d, %s, step %d: outputs %x, expected %x", seed, backend, index, step.Read, expected[index])
				}
			}
		}
		comparedCount += len(steps)
	}
	if minCount := int(*seedCount) * 60; comparedCount < minCount {
		t.Errorf("%d steps were compared, expected at least %d: too many random designs oscillate", comparedCount, minCount)
	}
}

// drawCycles returns random cycles. Most inputs keep their levels within them, which makes conditions predictable.
func drawCycles(random *rand.Rand, design *rtl.Design) table.Cycles {
	const count = 24
	cycles := table.Cycles{Count: count, Clocks: table.Bits{1, 0}, Outputs: make([]uint64, count*len(design.Outputs))}
	if random.IntN(5) == 0 {
		return cycles
	}
	cycles.Set = table.Bits{random.Uint64() & random.Uint64() &^ 1, random.Uint64N(64)}
	for range count {
		cycles.Inputs = append(cycles.Inputs, random.Uint64()&cycles.Set[0], random.Uint64()&cycles.Set[1])
	}
	return cycles
}

// The interpreter, which the test above compares with the model, runs each cycle as three steps. Machine code has one
// routine for a cycle, specialized for the earlier calls.
func TestCompiledCyclesMatchInterpretedSteps(t *testing.T) {
	for seed := range *seedCount {
		design := generateDesign(seed)
		random := rand.New(rand.NewPCG(seed, 2))
		reference := compileDesign(t, "interpreter", design, choosePasses(seed)...).NewMachine(1)
		compiled := compileDesign(t, "machine code", design, choosePasses(seed)...).NewMachine(1)
		var watched table.Bits
		if seed%4 == 0 {
			watched = table.NewBits(len(design.Pins.Outputs))
			watched.Put(random.IntN(len(design.Pins.Outputs)), true)
		}
		for call := range 9 {
			cycles := drawCycles(random, design)
			expectedDone, expectedSettled := reference.RunWatchedCycles(0, cycles, watched)
			expected := slices.Clone(cycles.Outputs[:expectedDone*len(design.Outputs)])
			clear(cycles.Outputs)
			done, hasSettled := compiled.RunWatchedCycles(0, cycles, watched)
			if done != expectedDone || hasSettled != expectedSettled {
				t.Fatalf("seed %d, call %d: %d cycles done, settled %v; expected %d and %v",
					seed, call, done, hasSettled, expectedDone, expectedSettled)
			}
			if actual := cycles.Outputs[:len(expected)]; !slices.Equal(actual, expected) {
				t.Fatalf("seed %d, call %d: outputs %x, expected %x", seed, call, actual, expected)
			}
			if actual := compiled.Save(0); !actual.IsEqual(reference.Save(0)) {
				t.Fatalf("seed %d, call %d: state %x, expected %x", seed, call, actual, reference.Save(0))
			}
		}
	}
}

func TestOscillationStopsAtItsStepAndKeepsTheState(t *testing.T) {
	builder := rtl.NewBuilder("ring")
	enable := builder.AddInput("enable")
	ring := builder.AddRegister("ring", rtl.Feedback, 1, new(big.Int))
	builder.ConnectRegister(ring, builder.ApplyBitwise(rtl.And, enable, builder.InvertWord(ring.Value)), rtl.One)
	builder.AddOutput(ring.Value, "ring")
	design := builder.Finish()
	off := table.Step{Set: table.Bits{1}, Levels: table.Bits{0}}
	on := table.Step{Set: table.Bits{1}, Levels: table.Bits{1}}
	for backend := range compilers {
		device := machine.NewDevice(compileDesign(t, backend, design))
		expected := device.Machine().Save(0)
		done, err := device.Run(t.Context(), []table.Step{off, off, on, off})
		if done != 2 || !errors.Is(err, table.ErrUnsettled) {
			t.Errorf("%s: %d steps done, error %v; expected 2 and an oscillation", backend, done, err)
		}
		if actual := device.Machine().Save(0); !actual.IsEqual(expected) {
			t.Errorf("%s: state %x, expected %x", backend, actual, expected)
		}
	}
}
