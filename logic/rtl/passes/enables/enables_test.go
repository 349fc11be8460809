package enables_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/enables"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

const wordWidth = 8

// fixture builds a flip-flop and a write port from a clock and a word of further inputs.
type fixture struct {
	*rtl.Builder
	clock rtl.Trigger
	input rtl.Word
}

func newFixture() fixture {
	b := rtl.NewBuilder("enables")
	clock := rtl.Trigger{Node: b.AddInput("clock").Bit()}
	return fixture{b, clock, b.AddInput(make([]string, 63)...)}
}

// finishDesign returns the design in which both sinks take next while enable is 1.
func (f fixture) finishDesign(next rtl.Word, enable rtl.NodeID) *rtl.Design {
	register := f.AddRegister("register", rtl.FlipFlop, wordWidth, new(big.Int))
	f.ConnectRegister(register, next, enable, f.clock)
	memory := f.AddMemory("memory", wordWidth, 2, nil)
	f.WriteMemory(memory, rtl.WritePort{
		Trigger: f.clock, Enable: enable, Address: f.Slice(f.input, 62, 1), Data: next, Mask: big.NewInt(255),
	})
	f.AddOutput(f.Concatenate(register.Value, f.ReadMemory(memory, rtl.NewBit(rtl.One))), make([]string, 2*wordWidth)...)
	return rtl.DropUnseen(rtl.MergeDuplicates(f.Finish(), true))
}

func TestInlineRestoresHoldArms(t *testing.T) {
	f := newFixture()
	isSelected := f.Slice(f.input, 0, 1).Bit()
	isLoading := f.Slice(f.input, 1, 1).Bit()
	first := f.Slice(f.input, 8, wordWidth)
	loaded := f.SelectWord(isLoading, f.Slice(f.input, 16, wordWidth), f.ConstantWord(new(big.Int), wordWidth))
	holds := f.Apply(rtl.And, isSelected, f.Invert(isLoading))
	design := enables.Inline(f.finishDesign(f.SelectWord(isSelected, loaded, first), f.Invert(holds)))

	register := design.Registers[0]
	inner := design.Nodes[design.Nodes[register.Next].B]
	if register.Enable != rtl.One || design.Nodes[inner.C].Op != rtl.State {
		t.Errorf("the flip-flop has the enable n%d and the inner multiplexer %+v, expected n1 and a hold arm",
			register.Enable, inner)
	}
	if arm := design.Nodes[design.Nodes[design.MemoryWrites[0].Data].B]; arm.Op == rtl.Mux {
		t.Errorf("the write port still has the multiplexer %+v", arm)
	}
}

func (f fixture) drawCondition(random *rand.Rand, depth int) rtl.NodeID {
	if depth == 0 {
		state := f.Slice(f.input, 2*random.IntN(2), 2)
		return []rtl.NodeID{
			f.Slice(f.input, random.IntN(6), 1).Bit(), f.Invert(f.IsZero(state)),
			f.IsEqual(state, f.ConstantWord(big.NewInt(random.Int64N(4)), 2)),
		}[random.IntN(3)]
	}
	return f.Apply(rtl.And+rtl.Op(random.IntN(3)), f.drawCondition(random, 0), f.drawCondition(random, depth-1))
}

// drawTree returns a random tree of multiplexers below path, and an enable that is 0 for some of its leaves.
func (f fixture) drawTree(random *rand.Rand, depth int, path rtl.NodeID) (value rtl.Word, enable rtl.NodeID) {
	if depth == 0 {
		holds := []rtl.NodeID{rtl.Zero, path, f.Apply(rtl.And, path, f.drawCondition(random, 0))}[random.IntN(3)]
		enable = f.Invert(holds)
		return f.Slice(f.input, 8+random.IntN(40), wordWidth), enable
	}
	condition := f.drawCondition(random, random.IntN(2))
	ifTrue, trueEnable := f.drawTree(random, random.IntN(depth), f.Apply(rtl.And, path, condition))
	ifFalse, falseEnable := f.drawTree(random, depth-1, f.Apply(rtl.And, path, f.Invert(condition)))
	return f.SelectWord(condition, ifTrue, ifFalse), f.Apply(rtl.And, trueEnable, falseEnable)
}

func TestInlineKeepsRandomTrees(t *testing.T) {
	for seed := range uint64(300) {
		random := rand.New(rand.NewPCG(seed, 0))
		f := newFixture()
		source := f.finishDesign(f.drawTree(random, 4, rtl.One))
		model := rtltest.NewModel(source)
		inlinedModel := rtltest.NewModel(enables.Inline(source))
		for step := range uint64(128) {
			inputs := table.Bits{random.Uint64()<<1 | step&1}
			expected, _ := model.Step(inputs)
			if actual, _ := inlinedModel.Step(inputs); !slices.Equal(actual, expected) {
				t.Fatalf("seed %d, step %d: outputs %x, expected %x", seed, step, actual, expected)
			}
		}
	}
}
