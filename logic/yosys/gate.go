package yosys

import (
	"context"
	"fmt"
	"strings"

	"gatecraft/logic/rtl"
)

// IsGate reports whether typeName is a cell of Yosys with one-bit ports that [LowerGate] takes, such as $_DFF_PN0_.
func IsGate(typeName string) bool {
	return strings.HasPrefix(typeName, "$_") && cellTypes[typeName] != nil
}

// LowerGate returns a design that is one cell of the type typeName, with a pin for each port. It has one output.
// A flip-flop or a latch starts at 1 if isInitiallyOn.
func LowerGate(typeName string, isInitiallyOn bool) (*rtl.Design, error) {
	if !IsGate(typeName) {
		return nil, fmt.Errorf("%s is not a one-bit cell of Yosys", typeName)
	}
	gateType := cellTypes[typeName]
	var wrapper module
	gate := cellDefinition{Type: typeName}
	for index, name := range gateType.connectionNames {
		gatePort := port{Direction: directionInput, Bits: signal{firstVariableNet + net(index)}}
		if index >= len(gateType.inputs) {
			gatePort.Direction = directionOutput
			output := wire{Bits: gatePort.Bits, Attributes: attributes{Initial: formatFlag(isInitiallyOn)}}
			wrapper.Wires = append(wrapper.Wires, member[wire]{name, output})
		}
		wrapper.Ports = append(wrapper.Ports, member[port]{name, gatePort})
		gate.Connections = append(gate.Connections, member[signal]{name, gatePort.Bits})
	}
	wrapper.Cells = members[cellDefinition]{{"gate", gate}}
	return lowerDocument(context.Background(), &document{Modules: members[module]{{"gate", wrapper}}}, "")
}
