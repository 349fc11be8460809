package yosys

import (
	"cmp"
	"fmt"
	"slices"

	"gatecraft/logic/rtl"
)

// maxSelectBits is the width of the select input that addresses maxSignalBits bits.
const maxSelectBits = 20

var (
	// muxType is $pmux, of which $mux is the case with one select bit.
	muxType = newMuxType("A B S", 2, lowerParallelMux).withValidation(checkParallelMux)
	// tristateType never reaches a netlist: see normalizeTristate.
	tristateType = newOperation("A EN", nil).withValidation(checkTristate)
)

func listSelectionTypes() map[string]*cellType {
	tristateGate := *tristateType
	tristateGate.connectionNames = []string{"A", "E", "Y"}
	return map[string]*cellType{
		"$mux": muxType, "$pmux": muxType, "$_MUX_": muxType,
		"$tribuf": tristateType, "$_TBUF_": &tristateGate,
		"$bmux":    newMuxType("A S", 1, lowerBinaryMux).withValidation(checkArrayWidth("A", "Y")),
		"$demux":   newOperation("A S", lowerDemux).withValidation(checkArrayWidth("Y", "A")),
		"$_MUX4_":  newOperation("A B C D S T", lowerMuxGate(2)),
		"$_MUX8_":  newOperation("A B C D E F G H S T U", lowerMuxGate(3)),
		"$_MUX16_": newOperation("A B C D E F G H I J K L M N O P S T U V", lowerMuxGate(4)),
		"$lut":     newOperation("A", lowerLookupTable).withValidation(checkLookupTable),
		"$sop":     newOperation("A", lowerSumOfProducts).withValidation(checkSumOfProducts),
		"$slice":   newOperation("A", lowerSlice).withSplitting(splitWiring),
		"$concat":  newOperation("A B", lowerConcatenation).withSplitting(splitWiring),
	}
}

func newMuxType(inputs string, dataInputCount int, lower lowerFunc) *cellType {
	mux := newOperation(inputs, lower)
	mux.bitwiseInputCount = dataInputCount
	mux.hasArrayInputs = true
	mux.passesFloating = true
	return mux
}

func checkTristate(c *cell) error {
	return cmp.Or(checkWidth(c, "A", len(c.getOutput())), checkWidth(c, "EN", 1))
}

// normalizeTristate returns c, or if c is a tri-state buffer, the multiplexer that selects between z and its input.
func normalizeTristate(c *cell) *cell {
	if !slices.Equal(c.inputs, tristateType.inputs) {
		return c
	}
	floating := slices.Repeat(signal{netFloating}, len(c.getOutput()))
	return c.deriveCell(muxType, floating, c.getSignal("A"), c.getSignal("EN"), c.getOutput())
}

func checkParallelMux(c *cell) error {
	width := len(c.getOutput())
	return cmp.Or(checkWidth(c, "A", width), checkWidth(c, "B", width*len(c.getSignal("S"))))
}

// lowerParallelMux gives priority to the highest select bit. Yosys leaves the result of several undefined.
func lowerParallelMux(l *lowerer, c *cell) rtl.Word {
	result := l.gatherWord(c.getSignal("A"))
	for index, selectBit := range c.getSignal("S") {
		arm := l.gatherWord(c.getSignal("B").getElement(index, result.Width()))
		result = l.SelectWord(l.gatherBit(selectBit), arm, result)
	}
	return result
}

func checkSelectWidth(c *cell, portName string) error {
	if width := len(c.getSignal(portName)); width > maxSelectBits {
		return fmt.Errorf("has %d bits at its port %s, more than the limit of %d", width, portName, maxSelectBits)
	}
	return nil
}

// checkArrayWidth requires the port arrayName to have one word like the port elementName for each value of S.
func checkArrayWidth(arrayName, elementName string) func(c *cell) error {
	return func(c *cell) error {
		if err := checkSelectWidth(c, "S"); err != nil {
			return err
		}
		return checkWidth(c, arrayName, max(len(c.getSignal(elementName)), 1)<<len(c.getSignal("S")))
	}
}

// selectElement returns the element of array that the value of index addresses.
func (l *lowerer) selectElement(array, index signal) rtl.Word {
	if len(index) == 0 {
		return l.gatherWord(array)
	}
	highest := len(index) - 1
	low := l.selectElement(array[:len(array)/2], index[:highest])
	high := l.selectElement(array[len(array)/2:], index[:highest])
	return l.SelectWord(l.gatherBit(index[highest]), high, low)
}

func lowerBinaryMux(l *lowerer, c *cell) rtl.Word {
	return l.selectElement(c.getSignal("A"), c.getSignal("S"))
}

func lowerMuxGate(selectCount int) lowerFunc {
	return func(l *lowerer, c *cell) rtl.Word {
		var bits signal
		for _, input := range c.getInputs() {
			bits = append(bits, input.resize(1, false)...)
		}
		return l.selectElement(bits[:1<<selectCount], bits[1<<selectCount:])
	}
}

func lowerDemux(l *lowerer, c *cell) rtl.Word {
	result := l.gatherWord(c.getSignal("A"))
	for _, bit := range c.getSignal("S") {
		zero := l.extendBit(rtl.Zero, result.Width())
		isHigh := l.gatherBit(bit)
		result = l.Concatenate(l.SelectWord(isHigh, zero, result), l.SelectWord(isHigh, result, zero))
	}
	return result
}

func checkLookupTable(c *cell) error { return checkSelectWidth(c, "A") }

func lowerLookupTable(l *lowerer, c *cell) rtl.Word {
	index := c.getSignal("A")
	table := l.gatherWord(c.getParameter("LUT").toSignal(1 << len(index)))
	return l.Slice(l.ShiftWord(rtl.ShiftRight, table, l.gatherWord(index)), 0, 1)
}

func checkSumOfProducts(c *cell) error {
	depth := c.getParameter("DEPTH").toInt()
	if tableBits := depth * 2 * len(c.getSignal("A")); depth > maxSignalBits || tableBits > maxSignalBits {
		return fmt.Errorf("has %d products, whose table exceeds the limit of %d bits", depth, maxSignalBits)
	}
	return nil
}

// lowerSumOfProducts lowers $sop, whose TABLE has two bits for each product and input: it must be 0, it must be 1.
func lowerSumOfProducts(l *lowerer, c *cell) rtl.Word {
	table := c.getParameter("TABLE")
	inputs := c.getSignal("A")
	sum := rtl.Zero
	for productIndex := range c.getParameter("DEPTH").toInt() {
		product := rtl.One
		for inputIndex, bit := range inputs {
			offset := 2 * (productIndex*len(inputs) + inputIndex)
			if table.hasBit(offset) {
				product = l.Apply(rtl.And, product, l.Invert(l.gatherBit(bit)))
			}
			if table.hasBit(offset + 1) {
				product = l.Apply(rtl.And, product, l.gatherBit(bit))
			}
		}
		sum = l.Apply(rtl.Or, sum, product)
	}
	return rtl.NewBit(sum)
}

func lowerSlice(l *lowerer, c *cell) rtl.Word {
	return l.Slice(l.gatherWord(c.getSignal("A")), c.getParameter("OFFSET").toInt(), len(c.getOutput()))
}

func lowerConcatenation(l *lowerer, c *cell) rtl.Word {
	return l.gatherWord(slices.Concat(c.getInputs()...))
}
