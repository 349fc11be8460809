package rtltest

import (
	"math/big"
	"math/rand/v2"

	"gatecraft/logic/rtl"
)

const (
	// ModePinCount is the number of input pins after the clock that say which modules of a large design are active.
	ModePinCount = 4

	moduleRegisterCount  = 6
	moduleOperationCount = 40
	digestWidth          = 64
)

// GenerateLargeDesign returns the random design of seed that has moduleCount modules of a few hundred nodes each.
// Each module reads registers of the one before it, and has its own memory. It is idle unless the mode pins select it.
// An odd seed adds gated and inverted clocks and asynchronous resets. The design never oscillates.
func GenerateLargeDesign(seed uint64, moduleCount int) *rtl.Design {
	g := &generator{Builder: rtl.NewBuilder("large"), random: rand.New(rand.NewPCG(seed, 1))}
	clock := g.AddInput("").Bit()
	mode := g.AddInput(make([]string, ModePinCount)...)
	data := g.AddInput(make([]string, InputCount-1-ModePinCount)...)
	digest := g.ConstantWord(new(big.Int), digestWidth)
	var neighbours []rtl.Word
	for range moduleCount {
		selector := g.ConstantWord(big.NewInt(g.random.Int64N(1<<ModePinCount)), ModePinCount)
		isActive := g.IsLess(selector, mode, false)
		g.clocks = []rtl.NodeID{clock}
		reset := rtl.Zero
		if seed%2 == 1 {
			g.clocks = append(g.clocks, g.Invert(clock), g.Apply(rtl.And, clock, isActive))
			reset = g.IsEqual(g.Slice(data, g.random.IntN(32), ModePinCount), selector)
		}
		gatedData := g.SelectWord(isActive, data, g.ConstantWord(g.drawValue(), data.Width()))
		neighbours = g.addModule(append(neighbours, gatedData), isActive, reset)
		digest = g.AddWords(digest, g.computeDigest(neighbours))
	}
	g.AddOutput(digest, make([]string, digestWidth)...)
	return g.Finish()
}

// addModule adds logic that reads inputs and changes its state only while isActive is 1, and returns its registers.
// Unless reset is [rtl.Zero], it clears the first register asynchronously.
func (g *generator) addModule(inputs []rtl.Word, isActive, reset rtl.NodeID) (values []rtl.Word) {
	memoryWidth := g.pickWidth()
	g.memory = g.AddMemory("memory", memoryWidth, 1+g.random.IntN(12), []*big.Int{g.drawValue()})
	g.words = inputs
	g.conditions = []rtl.NodeID{rtl.One}
	registers := make([]rtl.WordRegister, moduleRegisterCount)
	for index := range registers {
		registers[index] = g.AddRegister("register", rtl.FlipFlop, g.pickWidth(), g.drawValue())
		values = append(values, registers[index].Value)
	}
	g.words = append(g.words, values...)
	for range moduleOperationCount {
		g.words = append(g.words, g.addOperation(g.pickWidth()))
		g.conditions = append(g.conditions, g.addComparison())
	}
	for index, register := range registers {
		width := register.Value.Width()
		sum := g.AddWords(g.Resize(g.words[len(g.words)-1-index], width, false), g.pickWord(width))
		next := g.SelectWord(g.pickCondition(), sum, g.pickWord(width))
		enable := g.Apply(rtl.And, isActive, g.pickCondition())
		triggers := []rtl.Trigger{g.pickClock()}
		if index == 0 && reset != rtl.Zero {
			next = g.SelectWord(reset, g.ConstantWord(g.drawValue(), width), next)
			enable = g.Apply(rtl.Or, enable, reset)
			triggers = append(triggers, rtl.Trigger{Node: reset, FiresAtStart: true})
		}
		g.ConnectRegister(register, next, enable, triggers...)
	}
	g.WriteMemory(g.memory, rtl.WritePort{
		Trigger: g.pickClock(), Enable: g.Apply(rtl.And, isActive, g.pickCondition()), Address: g.pickWord(4),
		Data: g.pickWord(memoryWidth), Mask: new(big.Int).Lsh(big.NewInt(-1), uint(g.random.IntN(2))),
	})
	return values
}

// addComparison returns a comparison whose operands are often masked or at a boundary, as branches on flags are.
func (g *generator) addComparison() rtl.NodeID {
	width := g.pickWidth()
	operands := []rtl.Word{g.pickWord(width), g.pickWord(width)}
	if g.random.IntN(2) == 0 {
		operands[0] = g.ApplyBitwise(rtl.And, operands[0], g.pickWord(width))
		operands[1] = g.ConstantWord(big.NewInt(g.random.Int64N(2)), width)
	}
	first := g.random.IntN(2)
	if g.random.IntN(3) == 0 {
		return g.IsEqual(operands[first], operands[1-first])
	}
	return g.IsLess(operands[first], operands[1-first], g.random.IntN(2) == 0)
}

// computeDigest returns the exclusive or of words, in digestWidth bits.
func (g *generator) computeDigest(words []rtl.Word) rtl.Word {
	digest := g.ConstantWord(new(big.Int), digestWidth)
	for _, word := range words {
		digest = g.ApplyBitwise(rtl.Xor, digest, g.Resize(word, digestWidth, false))
	}
	return digest
}
