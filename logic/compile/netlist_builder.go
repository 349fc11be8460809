package compile

import (
	"fmt"
	"slices"

	"gatecraft/logic/chip"
	"gatecraft/logic/graph"
	"gatecraft/world"
)

// netlistBuilder collects the graphs of the constructs of a circuit into one definition.
// The order in which it adds parts belongs to the stored format of the state of a chip, and a test pins it.
type netlistBuilder struct {
	def          *chip.Def
	timedButtons bool
	// inputNets has the first net of each input block, and outputNets the nets of each lamp and display.
	inputNets  map[world.Pos]chip.Net
	outputNets map[world.Pos][]chip.Net
	// lowNet is always off.
	lowNet chip.Net
	// unsampled lists the flip-flops that take the initial level of their clock as its previous level.
	unsampled []chip.Net
	// sourceNets has the net of each source of the current construct.
	sourceNets []chip.Net
}

// newNetlistBuilder starts a definition whose input pins are the blocks at the positions in inputs.
func newNetlistBuilder(name string, blocks *world.Batch, inputs []world.Pos, timedButtons bool) *netlistBuilder {
	b := &netlistBuilder{
		def:          &chip.Def{Name: name, Packed: true, Scopes: []chip.Scope{{}}},
		timedButtons: timedButtons,
		inputNets:    map[world.Pos]chip.Net{},
		outputNets:   map[world.Pos][]chip.Net{},
	}
	for _, pos := range inputs {
		block := blocks.At(pos)
		b.inputNets[pos] = chip.Net(len(b.def.Parts))
		for bit, pinName := range block.PinNames() {
			b.addPart(chip.Part{Name: pinName, On: block.On || block.Value>>bit&1 != 0})
		}
	}
	b.def.Inputs = len(b.def.Parts)
	b.lowNet = b.addPart(chip.Part{Op: chip.Join})
	return b
}

// finishDefinition adds the output pins, which are the blocks at the positions in outputs, and sets the initial levels.
func (b *netlistBuilder) finishDefinition(blocks *world.Batch, outputs []world.Pos) *chip.Def {
	def := b.def
	for _, pos := range outputs {
		for bit, pinName := range blocks.At(pos).PinNames() {
			def.Outputs = append(def.Outputs, chip.Output{Name: pinName, Net: b.outputNets[pos][bit]})
		}
	}
	on := def.Start().On
	def.FollowJoins(on)
	for i := range def.Parts {
		def.Parts[i].On = on[i]
	}
	for _, net := range b.unsampled {
		def.Parts[net].Armed = !on[def.Parts[net].In[1]]
	}
	return def
}

func (b *netlistBuilder) addPart(part chip.Part) chip.Net {
	b.def.Parts = append(b.def.Parts, part)
	return chip.Net(len(b.def.Parts) - 1)
}

func (b *netlistBuilder) netsOf(sources []graph.Source) []chip.Net {
	nets := make([]chip.Net, len(sources))
	for i, source := range sources {
		nets[i] = b.sourceNets[source]
	}
	return nets
}

// addConstruct adds devices, which r has just resolved.
func (b *netlistBuilder) addConstruct(r *resolver, devices []uint32) {
	g := &r.graph
	posOf := func(device uint32) world.Pos { return r.pending.wiring.regions.devicePos(r.pending.keyOf(device)) }
	b.sourceNets = slices.Repeat([]chip.Net{b.lowNet}, 1+g.LaneCount+len(g.Joins))
	for lane, driver := range g.Drivers {
		b.sourceNets[graph.LaneSource(lane)] = b.addDriver(driver, posOf(r.driverDevices[lane]))
	}
	for _, module := range r.numbers {
		for bit, source := range module.outputs {
			b.sourceNets[source] = b.addInputBit(posOf(module.device), bit, module.block.Value>>bit&1 != 0)
		}
	}
	for index := range g.Chips {
		b.addOutputBuffers(&g.Chips[index], posOf(r.chips[index].device))
	}
	for index, sources := range g.Joins {
		b.sourceNets[g.JoinSource(index)] = b.addPart(chip.Part{Op: chip.Join, In: b.netsOf(sources)})
	}

	for lane, sources := range g.GateInputs {
		inputCount := len(sources)
		if g.Drivers[lane].Kind.Role() == world.RoleUnary {
			inputCount = 1
		}
		b.def.Parts[b.sourceNets[graph.LaneSource(lane)]].In = b.netsOf(sources[:inputCount])
	}
	for index := range g.Chips {
		b.inlineChip(&g.Chips[index])
	}
	b.def.Scopes[0].Gates += g.GateCount + len(g.Chips)
	for _, device := range devices {
		if role := r.pending.roleOf(device); role == world.RoleLamp {
			b.outputNets[posOf(device)] = b.netsOf(r.deviceSources[device : device+1])
		} else if role == world.RoleDisplay {
			b.outputNets[posOf(device)] = b.netsOf(r.pending.moduleOf(device).displayed)
		}
	}
}

// addInputBit returns the net of one bit of the switch, button or number input at pos: its pin, or else a constant.
func (b *netlistBuilder) addInputBit(pos world.Pos, bit int, on bool) chip.Net {
	if first, isPin := b.inputNets[pos]; isPin {
		return first + chip.Net(bit)
	}
	if on {
		return b.addPart(chip.Part{Op: chip.High})
	}
	return b.lowNet
}

// gateOps maps each truth table that has an operator to it. A gate of one input is given only that input.
var gateOps = map[uint8]chip.Op{
	0b1000: chip.And, 0b1110: chip.Or, 0b0110: chip.Xor, 0b0111: chip.Nand,
	0b0001: chip.Nor, 0b1001: chip.Xnor, 0b1010: chip.And, 0b0101: chip.Nand,
}

// addDriver adds the part for driver, which is at pos, without its inputs.
func (b *netlistBuilder) addDriver(driver graph.Driver, pos world.Pos) chip.Net {
	role := driver.Kind.Role()
	if role.IsInput() {
		net := b.addInputBit(pos, 0, driver.On)
		if b.timedButtons && net != b.lowNet {
			b.def.Parts[net].Every = driver.Every
			b.def.Parts[net].Elapsed = driver.Elapsed
		}
		return net
	}
	truth := driver.Kind.Spec().Truth
	part := chip.Part{Op: gateOps[truth], On: driver.On, Name: fmt.Sprintf("%v at %v", driver.Kind, pos)}
	switch {
	case role == world.RoleClock:
		part.Op = chip.Clock
		part.Every = driver.Every
		part.Elapsed = driver.Elapsed
	case role == world.RoleFlipFlop:
		part.Op = chip.FlipFlop
		part.Armed = driver.LastClock == world.ClockWasOff
		if driver.LastClock == world.ClockUnsampled {
			b.unsampled = append(b.unsampled, chip.Net(len(b.def.Parts)))
		}
	case part.Op == chip.Input || role == world.RoleBinary && truth>>2 == truth&3:
		part.Op = chip.Cover
		for i, row := range []string{"00", "10", "01", "11"} {
			if truth>>i&1 != 0 {
				part.Rows = append(part.Rows, row)
			}
		}
	}
	return b.addPart(part)
}

// addOutputBuffers adds a buffer for each output of placed, whose first block is at pos. inlineChip connects them.
func (b *netlistBuilder) addOutputBuffers(placed *graph.Chip, pos world.Pos) {
	for pin, pinName := range placed.Design.Outputs {
		name := fmt.Sprintf("%s of %s at %v", pinName, placed.Design.Name, pos)
		b.sourceNets[graph.LaneSource(placed.FirstLane+pin)] = b.addPart(chip.Part{Op: chip.And, Name: name})
	}
}

// inlineChip adds the parts inside placed, and connects them to its inputs and its output buffers.
func (b *netlistBuilder) inlineChip(placed *graph.Chip) {
	inner := lookUpDesign(placed.Design).loadDefinition(placed.Design)
	levels, err := inner.Levels(placed.State)
	if err != nil {
		panic(err) // selectModules has checked the state.
	}
	pins := b.netsOf(placed.Inputs)
	netOffset := chip.Net(len(b.def.Parts) - inner.Inputs)
	scopeOffset := int32(len(b.def.Scopes))
	toOuterNet := func(net chip.Net) chip.Net {
		if int(net) < inner.Inputs {
			return pins[net]
		}
		return net + netOffset
	}
	for _, scope := range inner.AllScopes() {
		b.def.Scopes = append(b.def.Scopes, chip.Scope{Depth: scope.Depth + 1, Gates: scope.Gates})
	}
	macroOffset := int32(len(b.def.Macros))
	for index, instance := range inner.Macros {
		instance.Net += netOffset
		instance.Start = levels.Macros[index]
		b.def.Macros = append(b.def.Macros, instance)
	}
	for i := inner.Inputs; i < len(inner.Parts); i++ {
		part := inner.Parts[i]
		part.In = slices.Clone(part.In)
		part.On = levels.On[i]
		part.Armed = levels.Armed[i]
		part.Scope += scopeOffset
		if part.Op == chip.MacroInstance {
			part.MacroIndex += macroOffset
		}
		for k, net := range part.In {
			part.In[k] = toOuterNet(net)
		}
		b.addPart(part)
	}
	for pin, output := range inner.Outputs {
		buffer := &b.def.Parts[b.sourceNets[graph.LaneSource(placed.FirstLane+pin)]]
		buffer.In = []chip.Net{toOuterNet(output.Net)}
		buffer.On = !placed.State.IsZero() && levels.On[output.Net]
	}
}
