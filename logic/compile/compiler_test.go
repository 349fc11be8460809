package compile_test

import (
	"bytes"
	"reflect"
	"slices"
	"testing"

	"gatecraft/logic/compile"
	"gatecraft/logic/graph"
	"gatecraft/logic/kernel"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// fixture compiles edits into an arena, and records the constructs that are loaded and freed.
// Its circuits have no module and no flip-flop, so it leaves the methods for those to the nil Runtime.
type fixture struct {
	compile.Runtime
	arena    *kernel.Arena
	wiring   *compile.Wiring
	compiler *compile.Compiler
	chunks   map[world.ChunkPos]*world.Chunk
	loaded   []graph.Graph
	freed    []kernel.ConstructID
}

func newFixture() *fixture {
	f := &fixture{arena: kernel.NewArena(), wiring: compile.NewWiring(), chunks: map[world.ChunkPos]*world.Chunk{}}
	f.compiler = compile.NewCompiler(f.wiring, f)
	return f
}

func (f *fixture) Load(construct compile.Construct) kernel.Placement {
	g := construct.Graph
	f.loaded = append(f.loaded, graph.Graph{Drivers: slices.Clone(g.Drivers), GateInputs: slices.Clone(g.GateInputs)})
	return f.arena.LoadSmall(g)
}

func (f *fixture) Free(ids []kernel.ConstructID) {
	f.freed = append(f.freed, ids...)
	for _, id := range ids {
		f.arena.Free(id)
	}
}

func (f *fixture) Settings(kernel.ConstructID) (world.PlayerID, world.Speed) { return 0, 0 }

func (f *fixture) ReadDriverState(slot compile.Slot, driver *graph.Driver) {
	driver.On = f.arena.On(slot.Signal)
}

// placeRow places blocks along X from start on, as one edit.
func (f *fixture) placeRow(start world.Pos, blocks ...world.Block) {
	batch := newRowBatch(start, blocks...)
	var edits []compile.Edit
	for _, patch := range batch.Patches {
		old := f.chunks[patch.Chunk]
		if old == nil {
			old = world.UniformChunk(world.Air)
		}
		chunk := batch.Apply(patch, old)
		f.chunks[patch.Chunk] = chunk
		edits = append(edits, compile.Edit{Pos: patch.Chunk, Chunk: chunk, Layout: layout.New(chunk), Cells: patch.Cells()})
	}
	f.loaded = nil
	f.freed = nil
	f.compiler.ApplyEdits(edits)
}

func (f *fixture) slotAt(pos world.Pos) compile.Slot { return f.wiring.FindSlot(pos, world.East) }

func newRowBatch(start world.Pos, blocks ...world.Block) *world.Batch {
	var builder world.BatchBuilder
	for i, block := range blocks {
		builder.Set(start.Add(world.Pos{X: int32(i)}), block)
	}
	return builder.Batch()
}

var (
	switchOn = world.Block{Kind: world.Switch, State: world.State{On: true}}
	wire     = world.Block{Kind: world.Wire}
	inverter = world.Block{Kind: world.Not, Facing: world.East}
	lamp     = world.Block{Kind: world.Lamp}
)

func TestCompilerConnectsAcrossChunks(t *testing.T) {
	f := newFixture()
	f.placeRow(world.Pos{X: 14}, switchOn, wire, wire, inverter, lamp)
	expected := []graph.Graph{{
		Drivers:    []graph.Driver{{Kind: world.Not}, {Kind: world.Switch, On: true}},
		GateInputs: [][2]graph.Source{{graph.LaneSource(1), 0}},
	}}
	if !reflect.DeepEqual(f.loaded, expected) {
		t.Errorf("the graphs are %+v, expected %+v", f.loaded, expected)
	}
	if actual, expected := f.slotAt(world.Pos{X: 16}), f.slotAt(world.Pos{X: 14}); actual != expected {
		t.Errorf("the wire has the slot %+v, expected that of its driver, %+v", actual, expected)
	}
}

func TestCompilerSplitsOnlyEditedConstruct(t *testing.T) {
	f := newFixture()
	f.placeRow(world.Pos{}, switchOn, wire, lamp)
	f.placeRow(world.Pos{Z: 2}, switchOn, wire, lamp)
	edited := f.slotAt(world.Pos{}).Owner
	other := f.slotAt(world.Pos{X: 2, Z: 2})
	f.placeRow(world.Pos{X: 1}, world.Block{Kind: world.Air})
	if !slices.Equal(f.freed, []kernel.ConstructID{edited}) || len(f.loaded) != 2 {
		t.Errorf("%v were freed and %d loaded, expected construct %d to split in two", f.freed, len(f.loaded), edited)
	}
	if !f.arena.On(f.slotAt(world.Pos{}).Signal) || f.arena.On(f.slotAt(world.Pos{X: 2}).Signal) {
		t.Error("expected the switch to stay on and the lamp to turn off")
	}
	if actual := f.slotAt(world.Pos{X: 2, Z: 2}); actual != other {
		t.Errorf("the other lamp moved from %+v to %+v", other, actual)
	}
}

func TestRecompileCanonicalOrderIgnoresBuildOrder(t *testing.T) {
	f := newFixture()
	f.placeRow(world.Pos{}, switchOn, inverter, inverter, inverter)
	f.placeRow(world.Pos{X: 16, Z: 2}, inverter, inverter)
	f.placeRow(world.Pos{X: 14, Z: 2}, switchOn, inverter)
	var encodings [][]byte
	for _, pos := range []world.Pos{{}, {X: 14, Z: 2}} {
		id, g := f.compiler.Recompile(f.slotAt(pos).Owner, compile.Options{CanonicalOrder: true})
		if actual := f.slotAt(pos).Owner; actual != id {
			t.Errorf("the part at %v is in construct %d, expected %d", pos, actual, id)
		}
		data, _ := g.Encode()
		encodings = append(encodings, data)
	}
	if !bytes.Equal(encodings[0], encodings[1]) {
		t.Errorf("the copies have the graphs %v", encodings)
	}
}

func TestDefinitionIsCachedForDesign(t *testing.T) {
	input := world.Block{Kind: world.Switch, Label: "in"}
	output := world.Block{Kind: world.Lamp, Label: "out"}
	blocks := newRowBatch(world.Pos{}, input, inverter, inverter, output)
	design, err := world.PackChip("buffer", blocks, []world.Pos{{}}, []world.Pos{{X: 3}})
	if err != nil {
		t.Fatal(err)
	}
	first, err := compile.Definition(design)
	if err != nil {
		t.Fatal(err)
	}
	if second, _ := compile.Definition(design); second != first || first.Gates() != 2 {
		t.Errorf("got %p with %d gates and then %p, expected one definition of 2 gates", first, first.Gates(), second)
	}
}
