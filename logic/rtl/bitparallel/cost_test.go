package bitparallel

import (
	"math/big"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes"
)

func buildRAMDesign(addressBits, width int) *rtl.Design {
	builder := rtl.NewBuilder("ram")
	memory := builder.AddMemory("ram", width, 1<<addressBits, nil)
	address := addInput(builder, addressBits)
	builder.WriteMemory(memory, rtl.WritePort{
		Trigger: rtl.Trigger{Node: addInput(builder, 1).Bit()}, Enable: rtl.One, Address: address,
		Data: addInput(builder, width), Mask: new(big.Int).SetUint64(rtl.LowMask(width)),
	})
	addOutput(builder, builder.ReadMemory(memory, address))
	return builder.Finish()
}

func buildMultiplierDesign(width int) *rtl.Design {
	builder := rtl.NewBuilder("multiplier")
	addOutput(builder, builder.MultiplyWords(addInput(builder, width), addInput(builder, width)))
	return builder.Finish()
}

func TestCompileRefusesDesignsThatMachineRunsFaster(t *testing.T) {
	for name, test := range map[string]struct {
		design   *rtl.Design
		expected bool
	}{
		"gates":            {buildMixerDesign(40, 200), true},
		"small RAM":        {buildRAMDesign(3, 8), true},
		"large RAM":        {buildRAMDesign(10, 32), false},
		"largest RAM":      {buildRAMDesign(24, 32), false},
		"small multiplier": {buildMultiplierDesign(8), true},
		"wide multiplier":  {buildMultiplierDesign(64), false},
	} {
		program, isCompiled := Compile(test.design, compileMachine(t, test.design))
		if isCompiled != test.expected {
			t.Errorf("%s: compiled %v, expected %v", name, isCompiled, test.expected)
		}
		if isCompiled && (program.EstimateSavedWork(2) >= 0 || program.EstimateSavedWork(MaxCopyCount) <= 0) {
			t.Errorf("%s: expected to be faster for %d copies, and slower for 2", name, MaxCopyCount)
		}
	}
}

func TestShiftsAndMasksTakeNoInstructions(t *testing.T) {
	builder := rtl.NewBuilder("shuffle")
	word := addInput(builder, 100)
	addOutput(builder, builder.InvertWord(builder.Concatenate(builder.Slice(word, 37, 63), builder.Slice(word, 0, 37))))
	stages := passes.Optimize(builder.Finish())
	if segments := compileAtAnyCost(t, stages[len(stages)-1].Design, &fastestKernels).segments; len(segments) > 0 {
		t.Errorf("the program has %d segments of instructions, expected none", len(segments))
	}
}
