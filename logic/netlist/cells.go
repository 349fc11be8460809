package netlist

import (
	"maps"
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/yosys"
)

// cellKey identifies a cell of Yosys's library, with the value that it starts with.
type cellKey struct {
	typeName      string
	isInitiallyOn bool
}

// loadCell returns the macro of a one-bit cell of Yosys, which all its instances in the file share.
func (f *netlistFile) loadCell(key cellKey) (*chip.Macro, error) {
	if f.cells[key] == nil {
		design, err := yosys.LowerGate(key.typeName, key.isInitiallyOn)
		if err != nil {
			return nil, err
		}
		f.cells[key] = chip.NewMacro(design)
	}
	return f.cells[key], nil
}

// resolveCells replaces with a part each instance of a cell of Yosys that the file does not define as a model.
func (f *netlistFile) resolveCells() error {
	for _, name := range slices.Sorted(maps.Keys(f.models)) {
		m := f.models[name]
		var modelCopies []instance
		for _, c := range m.copies {
			if inner := f.models[c.model]; inner != nil && !inner.blackBox || !yosys.IsGate(c.model) {
				modelCopies = append(modelCopies, c)
				continue
			}
			if err := f.addCellInstance(m, c); err != nil {
				return err
			}
		}
		m.copies = modelCopies
	}
	return nil
}

func (f *netlistFile) addCellInstance(m *model, c instance) error {
	cell, err := f.loadCell(cellKey{typeName: c.model})
	if err != nil {
		return f.newLineError(c.line, "%v", err)
	}
	pins := cell.Design.Pins
	pinNames := slices.Concat(pins.Inputs, pins.Outputs)
	for _, b := range c.bindings {
		if !slices.Contains(pinNames, b.pin) {
			return f.newLineError(c.line, "the cell %s has no pin %.40q", c.model, b.pin)
		}
	}
	var nets []chip.Net
	for _, pinName := range pinNames {
		index := slices.IndexFunc(c.bindings, func(b binding) bool { return b.pin == pinName })
		if index >= 0 {
			nets = append(nets, c.bindings[index].net)
		} else if len(nets) < len(pins.Inputs) {
			return f.newLineError(c.line, "the input %s of the cell %s is not connected: add %[1]s=NET", pinName, c.model)
		}
	}
	if inputCount := len(pins.Inputs); len(nets) > inputCount {
		m.parts = append(m.parts, part{In: nets[:inputCount], cell: cell, out: nets[inputCount], line: c.line})
	}
	return nil
}
