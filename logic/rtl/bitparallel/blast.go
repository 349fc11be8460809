package bitparallel

import (
	"math/bits"

	"gatecraft/logic/rtl"
)

// maxMemoryBits is the size of the largest memory that is split into gates. It bounds the time of a refusal.
const maxMemoryBits = 1 << 16

// bitDesign is a design whose words have been split into single bits.
type bitDesign struct {
	*gateGraph
	design *rtl.Design
	// pins, registers and the words of writable memories are sources. The words of other memories are constants.
	pins      bitWord
	registers []bitWord
	memories  [][]bitWord
	// isWritable marks the memories that have a write port.
	isWritable []bool
	// triggers lists the distinct trigger nodes, and lastLevels has a source for each: its level in the last round.
	triggers   []rtl.NodeID
	lastLevels map[rtl.NodeID]literal
	// values has the demanded bits of each node of design. The other bits are arbitrary.
	values []bitWord
}

// blastDesign splits design into gates. It reports false if that takes more than maxGateCount of them.
func blastDesign(design *rtl.Design, maxGateCount int) (*bitDesign, bool) {
	memoryBits := 0
	for _, memory := range design.Memories {
		memoryBits += memory.Width << memory.AddressBits
		if memory.Width<<memory.AddressBits > maxMemoryBits || memoryBits > 2*maxGateCount {
			return nil, false
		}
	}
	d := &bitDesign{gateGraph: newGateGraph(maxGateCount), design: design, values: make([]bitWord, len(design.Nodes))}
	pinCount := len(design.Pins.Inputs)
	// A transposition writes whole groups of pins.
	d.pins = d.addSources(countGroups(pinCount) * groupPins)[:pinCount]
	for _, register := range design.Registers {
		d.registers = append(d.registers, d.addSources(register.Width))
	}
	d.addMemories()
	d.addTriggers()
	for id, mask := range findDemandedBits(design) {
		if mask != 0 {
			d.values[id] = d.blastNode(&design.Nodes[id], mask)
		}
		if d.isOverLimit() {
			return nil, false
		}
	}
	return d, true
}

func (d *bitDesign) addMemories() {
	d.isWritable = make([]bool, len(d.design.Memories))
	for _, write := range d.design.MemoryWrites {
		d.isWritable[write.Memory] = true
	}
	for index, memory := range d.design.Memories {
		words := make([]bitWord, 1<<memory.AddressBits)
		for address := range words {
			if d.isWritable[index] {
				words[address] = d.addSources(memory.Width)
			} else {
				words[address] = newConstantWord(memory.Initial.ReadWord(address, memory.Width))
			}
		}
		d.memories = append(d.memories, words)
	}
}

func (d *bitDesign) addTriggers() {
	d.lastLevels = map[rtl.NodeID]literal{}
	addTrigger := func(trigger rtl.Trigger) {
		if _, exists := d.lastLevels[trigger.Node]; !exists {
			d.triggers = append(d.triggers, trigger.Node)
			d.lastLevels[trigger.Node] = d.addSources(1)[0]
		}
	}
	for _, register := range d.design.Registers {
		for _, trigger := range register.Triggers {
			addTrigger(trigger)
		}
	}
	for _, write := range d.design.MemoryWrites {
		addTrigger(write.Trigger)
	}
}

// getLevel returns the literal of a node whose value is 0 or 1.
func (d *bitDesign) getLevel(id rtl.NodeID) literal { return d.values[id].getBit(0) }

// detectRise returns a literal that is 1 if the trigger node id has risen since the last round.
func (d *bitDesign) detectRise(id rtl.NodeID) literal {
	return d.and(d.getLevel(id), d.lastLevels[id].invert())
}

// listOutputs returns the literal of each output pin.
func (d *bitDesign) listOutputs() []literal {
	outputs := make([]literal, len(d.design.Pins.Outputs))
	for pin := range outputs {
		outputs[pin] = d.values[d.design.Outputs[pin/64]].getBit(pin % 64)
	}
	return outputs
}

// blastNode returns a word that equals the value of node in the bits that mask marks, and is 0 in the others.
func (d *bitDesign) blastNode(node *rtl.Node, mask uint64) bitWord {
	a := d.values[node.A]
	b := d.values[node.B]
	switch node.Op {
	case rtl.Input:
		return buildWord(mask, func(index int) literal { return d.pins.getBit(64*int(node.Value) + index) })
	case rtl.Read:
		words := d.memories[node.Value]
		// Reading takes time for each bit even where the gates fold away.
		d.remainingGates -= len(words) * bits.OnesCount64(mask) / 4
		return d.readWord(mask, words, a)
	case rtl.And:
		return combineWords(mask, a, b, d.and)
	case rtl.Or:
		return combineWords(mask, a, b, d.or)
	case rtl.Xor:
		return combineWords(mask, a, b, d.xor)
	case rtl.Mux:
		return d.selectWord(mask, reduceWord(a, d.or), b, d.values[node.C])
	case rtl.ShiftLeft, rtl.ShiftRight, rtl.ShiftRightSigned, rtl.RotateRight32:
		if amount := &d.design.Nodes[node.B]; amount.Op == rtl.Constant {
			return buildWord(mask, func(index int) literal { return getShiftedBit(node.Op, a, int(amount.Value&63), index) })
		}
	}
	return buildWord(mask, d.blastLowBits(node, bits.Len64(mask)).getBit)
}

// blastLowBits returns a word that equals the value of node in at least its low width bits.
func (d *bitDesign) blastLowBits(node *rtl.Node, width int) (result bitWord) {
	a := d.values[node.A]
	b := d.values[node.B]
	operandWidth := max(len(a), len(b))
	switch node.Op {
	case rtl.Constant:
		result = newConstantWord(node.Value)
	case rtl.State:
		result = d.registers[node.Value]
	case rtl.Parity:
		result = bitWord{reduceWord(a, d.xor)}
	case rtl.Add, rtl.Subtract:
		result, _ = d.addWords(a, b, width, node.Op == rtl.Subtract)
	case rtl.Multiply:
		result = d.multiplyWords(a, b, width)
	case rtl.Divide:
		result, _ = d.divideWords(a, b)
	case rtl.Remainder:
		_, result = d.divideWords(a, b)
	case rtl.ShiftLeft, rtl.ShiftRight, rtl.ShiftRightSigned, rtl.RotateRight32:
		result = d.shiftWord(node.Op, a, b)
	case rtl.Equal:
		result = bitWord{reduceWord(combineWords(rtl.LowMask(operandWidth), a, b, d.xor), d.or).invert()}
	case rtl.Less:
		_, isNotLess := d.addWords(a, b, operandWidth, true)
		result = bitWord{isNotLess.invert()}
	default:
		// An operation that has no gates here is left to package machine.
		d.remainingGates = -1
	}
	return result
}
