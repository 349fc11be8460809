package yosys

import "slices"

// tristateAnalysis knows which nets can float, and builds the logic of buses.
//
// A net that floats reads as 0, so its value alone does not tell a z from a 0. Such a net gets a second one, its
// low rail, which is 1 while a driver pulls the net to 0. A bus is 1 while some driver is 1 and no low rail is.
type tristateAnalysis struct {
	flat *netlist
	// lowRails has the low rail of each net that can float.
	lowRails map[net]net
}

// analyzeTristate finds the nets that can float: those without a driver, buses, and the outputs of the buffers and
// multiplexers that pass on a z. It adds the cells that compute the low rails of those outputs.
func analyzeTristate(flat *netlist, buses []*bus) *tristateAnalysis {
	t := &tristateAnalysis{flat: flat, lowRails: map[net]net{}}
	pending := t.markFloatingSources(buses)
	successors := map[net]signal{}
	var passingCells []*cell
	for _, c := range flat.cells {
		if !c.passesFloating {
			continue
		}
		passingCells = append(passingCells, c)
		for column, output := range c.getOutput() {
			for _, input := range slices.Concat(c.selectColumns([]int{column}).signals[:c.bitwiseInputCount]...) {
				successors[input] = append(successors[input], output)
			}
		}
	}
	for len(pending) > 0 {
		bit := pending[len(pending)-1]
		pending = pending[:len(pending)-1]
		for _, successor := range successors[bit] {
			if !t.canFloat(successor) && !successor.isConstant() {
				t.lowRails[successor] = flat.addNet()
				pending = append(pending, successor)
			}
		}
	}
	for _, c := range passingCells {
		t.addLowRailCell(c)
	}
	return t
}

// markFloatingSources gives low rails to z, to the nets without a driver and to buses, and returns those nets.
// The nets of inout ports are not among them, since their input pins drive them.
func (t *tristateAnalysis) markFloatingSources(buses []*bus) signal {
	isDriven := make([]bool, t.flat.netCount)
	for source := range t.flat.iterateDrivers {
		isDriven[*source.bit] = true
	}
	for _, topPort := range t.flat.ports {
		for _, bit := range topPort.value.Bits {
			isDriven[bit] = isDriven[bit] || isInoutPort(topPort)
		}
	}
	sources := signal{netFloating}
	t.lowRails[netFloating] = netZero
	for bit := firstVariableNet; int(bit) < len(isDriven); bit++ {
		if !isDriven[bit] {
			t.lowRails[bit] = netZero
			sources = append(sources, bit)
		}
	}
	for _, floating := range buses {
		if !isDriven[floating.target] {
			t.lowRails[floating.target] = t.flat.addNet()
		}
	}
	return sources
}

func (t *tristateAnalysis) canFloat(bit net) bool {
	_, exists := t.lowRails[bit]
	return exists
}

// listStrongDrivers returns the drivers of checked that never float.
func (t *tristateAnalysis) listStrongDrivers(checked *bus) []driver {
	return slices.DeleteFunc(slices.Clone(checked.drivers), func(source driver) bool { return t.canFloat(*source.bit) })
}

// addLowRails returns the low rails of bits. That of a bit which cannot float is its inverse.
func (t *tristateAnalysis) addLowRails(origin *cell, bits signal) signal {
	inverted := t.flat.addOperation(origin, notType, len(bits), bits)
	rails := slices.Clone(inverted)
	for index, bit := range bits {
		if rail, exists := t.lowRails[bit]; exists {
			rails[index] = rail
		}
	}
	return rails
}

// addLowRailCell adds a copy of the buffer or multiplexer c that passes on low rails in place of values.
func (t *tristateAnalysis) addLowRailCell(c *cell) {
	var columns []int
	var outputRails signal
	for column, bit := range c.getOutput() {
		if t.canFloat(bit) && !bit.isConstant() {
			columns = append(columns, column)
			outputRails = append(outputRails, t.lowRails[bit])
		}
	}
	if len(columns) == 0 {
		return
	}
	railCell := c.selectColumns(columns)
	for index := range c.bitwiseInputCount {
		railCell.signals[index] = t.addLowRails(c, railCell.signals[index])
	}
	railCell.getOutputs()[0] = outputRails
	t.flat.cells = append(t.flat.cells, railCell)
}

// addBusLogic drives the target of each bus. Adjacent buses with equally many drivers form one word.
func (t *tristateAnalysis) addBusLogic(buses []*bus) {
	for len(buses) > 0 {
		width := 1
		for width < len(buses) && t.canShareWord(buses[0], buses[width]) {
			width++
		}
		t.addBusWord(buses[:width])
		buses = buses[width:]
	}
}

func (t *tristateAnalysis) canShareWord(a, b *bus) bool {
	return t.flat.wiredOrNets[a.target] == t.flat.wiredOrNets[b.target] && len(a.drivers) == len(b.drivers)
}

func (t *tristateAnalysis) addBusWord(buses []*bus) {
	width := len(buses)
	origin := &cell{scope: t.flat.scopes[0], definition: &member[cellDefinition]{name: "bus"}}
	targets := make(signal, width)
	targetRails := make(signal, width)
	anyHigh := make(signal, width)
	for index, resolved := range buses {
		targets[index] = resolved.target
		anyHigh[index] = resolved.external
		targetRails[index] = netUndefined
		if t.canFloat(resolved.target) {
			targetRails[index] = t.lowRails[resolved.target]
		}
	}
	anyLow := make(signal, width)
	for driverIndex := range buses[0].drivers {
		values := make(signal, width)
		for index, resolved := range buses {
			values[index] = *resolved.drivers[driverIndex].bit
		}
		anyHigh = t.flat.addOperation(origin, orType, width, anyHigh, values)
		anyLow = t.flat.addOperation(origin, orType, width, anyLow, t.addLowRails(origin, values))
	}
	if t.flat.wiredOrNets[targets[0]] {
		anyLow = t.flat.addOperation(origin, andNotType, width, anyLow, anyHigh)
	}
	t.flat.cells = append(t.flat.cells,
		origin.deriveCell(andNotType, anyHigh, anyLow, targets), origin.deriveCell(bufferType, anyLow, targetRails))
}
