package verilog

import (
	"fmt"
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// pinEdge is the rise or the fall of an input pin.
type pinEdge struct {
	pin       int
	isFalling bool
}

// findPinEdges returns the edge that each trigger of design stands for. It reports false unless every register and
// write port has one trigger, which follows one pin. The result holds only if no trigger depends on the state.
func findPinEdges(design *rtl.Design) (edges map[rtl.NodeID]pinEdge, isClockedByPins bool) {
	for _, register := range design.Registers {
		if len(register.Triggers) > 1 || len(register.Triggers) == 1 && register.Triggers[0].FiresAtStart {
			return nil, false
		}
	}
	edges = map[rtl.NodeID]pinEdge{}
	inputs := table.NewBits(len(design.Pins.Inputs))
	idleValues := evaluateNodes(design, inputs)
	for _, trigger := range design.ListTriggerNodes() {
		if _, isKnown := edges[trigger]; isKnown {
			continue
		}
		pins := design.FindInputPins([]rtl.NodeID{trigger}, 1)
		var pin, pinCount int
		for index, word := range pins {
			pinCount += bits.OnesCount64(word)
			if word != 0 {
				pin = 64*index + bits.TrailingZeros64(word)
			}
		}
		if pinCount != 1 || evaluateNodes(design, pins)[trigger] == idleValues[trigger] {
			return nil, false
		}
		edges[trigger] = pinEdge{pin: pin, isFalling: idleValues[trigger] == 1}
	}
	return edges, true
}

// evaluateNodes returns the value of each node of design for inputs, with all registers and memories 0.
func evaluateNodes(design *rtl.Design, inputs table.Bits) []uint64 {
	values := make([]uint64, len(design.Nodes))
	for id, node := range design.Nodes {
		switch node.Op {
		case rtl.Constant:
			values[id] = node.Value
		case rtl.Input:
			values[id] = inputs[node.Value]
		case rtl.State, rtl.Read:
		default:
			values[id] = node.Op.Evaluate(values[node.A], values[node.B], values[node.C])
		}
	}
	return values
}

// writeClocked writes the design as continuous assignments and clocked blocks, which can be synthesized.
// edges is the result of findPinEdges.
func (w *macroWriter) writeClocked(edges map[rtl.NodeID]pinEdge) {
	w.declareState()
	if len(w.registers)+len(w.memories) > 0 {
		w.beginInitialBlock()
		w.writeLine("end")
	}
	for id, node := range w.design.Nodes {
		if node.Op != rtl.Constant {
			w.writeLine("wire %s%s;", formatRange(measureWidth(node.Mask)), w.nodes[id])
		}
	}
	inputWords := concatenateWords(w.inputs)
	for id, node := range w.design.Nodes {
		switch {
		case node.Op == rtl.Constant:
		case node.Op == rtl.State && w.design.Registers[node.Value].Kind == rtl.Delay:
			// The other inputs settle before a clock's edge, so their old and new levels are equal.
			w.writeLine("assign %s = %s;", w.nodes[id], w.nodes[w.design.Registers[node.Value].Next])
		default:
			w.writeLine("assign %s = %s;", w.nodes[id], w.formatNode(node, inputWords))
		}
	}
	w.assignOutputs()

	var usedEdges []pinEdge
	statements := map[pinEdge][]string{}
	addStatement := func(trigger rtl.Trigger, statement string) {
		edge := edges[trigger.Node]
		if !slices.Contains(usedEdges, edge) {
			usedEdges = append(usedEdges, edge)
		}
		statements[edge] = append(statements[edge], statement)
	}
	for index, register := range w.design.Registers {
		if register.Kind == rtl.FlipFlop {
			assignment := fmt.Sprintf("%s <= %s;", w.registers[index], w.nodes[register.Next])
			addStatement(register.Triggers[0], w.formatCondition(register.Enable)+assignment)
		}
	}
	for _, write := range w.design.MemoryWrites {
		addStatement(write.Trigger, w.formatCondition(write.Enable)+w.formatStores(write, "<="))
	}
	for _, edge := range usedEdges {
		w.writeLine("%s begin", formatEventControl(w.scope, w.inputs[edge.pin], edge.isFalling))
		for _, statement := range statements[edge] {
			w.writeLine("  %s", statement)
		}
		w.writeLine("end")
	}
}

// formatEventControl returns the start of a block that runs at an edge of clock, after the declarations it needs.
func formatEventControl(scope nameScope, clock string, isFalling bool) string {
	if !isFalling {
		return fmt.Sprintf("always @(posedge %s)", clock)
	}
	// A pin that starts by going from unknown to off has not fallen.
	hasRisen := scope.allocateName(fmt.Sprint("has_risen_", len(scope)))
	return fmt.Sprintf("reg %s = 1'b0;\n  always @(posedge %s) %[1]s <= 1'b1;\n  always @(negedge %[2]s) if (%[1]s)",
		hasRisen, clock)
}
