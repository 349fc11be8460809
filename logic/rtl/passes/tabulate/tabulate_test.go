package tabulate_test

import (
	"math/bits"
	"slices"
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/passes/tabulate"
	"gatecraft/logic/rtl/rtltest"
)

// buildStateMachine returns a design of stateBits flip-flops that goes from each state s to 5s+3. Its logic is a
// sum of minterms.
func buildStateMachine(stateBits int) *rtl.Design {
	b := rtltest.NewGateBuilder()
	q := b.AddFlipFlops(stateBits, 0)
	next := make(rtltest.Bus, stateBits)
	for state := range 1 << stateBits {
		minterm := rtl.One
		for index, bit := range q {
			minterm = b.Apply(rtl.And, minterm, b.Apply(rtl.Xor, bit, rtl.NodeID(^state>>index&1)))
		}
		for ones := uint(5*state+3) % (1 << stateBits); ones != 0; ones &= ones - 1 {
			index := bits.TrailingZeros(ones)
			next[index] = b.Apply(rtl.Or, next[index], minterm)
		}
	}
	b.ConnectFlipFlops(q, next, b.Clock)
	b.AddOutputs(q...)
	return b.Finish()
}

func TestApplyMakesTableOfStateMachine(t *testing.T) {
	source := buildStateMachine(4)
	design := tabulate.Apply(source)
	rtltest.CheckSameOutputs(t, source, design)
	if len(design.Memories) != 1 || design.Memories[0].AddressBits != 4 || design.Memories[0].Width != 4 {
		t.Fatalf("memories %v, expected one of 4 address bits and 4 data bits", design.Memories)
	}
	var rows []uint64
	for address := range 16 {
		rows = append(rows, design.Memories[0].Initial.ReadWord(address, 4))
	}
	if expected := []uint64{3, 8, 13, 2, 7, 12, 1, 6, 11, 0, 5, 10, 15, 4, 9, 14}; !slices.Equal(rows, expected) {
		t.Errorf("table is %v, expected %v", rows, expected)
	}
	if exported := design.ExportSnapshot(design.MakeInitialSnapshot()); len(exported.Memories) != 0 {
		t.Errorf("a snapshot of the source has %d memories, expected none", len(exported.Memories))
	}
}

func TestApplyLeavesFewGates(t *testing.T) {
	if design := tabulate.Apply(buildStateMachine(2)); len(design.Memories) != 0 {
		t.Errorf("%d tables, expected none", len(design.Memories))
	}
}
