package wiring_test

import (
	"maps"
	"math/rand/v2"
	"testing"

	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/client/desktop/wiring"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/terrain"
	"gatecraft/world"
)

// middle is at a corner of eight chunks.
var middle = world.Pos{Y: 32}

func newEmptyWorld() *scenetest.World {
	w := new(scenetest.World)
	extent := world.Pos{X: 32, Y: 32, Z: 32}
	for _, pos := range (world.Box{Min: middle.Sub(extent), Max: middle.Add(extent)}).Chunks() {
		w.Load(pos, world.UniformChunk(world.Air))
	}
	return w
}

func newAnalyzer(w *scenetest.World) *wiring.Analyzer {
	return wiring.NewAnalyzer(func(pos world.ChunkPos) (*world.Chunk, *layout.Layout) {
		return w.Chunk(pos).Blocks, w.Chunk(pos).Layout
	})
}

type faces = [wiring.FlawCount]world.Faces

func analyzeWorld(s *wiring.Analyzer, at world.Pos) map[world.Pos]faces {
	found := map[world.Pos]faces{}
	for _, m := range s.Analyze(at).Marks {
		found[m.Pos] = m.Faces
	}
	return found
}

// legend has gates that face north, which is up the page.
var legend = map[rune]world.Block{
	'-': {Kind: world.Wire},
	'r': {Kind: world.Wire, Color: world.Red},
	'b': {Kind: world.Wire, Color: world.Blue},
	'#': {Kind: world.Bridge},
	'S': {Kind: world.Switch},
	'L': {Kind: world.Lamp},
	'N': {
		Kind:   world.Not,
		Facing: world.North,
	},
	'A': {Kind: world.And, Facing: world.North},
	'D': {Kind: world.DFF, Facing: world.North},
	'=': {
		Kind: world.Bus,
	},
	'8': {Kind: world.Display, Width: 8},
	'4': {Kind: world.Number, Width: 4},
	'C': scenetest.NewSampleBlock(world.Clock),
	// The taps take bit 2, bit 6, and bits 4 to 7.
	't': {
		Kind:   world.Tap,
		Facing: world.North,
		Bit:    2,
		Width:  1,
	},
	'u': {Kind: world.Tap, Facing: world.North, Bit: 6, Width: 1},
	'T': {Kind: world.Tap, Facing: world.North, Bit: 4, Width: 4},
	// The chip reads a wire and a bus, and drives a bus and a wire.
	'x': piece(0),
	'y': piece(1),
	'z': piece(2),
}

func piece(i uint16) world.Block {
	b := scenetest.NewSampleBlock(world.Chip)
	b.Facing = world.North
	b.Piece = i
	return b
}

func buildFromRows(w *scenetest.World, origin world.Pos, rows ...string) {
	for z, row := range rows {
		for x, letter := range row {
			w.Set(origin.Add(world.Pos{X: int32(x), Z: int32(z)}), legend[letter])
		}
	}
}

func TestMarksIgnoreChunkBorders(t *testing.T) {
	east := world.East.Face()
	west := world.West.Face()
	north := world.North.Face()
	south := world.South.Face()
	type marks = map[world.Pos]faces
	for name, c := range map[string]struct {
		rows     []string
		expected marks
	}{
		"bare gate":              {[]string{"A"}, marks{{}: {east | west}}},
		"bare lamp and switch":   {[]string{"L S"}, nil},
		"one side fed":           {[]string{"A--S"}, marks{{}: {west}}},
		"wire to nowhere":        {[]string{"SA--"}, marks{{X: 1}: {east}}},
		"colours apart":          {[]string{"SArbS"}, marks{{X: 1}: {east}}},
		"colours through plain":  {[]string{"SAr-bS"}, nil},
		"along a bridge":         {[]string{"SA##S"}, nil},
		"across a bridge":        {[]string{"SA#", "  S"}, marks{{X: 1}: {east}}},
		"through a lamp":         {[]string{"SALS"}, marks{{X: 1}: {east}}},
		"side of a gate":         {[]string{"SAN", "  S"}, marks{{X: 1}: {east}}},
		"clock on one side":      {[]string{"DS", "S"}, nil},
		"no clock":               {[]string{"D", "S"}, marks{{}: {east | west}}},
		"its own output":         {[]string{"--", "N-", "--"}, nil},
		"one driver, two faces":  {[]string{"S-", "--"}, nil},
		"joined outputs":         {[]string{"--S", "N", "S"}, marks{{X: 2}: {0, west}, {Z: 1}: {0, north}}},
		"crossing outputs":       {[]string{" S", "S#", " -"}, nil},
		"joined with open input": {[]string{"-S", "N"}, marks{{X: 1}: {0, west}, {Z: 1}: {south, north}}},

		"fed through a tap":         {[]string{"N", "-", "t", "=", "4"}, nil},
		"bit that nothing drives":   {[]string{"N", "u", "=", "4"}, marks{{}: {south}}},
		"backward through a tap":    {[]string{"S N", "u u", "==="}, nil},
		"different bits of one bus": {[]string{"S S 4", "t u =", "=== T", "8   =", "    4"}, nil},
		"the same bit twice":        {[]string{"S", "t", "=4"}, marks{{}: {0, south}, {X: 1, Z: 2}: {0, west}}},
		"bus along a bridge":        {[]string{"xyz", "S #", "  #", "  4"}, nil},
		"bare chip":                 {[]string{"xyz"}, marks{{}: {south}, {X: 2}: {south}}},
		"bus over both outputs":     {[]string{"===", "xyz", "S 4"}, marks{{X: 2, Z: 1}: {wiring.BusOnWirePin: north}}},
		"swapped wire and bus": {
			[]string{"xyz", "= -"},
			marks{{}: {wiring.BusOnWirePin: south}, {X: 2}: {wiring.WireOnBusPin: south}},
		},
		"wire at a display":      {[]string{"8-S"}, marks{{}: {wiring.WireOnBusPin: east}}},
		"wire passing a display": {[]string{"4=8-S"}, nil},
		"bus at a lamp":          {[]string{"L=4"}, marks{{}: {wiring.BusOnWirePin: east}}},
		"chip that lacks a block": {
			[]string{"x z", "S 4"}, marks{{}: {wiring.MissingBlock: east}, {X: 2}: {wiring.MissingBlock: west}},
		},
	} {
		for shift := range int32(6) {
			w := newEmptyWorld()
			origin := middle.Sub(world.Pos{X: shift, Z: shift})
			buildFromRows(w, origin, c.rows...)
			actual := marks{}
			for p, f := range analyzeWorld(newAnalyzer(w), middle) {
				actual[p.Sub(origin)] = f
			}
			if !maps.Equal(actual, c.expected) {
				t.Errorf("%s at %v: got %v, expected %v", name, origin, actual, c.expected)
			}
		}
	}
}

func TestUnloadedChunkSuppressesOpenInput(t *testing.T) {
	w := newEmptyWorld()
	s := newAnalyzer(w)
	w.Set(middle, world.Block{Kind: world.Not, Facing: world.West})
	for x := int32(1); x < 48; x++ {
		w.Set(middle.Add(world.Pos{X: x}), world.Block{Kind: world.Wire})
	}
	beyond := middle.Add(world.Pos{X: 48})
	for _, step := range []struct {
		when  string
		do    func()
		marks int
	}{
		{"not yet loaded", func() {}, 0},
		{"empty", func() { w.Set(beyond, world.Block{}) }, 1},
		{"given a switch", func() { w.Set(beyond, world.Block{Kind: world.Switch}) }, 0},
		{"empty again", func() { w.Set(beyond, world.Block{}) }, 1},
		{"dropped", func() { w.Load(beyond.Chunk(), nil) }, 0},
	} {
		step.do()
		if len(s.Analyze(middle).Marks) != step.marks {
			t.Errorf("with the far chunk %s, the marks are %v", step.when, s.Analyze(middle).Marks)
		}
	}
}

// With every switch on, a buffer comes on exactly if something drives its input.
func TestOpenInputsAgreeWithTheSimulator(t *testing.T) {
	for seed := range uint64(60) {
		random := rand.New(rand.NewPCG(seed, 1))
		w := newEmptyWorld()
		var buffers []world.Pos
		for i := range int32(6 * 6 * 6) {
			p := middle.Add(world.Pos{X: i%6 - 3, Y: i/6%6 - 3, Z: i/36 - 3})
			switch n := random.IntN(20); {
			case seed%2 == 1 && n >= 17:
				w.Set(
					p,
					world.Block{
						Kind:   world.Tap,
						Facing: world.Dirs[random.IntN(6)],
						Bit:    uint16(random.IntN(3)),
						Width:  uint8(1 + random.IntN(2)),
					},
				)
			case seed%2 == 1 && n >= 14:
				w.Set(p, world.Block{Kind: world.Bus})
			case seed%2 == 1 && n == 13:
				w.Set(p, world.Block{Kind: world.Number, Width: 2, State: world.State{Value: 3}})
			case n < 6:
				w.Set(p, world.Block{Kind: world.Wire, Color: world.Color(random.IntN(4))})
			case n < 9:
				w.Set(p, world.Block{Kind: world.Bridge})
			case n < 10:
				w.Set(p, world.Block{Kind: world.Switch, State: world.State{On: true}})
			case n < 13:
				w.Set(p, world.Block{Kind: world.Buffer, Facing: world.Dirs[random.IntN(6)], State: world.State{On: true}})
				buffers = append(buffers, p)
			}
		}
		var edits []logic.Edit
		for _, pos := range world.BoxOf(middle, middle.Sub(world.Pos{X: 1, Y: 1, Z: 1})).Chunks() {
			edits = append(edits, logic.Edit{Pos: pos, Chunk: w.Chunk(pos).Blocks, Layout: w.Chunk(pos).Layout})
		}
		sim := logic.New(1)
		sim.Rewire(edits)
		sim.Run(1, logic.Unlimited)
		marks := analyzeWorld(newAnalyzer(w), middle)
		for _, p := range buffers {
			openFaces := marks[p][wiring.OpenInput] | marks[p][wiring.BusOnWirePin]
			if open := openFaces.Has(w.Block(p).Facing.Opposite()); open == sim.On(sim.Signal(p)) {
				t.Errorf("seed %d: the buffer at %v is marked open: %v, and the simulator disagrees", seed, p, open)
			}
		}
	}
}

func TestExampleCircuitsHaveNoMarks(t *testing.T) {
	preset, err := terrain.LoadPreset("hills")
	if err != nil {
		t.Fatal(err)
	}
	hills, err := terrain.New(terrain.Settings{Preset: preset, Seed: 1})
	if err != nil {
		t.Fatal(err)
	}
	w := new(scenetest.World)
	var parts []world.ChunkPos
	for _, column := range world.GetColumnOffsets(5) {
		for y, c := range hills.Column(column) {
			w.Load(column.Chunk(y), c)
			if w.Chunk(column.Chunk(y)).Layout != nil {
				parts = append(parts, column.Chunk(y))
			}
		}
	}
	if len(parts) == 0 {
		t.Fatal("there are no examples")
	}
	for _, pos := range parts {
		if marks := newAnalyzer(w).Analyze(pos.At(world.CellAt(8, 8, 8))).Marks; len(marks) > 0 {
			t.Errorf("round chunk %v: %v", pos, marks)
		}
	}
}
