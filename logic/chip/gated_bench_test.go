package chip_test

import (
	"fmt"
	"math/rand/v2"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/world"
)

// makeMultiplier returns an array multiplier of blocks with two operands of width bits, and a flip-flop beside it.
// Its last two pins are the flip-flop's data and its clock, which the data gates if isGated.
func makeMultiplier(width int, isGated bool) *chip.Def {
	def, pins := newDefinition(2*width + 2)
	def.Packed = true
	low := appendGate(def, chip.Join)
	sums := make([]chip.Net, 2*width)
	for bit := range sums {
		sums[bit] = low
	}
	for row := range width {
		carry := low
		for column := range width {
			product := appendGate(def, chip.And, pins[column], pins[width+row])
			sum := sums[row+column]
			half := appendGate(def, chip.Xor, product, sum)
			sums[row+column] = appendGate(def, chip.Xor, half, carry)
			carry = appendGate(def, chip.Or, appendGate(def, chip.And, product, sum), appendGate(def, chip.And, half, carry))
		}
		sums[row+width] = carry
	}
	data, clock := pins[2*width], pins[2*width+1]
	if isGated {
		clock = appendGate(def, chip.And, data, clock)
	}
	for _, net := range append(sums, appendGate(def, chip.FlipFlop, data, clock)) {
		def.Outputs = append(def.Outputs, chip.Output{Net: net})
	}
	return def
}

// BenchmarkBlockMultiplier times a cycle of three ticks: new operands, and both edges of the clock.
func BenchmarkBlockMultiplier(b *testing.B) {
	const width = 31
	const clock = 1 << (2*width + 1)
	for _, isGated := range []bool{false, true} {
		b.Run(fmt.Sprint("gated=", isGated), func(b *testing.B) {
			program, err := chip.Compile(makeMultiplier(width, isGated), chip.Options{IsPlaced: true})
			if err != nil {
				b.Fatal(err)
			}
			c := placedCopy{Copies: program.Place(make([]world.ChipState, 1))}
			random := rand.New(rand.NewPCG(1, 1))
			for b.Loop() {
				pins := random.Uint64N(clock)
				product := (pins % (1 << width)) * (pins >> width % (1 << width))
				if actual := c.tick(pins) % (1 << (2 * width)); actual != product {
					b.Fatalf("the pins %#x gave the product %#x, expected %#x", pins, actual, product)
				}
				c.tick(pins | clock)
				c.tick(pins)
			}
			b.ReportMetric(float64(c.work)/float64(b.N), "work/op")
		})
	}
}
