package netlist

import (
	"slices"

	"gatecraft/logic/chip"
)

// implicitConstants has the nets that Yosys and ABC may read without defining them.
var implicitConstants = map[string]chip.Op{
	"$false": chip.Cover, "$undef": chip.Cover, "$true": chip.NotCover, "gnd": chip.Cover, "vdd": chip.NotCover,
}

// findOrAddDriver returns the part that drives net. For a net with no driver, it adds a constant.
func (x *flattener) findOrAddDriver(net chip.Net) chip.Net {
	wire := &x.nets[x.forest.FindRoot(net)]
	if wire.driver == 0 {
		op, isConstant := implicitConstants[wire.name]
		if !isConstant {
			op = chip.Cover
			x.isUndriven[chip.Net(len(x.def.Parts))] = true
		}
		x.def.Parts = append(x.def.Parts, chip.Part{Op: op, Name: wire.name})
		wire.driver = chip.Net(len(x.def.Parts))
	}
	return wire.driver - 1
}

// checkUndrivenNets fails if an output depends on a net that nothing drives.
func (x *flattener) checkUndrivenNets() error {
	if len(x.isUndriven) == 0 {
		return nil
	}
	lines := make([]int, len(x.def.Parts))
	for _, p := range x.parts {
		lines[p.reader] = p.line
	}
	// Each pending element is a net, with the line that reads it.
	var pending []port
	for pin, output := range x.def.Outputs {
		pending = append(pending, port{output.Net, x.top.outputs[pin].line})
	}
	isVisited := make([]bool, len(x.def.Parts))
	for ; len(pending) > 0; pending = pending[1:] {
		read := pending[0]
		driver := &x.def.Parts[read.net]
		if x.isUndriven[read.net] {
			return x.newLineError(read.line,
				"nothing drives the net %q: declare it as an input, connect it, or add the gate that makes it", driver.Name)
		}
		if isVisited[read.net] {
			continue
		}
		isVisited[read.net] = true
		for column, input := range driver.In {
			if readsColumn(driver, column) {
				pending = append(pending, port{input, lines[read.net]})
			}
		}
	}
	return nil
}

// readsColumn reports whether p can depend on its input at column. A cover with only dashes there does not.
func readsColumn(p *chip.Part, column int) bool {
	if p.Op != chip.Cover && p.Op != chip.NotCover {
		return true
	}
	return slices.ContainsFunc(p.Rows, func(row string) bool { return row[column] != '-' })
}
