package rtl_test

import (
	"fmt"
	"math/big"
	"math/rand/v2"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

// wordOperation is an operation of the builder, with its result in terms of integers.
type wordOperation struct {
	build   func(g *rtl.Graph, a, b rtl.Word) rtl.Word
	compute func(a, b *big.Int, width int) *big.Int
}

func toSigned(value *big.Int, width int) *big.Int {
	return new(big.Int).Sub(value, new(big.Int).Lsh(big.NewInt(int64(value.Bit(width-1))), uint(width)))
}

func toInteger(condition bool) *big.Int {
	if condition {
		return big.NewInt(1)
	}
	return new(big.Int)
}

// limitShift returns amount, or a smaller amount that also shifts every bit out of width.
func limitShift(amount *big.Int, width int) uint {
	if amount.BitLen() > 16 {
		return uint(width)
	}
	return uint(amount.Uint64())
}

func makeDivision(isSigned, isRemainder bool) wordOperation {
	return wordOperation{
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word {
			quotient, remainder := g.DivideWords(a, b, isSigned)
			return map[bool]rtl.Word{false: quotient, true: remainder}[isRemainder]
		},
		func(a, b *big.Int, width int) *big.Int {
			if b.Sign() == 0 {
				return b
			}
			if isSigned {
				a = toSigned(a, width)
				b = toSigned(b, width)
			}
			quotient, remainder := new(big.Int).QuoRem(a, b, new(big.Int))
			return map[bool]*big.Int{false: quotient, true: remainder}[isRemainder]
		},
	}
}

var wordOperations = map[string]wordOperation{
	"add":      {(*rtl.Graph).AddWords, func(a, b *big.Int, _ int) *big.Int { return new(big.Int).Add(a, b) }},
	"subtract": {(*rtl.Graph).SubtractWords, func(a, b *big.Int, _ int) *big.Int { return new(big.Int).Sub(a, b) }},
	"multiply": {(*rtl.Graph).MultiplyWords, func(a, b *big.Int, _ int) *big.Int { return new(big.Int).Mul(a, b) }},

	"divide": makeDivision(false, false), "signed divide": makeDivision(true, false),
	"remainder": makeDivision(false, true), "signed remainder": makeDivision(true, true),

	"equal": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word { return rtl.NewBit(g.IsEqual(a, b)) },
		func(a, b *big.Int, _ int) *big.Int { return toInteger(a.Cmp(b) == 0) },
	},
	"signed less": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word { return rtl.NewBit(g.IsLess(a, b, true)) },
		func(a, b *big.Int, width int) *big.Int {
			return toInteger(toSigned(a, width).Cmp(toSigned(b, width)) < 0)
		},
	},
	"shift left": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word { return g.ShiftWord(rtl.ShiftLeft, a, b) },
		func(a, b *big.Int, width int) *big.Int { return new(big.Int).Lsh(a, limitShift(b, width)) },
	},
	"signed shift right": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word { return g.ShiftWord(rtl.ShiftRightSigned, a, b) },
		func(a, b *big.Int, width int) *big.Int {
			return new(big.Int).Rsh(toSigned(a, width), limitShift(b, width))
		},
	},
	"rotate sum": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word {
			sum := g.AddWords(g.AddWords(a, b), b)
			amount := a.Width() / 3
			return g.Concatenate(g.Slice(sum, amount, a.Width()-amount), g.Slice(sum, 0, amount))
		},
		func(a, b *big.Int, width int) *big.Int {
			sum := truncate(new(big.Int).Add(a, new(big.Int).Lsh(b, 1)), width)
			return sum.Or(new(big.Int).Rsh(sum, uint(width/3)), new(big.Int).Lsh(sum, uint(width-width/3)))
		},
	},
	"sign extension": {
		func(g *rtl.Graph, a, b rtl.Word) rtl.Word { return g.Resize(g.Concatenate(a, b), 3*a.Width(), true) },
		func(a, b *big.Int, width int) *big.Int {
			return new(big.Int).Add(new(big.Int).Lsh(toSigned(b, width), uint(width)), a)
		},
	},
}

func truncate(value *big.Int, width int) *big.Int {
	return new(big.Int).Mod(value, new(big.Int).Lsh(big.NewInt(1), uint(width)))
}

// drawOperand favors small values and long runs of ones, which reach shift ranges and carries.
func drawOperand(random *rand.Rand, width int) *big.Int {
	value := new(big.Int)
	for index := range []int{0, 2, 7, width, width}[random.IntN(5)] {
		value.SetBit(value, index, random.UintN(2))
	}
	if random.IntN(4) == 0 {
		value.Not(value)
	}
	return truncate(value, width)
}

func TestWordOperationsMatchIntegers(t *testing.T) {
	for name, operation := range wordOperations {
		for _, width := range []int{1, 7, 32, 63, 64, 65, 128, 130} {
			t.Run(fmt.Sprint(name, " ", width), func(t *testing.T) {
				builder := rtl.NewBuilder(name)
				a := builder.AddInput(make([]string, width)...)
				b := builder.AddInput(make([]string, width)...)
				result := operation.build(builder.Graph, a, b)
				builder.AddOutput(result, make([]string, result.Width())...)
				for _, stage := range passes.Optimize(builder.Finish()) {
					checkOperation(t, stage, operation, width)
				}
			})
		}
	}
}

func checkOperation(t *testing.T, stage passes.Stage, operation wordOperation, width int) {
	random := rand.New(rand.NewPCG(1, uint64(width)))
	model := rtltest.NewModel(stage.Design)
	outputCount := len(stage.Design.Pins.Outputs)
	for range 60 {
		a := drawOperand(random, width)
		b := drawOperand(random, width)
		inputs := table.NewBits(2 * width)
		for index := range width {
			inputs.Put(index, a.Bit(index) == 1)
			inputs.Put(width+index, b.Bit(index) == 1)
		}
		outputs, _ := model.Step(inputs)
		actual := new(big.Int)
		for index, word := range outputs {
			actual.Or(actual, new(big.Int).Lsh(new(big.Int).SetUint64(word), uint(64*index)))
		}
		if expected := truncate(operation.compute(a, b, width), outputCount); actual.Cmp(expected) != 0 {
			t.Fatalf("after %s, the operands %#x and %#x give %#x, expected %#x", stage.Pass, a, b, actual, expected)
		}
	}
}

func TestOptimizeRemovesRedundantNodes(t *testing.T) {
	builder := rtl.NewBuilder("rotate")
	x := builder.AddInput(make([]string, 32)...)
	rotate := func() rtl.Word { return builder.Concatenate(builder.Slice(x, 7, 25), builder.Slice(x, 0, 7)) }
	unused := builder.AddRegister("unused", rtl.FlipFlop, 32, new(big.Int))
	builder.ConnectRegister(unused, builder.AddWords(unused.Value, x), rtl.One, rtl.Trigger{Node: builder.GetSign(x)})
	builder.AddOutput(builder.ApplyBitwise(rtl.And, rotate(), rotate()), make([]string, 32)...)
	stages := passes.Optimize(builder.Finish())
	design := stages[len(stages)-1].Design
	output := design.Nodes[design.Outputs[0]]
	// The rotation ignores the other bits of the word of input pins, so it needs no mask.
	if count := design.CountOperations(); count != 1 || output.Op != rtl.RotateRight32 || design.HasState() {
		t.Errorf("%d operations and %d registers remain, and the output is %v; expected 1, 0 and a rotation",
			count, len(design.Registers), output.Op)
	}
}
