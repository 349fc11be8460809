package bitparallel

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

// buildOperationDesign applies op to three input words. Each is cut to width bits, and the second may be a constant.
func buildOperationDesign(op rtl.Op, width int, constant *uint64) *rtl.Design {
	builder := rtl.NewBuilder(op.String())
	addInput(builder, 3*64)
	addOutput(builder, builder.ConstantWord(new(big.Int), 64))
	design, graph := rtl.Extend(builder.Finish())
	var operands [3]rtl.NodeID
	for index := range op.OperandCount() {
		word := graph.CopyNode(rtl.Node{Op: rtl.Input, Value: uint64(index), Mask: rtl.LowMask(64)})
		operands[index] = graph.Apply(rtl.And, word, graph.AddConstant(rtl.LowMask(width)))
	}
	if constant != nil && op.OperandCount() > 1 {
		operands[1] = graph.AddConstant(*constant)
	}
	design.Outputs = []rtl.NodeID{graph.CopyNode(rtl.Node{Op: op, A: operands[0], B: operands[1], C: operands[2]})}
	return design
}

func TestEveryOperationMatchesModel(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	inputs := make([]uint64, 3*laneCount)
	for index := range inputs {
		inputs[index] = []uint64{random.Uint64(), random.Uint64() >> random.IntN(65), ^uint64(0), 0}[random.IntN(7)/2]
	}
	outputs := make([]uint64, laneCount)
	for op := rtl.Parity; op < rtl.OpCount; op++ {
		for _, width := range []int{1, 5, 33, 64} {
			for _, constant := range []*uint64{nil, new(uint64(0)), new(uint64(37)), new(random.Uint64())} {
				design := buildOperationDesign(op, width, constant)
				newRowEvaluator(compileAtAnyCost(t, design, &fastestKernels)).evaluateRows(inputs, outputs, laneCount)
				model := rtltest.NewModel(design)
				for row, actual := range outputs {
					expected, _ := model.Step(inputs[3*row:])
					if actual != expected[0] {
						t.Fatalf("%v of %x in %d bits: %x, expected %x", op, inputs[3*row:][:3], width, actual, expected[0])
					}
				}
			}
		}
	}
}

// buildMixerDesign returns a design of gates whose every output depends on a few inputs.
func buildMixerDesign(inputCount, outputCount int) *rtl.Design {
	builder := rtl.NewBuilder("mixer")
	inputs := addInput(builder, inputCount)
	getPin := func(index int) rtl.NodeID { return builder.Slice(inputs, index%inputCount, 1).Bit() }
	for index := range outputCount {
		product := builder.Apply(rtl.And, getPin(inputCount+3*index-1), builder.Invert(getPin(7*index+1)))
		if index%3 == 0 {
			product = builder.Invert(product)
		}
		builder.AddOutput(rtl.NewBit(builder.Apply(rtl.Xor, product, getPin(index))), "")
	}
	return builder.Finish()
}

// drawCycles returns count cycles that set the pins in set, and have room for the outputs of design.
func drawCycles(random *rand.Rand, design *rtl.Design, set table.Bits, count int) table.Cycles {
	cycles := table.Cycles{Count: count, Set: set, Outputs: make([]uint64, count*len(design.Outputs))}
	for index := range count * len(set) {
		cycles.Inputs = append(cycles.Inputs, random.Uint64()&set[index%len(set)])
	}
	return cycles
}

// Some batches leave inputs as an earlier one set them, and the device takes over from the machine on the way.
func TestRowsMatchMachineForAnyPinCountAndBatch(t *testing.T) {
	random := rand.New(rand.NewPCG(3, 4))
	for _, pinCounts := range [][2]int{{1, 1}, {8, 64}, {64, 9}, {65, 130}, {200, 65}} {
		design := optimizeDesign(buildMixerDesign(pinCounts[0], pinCounts[1]), random)
		for name, kernels := range kernelSets {
			program := compileMachine(t, design)
			reference := machine.NewDevice(program)
			device := Accelerate(design, machine.NewDevice(program))
			for batch, count := range []int{3, 40, 1, 255, 256, 257, 1400, 2} {
				if batch == 2 {
					device.(*rowDevice).startEvaluator(compileAtAnyCost(t, design, kernels))
				}
				set := table.NewBits(pinCounts[0])
				drawLevels(random, set, pinCounts[0])
				for pin := range batch % 2 * pinCounts[0] {
					set.Put(pin, true)
				}
				actual := drawCycles(random, design, set, count)
				expected := actual
				expected.Outputs = slices.Clone(actual.Outputs)
				_, expectedErr := table.RunCycles(t.Context(), reference, expected)
				done, err := table.RunCycles(t.Context(), device, actual)
				if done != count || err != nil || expectedErr != nil || !slices.Equal(actual.Outputs, expected.Outputs) {
					t.Fatalf("%s kernels, %v pins, batch %d: %d cycles done, errors %v and %v; expected %d with equal outputs",
						name, pinCounts, batch, done, err, expectedErr, count)
				}
			}
		}
	}
}

func TestAccelerateCompilesGatesOnceEnoughRowsHaveCome(t *testing.T) {
	design := buildMixerDesign(20, 100)
	device := Accelerate(design, machine.NewDevice(compileMachine(t, design)))
	for _, count := range []int{compileAfterRows - 1, 1} {
		cycles := drawCycles(rand.New(rand.NewPCG(5, 6)), design, table.Bits{1<<20 - 1}, count)
		_, err := table.RunCycles(t.Context(), device, cycles)
		if isCompiled := device.(*rowDevice).evaluator != nil; err != nil || isCompiled != (count == 1) {
			t.Errorf("after %d more rows: compiled %v, error %v; expected compilation only at the end", count, isCompiled, err)
		}
	}
}

func TestAccelerateWaitsLongerForWideWords(t *testing.T) {
	if fastestKernels.instructionCost == portableKernels.instructionCost {
		t.Skip("without vector instructions, the machine is faster for this design")
	}
	builder := rtl.NewBuilder("wide")
	a := addInput(builder, 32)
	b := addInput(builder, 32)
	for range 700 {
		a, b = b, builder.ApplyBitwise(rtl.Xor, a, builder.ApplyBitwise(rtl.And, b, builder.Slice(a, 1, 32)))
	}
	addOutput(builder, b)
	design := builder.Finish()
	device := Accelerate(design, machine.NewDevice(compileMachine(t, design)))
	for _, count := range []int{compileAfterRows, 10 * compileAfterRows} {
		cycles := drawCycles(rand.New(rand.NewPCG(7, 8)), design, table.Bits{rtl.LowMask(64)}, count)
		_, err := table.RunCycles(t.Context(), device, cycles)
		if isCompiled := device.(*rowDevice).evaluator != nil; err != nil || isCompiled != (count > compileAfterRows) {
			t.Errorf("after %d more rows: compiled %v, error %v; expected compilation only at the end", count, isCompiled, err)
		}
	}
}

func TestRowsReadROM(t *testing.T) {
	builder := rtl.NewBuilder("rom")
	memory := builder.AddMemory("rom", 12, 3, []*big.Int{big.NewInt(0xabc), big.NewInt(0), big.NewInt(0x801)})
	addOutput(builder, builder.ReadMemory(memory, addInput(builder, 4)))
	addresses := []uint64{2, 0, 1, 3, 4, 10}
	actual := make([]uint64, len(addresses))
	newRowEvaluator(compileAtAnyCost(t, builder.Finish(), &fastestKernels)).evaluateRows(addresses, actual, len(actual))
	if expected := []uint64{0x801, 0xabc, 0, 0, 0, 0}; !slices.Equal(actual, expected) {
		t.Errorf("the words at %v are %x, expected %x", addresses, actual, expected)
	}
}
