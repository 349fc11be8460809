package enables_test

import (
	"slices"
	"testing"

	"gatecraft/logic/rtl/passes/enables"
	"gatecraft/logic/rtl/rtltest"
)

func TestExtractTurnsHoldingMuxesIntoEnable(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(3)
	q := b.AddFlipFlops(1, 0)
	b.ConnectFlipFlops(q, rtltest.Bus{b.Select(pins[0], b.Select(pins[1], q[0], pins[2]), q[0])}, b.Clock)
	b.AddOutputs(q...)
	source := b.Finish()
	design := enables.Extract(source)
	rtltest.CheckSameOutputs(t, source, design)
	register := design.Registers[0]
	actual := []string{rtltest.FormatNode(design, register.Enable), rtltest.FormatNode(design, register.Next)}
	if expected := []string{"and(not(p2), p1)", "p3"}; !slices.Equal(actual, expected) {
		t.Errorf("enable and next value are %q, expected %q", actual, expected)
	}
}
