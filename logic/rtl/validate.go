package rtl

import (
	"cmp"
	"errors"
	"fmt"

	"gatecraft/world/memimage"
)

// MaxAddressBits is the largest [Memory.AddressBits].
const MaxAddressBits = 24

// CompleteUntrusted computes the masks and the origins of design, which did not come from a [Builder], and checks
// every invariant that passes and generated code rely on. After an error, design must not be used.
//
// Stored designs must keep passing, so the mask of an operation may become more precise but never less.
func CompleteUntrusted(design *Design) error {
	if len(design.Nodes) < 2 || design.Nodes[Zero] != (Node{}) || design.Nodes[One] != (Node{Value: 1, Mask: 1}) {
		return errors.New("the first two nodes are not the constants 0 and 1")
	}
	v := validator{design}
	for index, memory := range design.Memories {
		if err := checkMemory(memory); err != nil {
			return fmt.Errorf("memory %d: %w", index, err)
		}
	}
	for index, register := range design.Registers {
		if register.Width < 1 || register.Width > limbBits || register.Initial > LowMask(register.Width) {
			return fmt.Errorf("register %d: width %d with initial value %#x, expected 1 to 64 bits that hold it",
				index, register.Width, register.Initial)
		}
	}
	for id := One + 1; int(id) < len(design.Nodes); id++ {
		if err := v.completeNode(id); err != nil {
			return fmt.Errorf("node %d: %w", id, err)
		}
	}
	if err := v.checkSinks(); err != nil {
		return err
	}
	design.Origins = NewOrigins(design)
	return nil
}

type validator struct{ *Design }

func checkMemory(memory Memory) error {
	if memory.Width < 1 || memory.Width > limbBits || memory.AddressBits < 0 || memory.AddressBits > MaxAddressBits {
		return fmt.Errorf("%d address bits and %d data bits, expected 0 to %d and 1 to 64",
			memory.AddressBits, memory.Width, MaxAddressBits)
	}
	wordBytes := memimage.CountWordBytes(memory.Width)
	capacity := wordBytes << memory.AddressBits
	previousIndex := -1
	for _, page := range memory.Initial {
		size := len(page.Data)
		if size == 0 || size > memimage.PageBytes || page.Data[size-1] == 0 || page.Index <= previousIndex {
			return fmt.Errorf("page %d of %d bytes is out of order or not in canonical form", page.Index, size)
		}
		if page.Index > capacity/memimage.PageBytes || page.Index*memimage.PageBytes+size > capacity {
			return fmt.Errorf("page %d of %d bytes exceeds the capacity of %d bytes", page.Index, size, capacity)
		}
		for offset := range size {
			if page.Data[offset]&^byte(LowMask(memory.Width)>>(offset%wordBytes*8)) != 0 {
				return fmt.Errorf("page %d has a word of more than %d bits", page.Index, memory.Width)
			}
		}
		previousIndex = page.Index
	}
	return nil
}

// completeNode sets the mask of the node id. Those before it must be complete.
func (v validator) completeNode(id NodeID) error {
	node := &v.Nodes[id]
	if node.Op >= OpCount {
		return fmt.Errorf("operation %d is unknown", node.Op)
	}
	for index, operand := range []NodeID{node.A, node.B, node.C} {
		if operand < 0 || operand >= id || index >= node.Op.OperandCount() && operand != Zero {
			return fmt.Errorf("operand %d of %v is node %d, expected an earlier node, or 0 if it is unused",
				index, node.Op, operand)
		}
	}
	switch node.Op {
	case Constant:
		node.Mask = node.Value
		if node.Value <= 1 {
			return fmt.Errorf("the constant %d must be node %[1]d", node.Value)
		}
	case Input:
		node.Mask = LowMask(limbBits)
		return checkIndex("input word", node.Value, countLimbs(len(v.Pins.Inputs)))
	case State:
		if err := checkIndex("register", node.Value, len(v.Registers)); err != nil {
			return err
		}
		node.Mask = LowMask(v.Registers[node.Value].Width)
	case Read:
		if err := checkIndex("memory", node.Value, len(v.Memories)); err != nil {
			return err
		}
		node.Mask = LowMask(v.Memories[node.Value].Width)
		return v.checkWidth("address", node.A, v.Memories[node.Value].AddressBits)
	default:
		node.Value = 0
		node.Mask = computeMask(node.Op, v.Nodes[node.A], v.Nodes[node.B], v.Nodes[node.C])
	}
	return nil
}

func checkIndex(subject string, index uint64, count int) error {
	if index >= uint64(count) {
		return fmt.Errorf("%s %d does not exist, since there are %d", subject, index, count)
	}
	return nil
}

// checkWidth fails unless id is a node whose value always fits in width bits. role names its use.
func (v validator) checkWidth(role string, id NodeID, width int) error {
	if err := checkIndex(role+" node", uint64(id), len(v.Nodes)); err != nil {
		return err
	}
	if mask := v.Nodes[id].Mask; mask > LowMask(width) {
		return fmt.Errorf("%s node %d has the mask %#x, expected at most %d bits", role, id, mask, width)
	}
	return nil
}

// checkSinks checks the nodes that registers, write ports and outputs read.
func (v validator) checkSinks() error {
	for index, register := range v.Registers {
		if err := v.checkRegisterInputs(register); err != nil {
			return fmt.Errorf("register %d: %w", index, err)
		}
	}
	for index, write := range v.MemoryWrites {
		if err := v.checkWrite(write); err != nil {
			return fmt.Errorf("write port %d: %w", index, err)
		}
	}
	pinCount := len(v.Pins.Outputs)
	if len(v.Outputs) != countLimbs(pinCount) {
		return fmt.Errorf("%d output nodes for %d pins, expected %d", len(v.Outputs), pinCount, countLimbs(pinCount))
	}
	for index, output := range v.Outputs {
		if err := v.checkWidth("output", output, pinCount-index*limbBits); err != nil {
			return err
		}
	}
	return nil
}

func (v validator) checkRegisterInputs(register Register) error {
	switch {
	case register.Kind > Delay:
		return fmt.Errorf("kind %d is unknown", register.Kind)
	case (register.Kind == FlipFlop) != (len(register.Triggers) > 0):
		return fmt.Errorf("%d triggers, expected some for a flip-flop and none otherwise", len(register.Triggers))
	case (register.Kind == Feedback || register.Kind == Delay) && register.Enable != One:
		return fmt.Errorf("enable node %d, expected the constant 1", register.Enable)
	}
	for _, trigger := range register.Triggers {
		if err := v.checkWidth("trigger", trigger.Node, 1); err != nil {
			return err
		}
	}
	return cmp.Or(v.checkWidth("next", register.Next, register.Width), v.checkWidth("enable", register.Enable, 1))
}

func (v validator) checkWrite(write MemoryWrite) error {
	if err := checkIndex("memory", uint64(write.Memory), len(v.Memories)); err != nil {
		return err
	}
	memory := v.Memories[write.Memory]
	if write.Mask == 0 || write.Mask > LowMask(memory.Width) {
		return fmt.Errorf("mask %#x, expected 1 to %d bits", write.Mask, memory.Width)
	}
	return cmp.Or(
		v.checkWidth("trigger", write.Trigger.Node, 1), v.checkWidth("enable", write.Enable, 1),
		v.checkWidth("address", write.Address, memory.AddressBits), v.checkWidth("data", write.Data, memory.Width))
}
