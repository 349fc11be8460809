package polarity_test

import (
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/polarity"
	"gatecraft/logic/rtl/rtltest"
)

func TestChooseTurnsNandsIntoAndsAndOr(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(4)
	b.AddOutputs(b.AddNand(b.AddNand(pins[0], pins[1]), b.AddNand(pins[2], pins[3])))
	design := polarity.Choose(b.Finish())
	const expected = "or(and(p1, p2), and(p3, p4))"
	if actual := rtltest.FormatNode(design, design.Outputs[0]); actual != expected {
		t.Errorf("output is %s, expected %s", actual, expected)
	}
}

func TestChooseStoresOppositeInFlipFlop(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(3)
	q := b.AddFlipFlops(1, 0)
	b.ConnectFlipFlops(q, rtltest.Bus{b.AddNand(pins[0], pins[1])}, b.Clock)
	b.AddOutputs(b.Apply(rtl.And, b.Invert(q[0]), pins[2]))
	source := b.Finish()
	design := polarity.Choose(source)
	rtltest.CheckSameOutputs(t, source, design)
	actual := []string{rtltest.FormatNode(design, design.Registers[0].Next), rtltest.FormatNode(design, design.Outputs[0])}
	if expected := []string{"and(p1, p2)", "and(p3, r0)"}; !slices.Equal(actual, expected) {
		t.Errorf("next value and output are %q, expected %q", actual, expected)
	}
	if exported := design.ExportSnapshot(rtl.Snapshot{Registers: []uint64{0}}); exported.Registers[0] != 1 {
		t.Errorf("a stored 0 is exported as %d, expected 1", exported.Registers[0])
	}
}
