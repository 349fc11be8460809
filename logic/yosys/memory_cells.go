package yosys

import (
	"cmp"
	"errors"
	"fmt"
	"math/bits"
	"slices"
	"strings"
)

// Yosys describes a memory either as one $mem_v2 cell, or as a definition in its module and a cell for each port.

var packedMemoryType = newCellType(roleMemory,
	"RD_CLK RD_EN RD_ARST RD_SRST RD_ADDR WR_CLK WR_EN WR_ADDR WR_DATA", "RD_DATA")

func listMemoryTypes() map[string]*cellType {
	writeType := newCellType(roleMemory, "CLK EN ADDR DATA", "")
	return map[string]*cellType{
		"$mem_v2":     packedMemoryType,
		"$memrd":      newCellType(roleMemory, "CLK EN ADDR", "DATA"),
		"$memrd_v2":   newCellType(roleMemory, "CLK EN ARST SRST ADDR", "DATA"),
		"$memwr":      writeType,
		"$memwr_v2":   writeType,
		"$meminit":    newCellType(roleMemory, "ADDR DATA", ""),
		"$meminit_v2": newCellType(roleMemory, "ADDR DATA EN", ""),
	}
}

func getMemoryName(c *cell) string {
	return strings.TrimPrefix(string(c.getParameter("MEMID")), `\`)
}

// addMemories adds the memories of instance, given all its memory cells.
func (f *flattener) addMemories(instance *scope, cells []*cell) {
	portCells := map[string][]*cell{}
	for _, c := range cells {
		if c.cellType != packedMemoryType {
			portCells[getMemoryName(c)] = append(portCells[getMemoryName(c)], c)
			continue
		}
		f.refuseMemory(instance.qualifyName(getMemoryName(c)), c.definition.value.Attributes, f.addPackedMemory(c))
	}
	for _, definition := range instance.Memories {
		name := instance.qualifyName(definition.name)
		err := f.addUnpackedMemory(name, definition.value, portCells[definition.name])
		f.refuseMemory(name, definition.value.Attributes, err)
		delete(portCells, definition.name)
	}
	for _, c := range cells {
		if portCells[getMemoryName(c)] != nil {
			f.refuseCell(instance, c.definition, fmt.Sprintf("uses the memory %q, which is not defined", getMemoryName(c)))
		}
	}
}

// refuseMemory adds err, which continues a sentence about a memory, to the problems unless it is nil.
func (f *flattener) refuseMemory(name string, memoryAttributes attributes, err error) {
	if err != nil {
		f.problems.addProblem(fmt.Sprintf("the memory %q%s %v", name, f.formatPosition(memoryAttributes.Source), err))
	}
}

// newReadPort returns the read port at portIndex of c. prefix starts the names of its control inputs and flags.
// The port reads the word at wordIndex of the data output.
func newReadPort(m *memory, c *cell, prefix string, portIndex, wordIndex int) readPort {
	read := readPort{origin: c, data: c.getOutput().getElement(wordIndex, m.Width)}
	hasFlag := func(name string) bool { return c.getParameter(prefix + name).hasBit(portIndex) }
	getControl := func(name string) signal { return signal{c.getSignal(prefix+name).getBit(portIndex, false)} }
	getValue := func(name string) constant { return c.getParameter(prefix+name).sliceBits(wordIndex*m.Width, m.Width) }
	if !hasFlag("CLK_ENABLE") {
		return read
	}
	flipFlopType := newCellType(roleStorage, "CLK EN ARST SRST D", "Q")
	flipFlopType.hasEnableOverReset = hasFlag("CE_OVER_SRST")
	read.flipFlop = c.deriveCell(flipFlopType,
		getControl("CLK"), getControl("EN"), getControl("ARST"), getControl("SRST"), nil, read.data)
	read.flipFlop.register = &register{name: m.name, initial: getValue("INIT_VALUE").toSignal(m.Width)}
	read.flipFlop.parameters = parameters{
		{"CLK_POLARITY", formatFlag(hasFlag("CLK_POLARITY"))},
		{"EN_POLARITY", "1"}, {"ARST_POLARITY", "1"}, {"SRST_POLARITY", "1"},
		{"ARST_VALUE", getValue("ARST_VALUE")}, {"SRST_VALUE", getValue("SRST_VALUE")},
	}
	return read
}

// newWritePort is like newReadPort, for a write port.
func newWritePort(m *memory, c *cell, prefix string, portIndex, wordIndex int) writePort {
	return writePort{
		origin:       c,
		clock:        signal{c.getSignal(prefix+"CLK").getBit(portIndex, false)},
		enable:       c.getSignal(prefix+"EN").getElement(wordIndex, m.Width),
		data:         c.getSignal(prefix+"DATA").getElement(wordIndex, m.Width),
		isClocked:    c.getParameter(prefix + "CLK_ENABLE").hasBit(portIndex),
		isRisingEdge: c.getParameter(prefix + "CLK_POLARITY").hasBit(portIndex),
	}
}

func (f *flattener) addPackedMemory(c *cell) error {
	m, err := f.reserveMemory(c.scope.qualifyName(getMemoryName(c)), memoryDefinition{
		Width: c.getParameter("WIDTH").toInt(), Depth: c.getParameter("SIZE").toInt(),
		Offset: c.getParameter("OFFSET").toInt(),
	})
	if err != nil {
		return err
	}
	readCount := len(c.getSignal("RD_CLK"))
	writeCount := len(c.getSignal("WR_CLK"))
	addressBits := c.getParameter("ABITS").toInt()
	err = cmp.Or(
		checkWidth(c, "RD_ADDR", readCount*addressBits), checkWidth(c, "RD_DATA", readCount*m.Width),
		checkWidth(c, "WR_ADDR", writeCount*addressBits), checkWidth(c, "WR_DATA", writeCount*m.Width),
		checkWidth(c, "WR_EN", writeCount*m.Width))
	if err != nil {
		return err
	}
	m.setInitialContents(c.getParameter("INIT"))
	for index := range writeCount {
		write := newWritePort(m, c, "WR_", index, index)
		write.id = index
		write.address = c.getSignal("WR_ADDR").getElement(index, addressBits)
		m.writes = append(m.writes, write)
	}
	for index := range readCount {
		read := newReadPort(m, c, "RD_", index, index)
		read.address = c.getSignal("RD_ADDR").getElement(index, addressBits)
		read.isTransparentTo = c.getParameter("RD_TRANSPARENCY_MASK").sliceBits(index*writeCount, writeCount).hasBit
		m.reads = append(m.reads, read)
	}
	return f.addPortCells(m)
}

// setInitialContents sets the initial words from contents, which has the first word in its lowest bits.
func (m *memory) setInitialContents(contents constant) {
	mask := makeMask(0, m.Width)
	for index := range min(m.Depth, len(contents)/m.Width+1) {
		if word := contents.sliceBits(index*m.Width, m.Width); word.isTrue() {
			m.setInitialWord(index, word.toSignal(m.Width).toInteger(), mask)
		}
	}
}

// getPriority returns the rank of a write or initialization cell. Of two, the one with the higher rank wins.
func getPriority(c *cell) int {
	return cmp.Or(c.getParameter("PORTID"), c.getParameter("PRIORITY")).toInt()
}

func (f *flattener) addUnpackedMemory(name string, definition memoryDefinition, cells []*cell) error {
	m, err := f.reserveMemory(name, definition)
	if err != nil {
		return err
	}
	slices.SortStableFunc(cells, func(a, b *cell) int { return cmp.Compare(getPriority(a), getPriority(b)) })
	for _, c := range cells {
		wordCount := len(c.getSignal("DATA")) / m.Width
		if err := checkWidth(c, "DATA", wordCount*m.Width); err != nil {
			return err
		}
		if slices.Contains(c.inputs, "CLK") {
			err = m.addUnpackedPort(c, wordCount)
		} else {
			err = m.applyInitialization(c, wordCount)
		}
		if err != nil {
			return err
		}
	}
	return f.addPortCells(m)
}

// addUnpackedPort adds a port for each of the wordCount adjacent words that c reads or writes.
func (m *memory) addUnpackedPort(c *cell, wordCount int) error {
	isWrite := len(c.outputs) == 0
	if isWrite && len(c.getSignal("EN")) != wordCount*m.Width {
		return checkWidth(c, "EN", wordCount*m.Width)
	}
	if wordCount*len(c.getSignal("ADDR")) > maxSignalBits {
		return fmt.Errorf("has a port with more than the limit of %d address bits", maxSignalBits)
	}
	for wordIndex := range wordCount {
		address := slices.Clone(c.getSignal("ADDR"))
		copy(address, constant(fmt.Sprintf("%b", wordIndex)).toSignal(bits.Len(uint(wordCount-1))))
		if isWrite {
			write := newWritePort(m, c, "", 0, wordIndex)
			write.id = getPriority(c)
			write.address = address
			m.writes = append(m.writes, write)
			continue
		}
		read := newReadPort(m, c, "", 0, wordIndex)
		read.address = address
		read.isTransparentTo = func(writeID int) bool {
			return c.hasFlag("TRANSPARENT") || c.getParameter("TRANSPARENCY_MASK").hasBit(writeID)
		}
		m.reads = append(m.reads, read)
	}
	return nil
}

// applyInitialization sets the wordCount initial words of the $meminit cell c.
func (m *memory) applyInitialization(c *cell, wordCount int) error {
	if slices.ContainsFunc(slices.Concat(c.signals...), func(bit net) bool { return !bit.isConstant() }) {
		return errors.New("has initial contents that are not constant: initialize it with constants")
	}
	mask := makeMask(0, m.Width)
	if slices.Contains(c.inputs, "EN") {
		mask = c.getSignal("EN").resize(m.Width, false).toInteger()
	}
	firstAddress := int32(c.getSignal("ADDR").resize(32, m.Offset < 0).toInteger().Int64())
	for index := range wordCount {
		word := c.getSignal("DATA").getElement(index, m.Width).toInteger()
		m.setInitialWord(int(firstAddress)-m.Offset+index, word, mask)
	}
	return nil
}
