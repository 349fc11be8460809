package rtl

import (
	"gatecraft/logic/table"
	"gatecraft/world/memimage"
)

// Design is a flat circuit. It never changes once it has been built.
type Design struct {
	Name string
	Pins table.Pins
	// Nodes are in topological order: a loop always passes through a register.
	Nodes []Node
	// Outputs has a node for each 64 output pins: pin i is bit i%64 of node i/64.
	Outputs   []NodeID
	Registers []Register
	Memories  []Memory
	// Of two writes to the same bits at the same moment, the later in MemoryWrites wins.
	MemoryWrites []MemoryWrite
	Origins      Origins
	// HasArbitraryState says that a snapshot may hold values that the design cannot reach from its initial state.
	HasArbitraryState bool
	// ChainLength, unless it is 0, is [Design.MeasureChainLength] from before the passes. Those can pack a chain into
	// one register, which then looks like a loop.
	ChainLength int
}

// RegisterKind says when a register takes its next value.
type RegisterKind uint8

// The kinds of register, in the order in which they settle.
const (
	// Feedback follows its next value at all times. A front end puts one in each loop of nodes.
	Feedback RegisterKind = iota
	// Latch follows its next value while it is enabled.
	Latch
	// FlipFlop takes its next value when one of its triggers rises while it is enabled.
	FlipFlop
	// Delay takes its next value whenever flip-flops could, together with those that do. So they see its old value.
	Delay
)

// Register holds up to 64 bits.
type Register struct {
	Name    string
	Kind    RegisterKind
	Width   int
	Initial uint64
	// Next has no bit beyond Width. Enable is 0 or 1.
	Next, Enable NodeID
	// Triggers belongs to a [FlipFlop]. An asynchronous set or reset is a further trigger that Next selects by.
	Triggers []Trigger
}

// Trigger is the rise of a node from 0 to 1. For a falling edge, invert the node.
type Trigger struct {
	Node NodeID
	// FiresAtStart makes a node that is 1 in the initial state count as risen, as an asynchronous reset needs.
	FiresAtStart bool
}

// Memory is an array of 1<<AddressBits words of up to 64 bits.
type Memory struct {
	Name               string
	Width, AddressBits int
	Initial            memimage.Image
}

// MemoryWrite is a write port. When Trigger rises while Enable is 1, it writes the bits of Data that Mask selects.
type MemoryWrite struct {
	// Memory is an index into [Design.Memories].
	Memory                int
	Trigger               Trigger
	Enable, Address, Data NodeID
	Mask                  uint64
}

// HasState reports whether the outputs can depend on anything but the present inputs.
func (d *Design) HasState() bool { return len(d.Registers) > 0 || len(d.MemoryWrites) > 0 }

// CountOperations returns the number of nodes that compute a value, which leaves out constants, inputs and states.
func (d *Design) CountOperations() (count int) {
	for _, node := range d.Nodes {
		if node.Op.OperandCount() > 0 {
			count++
		}
	}
	return count
}

// FindFanIn reports for each node whether it is one of roots, or one that those read without a register between.
func (d *Design) FindFanIn(roots []NodeID) []bool {
	isRead := make([]bool, len(d.Nodes))
	for _, root := range roots {
		isRead[root] = true
	}
	for id := len(d.Nodes) - 1; id >= 0; id-- {
		if !isRead[id] {
			continue
		}
		for _, operand := range d.Nodes[id].Operands() {
			isRead[operand] = true
		}
	}
	return isRead
}
