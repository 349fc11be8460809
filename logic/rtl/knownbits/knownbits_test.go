package knownbits_test

import (
	"testing"

	"gatecraft/logic/rtl"
	"gatecraft/logic/rtl/knownbits"
)

func TestAssumptionDecidesOtherFieldsOfTheSameWord(t *testing.T) {
	design, graph := rtl.NewEmptyGraph()
	word := graph.CopyNode(rtl.Node{Op: rtl.Input, Mask: 0xffff})
	extract := func(shift, mask uint64) rtl.NodeID {
		return graph.Apply(rtl.And, graph.Apply(rtl.ShiftRight, word, graph.AddConstant(shift)), graph.AddConstant(mask))
	}
	isSix := graph.Apply(rtl.Equal, extract(4, 7), graph.AddConstant(6))
	innerField := extract(5, 3)
	overlappingField := extract(6, 3)
	facts := knownbits.Facts{Nodes: design.Nodes, Bits: make([]knownbits.Bits, len(design.Nodes))}

	facts.Assume(isSix, true)
	for id := range design.Nodes {
		facts.Propagate(rtl.NodeID(id))
	}
	if known := facts.Bits[innerField]; !known.IsComplete() || known.Ones != 3 {
		t.Errorf("bits 5 and 6 are %+v, expected 3", known)
	}
	expected := knownbits.Bits{Zeros: ^uint64(3), Ones: 1}
	if known := facts.Bits[overlappingField]; known != expected {
		t.Errorf("bits 6 and 7 are %+v, expected %+v", known, expected)
	}
}
