package machine_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/machine"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

// addMemory adds a clock, and a memory of depth words with portCount write ports, and makes one word an output.
func addMemory(b *rtl.Builder, depth, portCount int) {
	const width = 12
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	input := b.AddInput(make([]string, 63)...)
	address := b.MultiplyWords(b.Slice(input, 0, 24), b.ConstantWord(big.NewInt(int64(depth/16+1)), 24))
	address = b.ApplyBitwise(rtl.And, address, b.ConstantWord(big.NewInt(int64(depth-depth/16-1)), 24))
	memory := b.AddMemory("memory", width, depth, nil)
	words := make([]rtl.Word, 32)
	for index := range words {
		words[index] = b.Slice(input, 16+index, width)
	}
	for index := range portCount {
		b.WriteMemory(memory, rtl.WritePort{
			Trigger: clock, Enable: b.GetSign(words[index%31]), Address: b.Slice(address, 0, 24),
			Data: words[index%32], Mask: big.NewInt(int64(index%4095 + 1)),
		})
	}
	b.AddOutput(b.ReadMemory(memory, address), make([]string, width)...)
}

// extremeDesigns has functions that describe designs at the limits of the back ends. The first pin is the clock.
var extremeDesigns = map[string]func(b *rtl.Builder){
	"no pins":    func(*rtl.Builder) {},
	"no inputs":  func(b *rtl.Builder) { b.AddOutput(b.ConstantWord(big.NewInt(5), 3), "a", "b", "c") },
	"no outputs": func(b *rtl.Builder) { b.AddInput("clock", "data") },
	"many pins": func(b *rtl.Builder) {
		names := make([]string, 1<<16)
		b.AddOutput(b.InvertWord(b.AddInput(names...)), names...)
	},
	"memory of one word": func(b *rtl.Builder) { addMemory(b, 1, 1) },
	"largest memory":     func(b *rtl.Builder) { addMemory(b, 1<<rtl.MaxAddressBits, 2) },
	"many write ports":   func(b *rtl.Builder) { addMemory(b, 4, 200) },
	"deep multiplexers": func(b *rtl.Builder) {
		input := b.AddInput(make([]string, 64)...)
		value := input
		for index := range 2000 {
			value = b.SelectWord(b.Slice(input, 1+index%63, 1).Bit(), b.AddWords(value, input), value)
		}
		b.AddOutput(value, make([]string, 64)...)
	},
}

// drawDataCycles returns cycles that pulse the first pin of design, if it has one, and give the others random levels.
func drawDataCycles(random *rand.Rand, design *rtl.Design) table.Cycles {
	const count = 8
	pinCount := len(design.Pins.Inputs)
	cycles := table.Cycles{
		Count: count, Set: table.NewBits(pinCount), Clocks: table.NewBits(pinCount),
		Outputs: make([]uint64, count*len(design.Outputs)),
	}
	for pin := range pinCount {
		cycles.Clocks.Put(pin, pin == 0)
		cycles.Set.Put(pin, pin > 0)
	}
	for range count {
		for _, mask := range cycles.Set {
			cycles.Inputs = append(cycles.Inputs, random.Uint64()&mask)
		}
	}
	return cycles
}

// runModelCycles returns the outputs of model for cycles.
func runModelCycles(model *rtltest.Model, cycles table.Cycles) (outputs []uint64) {
	for index := range cycles.Count {
		low := cycles.GetInputs(index)
		high := slices.Clone(low)
		for word, mask := range cycles.Clocks {
			high[word] |= mask
		}
		cycleOutputs, _ := model.Step(low)
		outputs = append(outputs, cycleOutputs...)
		model.Step(high)
		model.Step(low)
	}
	return outputs
}

func TestExtremeDesignsMatchModel(t *testing.T) {
	for name, describe := range extremeDesigns {
		t.Run(name, func(t *testing.T) {
			b := rtl.NewBuilder(name)
			describe(b)
			design := b.Finish()
			program, err := machine.CompileEagerly(design)
			if err != nil {
				t.Fatal(err)
			}
			runner := program.NewMachine(1)
			model := rtltest.NewModel(design)
			// The second half of the calls reads the words that the first half has written.
			for call := range uint64(4) {
				cycles := drawDataCycles(rand.New(rand.NewPCG(call%2, 5)), design)
				done, hasSettled := runner.RunCycles(0, cycles)
				expected := runModelCycles(model, cycles)
				if done != cycles.Count || !hasSettled || !slices.Equal(cycles.Outputs, expected) {
					t.Fatalf("call %d: %d cycles done, settled %v, outputs %x; expected %d, true and %x",
						call, done, hasSettled, cycles.Outputs, cycles.Count, expected)
				}
			}
		})
	}
}

// The time to order write ports must not grow with the square of their number, which would be minutes here.
func TestDesignWithManyWritePortsCompiles(t *testing.T) {
	b := rtl.NewBuilder("ports")
	addMemory(b, 4, 60_000)
	design := rtl.MergeDuplicates(b.Finish(), true)
	program, err := machine.Compile(design)
	if err != nil {
		t.Fatal(err)
	}
	cycles := drawDataCycles(rand.New(rand.NewPCG(0, 5)), design)
	program.NewMachine(1).RunCycles(0, cycles)
	if expected := runModelCycles(rtltest.NewModel(design), cycles); !slices.Equal(cycles.Outputs, expected) {
		t.Errorf("outputs %x, expected %x", cycles.Outputs, expected)
	}
}
