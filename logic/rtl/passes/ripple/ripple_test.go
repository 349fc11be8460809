package ripple_test

import (
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/ripple"
	"gatecraft/logic/rtl/rtltest"
)

// buildLookaheadAdder returns a Kogge-Stone adder of 16 bits. Unless wrongBit is -1, the last level of its
// lookahead logic leaves out the propagation into that bit.
func buildLookaheadAdder(wrongBit int) *rtl.Design {
	const width = 16
	b := rtltest.NewGateBuilder()
	x, y := b.AddInputs(width), b.AddInputs(width)
	var partialSums, generates rtltest.Bus
	for index := range width {
		partialSums = append(partialSums, b.Apply(rtl.Xor, x[index], y[index]))
		generates = append(generates, b.Apply(rtl.And, x[index], y[index]))
	}
	propagates := slices.Clone(partialSums)
	for distance := 1; distance < width; distance *= 2 {
		for index := width - 1; index >= distance; index-- {
			if index != wrongBit || 2*distance < width {
				passed := b.Apply(rtl.And, propagates[index], generates[index-distance])
				generates[index] = b.Apply(rtl.Or, generates[index], passed)
			}
			propagates[index] = b.Apply(rtl.And, propagates[index], propagates[index-distance])
		}
	}
	b.AddOutputs(partialSums[0])
	for index := 1; index < width; index++ {
		b.AddOutputs(b.Apply(rtl.Xor, partialSums[index], generates[index-1]))
	}
	return b.Finish()
}

func TestApplyMakesOneMuxOfEachCarry(t *testing.T) {
	// The first carry is an And, and the last is unused. A wrong carry ends the chain.
	for wrongBit, expected := range map[int]int{-1: 14, 12: 11} {
		source := buildLookaheadAdder(wrongBit)
		design := ripple.Apply(source)
		rtltest.CheckSameOutputs(t, source, design)
		if count := rtltest.CountNodes(design, rtl.Mux); count != expected {
			t.Errorf("wrong bit %d: %d multiplexers, expected %d", wrongBit, count, expected)
		}
	}
}
