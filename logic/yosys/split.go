package yosys

import (
	"fmt"
	"slices"
)

// maxQuadraticSplitBits bounds the width of a product or a shift that is split, since each piece reads many bits.
const maxQuadraticSplitBits = 256

// splitLoops returns cells, with each that isInLoop marks replaced by cells for single bits where that can help.
func splitLoops(flat *netlist, cells []*cell, isInLoop []bool) ([]*cell, error) {
	pieces := make([][]*cell, len(cells))
	pieceCount := 0
	bitCount := 0
	for index, c := range cells {
		if isInLoop[index] {
			pieces[index] = splitCell(flat, c)
		}
		if len(pieces[index]) == 0 {
			pieces[index] = cells[index : index+1]
			continue
		}
		pieceCount += len(pieces[index])
		for _, piece := range pieces[index] {
			bitCount += getMaxWidth(piece.signals)
		}
		if pieceCount > maxCellCount || bitCount > maxConnectionBits {
			return nil, fmt.Errorf("the design has more than the limit of %d cells or %d connected bits, "+
				"counting a cell for each bit of a combinational loop", maxCellCount, maxConnectionBits)
		}
	}

	// An arithmetic cell of which every piece is still in a loop is faster as one word.
	dependencies := findDependencies(slices.Concat(pieces...), flat.netCount)
	isPieceInLoop := dependencies.markLoops(dependencies.listPostorder())
	var split []*cell
	for index, c := range cells {
		hasFreePiece := slices.Contains(isPieceInLoop[:len(pieces[index])], false)
		isPieceInLoop = isPieceInLoop[len(pieces[index]):]
		if hasFreePiece || c.bitwiseInputCount > 0 {
			split = append(split, pieces[index]...)
		} else {
			split = append(split, c)
		}
	}
	return split, nil
}

// splitCell returns the cells for the bits of c, or none if c cannot be split.
func splitCell(flat *netlist, c *cell) (pieces []*cell) {
	switch {
	case c.splitByBit != nil:
		return c.splitByBit(flat, c)
	case c.bitwiseInputCount > 0:
		for column := range c.getOutput() {
			pieces = append(pieces, c.selectColumns([]int{column}))
		}
	}
	return pieces
}

// selectColumns returns a copy of the bitwise cell c that computes only the output bits at the indices in columns.
func (c *cell) selectColumns(columns []int) *cell {
	selected := *c
	selected.signals = slices.Clone(c.signals)
	width := len(c.getOutput())
	for index, bits := range c.signals {
		if index >= c.bitwiseInputCount && index < len(c.inputs) {
			continue
		}
		elementCount := 1
		if c.hasArrayInputs {
			elementCount = len(bits) / width
		}
		selected.signals[index] = make(signal, 0, elementCount*len(columns))
		for element := range elementCount {
			for _, column := range columns {
				selected.signals[index] = append(selected.signals[index], bits.getBit(element*width+column, c.isSigned()))
			}
		}
	}
	return &selected
}

// aluBitType is the type of the pieces of an adder.
var aluBitType = newALUType()

// adderPorts has the signals of an adder. It adds the inverse of b if inversion is 1. Two outputs may be empty.
type adderPorts struct {
	a, b                      signal
	carryIn, inversion        net
	sum, differences, carries signal
}

// makeRippleAdder returns a chain of one-bit adders that have the origin of c.
func makeRippleAdder(flat *netlist, c *cell, ports adderPorts) (pieces []*cell) {
	if len(ports.carries) == 0 {
		ports.carries = flat.addSignal(len(ports.sum))
	}
	carry := ports.carryIn
	for index, sum := range ports.sum {
		pieces = append(pieces, c.deriveCell(aluBitType,
			signal{ports.a.getBit(index, c.isSigned())}, signal{ports.b.getBit(index, c.isSigned())},
			signal{carry}, signal{ports.inversion},
			signal{sum}, signal{ports.differences.getBit(index, false)}, signal{ports.carries[index]}))
		carry = ports.carries[index]
	}
	return pieces
}

// splitSum splits a sum, or a difference if isSubtraction is netOne.
func splitSum(isSubtraction net) func(flat *netlist, c *cell) []*cell {
	return func(flat *netlist, c *cell) []*cell {
		return makeRippleAdder(flat, c, adderPorts{
			a: c.getSignal("A"), b: c.getSignal("B"), carryIn: isSubtraction, inversion: isSubtraction, sum: c.getOutput(),
		})
	}
}

func splitNegation(flat *netlist, c *cell) []*cell {
	ports := adderPorts{b: c.getSignal("A"), carryIn: netOne, inversion: netOne, sum: c.getOutput()}
	return makeRippleAdder(flat, c, ports)
}

func splitALU(flat *netlist, c *cell) []*cell {
	return makeRippleAdder(flat, c, adderPorts{
		a: c.getSignal("A"), b: c.getSignal("B"),
		carryIn: c.getSignal("CI").getBit(0, false), inversion: c.getSignal("BI").getBit(0, false),
		sum: c.getOutput(), differences: c.getSignal("X"), carries: c.getSignal("CO"),
	})
}

// selectColumn returns a copy of c that has only the bit at column of each port.
func (c *cell) selectColumn(column int) *cell {
	piece := c.deriveCell(c.cellType)
	for _, bits := range c.signals {
		piece.signals = append(piece.signals, signal{bits.getBit(column, false)})
	}
	return piece
}

func splitFullAdder(_ *netlist, c *cell) (pieces []*cell) {
	for column := range c.getOutput() {
		pieces = append(pieces, c.selectColumn(column))
	}
	return pieces
}

func splitLookahead(_ *netlist, c *cell) (pieces []*cell) {
	carry := c.getSignal("CI")
	for column := range c.getOutput() {
		piece := c.selectColumn(column)
		piece.signals[slices.Index(c.inputs, "CI")] = carry
		carry = piece.getOutput()
		pieces = append(pieces, piece)
	}
	return pieces
}

// splitByLowBits splits a cell in which an output bit depends on no higher bit of the inputs in portNames.
func splitByLowBits(portNames ...string) func(flat *netlist, c *cell) []*cell {
	return func(_ *netlist, c *cell) (pieces []*cell) {
		if getMaxWidth(c.signals) > maxQuadraticSplitBits {
			return nil
		}
		for column, output := range c.getOutput() {
			piece := *c
			piece.signals = slices.Clone(c.signals)
			for _, portName := range portNames {
				input := &piece.signals[slices.Index(c.inputs, portName)]
				*input = (*input)[:min(len(*input), column+1)]
			}
			// An output bit that is a constant is discarded.
			piece.signals[len(c.inputs)] = append(make(signal, column), output)
			pieces = append(pieces, &piece)
		}
		return pieces
	}
}

// splitRightShift makes each output bit the lowest bit of a shift of the input bits from its own column on.
func splitRightShift(_ *netlist, c *cell) (pieces []*cell) {
	if getMaxWidth(c.signals) > maxQuadraticSplitBits {
		return nil
	}
	operand := c.getSignal("A").resize(max(len(c.getSignal("A")), len(c.getOutput())), c.hasFlag("A_SIGNED"))
	for column, output := range c.getOutput() {
		piece := *c
		piece.signals = []signal{operand[column:], c.getSignal("B"), {output}}
		pieces = append(pieces, &piece)
	}
	return pieces
}

// splitWiring splits a slice or a concatenation into buffers.
func splitWiring(_ *netlist, c *cell) (pieces []*cell) {
	inputs := slices.Concat(c.getInputs()...)
	offset := c.getParameter("OFFSET").toInt()
	if offset < 0 {
		return nil
	}
	for column, output := range c.getOutput() {
		pieces = append(pieces, c.deriveCell(bufferType, signal{inputs.getBit(offset+column, false)}, signal{output}))
	}
	return pieces
}
