package rtltest

import (
	"math/big"
	"math/rand/v2"

	"gatecraft/logic/rtl"
)

// InputCount is the number of input pins of a random design. The first pins are its clocks.
const InputCount = 70

var widths = []int{1, 1, 3, 8, 16, 32, 32, 64, 70}

type generator struct {
	*rtl.Builder
	random *rand.Rand
	// words can be operands. conditions are reused, so that multiplexers and registers share them.
	words      []rtl.Word
	conditions []rtl.NodeID
	clocks     []rtl.NodeID
	memory     rtl.WordMemory
}

// GenerateDesign returns the random design of seed. One seed in three gives a design with a single clock, and the
// others add derived clocks, asynchronous resets, latches and feedback.
func GenerateDesign(seed uint64) *rtl.Design {
	g := &generator{Builder: rtl.NewBuilder("random"), random: rand.New(rand.NewPCG(seed, 0))}
	isSynchronous := seed%3 == 0
	g.clocks = []rtl.NodeID{g.AddInput("").Bit()}
	g.words = []rtl.Word{g.AddInput(make([]string, InputCount-1)...)}
	g.conditions = []rtl.NodeID{rtl.One}
	memoryWidth := g.pickWidth()
	g.memory = g.AddMemory("memory", memoryWidth, 1+g.random.IntN(12), []*big.Int{g.drawValue()})

	kinds := make([]rtl.RegisterKind, 12)
	registers := make([]rtl.WordRegister, len(kinds))
	for index := range registers {
		kinds[index] = rtl.FlipFlop
		if !isSynchronous && index >= 10 {
			kinds[index] = rtl.RegisterKind(index - 10)
		}
		registers[index] = g.AddRegister("register", kinds[index], g.pickWidth(), g.drawValue())
		g.words = append(g.words, registers[index].Value)
	}
	for range 80 {
		g.words = append(g.words, g.addOperation(g.pickWidth()))
	}
	if !isSynchronous {
		g.clocks = append(g.clocks, g.Invert(g.clocks[0]), g.Apply(rtl.And, g.clocks[0], g.pickWord(1).Bit()))
		g.clocks = append(g.clocks, g.GetSign(registers[0].Value))
	}
	for index, register := range registers {
		g.connectRegister(register, kinds[index], isSynchronous)
	}
	for _, mask := range []*big.Int{big.NewInt(-1), g.drawValue()} {
		g.WriteMemory(g.memory, rtl.WritePort{
			Trigger: g.pickClock(), Enable: g.pickCondition(), Address: g.pickWord(4), Data: g.pickWord(memoryWidth),
			Mask: new(big.Int).Mod(mask, new(big.Int).Lsh(big.NewInt(1), 128)),
		})
	}
	for range 8 {
		width := g.pickWidth()
		g.AddOutput(g.pickWord(width), make([]string, width)...)
	}
	return g.Finish()
}

func (g *generator) pickWidth() int { return widths[g.random.IntN(len(widths))] }

func (g *generator) drawValue() *big.Int {
	return new(big.Int).SetUint64(g.random.Uint64() >> g.random.IntN(65))
}

func (g *generator) pickWord(width int) rtl.Word {
	word := g.words[g.random.IntN(len(g.words))]
	switch g.random.IntN(8) {
	case 0:
		return g.ConstantWord(g.drawValue(), width)
	case 1, 2:
		return g.Slice(word, g.random.IntN(word.Width()), width)
	}
	return g.Resize(word, width, g.random.IntN(4) == 0)
}

func (g *generator) pickCondition() rtl.NodeID {
	if g.random.IntN(8) == 0 {
		g.conditions = append(g.conditions, g.pickWord(1).Bit())
	}
	return g.conditions[g.random.IntN(len(g.conditions))]
}

func (g *generator) pickClock() rtl.Trigger {
	return rtl.Trigger{Node: g.clocks[g.random.IntN(len(g.clocks))]}
}

func (g *generator) addOperation(width int) rtl.Word {
	a := g.pickWord(width)
	b := g.pickWord(width)
	switch choice := g.random.IntN(18); choice {
	case 0, 1, 2:
		return g.ApplyBitwise(rtl.And+rtl.Op(choice), a, b)
	case 3, 4, 5:
		return g.ShiftWord(rtl.ShiftLeft+rtl.Op(choice-3), a, g.pickWord(7))
	case 6:
		return g.AddWords(a, b)
	case 7:
		return g.SubtractWords(a, g.MultiplyWords(a, b))
	case 8:
		quotient, remainder := g.DivideWords(g.pickWord(8), g.pickWord(8), true)
		return g.Concatenate(quotient, remainder)
	case 9:
		return g.Concatenate(rtl.NewBit(g.IsLess(a, b, true)), rtl.NewBit(g.ComputeParity(a)), g.InvertWord(b))
	case 10:
		word := g.pickWord(32)
		return g.Concatenate(g.Slice(word, 5, 27), g.Slice(word, 0, 5))
	case 11, 12:
		return g.ReadMemory(g.memory, g.pickWord(4))
	case 13:
		return g.SelectWord(g.IsEqual(g.pickWord(2), g.pickWord(2)), a, b)
	}
	return g.SelectWord(g.pickCondition(), a, b)
}

func (g *generator) connectRegister(register rtl.WordRegister, kind rtl.RegisterKind, isSynchronous bool) {
	next := g.pickWord(register.Value.Width())
	switch {
	case kind == rtl.Feedback:
		g.ConnectRegister(register, next, rtl.One)
	case kind == rtl.Latch:
		g.ConnectRegister(register, next, g.pickCondition())
	case !isSynchronous && g.random.IntN(3) == 0:
		reset := g.pickWord(1).Bit()
		next = g.SelectWord(reset, g.ConstantWord(g.drawValue(), next.Width()), next)
		g.ConnectRegister(register, next, rtl.One, g.pickClock(), rtl.Trigger{Node: reset, FiresAtStart: true})
	default:
		g.ConnectRegister(register, next, g.pickCondition(), g.pickClock())
	}
}
