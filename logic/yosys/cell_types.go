package yosys

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"

	"gatecraft/logic/rtl"
)

// cellRole says how the stages treat a cell.
type cellRole uint8

const (
	// roleCombinational computes its outputs from its inputs.
	roleCombinational cellRole = iota
	// roleBuffer passes its input on, which takes no node.
	roleBuffer
	// roleStorage is a flip-flop or a latch.
	roleStorage
	// roleMemory is any of Yosys's memory cells. Flattening replaces it with reads, writes and flip-flops.
	roleMemory
	roleMemoryWrite
	// roleIgnored has no effect on any net.
	roleIgnored
)

// cellType describes one type of Yosys's cell library, or a type that this package derives.
type cellType struct {
	role cellRole
	// inputs and outputs name the ports. connectionNames has the names that the JSON gives to them, inputs first.
	inputs, outputs, connectionNames []string
	// fixedParameters has the parameters that the name of the type implies.
	fixedParameters parameters
	// bitwiseInputCount is the number of leading inputs of which each output bit reads only its own column.
	// If hasArrayInputs, those inputs are arrays of words of the output's width. Otherwise they are resized to it.
	bitwiseInputCount int
	hasArrayInputs    bool
	// splitByBit, unless it is nil, returns cells that replace c, in which no output bit reads an input bit that it
	// does not depend on. It may return none.
	splitByBit func(flat *netlist, c *cell) []*cell
	// passesFloating says that a z at one of those inputs can reach the output.
	passesFloating bool
	// hasEnableOverReset makes the synchronous reset of a flip-flop act only while it is enabled.
	hasEnableOverReset bool
	// validate, unless it is nil, checks the widths of the ports. Its errors continue a sentence about the cell.
	validate func(c *cell) error
	lower    lowerFunc
}

// lowerFunc returns the outputs of the combinational cell c, joined in order. The caller resizes the result.
type lowerFunc func(l *lowerer, c *cell) rtl.Word

// newCellType returns a type whose ports are named in inputs and outputs, separated by spaces.
func newCellType(role cellRole, inputs, outputs string) *cellType {
	return &cellType{
		role: role, inputs: strings.Fields(inputs), outputs: strings.Fields(outputs),
		connectionNames: strings.Fields(inputs + " " + outputs),
	}
}

// newOperation returns a combinational type with the output Y.
func newOperation(inputs string, lower lowerFunc) *cellType {
	operation := newCellType(roleCombinational, inputs, "Y")
	operation.lower = lower
	return operation
}

func (t *cellType) withValidation(validate func(c *cell) error) *cellType {
	t.validate = validate
	return t
}

func (t *cellType) withSplitting(splitByBit func(flat *netlist, c *cell) []*cell) *cellType {
	t.splitByBit = splitByBit
	return t
}

// cellTypes has every type that is read, by name.
var cellTypes = listCellTypes()

func listCellTypes() map[string]*cellType {
	types := map[string]*cellType{}
	for _, group := range []map[string]*cellType{
		listBitwiseTypes(), listArithmeticTypes(), listAdderTypes(), listSelectionTypes(), listStorageTypes(),
		listMemoryTypes(),
	} {
		maps.Copy(types, group)
	}
	const ignoredNames = "$print $check $assert $assume $cover $live $fair $scopeinfo $specify2 $specify3 $specrule"
	for name := range strings.FieldsSeq(ignoredNames) {
		types[name] = newCellType(roleIgnored, "", "")
	}
	return types
}

func explainUnknownType(typeName string) error {
	switch {
	case slices.Contains([]string{"$ff", "$_FF_"}, typeName):
		return errors.New("uses the global clock of formal verification: give the flip-flop a clock")
	case isGeneratedName(typeName):
		return errors.New("has a type that is not supported: remove it, or map it to other cells in Yosys")
	}
	return errors.New("instantiates a module that is not defined: add or include that module")
}

// checkWidth fails unless the port portName of c has expectedWidth bits.
func checkWidth(c *cell, portName string, expectedWidth int) error {
	if width := len(c.getSignal(portName)); width != expectedWidth {
		return fmt.Errorf("has %d bits at its port %s, expected %d", width, portName, expectedWidth)
	}
	return nil
}

// checkEqualWidths fails unless all ports of c have the same width.
func checkEqualWidths(c *cell) error {
	for _, portName := range c.inputs {
		if err := checkWidth(c, portName, len(c.getOutput())); err != nil {
			return err
		}
	}
	return nil
}
