package rtlcodec

import (
	"encoding/base64"
	"slices"
	"strings"

	"gatecraft/logic/rtl"
	"gatecraft/world/codec"
)

// bytesPerLine gives lines of 100 characters.
const bytesPerLine = 75

// Encode returns the text of design, which is as a front end made it. It fails if [Decode] would refuse that text.
func Encode(design *rtl.Design) (string, error) {
	var e encoder
	e.writeDesign(design)
	if _, err := decodeBody(codec.NewReader(e.body)); err != nil {
		return "", err
	}
	var text strings.Builder
	for line := range slices.Chunk(append([]byte{formatVersion}, codec.Pack(e.body)...), bytesPerLine) {
		text.WriteString(base64.StdEncoding.EncodeToString(line) + "\n")
	}
	return text.String(), nil
}

type encoder struct{ body []byte }

// writeIntegers appends values. A negative one, such as the index of an operation with no code, does not decode.
func (e *encoder) writeIntegers(values ...int) {
	for _, value := range values {
		e.writeValue(uint64(value))
	}
}

func (e *encoder) writeValue(value uint64)   { e.body = codec.AppendUint(e.body, value) }
func (e *encoder) writeText(text string)     { e.body = codec.AppendBytes(e.body, text) }
func (e *encoder) writeNodeID(id rtl.NodeID) { e.writeIntegers(int(id)) }

func writeList[T any](e *encoder, elements []T, writeElement func(T)) {
	e.writeIntegers(len(elements))
	for _, element := range elements {
		writeElement(element)
	}
}

func (e *encoder) writeDesign(design *rtl.Design) {
	e.writeText(design.Name)
	writeList(e, design.Pins.Inputs, e.writeText)
	writeList(e, design.Pins.Outputs, e.writeText)
	writeList(e, design.Memories, e.writeMemory)
	id := rtl.One
	writeList(e, design.Nodes[rtl.One+1:], func(node rtl.Node) {
		id++
		e.writeNode(id, node)
	})
	writeList(e, design.Registers, e.writeRegister)
	writeList(e, design.MemoryWrites, e.writePort)
	writeList(e, design.Outputs, e.writeNodeID)
}

func (e *encoder) writeMemory(memory rtl.Memory) {
	e.writeText(memory.Name)
	e.writeIntegers(memory.Width, memory.AddressBits, len(memory.Initial))
	for _, page := range memory.Initial {
		e.writeIntegers(page.Index)
		e.writeText(page.Data)
	}
}

func (e *encoder) writeNode(id rtl.NodeID, node rtl.Node) {
	e.writeIntegers(slices.Index(opsByCode, node.Op))
	for _, operand := range node.Operands() {
		e.writeNodeID(id - operand)
	}
	if hasValue(node.Op) {
		e.writeValue(node.Value)
	}
}

func (e *encoder) writeRegister(register rtl.Register) {
	e.writeText(register.Name)
	e.writeIntegers(slices.Index(kindsByCode, register.Kind), register.Width)
	e.writeValue(register.Initial)
	e.writeIntegers(int(register.Next), int(register.Enable))
	writeList(e, register.Triggers, e.writeTrigger)
}

func (e *encoder) writeTrigger(trigger rtl.Trigger) {
	e.writeNodeID(trigger.Node)
	e.body = codec.AppendBool(e.body, trigger.FiresAtStart)
}

func (e *encoder) writePort(write rtl.MemoryWrite) {
	e.writeIntegers(write.Memory)
	e.writeTrigger(write.Trigger)
	e.writeIntegers(int(write.Enable), int(write.Address), int(write.Data))
	e.writeValue(write.Mask)
}
