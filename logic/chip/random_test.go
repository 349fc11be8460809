package chip_test

import (
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic/chip"
	"gatecraft/logic/rtl/rtltest"
	"gatecraft/world"
)

// generator makes random definitions.
type generator struct {
	*rand.Rand
	t *testing.T
	// hasLoops and hasGatedClocks allow a few of each.
	hasLoops, hasGatedClocks bool
}

func newGenerator(t *testing.T, seed uint64) *generator {
	return &generator{Rand: rand.New(rand.NewPCG(seed, 4)), t: t, hasLoops: seed%4 == 3, hasGatedClocks: seed%4 >= 2}
}

func pick[T any](g *generator, choices ...T) T { return choices[g.IntN(len(choices))] }

// pickSource favors the last of nets, so that paths meet again and the passes have work to do.
func (g *generator) pickSource(nets []chip.Net) chip.Net {
	return nets[len(nets)-1-g.IntN(min(len(nets), pick(g, 3, 6, len(nets))))]
}

func (g *generator) makeGate(nets []chip.Net) chip.Part {
	part := chip.Part{Op: chip.And + chip.Op(g.IntN(8)), On: g.IntN(2) == 0}
	for range pick(g, 0, 1, 1, 2, 2, 2, 2, 2, 2, 2, 2, 3, 9) {
		part.In = append(part.In, g.pickSource(nets))
	}
	for rowCount := g.IntN(4); rowCount > 0 && part.Op >= chip.Cover; rowCount-- {
		row := make([]byte, len(part.In))
		for column := range row {
			row[column] = pick[byte](g, '0', '1', '-')
		}
		part.Rows = append(part.Rows, string(row))
	}
	return part
}

func (g *generator) makeFlipFlop() chip.Part {
	op := pick(g, chip.FlipFlop, chip.FlipFlop, chip.FallingFlipFlop)
	return chip.Part{Op: op, On: g.IntN(2) == 0, Armed: g.IntN(4) > 0}
}

// pickClock returns one of the first pins, or sometimes any of nets.
func (g *generator) pickClock(pins, nets []chip.Net) chip.Net {
	if g.hasGatedClocks && g.IntN(4) == 0 {
		return pick(g, nets...)
	}
	return pick(g, pins[:min(len(pins), 2)]...)
}

func appendPart(def *chip.Def, part chip.Part) chip.Net {
	def.Parts = append(def.Parts, part)
	return chip.Net(len(def.Parts) - 1)
}

func newDefinition(inputCount int) (def *chip.Def, pins []chip.Net) {
	def = &chip.Def{Name: "test", Inputs: inputCount}
	for range inputCount {
		pins = append(pins, appendPart(def, chip.Part{}))
	}
	return def, pins
}

// makeNetlist returns a netlist whose gates read only earlier gates, except for the loops that hasLoops allows.
func (g *generator) makeNetlist(inputCount, gateCount, outputCount int, hasLoops bool) *chip.Def {
	def, pins := newDefinition(inputCount)
	nets := slices.Clone(pins)
	for range pick(g, 0, 1, gateCount/4) {
		nets = append(nets, appendPart(def, g.makeFlipFlop()))
	}
	for range gateCount {
		nets = append(nets, appendPart(def, g.makeGate(nets)))
	}
	for net := inputCount; net < len(nets); net++ {
		if part := &def.Parts[net]; part.Op.IsFlipFlop() {
			part.In = []chip.Net{pick(g, nets...), g.pickClock(pins, nets)}
		}
	}
	if hasLoops {
		// A latch whose set input wins, so that it cannot oscillate.
		held := chip.Net(len(nets))
		appendPart(def, chip.Part{Op: chip.And, In: []chip.Net{pick(g, pins...), held + 1}})
		nets = append(nets, appendPart(def, chip.Part{Op: chip.Or, In: []chip.Net{pick(g, pins...), held}}))
	}
	for range outputCount {
		def.Outputs = append(def.Outputs, chip.Output{Net: g.pickSource(nets)})
	}
	return def
}

// makeMacro returns a RAM, a ROM, a netlist or a word-level design, and the index of its clock pin.
func (g *generator) makeMacro() (macro *chip.Macro, clockPin int) {
	switch g.IntN(8) {
	case 0:
		// These seeds give designs with a single clock.
		return chip.NewMacro(rtltest.GenerateDesign(3 * g.Uint64N(1000))), 0
	case 1, 2, 3:
		plain := generator{Rand: g.Rand}
		return chip.NewNetlistMacro(plain.makeNetlist(3, 8, 3, g.hasLoops && g.IntN(2) == 0)), 0
	}
	words := []uint32{g.Uint32N(4), g.Uint32N(4), g.Uint32N(4)}
	kind := pick(g, world.RAM, world.RAM, world.ROM)
	design, err := world.NewFilledMemory(kind, world.Memory{AddressBits: 2, DataBits: 2}, slices.All(words))
	if err != nil {
		g.t.Fatal(err)
	}
	return chip.OfMemory(design).GetBareMacro(), len(design.Inputs) - 1
}

// makeBlockChip returns a chip of blocks that starts unsettled, with chips and macros nested in it.
func (g *generator) makeBlockChip() *chip.Def {
	def, pins := newDefinition(pick(g, 2, 3, 9, 64, 70))
	def.Packed = true
	for pin := range pins {
		def.Parts[pin].On = g.IntN(4) == 0
	}
	nets := g.addScope(def, pins, 0)
	for range pick(g, 5, 30, 64) {
		def.Outputs = append(def.Outputs, chip.Output{Net: pick(g, nets[len(pins):]...)})
	}
	on := def.Start().On
	def.FollowJoins(on)
	return def.Starting(chip.Levels{On: on, Armed: def.Start().Armed, Macros: def.Start().Macros})
}

// addScope adds a chip that reads pins at depth to def, and returns its pins and nets.
func (g *generator) addScope(def *chip.Def, pins []chip.Net, depth int) []chip.Net {
	scope := int32(len(def.Scopes))
	partCount := pick(g, 3, 10, 24) / (depth + 1)
	def.Scopes = append(def.Scopes, chip.Scope{Depth: depth, Gates: partCount})
	nets := slices.Clone(pins)
	addPart := func(part chip.Part) {
		part.Scope = scope
		nets = append(nets, appendPart(def, part))
	}
	for range partCount / 4 {
		addPart(g.makeFlipFlop())
	}
	for range partCount {
		switch roll := g.IntN(20); {
		case roll < 2:
			addPart(chip.Part{Op: chip.Join, In: []chip.Net{pick(g, nets...), g.pickSource(nets)}[:g.IntN(3)]})
		case roll < 5 && depth < 2:
			for _, output := range g.addInnerChip(def, pins, nets, depth+1) {
				addPart(chip.Part{Op: chip.And, In: []chip.Net{output}})
			}
		case roll == 5:
			g.addChain(def, scope, g.pickSource(nets))
			nets = append(nets, chip.Net(len(def.Parts)-1))
		default:
			addPart(g.makeGate(nets))
		}
	}
	for _, net := range nets[len(pins):] {
		if part := &def.Parts[net]; part.Op.IsFlipFlop() {
			part.In = []chip.Net{pick(g, nets...), g.pickClock(pins, nets)}
		} else if g.hasLoops && len(part.In) > 1 && !part.Op.Instant() && g.IntN(8) == 0 {
			part.In[0] = pick(g, nets...)
		}
	}
	return nets
}

// addChain adds a row of buffers and inverters after source, of which some are inside chips of their own.
func (g *generator) addChain(def *chip.Def, scope int32, source chip.Net) {
	makePart := func(scope int32) chip.Part {
		inputs := slices.Repeat([]chip.Net{source}, 1+g.IntN(2))
		return chip.Part{Op: pick(g, chip.And, chip.Nor), In: inputs, On: g.IntN(2) == 0, Scope: scope}
	}
	for range 6 + g.IntN(8) {
		if g.IntN(6) == 0 {
			def.Scopes = append(def.Scopes, chip.Scope{Depth: def.Scopes[scope].Depth + 1, Gates: 1})
			source = appendPart(def, makePart(int32(len(def.Scopes)-1)))
		}
		source = appendPart(def, makePart(scope))
	}
}

// addInnerChip adds a macro or a chip of blocks at depth that reads some of nets, and returns some of its outputs.
func (g *generator) addInnerChip(def *chip.Def, pins, nets []chip.Net, depth int) (outputs []chip.Net) {
	if g.IntN(3) == 0 {
		innerPins := []chip.Net{g.pickClock(pins, nets), pick(g, pins...), g.pickSource(nets), pick(g, nets...)}
		innerNets := g.addScope(def, innerPins, depth)
		return []chip.Net{g.pickSource(innerNets), pick(g, innerNets...)}
	}
	macro, clockPin := g.makeMacro()
	inputs := make([]chip.Net, len(macro.Design.Pins.Inputs))
	for pin := range inputs {
		inputs[pin] = pick(g, nets...)
	}
	inputs[clockPin] = g.pickClock(pins, nets)
	firstOutput := def.AddMacro(macro, inputs)
	start := chip.OfMacro(macro).Start()
	def.Macros[len(def.Macros)-1].Start = start.Macros[0]
	for net := int(firstOutput) - 1; net < len(def.Parts); net++ {
		def.Parts[net].Scope = int32(len(def.Scopes))
		def.Parts[net].On = start.On[net-int(firstOutput)+1+len(inputs)]
	}
	def.Scopes = append(def.Scopes, chip.Scope{Depth: depth, Gates: 1})
	for range 2 {
		outputs = append(outputs, firstOutput+chip.Net(g.IntN(len(macro.Design.Pins.Outputs))))
	}
	return outputs
}
