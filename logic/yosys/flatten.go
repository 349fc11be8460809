package yosys

import (
	"context"
	"fmt"
	"slices"
)

// flattener copies the cells of every instance into one netlist.
type flattener struct {
	*netlist
	hierarchy *hierarchy
	indices   map[*module]*moduleIndex
	// unresolvedNames is that of the document.
	unresolvedNames map[string]bool
	// memoryWordCount is the size of all memories so far, in the unit of maxTotalMemoryWords.
	memoryWordCount int
}

// flattenDocument returns the netlist of the module named top, or of the default module if top is empty.
// Cells that cannot be simulated are left out, and are listed in the problems of the netlist.
func flattenDocument(ctx context.Context, parsed *document, top string) (*netlist, error) {
	f := &flattener{
		hierarchy: newHierarchy(parsed), indices: map[*module]*moduleIndex{}, unresolvedNames: parsed.unresolvedNames,
	}
	name, err := f.hierarchy.selectTop(top)
	if err != nil {
		return nil, err
	}
	f.netlist = &netlist{
		name: name, sourceName: parsed.sourceName, netCount: int(firstVariableNet),
		wiredAndNets: map[net]bool{}, wiredOrNets: map[net]bool{},
	}
	if err := f.addTopPorts(f.addScope(f.hierarchy.modules[name], "")); err != nil {
		return nil, err
	}
	// Adding an instance appends its scope.
	for index := 0; index < len(f.scopes); index++ {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		f.addContents(f.scopes[index])
	}
	return f.netlist, nil
}

func (f *flattener) addScope(definition *module, path string) *scope {
	if f.indices[definition] == nil {
		f.indices[definition] = indexModule(definition)
		f.refuseUnresolvedNames(definition)
	}
	instance := &scope{moduleIndex: f.indices[definition], path: path, nets: map[net]net{}}
	f.scopes = append(f.scopes, instance)
	return instance
}

func (f *flattener) addTopPorts(top *scope) error {
	pinCount := 0
	for _, topPort := range top.Ports {
		if !slices.Contains([]direction{directionInput, directionOutput, directionInout}, topPort.value.Direction) {
			return fmt.Errorf("the port %q has the direction %q, expected input, output or inout",
				topPort.name, topPort.value.Direction)
		}
		if len(topPort.name) > maxPathBytes {
			return fmt.Errorf("the port name %.40q is longer than the limit of %d bytes", topPort.name, maxPathBytes)
		}
		pinCount += len(topPort.value.Bits)
		topPort.value.Bits = top.mapSignal(f.netlist, topPort.value.Bits)
		f.ports = append(f.ports, topPort)
	}
	if pinCount > maxPinCount {
		return fmt.Errorf("the module %s has %d pins, more than the limit of %d", f.name, pinCount, maxPinCount)
	}
	return nil
}

func (f *flattener) addContents(instance *scope) {
	for bit := range instance.wiredAndNets {
		f.wiredAndNets[instance.mapNet(f.netlist, bit)] = true
	}
	for bit := range instance.wiredOrNets {
		f.wiredOrNets[instance.mapNet(f.netlist, bit)] = true
	}
	var memoryCells []*cell
	for index := range instance.Cells {
		definition := &instance.Cells[index]
		if submodule := f.hierarchy.findSubmodule(definition.value.Type); submodule != nil {
			f.addInstance(instance, definition, submodule)
			continue
		}
		added, err := f.readCell(instance, definition)
		switch {
		case err != nil:
			f.refuseCell(instance, definition, err.Error())
		case added.role == roleMemory:
			memoryCells = append(memoryCells, added)
		case added.role == roleStorage:
			added.register = describeRegister(added)
			f.cells = append(f.cells, added)
		case added.role != roleIgnored:
			f.cells = append(f.cells, normalizeTristate(added))
		}
	}
	f.addMemories(instance, memoryCells)
}

// readCell returns the cell for definition, which is not an instance. Its errors continue a sentence about the cell.
func (f *flattener) readCell(instance *scope, definition *member[cellDefinition]) (*cell, error) {
	definedType := cellTypes[definition.value.Type]
	if definedType == nil {
		return nil, explainUnknownType(definition.value.Type)
	}
	read := &cell{cellType: definedType, parameters: definition.value.Parameters, scope: instance, definition: definition}
	if definedType.role == roleIgnored {
		return read, nil
	}
	if definedType.fixedParameters != nil {
		read.parameters = definedType.fixedParameters
	}
	read.signals = make([]signal, len(definedType.connectionNames))
	for index, name := range definedType.connectionNames {
		bits, isConnected := definition.value.Connections.findValue(name)
		if !isConnected && index < len(definedType.inputs) {
			return nil, fmt.Errorf("has no connection for its input %s", name)
		}
		if len(bits) > maxSignalBits {
			return nil, fmt.Errorf("has %d bits at its port %s, more than the limit of %d", len(bits), name, maxSignalBits)
		}
		read.signals[index] = instance.mapSignal(f.netlist, bits)
	}
	if definedType.validate != nil {
		return read, definedType.validate(read)
	}
	return read, nil
}

func (f *flattener) addInstance(parent *scope, definition *member[cellDefinition], submodule *module) {
	if submodule.Attributes.BlackBox.isTrue() {
		f.refuseCell(parent, definition, "is a black box: give the implementation of its module")
		return
	}
	if len(definition.value.Parameters) > 0 {
		f.refuseCell(parent, definition, "has parameters that are not applied: run hierarchy before write_json")
		return
	}
	child := f.addScope(submodule, parent.qualifyName(definition.name)+".")
	origin := &cell{scope: parent, definition: definition}
	// Outputs come last, because one may repeat the net of an input.
	for _, isOutputPass := range []bool{false, true} {
		for _, connection := range definition.value.Connections {
			portIndex, exists := child.portIndices[connection.name]
			if !exists {
				f.refuseCell(parent, definition, fmt.Sprintf("connects %q, which its module lacks", connection.name))
				continue
			}
			childPort := child.Ports[portIndex]
			if isOutputPass == (childPort.value.Direction == directionOutput) {
				f.connectPort(origin, child, childPort, parent.mapSignal(f.netlist, connection.value))
			}
		}
	}
}

// connectPort joins childPort of the instance child to outer. A bit that is a constant, or that an earlier port has
// already joined, drives its outer net through a buffer.
func (f *flattener) connectPort(origin *cell, child *scope, childPort member[port], outer signal) {
	var sources, targets signal
	for index, bit := range childPort.value.Bits[:min(len(childPort.value.Bits), len(outer))] {
		mapped, isMapped := child.nets[bit]
		isOutput := childPort.value.Direction == directionOutput
		switch {
		case isMapped && mapped == outer[index], isOutput && outer[index].isUnknown():
		case !isMapped && !bit.isConstant():
			child.nets[bit] = outer[index]
		case isOutput || bit.isConstant():
			sources = append(sources, child.mapNet(f.netlist, bit))
			targets = append(targets, outer[index])
		default:
			f.refuseCell(origin.scope, origin.definition,
				fmt.Sprintf("joins its port %q to another input or inout port: keep one driver", childPort.name))
			return
		}
	}
	if len(targets) > 0 {
		f.cells = append(f.cells, origin.deriveCell(bufferType, sources, targets))
	}
}
