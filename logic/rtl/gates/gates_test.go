package gates_test

import (
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/gates"
	"gatecraft/logic/rtl/rtltest"
)

func TestLiftGivesEqualLogicOneGate(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(2)
	nand := b.AddNand(pins[0], pins[1])
	orOfInverses := b.Apply(rtl.Or, b.Invert(pins[1]), b.Invert(pins[0]))
	contradiction := b.Apply(rtl.And, nand, b.Invert(orOfInverses))
	literals := gates.Lift(b.Finish()).Literals
	if literals[nand] != literals[orOfInverses] || !literals[nand].IsInverted() || literals[contradiction] != gates.False {
		t.Errorf("literals %d, %d and %d, expected the same inverted one twice and then 0",
			literals[nand], literals[orOfInverses], literals[contradiction])
	}
}

func TestLowerMovesAdjacentBitsWithOneShift(t *testing.T) {
	b := rtltest.NewGateBuilder()
	b.AddOutputs(b.AddInputs(8)[2:]...)
	design := gates.Lower(gates.Lift(b.Finish()))
	const expected = "and(0x3f, shift-right(in, 0x3))"
	if actual := rtltest.FormatNode(design, design.Outputs[0]); actual != expected {
		t.Errorf("output is %s, expected %s", actual, expected)
	}
}

func TestLiftAndLowerKeepOutputs(t *testing.T) {
	for seed := range uint64(4) {
		for _, design := range []*rtl.Design{rtltest.GenerateDesign(3 * seed), rtltest.GenerateGateDesign(seed)} {
			rtltest.CheckSameOutputs(t, design, gates.Lower(gates.Lift(design)))
		}
	}
}
