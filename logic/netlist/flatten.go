package netlist

import (
	"slices"

	"gatecraft/internal/unionfind"
	"gatecraft/logic/chip"
	"gatecraft/logic/table"
)

// flattener copies every model in place. A pin of an inner model is a wire, not a gate.
type flattener struct {
	*netlistFile
	// nets has an entry for each net of each copy; those that pins join form one set in forest.
	nets   []flatNet
	forest unionfind.Forest[chip.Net]
	parts  []partInstance
	def    *chip.Def
	// isUndriven marks the parts of def that stand for nets with no driver.
	isUndriven map[chip.Net]bool
}

type flatNet struct {
	name string
	// driver is 1 more than the index of the part that drives the wire, and line is where that is written.
	driver chip.Net
	line   int32
}

// partInstance is a part of the model instance whose nets start at base.
type partInstance struct {
	*part
	base chip.Net
	// reader is the part of the definition that reads the inputs.
	reader chip.Net
}

func (f *netlistFile) flattenModels() (*chip.Def, error) {
	if err := f.measureModel(f.top, nil); err != nil {
		return nil, err
	}
	x := flattener{netlistFile: f, def: &chip.Def{Name: f.top.name}, isUndriven: map[chip.Net]bool{}}
	x.instantiateModel(f.top)
	for _, pin := range f.top.inputs {
		x.def.Parts = append(x.def.Parts, chip.Part{Name: f.top.nets[pin.net]})
		if err := x.setDriver(pin.net, pin.line); err != nil {
			return nil, err
		}
	}
	clock := x.getOrAddSharedClock()
	x.def.Inputs = len(x.def.Parts)
	if err := x.addParts(); err != nil {
		return nil, err
	}
	x.connectParts(clock)
	if err := x.checkUndrivenNets(); err != nil {
		return nil, err
	}
	return x.def, nil
}

// addParts adds the parts to the definition, without their inputs. Stored states depend on their order.
func (x *flattener) addParts() error {
	x.def.Parts = slices.Grow(x.def.Parts, len(x.parts))
	for index, p := range x.parts {
		x.parts[index].reader = chip.Net(len(x.def.Parts))
		if p.cell != nil {
			x.def.AddMacro(p.cell, nil)
		} else {
			x.def.Parts = append(x.def.Parts, p.Part)
		}
		x.def.Parts[len(x.def.Parts)-1].Name = x.nets[p.base+p.out].name
		if err := x.setDriver(p.base+p.out, p.line); err != nil {
			return err
		}
	}
	return nil
}

// connectParts sets the inputs of the parts, and adds the output pins. clock is the pin that sharedClock stands for.
func (x *flattener) connectParts(clock chip.Net) {
	for _, p := range x.parts {
		inputs := make([]chip.Net, len(p.In))
		for column, net := range p.In {
			inputs[column] = clock
			if net != sharedClock {
				inputs[column] = x.findOrAddDriver(p.base + net)
			}
		}
		x.def.Parts[p.reader].In = inputs
	}
	for _, pin := range x.top.outputs {
		x.def.Outputs = append(x.def.Outputs, chip.Output{Name: x.top.nets[pin.net], Net: x.findOrAddDriver(pin.net)})
	}
}

// instantiateModel adds an instance of m, and returns the index of its first net.
func (x *flattener) instantiateModel(m *model) chip.Net {
	base := chip.Net(len(x.nets))
	for _, name := range m.nets {
		x.nets = append(x.nets, flatNet{name: name})
		x.forest.Add()
	}
	for i := range m.parts {
		x.parts = append(x.parts, partInstance{part: &m.parts[i], base: base})
	}
	for _, c := range m.copies {
		inner := x.models[c.model]
		innerBase := x.instantiateModel(inner)
		for _, b := range c.bindings {
			x.forest.MergeInto(innerBase+inner.numbers[b.pin], base+b.net)
		}
	}
	return base
}

// getOrAddSharedClock returns the pin of the flip-flops that name no clock, adding it if any needs it.
func (x *flattener) getOrAddSharedClock() chip.Net {
	pin := slices.IndexFunc(x.def.Parts, func(p chip.Part) bool { return table.IsClock(p.Name) })
	if pin < 0 && slices.ContainsFunc(x.parts, func(p partInstance) bool { return slices.Contains(p.In, sharedClock) }) {
		pin = len(x.def.Parts)
		x.def.Parts = append(x.def.Parts, chip.Part{Name: "clock"})
	}
	return chip.Net(pin)
}

// setDriver makes the last part of the definition, which is written on line, the driver of net.
func (x *flattener) setDriver(net chip.Net, line int) error {
	wire := &x.nets[x.forest.FindRoot(net)]
	if wire.driver != 0 {
		return x.newLineError(max(line, int(wire.line)),
			"the net %q is driven twice, here and on line %d: rename one or remove it", wire.name, min(line, int(wire.line)))
	}
	wire.driver = chip.Net(len(x.def.Parts))
	wire.line = int32(line)
	return nil
}
