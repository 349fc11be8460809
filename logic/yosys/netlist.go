package yosys

import (
	"fmt"
	"math/big"
	"slices"
	"strings"
)

// net is one bit of wiring.
type net int32

// The constant nets, in the order of constantDigits.
const (
	netZero net = iota
	netOne
	netUndefined
	netFloating
	firstVariableNet

	constantDigits = "01xz"
)

func (n net) isConstant() bool { return n < firstVariableNet }

// isUnknown reports whether the net is the constant x or z.
func (n net) isUnknown() bool { return n == netUndefined || n == netFloating }

// signal is a word of nets, lowest bit first.
type signal []net

// getBit returns the bit at index. Beyond its width, a signal has zeros or, if isSigned, its highest bit.
func (s signal) getBit(index int, isSigned bool) net {
	if index < len(s) || isSigned && len(s) > 0 {
		return s[min(index, len(s)-1)]
	}
	return netZero
}

// resize truncates or extends the signal to width bits.
func (s signal) resize(width int, isSigned bool) signal {
	if width <= len(s) {
		return s[:width]
	}
	return slices.Concat(s, slices.Repeat(signal{s.getBit(len(s), isSigned)}, width-len(s)))
}

// getElement returns the element at index of a signal that is an array of elements of width bits.
func (s signal) getElement(index, width int) signal { return s[index*width : (index+1)*width] }

// toInteger returns the value that has a 1 for each netOne.
func (s signal) toInteger() *big.Int {
	value := new(big.Int)
	for index, bit := range slices.Backward(s) {
		if bit == netOne {
			value.SetBit(value, index, 1)
		}
	}
	return value
}

// cell is an operation of the flattened design.
type cell struct {
	*cellType
	// signals has a signal for each input of the type, and then one for each output.
	signals    []signal
	parameters parameters
	// scope and definition say where the cell, or the cell that it was derived from, is in the document.
	scope      *scope
	definition *member[cellDefinition]
	// register belongs to a storage cell, and memory to a port of a memory.
	register *register
	memory   *memory
}

func (c *cell) getInputs() []signal  { return c.signals[:len(c.inputs)] }
func (c *cell) getOutputs() []signal { return c.signals[len(c.inputs):] }

// getOutput returns the signal of the first output.
func (c *cell) getOutput() signal { return c.signals[len(c.inputs)] }

// getSignal returns the signal of the port named portName, or nil if the type has no such port.
func (c *cell) getSignal(portName string) signal {
	if index := slices.Index(c.inputs, portName); index >= 0 {
		return c.signals[index]
	}
	if index := slices.Index(c.outputs, portName); index >= 0 {
		return c.getOutputs()[index]
	}
	return nil
}

func (c *cell) getParameter(name string) constant {
	value, _ := c.parameters.findValue(name)
	return value
}

func (c *cell) hasFlag(name string) bool { return c.getParameter(name).isTrue() }

// isSigned reports whether every one of the operands A and B that the cell has is signed.
func (c *cell) isSigned() bool {
	return c.hasFlag("A_SIGNED") && (c.hasFlag("B_SIGNED") || !slices.Contains(c.inputs, "B"))
}

// deriveCell returns a cell of derivedType, without parameters, that has the origin of c.
func (c *cell) deriveCell(derivedType *cellType, signals ...signal) *cell {
	return &cell{cellType: derivedType, signals: signals, scope: c.scope, definition: c.definition, memory: c.memory}
}

// netlist is a flattened design.
type netlist struct {
	name       string
	sourceName string
	netCount   int
	// ports are those of the top module. resolveDrivers leaves only inputs and outputs.
	ports    members[port]
	cells    []*cell
	memories []*memory
	// scopes has every instance, parents first.
	scopes []*scope
	// wiredAndNets and wiredOrNets have the nets that are declared wand and wor.
	wiredAndNets, wiredOrNets map[net]bool
	problems                  problemList
}

func (n *netlist) addNet() net {
	n.netCount++
	return net(n.netCount - 1)
}

func (n *netlist) addSignal(width int) signal {
	bits := make(signal, width)
	for index := range bits {
		bits[index] = n.addNet()
	}
	return bits
}

// addOperation adds a cell of operationType that has the origin of parent, and returns its output of width bits.
func (n *netlist) addOperation(parent *cell, operationType *cellType, width int, inputs ...signal) signal {
	output := n.addSignal(width)
	n.cells = append(n.cells, parent.deriveCell(operationType, append(inputs, output)...))
	return output
}

// formatPosition returns " at FILE:LINE" for the src attribute source, or "" if it is empty.
func (n *netlist) formatPosition(source constant) string {
	position, _, _ := strings.Cut(string(source), "|")
	colon := strings.LastIndex(position, ":")
	if colon < 0 {
		return ""
	}
	fileName := strings.ReplaceAll(position[:colon], standardInputName, n.sourceName)
	fileName = strings.TrimPrefix(fileName, libraryDirectory+"/")
	line, _, _ := strings.Cut(position[colon+1:], ".")
	if line == "0" {
		return " in " + fileName
	}
	return " at " + fileName + ":" + line
}

// describeCell returns the type, the name unless Yosys generated it, and the source position of a cell.
func (n *netlist) describeCell(instance *scope, definition *member[cellDefinition]) string {
	position := n.formatPosition(definition.value.Attributes.Source)
	if isGeneratedName(definition.name) && position != "" {
		return fmt.Sprintf("the %s cell%s", definition.value.Type, position)
	}
	return fmt.Sprintf("the %s cell %q%s", definition.value.Type, instance.qualifyName(definition.name), position)
}

func (n *netlist) refuseCell(instance *scope, definition *member[cellDefinition], reason string) {
	n.problems.addProblem(n.describeCell(instance, definition) + " " + reason)
}

func isGeneratedName(name string) bool { return strings.HasPrefix(name, "$") }
