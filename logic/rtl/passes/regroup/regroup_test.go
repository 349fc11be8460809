package regroup_test

import (
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/regroup"
	"gatecraft/logic/rtl/passes/rewrite"
	"gatecraft/logic/rtl/rtltest"
)

// finishAndRegroup regroups the design of b, and checks its outputs and the widths of its registers.
func finishAndRegroup(t *testing.T, b *rtltest.GateBuilder, expectedWidths ...int) *rtl.Design {
	t.Helper()
	source := b.Finish()
	design := regroup.Apply(rewrite.Gates(source))
	rtltest.CheckSameOutputs(t, source, design)
	if widths := rtltest.ListWidths(design); !slices.Equal(widths, expectedWidths) {
		t.Fatalf("registers have %v bits, expected %v", widths, expectedWidths)
	}
	return design
}

func checkNode(t *testing.T, design *rtl.Design, id rtl.NodeID, expected string) {
	t.Helper()
	if actual := rtltest.FormatNode(design, id); actual != expected {
		t.Errorf("node is %s, expected %s", actual, expected)
	}
}

func TestApplyPacksRegisterAndItsMultiplexers(t *testing.T) {
	b := rtltest.NewGateBuilder()
	load := b.AddInputs(1)[0]
	q := b.AddFlipFlops(16, 0x1234)
	b.ConnectFlipFlops(q, b.AddMuxes(load, b.AddInputs(16), q), b.Clock)
	b.AddOutputs(q...)
	design := finishAndRegroup(t, b, 16)
	checkNode(t, design, design.Registers[0].Next, "and(0xffff, mux(p1, shift-right(in, 0x2), r0))")
	checkNode(t, design, design.Outputs[0], "r0")
	exported := design.ExportSnapshot(rtl.Snapshot{Registers: []uint64{0x8001}})
	if expected := []uint64{1, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 1}; !slices.Equal(exported.Registers, expected) {
		t.Errorf("exported registers %v, expected %v", exported.Registers, expected)
	}
}

func TestApplyPacksShiftRegisterDeclaredOutOfOrder(t *testing.T) {
	b := rtltest.NewGateBuilder()
	stages := b.AddInputs(1)
	q := b.AddFlipFlops(32, 0)
	for index := range q {
		stages = append(stages, q[index*7%len(q)])
	}
	b.ConnectFlipFlops(stages[1:], stages, b.Clock)
	b.AddOutputs(stages[len(q)])
	design := finishAndRegroup(t, b, 32)
	checkNode(t, design, design.Registers[0].Next, "or(p1, shift-left(and(0x7fffffff, r0), 0x1))")
}

func TestApplyMakesAdditionOfCarryChain(t *testing.T) {
	for name, addAddend := range map[string]func(*rtltest.GateBuilder) rtltest.Bus{
		"accumulator": func(b *rtltest.GateBuilder) rtltest.Bus { return b.AddInputs(32) },
		"counter":     func(*rtltest.GateBuilder) rtltest.Bus { return make(rtltest.Bus, 32) },
	} {
		t.Run(name, func(t *testing.T) {
			b := rtltest.NewGateBuilder()
			carryIn := b.AddInputs(1)[0]
			q := b.AddFlipFlops(32, 0xffffffe0)
			sum, _ := b.AddAdder(q, addAddend(b), carryIn)
			b.ConnectFlipFlops(q, sum, b.Clock)
			b.AddOutputs(q...)
			design := finishAndRegroup(t, b, 32)
			if count := design.CountOperations(); count > 30 || rtltest.CountNodes(design, rtl.Add) == 0 {
				t.Errorf("%d operations, expected at most 30 with an addition among them", count)
			}
		})
	}
}

func TestApplyReducesBitsOfOneWord(t *testing.T) {
	for op, expected := range map[rtl.Op]string{
		rtl.And: "equal(0x1fa, and(0x1fe, in))",
		rtl.Xor: "not(parity(and(0x1fe, in)))",
	} {
		b := rtltest.NewGateBuilder()
		pins := b.AddInputs(8)
		pins[1] = b.Invert(pins[1])
		reduced := pins[0]
		for _, pin := range pins[1:] {
			reduced = b.Apply(op, reduced, pin)
		}
		b.AddOutputs(reduced)
		design := finishAndRegroup(t, b)
		checkNode(t, design, design.Outputs[0], expected)
	}
}

func TestApplyGivesEachCopyOfModuleOneLane(t *testing.T) {
	const copyCount = 24
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(2)
	for index := range uint64(copyCount) {
		q := b.AddFlipFlops(3, index)
		mixed := b.Apply(rtl.Xor, q[0], pins[0])
		next := rtltest.Bus{b.AddNand(mixed, q[2]), b.Apply(rtl.Xor, mixed, q[2]), b.AddMuxes(pins[1], q[1:2], q[:1])[0]}
		b.ConnectFlipFlops(q, next, b.Clock)
		b.AddOutputs(q[2])
	}
	finishAndRegroup(t, b, copyCount, copyCount, copyCount)
}

func TestApplyKeepsRegistersOfTwoClocksApart(t *testing.T) {
	b := rtltest.NewGateBuilder()
	data := b.AddInputs(16)
	q := b.AddFlipFlops(16, 0)
	b.ConnectFlipFlops(q[:8], data, b.Clock)
	b.ConnectFlipFlops(q[8:], data[8:], b.Invert(b.Clock))
	b.AddOutputs(q...)
	finishAndRegroup(t, b, 8, 8)
}

func TestApplyLeavesBitsThatAreReadSingly(t *testing.T) {
	b := rtltest.NewGateBuilder()
	pins := b.AddInputs(3)
	q := b.AddFlipFlops(3, 0)
	b.ConnectFlipFlops(q, rtltest.Bus{b.AddNand(pins[0], q[1]), b.AddXor(pins[2], q[2]), pins[1]}, b.Clock)
	b.AddOutputs(b.AddMuxes(q[0], q[1:2], q[2:])...)
	finishAndRegroup(t, b, 1, 1, 1)
}
