package activity_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/activity"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/profile"
	"gatecraft/logic/table"
)

// The pins of a bus design. Bit i of the selects loads unit i with the data.
const (
	clockPin     = 1
	writePin     = 2
	oscillatePin = 4
	unitCount    = 24
	selectShift  = 3
	dataShift    = 32
)

// mixBits returns a costly function of word.
func mixBits(b *rtl.Builder, word rtl.Word) rtl.Word {
	for range 12 {
		word = b.AddWords(b.MultiplyWords(word, word), b.Slice(word, 3, word.Width()))
	}
	return word
}

// buildBusDesign returns units that each mix their own register with their word of a memory, without an enable.
// The write pin stores the data in the first word, and after an edge with the oscillate pin the design does not settle.
func buildBusDesign() *rtl.Design {
	b := rtl.NewBuilder("bus")
	inputs := b.AddInput(make([]string, 64)...)
	getPin := func(index int) rtl.Word { return b.Slice(inputs, index, 1) }
	clock := rtl.Trigger{Node: getPin(0).Bit()}
	data := b.Slice(inputs, dataShift, 32)
	memory := b.AddMemory("keys", 32, 32, nil)
	b.WriteMemory(memory, rtl.WritePort{
		Trigger: clock, Enable: getPin(1).Bit(), Address: rtl.NewBit(rtl.Zero), Data: data, Mask: big.NewInt(1<<32 - 1),
	})
	for index := range unitCount {
		argument := b.AddRegister("argument", rtl.FlipFlop, 32, big.NewInt(int64(index)))
		b.ConnectRegister(argument, data, getPin(selectShift+index).Bit(), clock)
		result := b.AddRegister("result", rtl.FlipFlop, 32, new(big.Int))
		key := b.ReadMemory(memory, b.ConstantWord(big.NewInt(int64(index)), 5))
		b.ConnectRegister(result, mixBits(b, b.AddWords(argument.Value, key)), rtl.One, clock)
		b.AddOutput(result.Value, make([]string, 32)...)
	}
	isArmed := b.AddRegister("armed", rtl.FlipFlop, 1, new(big.Int))
	b.ConnectRegister(isArmed, getPin(2), rtl.One, clock)
	ring := b.AddRegister("ring", rtl.Feedback, 1, new(big.Int))
	b.ConnectRegister(ring, rtl.NewBit(b.Apply(rtl.Less, ring.Value.Bit(), isArmed.Value.Bit())), rtl.One)
	b.AddOutput(ring.Value, "ring")
	return rtl.DropUnseen(rtl.MergeDuplicates(b.Finish(), true))
}

// drawBusCycles returns count cycles with random data, in which each unit is selected once in about selectPeriod.
func drawBusCycles(design *rtl.Design, random *rand.Rand, count, selectPeriod int) table.Cycles {
	cycles := table.Cycles{Count: count, Set: table.Bits{^uint64(clockPin)}, Clocks: table.Bits{clockPin}}
	cycles.Outputs = make([]uint64, count*len(design.Outputs))
	for range count {
		levels := uint64(random.Uint32()) << dataShift
		for index := range unitCount {
			if random.IntN(selectPeriod) == 0 {
				levels |= 1 << (selectShift + index)
			}
		}
		cycles.Inputs = append(cycles.Inputs, levels)
	}
	return cycles
}

func startMachine(
	t *testing.T,
	design *rtl.Design,
	compile func(*rtl.Design) (*machine.Program, error),
) *machine.Machine {
	t.Helper()
	program, err := compile(design)
	if err != nil {
		t.Fatal(err)
	}
	return program.NewMachine(1)
}

// compareCycles runs cycles on both machines, and returns the work of actual as a fraction of that of expected.
func compareCycles(t *testing.T, actual, expected *machine.Machine, cycles table.Cycles) (workRatio float64) {
	t.Helper()
	actual.TakeWork()
	expected.TakeWork()
	expectedCount, _ := expected.RunCycles(0, cycles)
	expectedOutputs := slices.Clone(cycles.Outputs)
	if count, _ := actual.RunCycles(0, cycles); count != expectedCount || !slices.Equal(cycles.Outputs, expectedOutputs) {
		t.Fatalf("the outputs of %d cycles differ from those of %d cycles without guards", count, expectedCount)
	}
	return float64(actual.TakeWork()) / float64(expected.TakeWork())
}

func guardBusDesign(design *rtl.Design, cycles table.Cycles) *rtl.Design {
	recording := profile.Recording{Start: design.MakeInitialSnapshot(), Cycles: cycles}
	return activity.SkipIdleGroups(design, profile.Collect(design, recording))
}

func TestSkipIdleGroupsSavesWorkAndBoundsLoss(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	design := buildBusDesign()
	guarded := startMachine(t, guardBusDesign(design, drawBusCycles(design, random, 512, 200)), machine.Compile)
	plain := startMachine(t, design, machine.Compile)
	if ratio := compareCycles(t, guarded, plain, drawBusCycles(design, random, 200, 200)); ratio > 0.6 {
		t.Errorf("with idle units the guards leave %.2f of the work, expected at most 0.6", ratio)
	}
	if ratio := compareCycles(t, guarded, plain, drawBusCycles(design, random, 200, 1)); ratio > 1.6 {
		t.Errorf("with busy units the guards take %.2f times the work, expected at most 1.6", ratio)
	}
}

func TestSkipIdleGroupsKeepsBusyDesign(t *testing.T) {
	design := buildBusDesign()
	if guardBusDesign(design, drawBusCycles(design, rand.New(rand.NewPCG(2, 2)), 512, 2)) != design {
		t.Error("a design whose units are all busy got guards")
	}
}

// A step that does not settle keeps its memory writes, and so does not leave the readers of those idle.
func TestMachineActivatesGroupsAfterOscillation(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 3))
	design := buildBusDesign()
	eager := startMachine(t, design, machine.CompileEagerly)
	plain := startMachine(t, design, machine.Compile)
	for range 4 {
		compareCycles(t, eager, plain, drawBusCycles(design, random, 64, 1000))
	}
	for _, runner := range []*machine.Machine{eager, plain} {
		levels := uint64(12345<<dataShift | writePin | oscillatePin)
		if !runner.Step(0, table.Bits{levels}, nil) || runner.Step(0, table.Bits{levels | clockPin}, nil) {
			t.Fatal("expected the design to oscillate at the edge, and only then")
		}
	}
	compareCycles(t, eager, plain, drawBusCycles(design, random, 4, 1000))
}
