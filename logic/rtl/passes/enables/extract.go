package enables

import "gatecraft/logic/rtl"

// Extract turns each multiplexer by which a flip-flop keeps its value into a condition of its enable.
// A back end can then skip the stores of all flip-flops that share the enable.
func Extract(source *rtl.Design) *rtl.Design {
	design, graph := rtl.Extend(source)
	hasChanged := false
	for index := range design.Registers {
		register := &design.Registers[index]
		for register.Kind == rtl.FlipFlop && extractEnable(design, graph, index) {
			hasChanged = true
		}
	}
	if !hasChanged {
		return source
	}
	return rtl.DropUnseen(rtl.MergeDuplicates(design, true))
}

// extractEnable extracts the last multiplexer before the register at index, and reports whether it could.
func extractEnable(design *rtl.Design, graph *rtl.Graph, index int) bool {
	register := &design.Registers[index]
	mask := rtl.LowMask(register.Width)
	mux := design.Nodes[register.Next]
	if constant := design.Nodes[mux.B]; mux.Op == rtl.And && constant.Op == rtl.Constant && constant.Value == mask {
		mux = design.Nodes[mux.A]
	}
	isPresentValue := func(id rtl.NodeID) bool {
		return design.Nodes[id].Op == rtl.State && design.Nodes[id].Value == uint64(index)
	}
	if mux.Op != rtl.Mux || design.Nodes[mux.A].Mask != 1 {
		return false
	}
	condition, next := mux.A, mux.B
	switch {
	case isPresentValue(mux.B):
		condition, next = graph.Invert(mux.A), mux.C
	case !isPresentValue(mux.C):
		return false
	}
	register.Enable = graph.Apply(rtl.And, register.Enable, condition)
	register.Next = graph.Apply(rtl.And, next, graph.AddConstant(mask))
	return true
}
