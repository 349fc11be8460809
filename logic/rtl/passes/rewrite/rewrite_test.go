package rewrite_test

import (
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/rewrite"
	"gatecraft/logic/rtl/rtltest"
)

func TestGatesFindsSmallerLogic(t *testing.T) {
	// Each function takes the pins p1 to p3.
	for expected, build := range map[string]func(b *rtltest.GateBuilder, x, y, z rtl.NodeID) rtl.NodeID{
		"xor(p1, p2)": func(b *rtltest.GateBuilder, x, y, _ rtl.NodeID) rtl.NodeID { return b.AddXor(x, y) },
		"mux(p1, p2, p3)": func(b *rtltest.GateBuilder, x, y, z rtl.NodeID) rtl.NodeID {
			return b.AddMuxes(x, rtltest.Bus{y}, rtltest.Bus{z})[0]
		},
		"and(or(p2, p3), p1)": func(b *rtltest.GateBuilder, x, y, z rtl.NodeID) rtl.NodeID {
			return b.AddNand(b.AddNand(x, y), b.AddNand(x, z))
		},
		"p1": func(b *rtltest.GateBuilder, x, y, _ rtl.NodeID) rtl.NodeID {
			return b.AddNand(b.AddNand(x, y), b.AddNand(x, b.Invert(y)))
		},
		"mux(xor(p1, p2), p3, p2)": func(b *rtltest.GateBuilder, x, y, z rtl.NodeID) rtl.NodeID {
			return b.Apply(rtl.Or, b.AddNand(b.AddNand(x, y), b.AddNand(x, z)), b.Apply(rtl.And, y, z))
		},
	} {
		b := rtltest.NewGateBuilder()
		pins := b.AddInputs(3)
		b.AddOutputs(build(b, pins[0], pins[1], pins[2]))
		source := b.Finish()
		design := rewrite.Gates(source)
		rtltest.CheckSameOutputs(t, source, design)
		if actual := rtltest.FormatNode(design, design.Outputs[0]); actual != expected {
			t.Errorf("output is %s, expected %s", actual, expected)
		}
	}
}

func TestGatesFindsXorOfLargerExpressions(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(6)
	first := b.Apply(rtl.And, pins[0], b.Apply(rtl.Or, pins[1], pins[2]))
	second := b.Apply(rtl.And, pins[3], b.Apply(rtl.Or, pins[4], pins[5]))
	b.AddOutputs(b.AddXor(first, second))
	design := rewrite.Gates(b.Finish())
	const expected = "xor(and(or(p2, p3), p1), and(or(p5, p6), p4))"
	if actual := rtltest.FormatNode(design, design.Outputs[0]); actual != expected {
		t.Errorf("output is %s, expected %s", actual, expected)
	}
}

// buildRedundantRegisters returns a design whose flip-flops are a toggle, its copy, its opposite, one that stays 0,
// and a toggle on the other edge of the clock.
func buildRedundantRegisters() *rtl.Design {
	b := rtltest.NewGateBuilder()
	toggle := b.AddInputs(1)[0]
	q := b.AddFlipFlops(5, 0b00100)
	b.ConnectFlipFlops(q[:4], rtltest.Bus{
		b.Apply(rtl.Xor, q[0], toggle), b.Apply(rtl.Xor, q[1], toggle), b.Apply(rtl.Xor, q[2], toggle),
		b.Apply(rtl.And, q[3], toggle),
	}, b.Clock)
	b.ConnectFlipFlops(q[4:], rtltest.Bus{b.Apply(rtl.Xor, q[4], toggle)}, b.Invert(b.Clock))
	b.AddOutputs(q...)
	return b.Finish()
}

func TestRegistersMergesEqualOppositeAndConstantOnes(t *testing.T) {
	source := buildRedundantRegisters()
	design := rewrite.Registers(source)
	rtltest.CheckSameOutputs(t, source, design)
	if len(design.Registers) != 2 {
		t.Fatalf("%d registers, expected 2", len(design.Registers))
	}
	exported := design.ExportSnapshot(rtl.Snapshot{Registers: []uint64{1, 0}})
	if expected := []uint64{1, 1, 0, 0, 0}; !slices.Equal(exported.Registers, expected) {
		t.Errorf("exported registers %v, expected %v", exported.Registers, expected)
	}
	// A design that has dropped the copy and the opposite exports their initial values.
	imported := design.ImportSnapshot(rtl.Snapshot{Registers: []uint64{1, 0, 1, 0, 1}})
	if expected := []uint64{1, 1}; !slices.Equal(imported.Registers, expected) {
		t.Errorf("imported registers %v, expected %v", imported.Registers, expected)
	}
}

func TestRegistersKeepsAllOfArbitraryState(t *testing.T) {
	source := buildRedundantRegisters()
	source.HasArbitraryState = true
	if count := len(rewrite.Registers(source).Registers); count != 5 {
		t.Errorf("%d registers, expected 5", count)
	}
}
