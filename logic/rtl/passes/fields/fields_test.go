package fields_test

import (
	"math/big"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/fields"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/logic/table"
)

// expression builds a word from two inputs of 64 bits.
type expression func(b *rtl.Builder, x, y rtl.Word) rtl.Word

// simplifyExpression returns the simplified design of build, which it compares with the original on random inputs.
func simplifyExpression(t *testing.T, build expression) *rtl.Design {
	t.Helper()
	b := rtl.NewBuilder("fields")
	x := b.AddInput(make([]string, 64)...)
	y := b.AddInput(make([]string, 64)...)
	result := build(b, x, y)
	b.AddOutput(result, make([]string, result.Width())...)
	source := b.Finish()
	simplified := fields.Simplify(rtl.DropUnseen(rtl.MergeDuplicates(source, true)))
	random := rand.New(rand.NewPCG(1, 2))
	for range 32 {
		inputs := table.Bits{random.Uint64(), random.Uint64()}
		expected, _ := rtltest.NewModel(source).Step(inputs)
		if actual, _ := rtltest.NewModel(simplified).Step(inputs); !slices.Equal(actual, expected) {
			t.Fatalf("inputs %x give %x, expected %x", inputs, actual, expected)
		}
	}
	return simplified
}

func TestSimplifyReducesOperations(t *testing.T) {
	for name, testCase := range map[string]struct {
		build    expression
		maxCount int
	}{
		"sign extension": {func(b *rtl.Builder, x, _ rtl.Word) rtl.Word { return b.Resize(b.Slice(x, 8, 12), 32, true) }, 3},
		"slice of a concatenation": {func(b *rtl.Builder, x, y rtl.Word) rtl.Word {
			return b.Slice(b.Concatenate(b.Slice(x, 4, 16), b.Slice(y, 8, 16)), 18, 4)
		}, 2},
		"equal fields": {func(b *rtl.Builder, x, y rtl.Word) rtl.Word {
			return b.ApplyBitwise(rtl.Xor, b.Slice(x, 4, 8), b.Slice(y, 4, 8))
		}, 3},
		"transposed matrix": {func(b *rtl.Builder, x, y rtl.Word) rtl.Word {
			var rows, columns []rtl.Word
			for index := range 5 {
				rows = append(rows, b.SelectWord(b.Slice(y, index, 1).Bit(), b.Slice(x, 5*index, 5), b.Slice(y, 8, 5)))
			}
			sum := b.ConstantWord(new(big.Int), 5)
			for index := range 5 {
				columns = columns[:0]
				for _, row := range rows {
					columns = append(columns, b.Slice(row, index, 1))
				}
				sum = b.AddWords(b.MultiplyWords(sum, rows[0]), b.Concatenate(columns...))
			}
			return sum
		}, 70},
		"fields with one shift": {func(b *rtl.Builder, x, _ rtl.Word) rtl.Word {
			return b.Concatenate(b.Slice(x, 4, 4), b.ConstantWord(new(big.Int), 4), b.Slice(x, 12, 4))
		}, 2},
	} {
		t.Run(name, func(t *testing.T) {
			if count := simplifyExpression(t, testCase.build).CountOperations(); count > testCase.maxCount {
				t.Errorf("%d operations, expected at most %d", count, testCase.maxCount)
			}
		})
	}
}

// buildRandomFields returns a concatenation of random slices, extensions and comparisons of x and y.
func buildRandomFields(b *rtl.Builder, random *rand.Rand, x, y rtl.Word) rtl.Word {
	words := []rtl.Word{x, y}
	pickWord := func(width int) rtl.Word {
		word := words[random.IntN(len(words))]
		return b.Slice(word, random.IntN(min(word.Width(), 3))*random.IntN(word.Width()), width)
	}
	for range 12 {
		width := []int{1, 1, 2, 5, 16, 33, 64}[random.IntN(7)]
		first := pickWord(width)
		second := pickWord(width)
		bit := pickWord(1)
		constant := b.ConstantWord(big.NewInt(random.Int64N(8)), 3)
		words = append(words, []rtl.Word{
			b.Concatenate(first, pickWord(3), second),
			b.Resize(first, width+random.IntN(40), true),
			b.ApplyBitwise(rtl.And+rtl.Op(random.IntN(3)), first, second),
			b.ApplyBitwise(rtl.And, b.Replicate(bit.Bit(), width), second),
			b.Concatenate(first, b.Replicate(bit.Bit(), 7)),
			rtl.NewBit(b.IsEqual(b.Concatenate(bit, pickWord(1), pickWord(1)), constant)),
			b.MultiplyWords(first, b.Resize(constant, width, false)),
		}[random.IntN(7)])
	}
	return b.Concatenate(words[len(words)-4:]...)
}

func TestSimplifyKeepsRandomFields(t *testing.T) {
	for seed := range uint64(1000) {
		random := rand.New(rand.NewPCG(seed, 0))
		simplifyExpression(t, func(b *rtl.Builder, x, y rtl.Word) rtl.Word { return buildRandomFields(b, random, x, y) })
	}
}
