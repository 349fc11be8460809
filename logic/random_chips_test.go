package logic_test

import (
	"fmt"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/chip"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/rtl/passes"
	"gatecraft/logic/table"
	"gatecraft/world"
)

// Each of these describes chips that take their own path through the engine.
func isCombinational(d *chip.Def) bool  { return !d.HasMemory() }
func needsExactTiming(d *chip.Def) bool { return !d.Timeless() }
func isNested(d *chip.Def) bool         { return len(d.Scopes) > 1 }
func isClocked(d *chip.Def) bool {
	return d.Timeless() &&
		slices.ContainsFunc(
			d.Parts,
			func(p chip.Part) bool { return p.Op == chip.FlipFlop && d.Parts[p.In[1]].Name == "clock" },
		)
}

// addDesigns gives the builder a RAM, a ROM, a ring and some chips, each of which may hold those before it.
func (g *randomBuilder) addDesigns(t *testing.T, chips int) {
	g.designs = []*world.Design{g.randomMemory(world.RAM), g.randomMemory(world.ROM), newRingChip(t)}
	for range chips {
		g.designs = append(
			g.designs,
			g.randomDesign(t, []func(*chip.Def) bool{isCombinational, needsExactTiming, isNested, isClocked}[g.IntN(4)]),
		)
	}
}

// newRingChip returns a chip that oscillates while its input is on.
func newRingChip(t *testing.T) *world.Design {
	plan, err := circuit.PlanOf(
		parseBlueprint(t, "s = switch label=run\nn = nand facing=east\nl = lamp label=y\nlayer 0\ns\nn + l\n+ +"),
		world.Pos{},
	)
	must(t, err)
	design, err := plan.Pack()
	must(t, err)
	return design
}

func (g *randomBuilder) randomMemory(kind world.Kind) *world.Design {
	m := world.Memory{AddressBits: 1 + g.IntN(2), DataBits: 1 + g.IntN(3)}
	var words []uint32
	for range 1 + g.IntN(1<<m.AddressBits) {
		words = append(words, g.Uint32()&lowBits(m.DataBits))
	}
	design, err := world.NewFilledMemory(kind, m, slices.All(words))
	if err != nil {
		panic(err)
	}
	return design
}

// randomDesign packs random blocks until they make a chip that expected accepts and whose outputs depend on its inputs.
// Most have run for a while before they are packed, and so have the chips in them.
func (g *randomBuilder) randomDesign(t *testing.T, expected func(*chip.Def) bool) *world.Design {
	for {
		blocks, inputs, outputs := g.randomCircuit()
		design, err := world.PackChip("random", blocks, inputs, outputs)
		if len(outputs) == 0 {
			continue
		}
		must(t, err)
		def, err := compile.Definition(design)
		must(t, err)
		if !expected(def) || !g.dependsOnInputs(t, def) {
			continue
		}
		design, err = world.PackChip("random", g.advanceBlocks(blocks, g.IntN(3)*g.IntN(6)), inputs, outputs)
		must(t, err)
		return design
	}
}

func (g *randomBuilder) randomCircuit() (blocks *world.Batch, inputs, outputs []world.Pos) {
	inner := *g
	m := model{}
	inner.box = world.Box{Max: world.Pos{X: 2 + g.Int32N(3), Y: g.Int32N(2), Z: 2 + g.Int32N(3)}}
	inner.wires = 0.2 + 0.3*g.Float64()
	inner.air = 0.2 * g.Float64()
	inner.buses = g.buses / 2
	set := func(p world.Pos, b world.Block) {
		if b.Kind == world.Clock {
			b = world.Block{Kind: world.Switch}
		}
		m[p.Add(world.Pos{Y: 1})] = &part{Block: b}
	}
	for p := range inner.box.Positions {
		set(p, inner.randomBlock())
	}
	for range g.IntN(3) {
		inner.placeRandomChip(set)
	}
	// A flip-flop between a pin and a lamp is too rare to leave to chance.
	at := inner.randomPos()
	set(at, world.Block{Kind: world.DFF, Facing: world.Up})
	set(at.Step(world.Up), world.Block{Kind: world.Lamp})
	set(at.Step(world.Down), world.Block{Kind: []world.Kind{world.Switch, world.Wire, world.Bridge}[g.IntN(3)]})
	set(at.Step(world.West), world.Block{Kind: world.Switch, Label: "clock"})
	if g.IntN(2) == 0 {
		set(at, inner.randomBlock())
	}
	var w world.BatchBuilder
	for i, p := range m.sortedPositions() {
		b := m[p].Block
		role := m[p].Kind.Role()
		if role.IsInput() && (b.Label != "" || len(inputs) < 4 && g.IntN(5) > 0) {
			inputs = append(inputs, p)
		} else if role.IsOutput() && len(outputs) < 4 {
			outputs = append(outputs, p)
		}
		if b.Label == "" && (role.IsInput() || role.IsOutput()) {
			b.Label = fmt.Sprint("p", i)
		}
		w.Set(p, b)
	}
	return w.Batch(), inputs, outputs
}

func (g *randomBuilder) dependsOnInputs(t *testing.T, def *chip.Def) bool {
	steps := g.randomSteps(def, 12)
	program, err := chip.Compile(def, chip.Options{Skip: []passes.Pass{passes.Flatten}})
	must(t, err)
	done, _ := program.New().Run(t.Context(), steps)
	// Also accept one in eight of the chips that oscillate on some step.
	return done < len(steps) && g.IntN(8) == 0 ||
		slices.ContainsFunc(steps[:done], func(s table.Step) bool { return !slices.Equal(s.Read, steps[0].Read) })
}

func (g *randomBuilder) randomSteps(def *chip.Def, n int) []table.Step {
	steps := make([]table.Step, n)
	for i := range steps {
		s := table.Step{
			Set:    table.NewBits(def.Inputs),
			Levels: table.NewBits(def.Inputs),
			Read:   table.NewBits(len(def.Outputs)),
		}
		for pin := range def.Inputs {
			s.Set.Put(pin, true)
			s.Levels.Put(pin, g.IntN(2) == 0 != (i > 0 && steps[i-1].Levels.Has(pin)) && g.IntN(8) > 0)
		}
		steps[i] = s
	}
	return steps
}

// advanceBlocks returns some blocks as the engine exports them after so many ticks, and notes what the model makes of
// the chips' states.
func (g *randomBuilder) advanceBlocks(blocks *world.Batch, ticks int) *world.Batch {
	if ticks == 0 {
		return blocks
	}
	r := newFixture(1)
	m := modelOf(blocks, g.known)
	r.applyBatch(blocks)
	for range ticks {
		flips := &world.Batch{}
		for _, p := range m.sortedPositions() {
			if m[p].Kind.Role().IsInput() && g.IntN(2) == 0 {
				flips.Flips = append(flips.Flips, g.randomFlip(p, m[p]))
			}
		}
		r.applyBatch(flips)
		m.apply(flips, g.known)
		r.Run(1, logic.Unlimited)
		m = m.tick(true)
	}
	var w world.BatchBuilder
	chunks := r.copyThroughChunks(1).chunks
	for p, was := range m {
		b := chunks[p.Chunk()].Block(p.Cell())
		w.Set(p, b)
		if !b.ChipState.IsZero() {
			g.known[writtenState{b.Design, string(b.ChipState.Encode())}] = was.chip.withoutOscillationMark()
		}
	}
	return w.Batch()
}

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}
