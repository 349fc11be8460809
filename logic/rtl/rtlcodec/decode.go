package rtlcodec

import (
	"encoding/base64"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"gatecraft/logic/rtl"
	"gatecraft/world/codec"
	"gatecraft/world/memimage"
)

// Decode returns the design that [Encode] wrote as text, which is untrusted. White space in text is ignored.
func Decode(text string) (*rtl.Design, error) {
	data, err := base64.StdEncoding.DecodeString(strings.Join(strings.Fields(text), ""))
	switch {
	case err != nil:
		return nil, err
	case len(data) == 0:
		return nil, errors.New("the text is empty")
	case data[0] != formatVersion:
		return nil, fmt.Errorf("the format has the version %d, and this program reads version %d", data[0], formatVersion)
	}
	return decodeBody(codec.Unpack(data[1:], maxBodyBytes))
}

func decodeBody(reader *codec.Reader) (*rtl.Design, error) {
	if reader.Len() > maxBodyBytes {
		return nil, fmt.Errorf("the design takes %d bytes, more than the limit of %d", reader.Len(), maxBodyBytes)
	}
	d := &decoder{Reader: reader, nodeID: rtl.One}
	design := &rtl.Design{Name: d.Text()}
	design.Pins.Inputs = readList(d, "input pins", maxPinCount, d.Text)
	design.Pins.Outputs = readList(d, "output pins", maxPinCount, d.Text)
	design.Memories = readList(d, "memories", maxMemoryCount, d.readMemory)
	constants := []rtl.Node{rtl.Zero: {}, rtl.One: {Value: 1, Mask: 1}}
	design.Nodes = slices.Concat(constants, readList(d, "operations", maxNodeCount, d.readNode))
	design.Registers = readList(d, "registers", maxRegisterCount, d.readRegister)
	design.MemoryWrites = readList(d, "write ports", maxWriteCount, d.readPort)
	design.Outputs = readList(d, "output words", maxPinCount, d.readNodeID)
	if err := d.Close(); err != nil {
		return nil, err
	}
	if err := rtl.CompleteUntrusted(design); err != nil {
		return nil, err
	}
	wordCount := 0
	for _, memory := range design.Memories {
		wordCount += 1 << memory.AddressBits
	}
	if wordCount > maxMemoryWordCount {
		return nil, fmt.Errorf("the memories have %d words, more than the limit of %d", wordCount, maxMemoryWordCount)
	}
	return design, nil
}

type decoder struct {
	*codec.Reader
	// nodeID is the id of the last node that was read. pageCount counts the pages of all memories so far.
	nodeID    rtl.NodeID
	pageCount int
}

// readList reads a list of at most maxCount elements. subject names them in an error.
func readList[T any](d *decoder, subject string, maxCount int, readElement func() T) (elements []T) {
	count := d.Count(1)
	if count > maxCount {
		d.Fail(fmt.Errorf("the design has %d %s, more than the limit of %d", count, subject, maxCount))
	}
	for len(elements) < count && d.Err() == nil {
		elements = append(elements, readElement())
	}
	return elements
}

// readCode reads an index into valuesByCode, and returns the value there.
func readCode[T rtl.Op | rtl.RegisterKind](d *decoder, subject string, valuesByCode []T) T {
	code := d.Uint64()
	if code >= uint64(len(valuesByCode)) {
		d.Fail(fmt.Errorf("the %s code %d is unknown, expected 0 to %d", subject, code, len(valuesByCode)-1))
		return valuesByCode[0]
	}
	return valuesByCode[code]
}

func (d *decoder) readInteger() int       { return int(d.UintBelow(math.MaxInt32)) }
func (d *decoder) readNodeID() rtl.NodeID { return rtl.NodeID(d.readInteger()) }

func (d *decoder) readMemory() rtl.Memory {
	memory := rtl.Memory{Name: d.Text(), Width: d.readInteger(), AddressBits: d.readInteger()}
	memory.Initial = readList(d, "further pages of memory contents", maxPageCount-d.pageCount, func() memimage.Page {
		return memimage.Page{Index: d.readInteger(), Data: d.Text()}
	})
	d.pageCount += len(memory.Initial)
	return memory
}

func (d *decoder) readNode() rtl.Node {
	d.nodeID++
	op := readCode(d, "operation", opsByCode)
	var operands [3]rtl.NodeID
	for index := range op.OperandCount() {
		operands[index] = d.nodeID - d.readNodeID()
	}
	node := rtl.Node{Op: op, A: operands[0], B: operands[1], C: operands[2]}
	if hasValue(op) {
		node.Value = d.Uint64()
	}
	return node
}

func (d *decoder) readRegister() rtl.Register {
	return rtl.Register{
		Name: d.Text(), Kind: readCode(d, "register kind", kindsByCode), Width: d.readInteger(), Initial: d.Uint64(),
		Next: d.readNodeID(), Enable: d.readNodeID(),
		Triggers: readList(d, "triggers on one register", maxTriggerCount, d.readTrigger),
	}
}

func (d *decoder) readTrigger() rtl.Trigger {
	return rtl.Trigger{Node: d.readNodeID(), FiresAtStart: d.Bool()}
}

func (d *decoder) readPort() rtl.MemoryWrite {
	return rtl.MemoryWrite{
		Memory: d.readInteger(), Trigger: d.readTrigger(),
		Enable: d.readNodeID(), Address: d.readNodeID(), Data: d.readNodeID(), Mask: d.Uint64(),
	}
}
