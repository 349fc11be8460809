package yosys

import (
	"fmt"
	"slices"
	"strings"
)

// driver is one output bit of a cell, or one bit of an input port.
type driver struct {
	// cell is nil for the input port named portName.
	cell     *cell
	portName string
	// bit points to the element of the signal that names the driven net.
	bit *net
}

// bus is a net that has several drivers, or that belongs to an inout port. Each driver has a net of its own.
type bus struct {
	target  net
	drivers []driver
	// external is the input pin of an inout port, which sets the net while no driver does. Otherwise it is netZero.
	external net
}

// resolveDrivers rewrites flat so that no net has more than one driver, and no port is an inout.
// It adds a problem for each net that two drivers always drive.
func resolveDrivers(flat *netlist) {
	expandWiredAnds(flat)
	driverCounts := make([]int32, flat.netCount)
	for source := range flat.iterateDrivers {
		driverCounts[*source.bit]++
		if *source.bit <= netOne {
			flat.problems.addProblem(flat.describeDriver(source) + " drives a net that is also a constant: keep one driver")
		}
	}
	isInout := map[net]bool{}
	for _, topPort := range flat.ports {
		for _, bit := range topPort.value.Bits {
			if topPort.value.Direction == directionInout && !bit.isConstant() {
				isInout[bit] = true
			}
		}
	}
	buses := separateDrivers(flat, func(bit net) bool { return driverCounts[bit] > 1 || isInout[bit] })
	if len(buses) == 0 && !slices.ContainsFunc(flat.ports, isInoutPort) {
		return
	}
	tristate := analyzeTristate(flat, buses)
	reportConflicts(flat, buses, tristate)
	splitInoutPorts(flat, buses, tristate)
	tristate.addBusLogic(buses)
}

func isInoutPort(topPort member[port]) bool { return topPort.value.Direction == directionInout }

// iterateDrivers yields each bit that an input port or a cell drives.
func (n *netlist) iterateDrivers(yield func(driver) bool) {
	for _, topPort := range n.ports {
		for index := range topPort.value.Bits {
			source := driver{portName: topPort.name, bit: &topPort.value.Bits[index]}
			if topPort.value.Direction == directionInput && !yield(source) {
				return
			}
		}
	}
	for _, c := range n.cells {
		for _, output := range c.getOutputs() {
			for index := range output {
				if !yield(driver{cell: c, bit: &output[index]}) {
					return
				}
			}
		}
	}
}

func (n *netlist) describeDriver(source driver) string {
	if source.cell == nil {
		return fmt.Sprintf("the input %q", source.portName)
	}
	return n.describeCell(source.cell.scope, source.cell.definition)
}

// separateDrivers connects each driver of a net for which isBus is true to a new net, and returns those buses.
func separateDrivers(flat *netlist, isBus func(bit net) bool) (buses []*bus) {
	busesByTarget := map[net]*bus{}
	for source := range flat.iterateDrivers {
		target := *source.bit
		if target.isConstant() || !isBus(target) {
			continue
		}
		if busesByTarget[target] == nil {
			busesByTarget[target] = &bus{target: target}
			buses = append(buses, busesByTarget[target])
		}
		*source.bit = flat.addNet()
		busesByTarget[target].drivers = append(busesByTarget[target].drivers, source)
	}
	return buses
}

func reportConflicts(flat *netlist, buses []*bus, tristate *tristateAnalysis) {
	const maxListedDrivers = 4
	var netNames map[net]string
	for _, checked := range buses {
		strongDrivers := tristate.listStrongDrivers(checked)
		if len(strongDrivers) < 2 || flat.wiredAndNets[checked.target] || flat.wiredOrNets[checked.target] {
			continue
		}
		if netNames == nil {
			netNames = describeNets(flat, buses)
		}
		var descriptions []string
		for _, source := range strongDrivers[:min(len(strongDrivers), maxListedDrivers)] {
			descriptions = append(descriptions, flat.describeDriver(source))
		}
		flat.problems.addProblem(fmt.Sprintf("the net%s has %d drivers that are not tri-state (%s): keep one driver",
			netNames[checked.target], len(strongDrivers), strings.Join(descriptions, ", ")))
	}
}

// describeNets returns the name and the source position of each bus, with a leading space, from its outermost wire.
func describeNets(flat *netlist, buses []*bus) map[net]string {
	descriptions := map[net]string{}
	for _, described := range buses {
		descriptions[described.target] = ""
	}
	for _, instance := range flat.scopes {
		for _, named := range slices.Backward(instance.Wires) {
			for _, local := range named.value.Bits {
				description, isBus := descriptions[instance.nets[local]]
				if isBus && description == "" && !isGeneratedName(named.name) {
					position := flat.formatPosition(named.value.Attributes.Source)
					descriptions[instance.nets[local]] = fmt.Sprintf(" %q%s", instance.qualifyName(named.name), position)
				}
			}
		}
	}
	return descriptions
}

// splitInoutPorts replaces each inout port with an input if any bit can float, and an output if any bit is driven.
func splitInoutPorts(flat *netlist, buses []*bus, tristate *tristateAnalysis) {
	busesByTarget := map[net]*bus{}
	for _, indexed := range buses {
		busesByTarget[indexed.target] = indexed
	}
	isPin := map[net]bool{}
	var ports members[port]
	for _, topPort := range flat.ports {
		if !isInoutPort(topPort) {
			ports = append(ports, topPort)
			continue
		}
		pins := flat.addSignal(len(topPort.value.Bits))
		var isInput, isOutput bool
		for index, bit := range topPort.value.Bits {
			driven := busesByTarget[bit]
			switch {
			case bit.isConstant():
				isInput = isInput || bit == netFloating
				isOutput = isOutput || bit != netFloating
			case driven != nil && len(tristate.listStrongDrivers(driven)) > 0:
				isOutput = true
			case isPin[bit]:
				flat.problems.addProblem(fmt.Sprintf(
					"the inout port %q is joined to another inout pin: make one of them an output", topPort.name))
			case driven == nil:
				pins[index] = bit
				isInput = true
			default:
				driven.external = pins[index]
				isInput = true
				isOutput = true
			}
			isPin[bit] = true
		}
		if isInput {
			ports = append(ports, member[port]{topPort.name, port{Direction: directionInput, Bits: pins}})
		}
		if isOutput {
			ports = append(ports, member[port]{topPort.name, port{Direction: directionOutput, Bits: topPort.value.Bits}})
		}
	}
	flat.ports = ports
}
