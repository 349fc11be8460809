package rtltest

import (
	"math/big"
	"math/rand/v2"

	"gatecraft/logic/rtl"
)

// GenerateClockingDesign returns a random design of seed with the pins of [GenerateDesign]. It has little logic
// between single-bit registers of every kind, so that latches, derived clocks and resets often act on each other.
func GenerateClockingDesign(seed uint64) *rtl.Design {
	random := rand.New(rand.NewPCG(seed, 3))
	builder := rtl.NewBuilder("clocking")
	clock := builder.AddInput("").Bit()
	data := builder.AddInput(make([]string, InputCount-1)...)
	inputs := []rtl.NodeID{clock, builder.Invert(clock)}
	for range 3 {
		inputs = append(inputs, builder.Slice(data, random.IntN(InputCount-1), 1).Bit())
	}
	bits := append([]rtl.NodeID{clock}, inputs...)
	kinds := []rtl.RegisterKind{rtl.FlipFlop, rtl.FlipFlop, rtl.FlipFlop, rtl.FlipFlop, rtl.Latch, rtl.Latch, rtl.Delay}
	if seed%4 == 0 {
		kinds = append(kinds, rtl.Feedback)
	}
	registers := make([]rtl.WordRegister, 10)
	registerKinds := make([]rtl.RegisterKind, len(registers))
	for index := range registers {
		registerKinds[index] = kinds[random.IntN(len(kinds))]
		registers[index] = builder.AddRegister("bit", registerKinds[index], 1, big.NewInt(random.Int64N(2)))
		bits = append(bits, registers[index].Value.Bit())
		builder.AddOutput(registers[index].Value, "")
	}
	drawGate := func(operands []rtl.NodeID) rtl.NodeID {
		a := operands[random.IntN(len(operands))]
		if random.IntN(3) == 0 {
			return a
		}
		return builder.Apply(rtl.And+rtl.Op(random.IntN(3)), a, operands[random.IntN(len(operands))])
	}
	for index, register := range registers {
		// Only flip-flops read later registers, so that few designs oscillate.
		earlier := bits[:1+len(inputs)+index]
		switch registerKinds[index] {
		case rtl.FlipFlop:
			triggers := []rtl.Trigger{{Node: clock}, {Node: drawGate(bits), FiresAtStart: random.IntN(2) == 0}}
			chosen := [][]rtl.Trigger{triggers[:1], triggers[1:], triggers}[random.IntN(3)]
			builder.ConnectRegister(register, rtl.NewBit(builder.Invert(drawGate(bits))), rtl.One, chosen...)
		case rtl.Latch:
			builder.ConnectRegister(register, rtl.NewBit(drawGate(earlier)), drawGate(bits))
		default:
			builder.ConnectRegister(register, rtl.NewBit(drawGate([][]rtl.NodeID{inputs, earlier}[random.IntN(2)])), rtl.One)
		}
	}
	return builder.Finish()
}
