package rtl

import (
	"math"
	"slices"

	"gatecraft/logic/table"
)

// Instance is a copy of one design inside another.
type Instance struct {
	design *Design
	// FirstRegister and FirstMemory are the indices in the outer design from which those of the inner one follow.
	FirstRegister, FirstMemory int
}

// AddInstance adds the registers and memories of design, with the initial values in start.
// They do not change until [Builder.ConnectInstance] has been called.
func (b *Builder) AddInstance(design *Design, start Snapshot) Instance {
	instance := Instance{design: design, FirstRegister: len(b.design.Registers), FirstMemory: len(b.design.Memories)}
	for index, register := range design.Registers {
		b.design.Registers = append(b.design.Registers, Register{
			Name: register.Name, Kind: register.Kind, Width: register.Width, Initial: start.Registers[index], Enable: One,
		})
	}
	for index, memory := range design.Memories {
		memory.Initial = start.Memories[index]
		b.design.Memories = append(b.design.Memories, memory)
	}
	return instance
}

// ReadInstance returns a node for each output pin of instance. inputs has a node for each input pin.
func (b *Builder) ReadInstance(instance Instance, inputs []NodeID) []NodeID {
	design := instance.design
	newIDs := b.copyNodes(instance, design.Outputs, inputs, nil)
	outputs := make([]NodeID, len(design.Pins.Outputs))
	for pin := range outputs {
		word := Word{width: limbBits, limbs: []NodeID{newIDs[design.Outputs[pin/limbBits]]}}
		outputs[pin] = b.Slice(word, pin%limbBits, 1).Bit()
	}
	return outputs
}

// ConnectInstance connects the registers and write ports of instance to inputs, which has a node for each input pin.
// oldInputs has the levels of those pins before the present step. They replace the [Delay] registers of instance,
// whose next values must depend on inputs alone.
func (b *Builder) ConnectInstance(instance Instance, inputs, oldInputs []NodeID) {
	design := instance.design
	roots := design.ListTriggerNodes()
	var delayRoots []NodeID
	for _, register := range design.Registers {
		if register.Kind == Delay {
			delayRoots = append(delayRoots, register.Next)
		} else {
			roots = append(roots, register.Next, register.Enable)
		}
	}
	for _, write := range design.MemoryWrites {
		roots = append(roots, write.Enable, write.Address, write.Data)
	}
	newIDs := b.copyNodes(instance, roots, inputs, b.copyNodes(instance, delayRoots, oldInputs, nil))

	for index, register := range design.Registers {
		if register.Kind == Delay {
			continue
		}
		target := &b.design.Registers[instance.FirstRegister+index]
		target.Next = newIDs[register.Next]
		target.Enable = newIDs[register.Enable]
		target.Triggers = slices.Clone(register.Triggers)
		for i, trigger := range register.Triggers {
			target.Triggers[i].Node = newIDs[trigger.Node]
		}
	}
	for _, write := range design.MemoryWrites {
		write.Memory += instance.FirstMemory
		write.Trigger.Node = newIDs[write.Trigger.Node]
		write.Enable = newIDs[write.Enable]
		write.Address = newIDs[write.Address]
		write.Data = newIDs[write.Data]
		b.design.MemoryWrites = append(b.design.MemoryWrites, write)
	}
}

// copyNodes copies the fan-in of roots from the design of instance, and returns the new id of each copied node.
// oldIDs, unless it is nil, has the new ids of the next values of the [Delay] registers, which replace their states.
func (b *Builder) copyNodes(instance Instance, roots, inputs, oldIDs []NodeID) []NodeID {
	design := instance.design
	newIDs := make([]NodeID, len(design.Nodes))
	inputWords := map[uint64]NodeID{}
	for id, isRead := range design.FindFanIn(roots) {
		if !isRead {
			continue
		}
		node := design.Nodes[id]
		if pin, isPin := design.matchInputPin(node); isPin && pin < len(inputs) {
			newIDs[id] = inputs[pin]
			continue
		}
		switch {
		case node.Op == Input:
			if _, exists := inputWords[node.Value]; !exists {
				inputWords[node.Value] = b.packBits(inputs[limbBits*node.Value:])
			}
			newIDs[id] = inputWords[node.Value]
		case node.Op == State && oldIDs != nil && design.Registers[node.Value].Kind == Delay:
			newIDs[id] = oldIDs[design.Registers[node.Value].Next]
		case node.Op == State:
			newIDs[id] = b.AddState(instance.FirstRegister + int(node.Value))
		default:
			if node.Op == Read {
				node.Value += uint64(instance.FirstMemory)
			}
			node.A = newIDs[node.A]
			node.B = newIDs[node.B]
			node.C = newIDs[node.C]
			newIDs[id] = b.CopyNode(node)
		}
	}
	return newIDs
}

// packBits returns a node that has the first 64 of bits, the first in its lowest bit.
func (b *Builder) packBits(bits []NodeID) NodeID {
	packed := Zero
	for index, bit := range bits[:min(len(bits), limbBits)] {
		packed = b.Apply(Or, packed, b.applyConstant(ShiftLeft, bit, uint64(index)))
	}
	return packed
}

// matchInputPin returns the input pin that node extracts, if it has the form that [Builder.AddInput] gives one pin.
func (d *Design) matchInputPin(node Node) (pin int, isPin bool) {
	if node.Op != And || node.B != One {
		return 0, false
	}
	word := d.Nodes[node.A]
	if amount := d.Nodes[word.B]; word.Op == ShiftRight && amount.Op == Constant {
		pin = int(amount.Value % limbBits)
		word = d.Nodes[word.A]
	}
	return limbBits*int(word.Value) + pin, word.Op == Input
}

// ListTriggerNodes returns the nodes whose rise triggers a flip-flop or a write port.
func (d *Design) ListTriggerNodes() (nodes []NodeID) {
	for _, register := range d.Registers {
		for _, trigger := range register.Triggers {
			nodes = append(nodes, trigger.Node)
		}
	}
	for _, write := range d.MemoryWrites {
		nodes = append(nodes, write.Trigger.Node)
	}
	return nodes
}

// FindInputPins marks the input pins that the bits in mask of any of roots can depend on without a register between.
// The stored states of chips depend on its result, so it must not become more or less precise.
func (d *Design) FindInputPins(roots []NodeID, mask uint64) table.Bits {
	pins := table.NewBits(len(d.Pins.Inputs))
	demands := make([]uint64, len(d.Nodes))
	for _, root := range roots {
		demands[root] = mask
	}
	for id, node := range slices.Backward(d.Nodes) {
		demand := demands[id] & node.Mask
		if demand == 0 {
			continue
		}
		amount := d.Nodes[node.B]
		switch {
		case node.Op == Input:
			pins[node.Value] |= demand & LowMask(len(d.Pins.Inputs)-limbBits*int(node.Value))
		case node.Op == And || node.Op == Or || node.Op == Xor:
			demands[node.A] |= demand
			demands[node.B] |= demand
		case node.Op == Mux:
			demands[node.A] = math.MaxUint64
			demands[node.B] |= demand
			demands[node.C] |= demand
		case node.Op == ShiftLeft && amount.Op == Constant:
			demands[node.A] |= demand >> (amount.Value % limbBits)
		case node.Op == ShiftRight && amount.Op == Constant:
			demands[node.A] |= demand << (amount.Value % limbBits)
		default:
			for _, operand := range node.Operands() {
				demands[operand] = math.MaxUint64
			}
		}
	}
	return pins
}

// ComputeOutputs returns the outputs in the state snapshot. It evaluates every node, so it is slow but needs no
// compilation.
func (d *Design) ComputeOutputs(snapshot Snapshot) table.Bits {
	values := make([]uint64, len(d.Nodes))
	for id, node := range d.Nodes {
		switch node.Op {
		case Constant:
			values[id] = node.Value
		case Input:
			values[id] = snapshot.Inputs[node.Value]
		case State:
			values[id] = snapshot.Registers[node.Value]
		case Read:
			word := snapshot.Memories[node.Value].ReadWord(int(values[node.A]), d.Memories[node.Value].Width)
			values[id] = word & node.Mask
		default:
			values[id] = node.Op.Evaluate(values[node.A], values[node.B], values[node.C])
		}
	}
	outputs := make(table.Bits, len(d.Outputs))
	for index, output := range d.Outputs {
		outputs[index] = values[output]
	}
	return outputs
}
