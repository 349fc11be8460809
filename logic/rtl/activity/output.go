package activity

import (
	"math/bits"
	"slices"

	"gatecraft/logic/rtl"
)

// output is the rewritten design. It does not fold nodes, since the schedule relies on the form of the guards.
type output struct {
	*rtl.Builder
	source *graph
	design rtl.Design
	// ids has the new node of each node that has been copied, the value that each register takes when it is
	// triggered, and the enable of each write port.
	ids       []rtl.NodeID
	constants map[uint64]rtl.NodeID
	// states has the node of each register that has been read.
	states map[int]rtl.NodeID
}

func newOutput(source *graph) *output {
	o := &output{
		Builder: rtl.NewBuilder(source.design.Name), source: source, design: *source.design,
		ids: make([]rtl.NodeID, len(source.vertices)), constants: map[uint64]rtl.NodeID{}, states: map[int]rtl.NodeID{},
	}
	o.design.Registers = slices.Clone(o.design.Registers)
	o.design.MemoryWrites = slices.Clone(o.design.MemoryWrites)
	return o
}

// copyVertex copies the vertex id, whose operands have been copied. A sink gets the operands that are current now.
func (o *output) copyVertex(id vertexID) {
	v := &o.source.vertices[id]
	index := o.source.getRegisterIndex(id)
	switch {
	case v.register != nil && (v.domain == nil || v.register.Enable == rtl.One):
		o.ids[id] = o.ids[v.register.Next]
		o.design.Registers[index].Enable = o.ids[v.register.Enable]
	case v.register != nil:
		o.ids[id] = o.Select(o.ids[v.register.Enable], o.ids[v.register.Next], o.getState(index))
		o.design.Registers[index].Enable = rtl.One
	case v.write != nil:
		o.ids[id] = o.ids[v.write.Enable]
		write := o.getWrite(id)
		write.Address = o.ids[v.write.Address]
		write.Data = o.ids[v.write.Data]
	default:
		node := o.source.design.Nodes[id]
		node.A = o.ids[node.A]
		node.B = o.ids[node.B]
		node.C = o.ids[node.C]
		o.ids[id] = o.CopyNode(node)
		if node.Op == rtl.State {
			o.states[int(node.Value)] = o.ids[id]
		}
	}
}

// getState returns a node with the value of the register at index.
func (o *output) getState(index int) rtl.NodeID {
	if _, exists := o.states[index]; !exists {
		mask := rtl.LowMask(o.design.Registers[index].Width)
		o.states[index] = o.CopyNode(rtl.Node{Op: rtl.State, Value: uint64(index), Mask: mask})
	}
	return o.states[index]
}

// restrictSink makes the sink id, which has been copied, change nothing unless condition is not zero.
func (o *output) restrictSink(id vertexID, condition rtl.NodeID) {
	if o.source.vertices[id].register != nil {
		o.ids[id] = o.Select(condition, o.ids[id], o.getState(o.source.getRegisterIndex(id)))
		return
	}
	write := o.getWrite(id)
	for _, operand := range []*rtl.NodeID{&o.ids[id], &write.Address, &write.Data} {
		*operand = o.Select(condition, *operand, rtl.Zero)
	}
}

func (o *output) getWrite(id vertexID) *rtl.MemoryWrite {
	return &o.design.MemoryWrites[o.source.getRegisterIndex(id)-len(o.source.design.Registers)]
}

func (o *output) getConstant(value uint64) rtl.NodeID {
	if _, exists := o.constants[value]; !exists {
		o.constants[value] = o.AddConstant(value)
	}
	return o.constants[value]
}

// appendRegister appends a flip-flop of d that has the bits in mask, and returns its index. It still needs a next
// value.
func (o *output) appendRegister(name string, d *domain, mask, initial uint64) (index int) {
	index = len(o.design.Registers)
	o.design.Registers = append(o.design.Registers, rtl.Register{
		Name: name, Kind: rtl.FlipFlop, Width: max(bits.Len64(mask), 1), Initial: initial, Enable: rtl.One,
		Triggers: d.triggers,
	})
	o.states[index] = o.CopyNode(rtl.Node{Op: rtl.State, Value: uint64(index), Mask: mask})
	return index
}

// combineBits returns the Or of a and b, either of which may be [rtl.Zero].
func (o *output) combineBits(a, b rtl.NodeID) rtl.NodeID {
	if a == rtl.Zero || b == rtl.Zero {
		return max(a, b)
	}
	return o.Apply(rtl.Or, a, b)
}

// finishDesign connects the sinks, the triggers and the outputs.
func (o *output) finishDesign() *rtl.Design {
	for index := range o.design.Registers {
		register := &o.design.Registers[index]
		if index < len(o.source.design.Registers) {
			register.Next = o.ids[o.source.getRegisterVertex(index)]
		}
		register.Triggers = slices.Clone(register.Triggers)
		for triggerIndex, trigger := range register.Triggers {
			register.Triggers[triggerIndex].Node = o.ids[trigger.Node]
		}
	}
	firstPort := len(o.ids) - len(o.design.MemoryWrites)
	for index := range o.design.MemoryWrites {
		write := &o.design.MemoryWrites[index]
		write.Enable = o.ids[firstPort+index]
		write.Trigger.Node = o.ids[write.Trigger.Node]
	}
	o.design.Outputs = slices.Clone(o.design.Outputs)
	for index, id := range o.design.Outputs {
		o.design.Outputs[index] = o.ids[id]
	}
	o.design.Nodes = o.Finish().Nodes
	return &o.design
}
