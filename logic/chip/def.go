package chip

import (
	"slices"
	"sync"

	"gatecraft/logic/rtl"
	"gatecraft/logic/table"
)

// Output is an output pin.
type Output struct {
	Name string
	Net  Net
}

// Def is a chip's definition. Its structure must not change once any method but [Def.AddMacro] has been called.
type Def struct {
	Name string
	// Inputs is the number of input pins.
	Inputs  int
	Parts   []Part
	Outputs []Output
	// Macros is in the order of the MacroInstance parts.
	Macros []Instance
	// Packed is set for a circuit of blocks, which starts as it was packed and whose gates take a tick each.
	// Any other is a netlist: it starts settled with its inputs off, and its gates take no time.
	Packed bool
	// Scopes has the chip itself and then each chip that is nested in it, or is empty if there are none. A nested
	// chip's inputs are its parent's nets, and its outputs reach the parent through buffers in the parent's scope.
	Scopes []Scope

	// bareMacro is set for the result of [OfMacro].
	bareMacro   *Macro
	analyzeOnce sync.Once
	topology    topology
	stateLayout stateLayout
}

// Instance is one use of a macro in a definition.
type Instance struct {
	Macro *Macro
	// Net is the MacroInstance part. Output pin i is the net Net+1+i.
	Net Net
	// Start is the state that the macro starts in, if the definition is Packed.
	Start rtl.Snapshot
}

// Scope is one chip among the parts of a definition. All of a deeper one's ticks fit within one of its parent's.
type Scope struct {
	Depth int
	// Gates counts its gates, flip-flops and chips as built.
	Gates int
}

// SettleLimit returns the number of ticks after which a circuit with gateCount gates, flip-flops and chips is
// oscillating.
func SettleLimit(gateCount int) int { return 1000 + 16*gateCount }

// AddMacro appends an instance of macro that reads inputs, and returns the net of its first output pin.
// The other output pins follow that net.
func (d *Def) AddMacro(macro *Macro, inputs []Net) (firstOutput Net) {
	net := Net(len(d.Parts))
	d.Parts = append(d.Parts, Part{Op: MacroInstance, In: inputs, MacroIndex: int32(len(d.Macros))})
	d.Macros = append(d.Macros, Instance{Macro: macro, Net: net})
	for _, name := range macro.Design.Pins.Outputs {
		d.Parts = append(d.Parts, Part{Op: MacroOutput, In: []Net{net}, Name: name})
	}
	return net + 1
}

// GetBareMacro returns the macro of a definition that [OfMacro] made, and nil for any other.
func (d *Def) GetBareMacro() *Macro { return d.bareMacro }

// analyze derives the fields that depend on the structure alone, on its first call.
func (d *Def) analyze() *Def {
	d.analyzeOnce.Do(func() {
		d.topology = newTopology(len(d.Parts), d.ListDependencies)
		d.stateLayout = newStateLayout(d)
	})
	return d
}

// ListDependencies returns the nets whose change can change net without a clock edge.
func (d *Def) ListDependencies(net Net) []Net {
	switch part := &d.Parts[net]; {
	case part.Op.IsFlipFlop():
		return nil
	case part.Op == MacroInstance:
		return selectNets(part.In, d.Macros[part.MacroIndex].Macro.outputDependencies)
	default:
		return part.In
	}
}

// selectNets returns the elements of nets whose indices are marked in pins.
func selectNets(nets []Net, pins table.Bits) (selected []Net) {
	for pin, net := range nets {
		if pins.Has(pin) {
			selected = append(selected, net)
		}
	}
	return selected
}

// Weight counts the parts, and a wide gate, a large cover or a macro as several.
func (d *Def) Weight() (weight int) {
	for i := range d.Parts {
		weight += d.Parts[i].computeWeight()
	}
	for _, instance := range d.Macros {
		weight += instance.Macro.weight
	}
	return weight
}

// AllScopes returns [Def.Scopes], or the one scope that it stands for when it is empty.
func (d *Def) AllScopes() []Scope {
	if len(d.Scopes) > 0 {
		return d.Scopes
	}
	gateCount := len(d.Parts) - d.Inputs
	for _, instance := range d.Macros {
		gateCount += instance.Macro.gateCount - 1 - len(instance.Macro.Design.Pins.Outputs)
	}
	return []Scope{{Gates: gateCount}}
}

// Gates counts the gates and flip-flops as built, and each nested chip as well as those in it.
func (d *Def) Gates() (gateCount int) {
	for _, scope := range d.AllScopes() {
		gateCount += scope.Gates
	}
	return gateCount
}

// Pins returns the names of the pins.
func (d *Def) Pins() (pins table.Pins) {
	for _, part := range d.Parts[:d.Inputs] {
		pins.Inputs = append(pins.Inputs, part.Name)
	}
	for _, output := range d.Outputs {
		pins.Outputs = append(pins.Outputs, output.Name)
	}
	return pins
}

// HasMemory reports whether the outputs can depend on anything but the present inputs.
func (d *Def) HasMemory() bool {
	return slices.ContainsFunc(d.Parts, func(p Part) bool { return p.Op.IsFlipFlop() || p.Op == Clock }) ||
		slices.ContainsFunc(d.Macros, func(instance Instance) bool { return instance.Macro.Design.HasState() }) ||
		d.hasLoop()
}

// Timeless reports whether the delays of gates cannot change what the chip does: it has no loop of gates, and the
// clock of every flip-flop, also in a macro, is straight from a pin.
func (d *Def) Timeless() bool {
	isInternal := func(net Net) bool { return int(net) >= d.Inputs }
	for i := range d.Parts {
		if part := &d.Parts[i]; part.Op == Clock || part.Op.IsFlipFlop() && isInternal(part.In[1]) {
			return false
		}
	}
	for _, instance := range d.Macros {
		clocks := selectNets(d.Parts[instance.Net].In, instance.Macro.clockPins)
		if !instance.Macro.isSynchronous || slices.ContainsFunc(clocks, isInternal) {
			return false
		}
	}
	return !d.analyze().topology.hasLoop
}

// HasOwnLoop reports whether the chip has a loop of gates that does not lie within one of the chips nested in it.
func (d *Def) HasOwnLoop() bool {
	if d.bareMacro != nil {
		isFeedback := func(register rtl.Register) bool { return register.Kind == rtl.Feedback }
		return slices.ContainsFunc(d.bareMacro.Design.Registers, isFeedback)
	}
	for net, isOnLoop := range d.analyze().topology.isOnLoop {
		if isOnLoop && d.Parts[net].Scope == 0 {
			return true
		}
	}
	return false
}

// maxPinAnalysisNodes bounds the work of [Def.hasLoop], in visits of a macro's node.
const maxPinAnalysisNodes = 1 << 26

// hasLoop is [topology.hasLoop], but it follows each output pin of a macro back to only the inputs which that pin
// depends on. So a chip of several independent gates that are wired to each other is no loop.
func (d *Def) hasLoop() bool {
	t := &d.analyze().topology
	if !t.hasLoop || len(d.Macros) == 0 {
		return t.hasLoop
	}
	remainingNodes := maxPinAnalysisNodes
	return newTopology(len(d.Parts), func(net Net) []Net {
		part := &d.Parts[net]
		if part.Op != MacroOutput || !t.isOnLoop[net] || remainingNodes < 0 {
			return d.ListDependencies(net)
		}
		instance := &d.Parts[part.In[0]]
		design := d.Macros[instance.MacroIndex].Macro.Design
		remainingNodes -= len(design.Nodes)
		pin := int(net - part.In[0] - 1)
		return selectNets(instance.In, design.FindInputPins(design.Outputs[pin/64:][:1], 1<<(pin%64)))
	}).hasLoop
}
