package terrain_test

import (
	"maps"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/terrain"
	"gatecraft/world"
)

// parts is the parts of one circuit, or of a whole world.
type parts map[world.Pos]world.Block

// startSimulation starts a generator's circuits, and returns them by layer of a chunk.
func startSimulation(g *terrain.Generator) (*logic.Sim, []parts) {
	var edits []logic.Edit
	var circuits []parts
	for _, pos := range g.CircuitChunks() {
		chunk := g.Chunk(pos)
		edits = append(edits, logic.Edit{Pos: pos, Chunk: chunk, Layout: layout.New(chunk)})
		for y := range world.ChunkSize {
			found := parts{}
			for i := range world.LayerCells {
				if cell := world.Cell(y*world.LayerCells + i); chunk.Kind(cell).Role() != world.RoleNone {
					found[pos.At(cell)] = chunk.Block(cell)
				}
			}
			if len(found) > 0 {
				circuits = append(circuits, found)
			}
		}
	}
	sim := logic.New(1)
	sim.Rewire(edits)
	return sim, circuits
}

func newBusyGenerator(t *testing.T) *terrain.Generator {
	t.Helper()
	return loadShippedPreset(
		t,
		"busy-circuits",
		terrain.Settings{Seed: 1, CircuitArea: terrain.Area{X: 16, Z: 16}, CircuitLayers: 8},
	)
}

func TestCircuitsMatchReferenceSizeAndAreIsolated(t *testing.T) {
	expected := map[world.Kind]int{
		world.Not:    16,
		world.Or:     7,
		world.And:    5,
		world.Xor:    4,
		world.Switch: 14,
		world.Clock:  1,
		world.Wire:   95,
	}
	for _, name := range []string{"reference-circuits", "busy-circuits"} {
		for _, layers := range []int{1, 3, 8} {
			sim, circuits := startSimulation(
				loadShippedPreset(t, name, terrain.Settings{CircuitArea: terrain.Area{X: 5, Z: 4}, CircuitLayers: layers}),
			)
			n := 5 * 4 * layers
			if actual := sim.Counts(); len(circuits) != n ||
				actual != (logic.Counts{Gates: 32 * n, Sources: 15 * n, Constructs: n}) {
				t.Errorf("%s: got %d circuits and %+v, expected %d", name, len(circuits), actual, n)
			}
			for i, circuit := range circuits {
				actual := map[world.Kind]int{}
				for p, b := range circuit {
					actual[b.Kind]++
					onEdge := p.X&15 == 0 || p.X&15 == 15
					if p.Z&15 == 0 || onEdge != (b.Kind == world.Switch) || int(p.Y) != 64+i%layers*2 || b.Every > 1 {
						t.Fatalf("%s: %+v is out of place at %v", name, b, p)
					}
				}
				if !maps.Equal(actual, expected) {
					t.Fatalf("%s: a circuit has %v, expected %v", name, actual, expected)
				}
			}
		}
	}
}

// signals returns the outputs of the parts whose role passes a test, in order of cells.
func (c parts) signals(sim *logic.Sim, expected func(world.Role) bool) []logic.Signal {
	var list []logic.Signal
	for _, p := range slices.SortedFunc(maps.Keys(c), func(a, b world.Pos) int { return int(a.Cell()) - int(b.Cell()) }) {
		if expected(c[p].Kind.Role()) {
			list = append(list, sim.Signal(p))
		}
	}
	return list
}

func TestBusyCircuitsMeetActivityThreshold(t *testing.T) {
	const ticks = 120
	sim, circuits := startSimulation(newBusyGenerator(t))
	var gates []logic.Signal
	for _, c := range circuits {
		gates = append(gates, c.signals(sim, world.Role.IsGate)...)
	}
	sim.Run(500, logic.Unlimited)
	was := make([]bool, len(gates))
	changes := make([]int, len(circuits))
	for tick := range ticks + 1 {
		for i, gate := range gates {
			if tick > 0 && sim.On(gate) != was[i] {
				changes[i/32]++
			}
			was[i] = sim.On(gate)
		}
		sim.Run(1, logic.Unlimited)
	}
	slices.Sort(changes)
	percent := func(i int) int { return changes[i] * 100 / (32 * ticks) }
	t.Logf(
		"gates switching: least %d%%, median %d%%, most %d%%",
		percent(0),
		percent(len(changes)/2),
		percent(len(changes)-1),
	)
	if percent(0) < 30 {
		t.Errorf("in one circuit only %d%% of the gates switch on an average tick", percent(0))
	}
}

// Two circuits behave alike if their gates, in any order, give the same traces under the same flips.
func TestBusyCircuitsDifferInFunction(t *testing.T) {
	sim, circuits := startSimulation(newBusyGenerator(t))
	var gates, switches []logic.Signal
	for _, c := range circuits {
		gates = append(gates, c.signals(sim, world.Role.IsGate)...)
		switches = append(switches, c.signals(sim, func(r world.Role) bool { return r == world.RoleSwitch })...)
	}
	// The record starts after the start-up, whose passing pulses would tell any two apart.
	sim.Run(100, logic.Unlimited)
	traces := make([]uint64, len(gates))
	for tick := range 64 {
		for i := tick / 4; tick%4 == 0 && i < len(switches); i += 14 {
			sim.Set(switches[i], !sim.On(switches[i]))
		}
		sim.Run(1, logic.Unlimited)
		for i, gate := range gates {
			if sim.On(gate) {
				traces[i] |= 1 << tick
			}
		}
	}
	seen := map[[32]uint64]bool{}
	for circuit := range slices.Chunk(traces, 32) {
		slices.Sort(circuit)
		seen[[32]uint64(circuit)] = true
	}
	if len(seen) != len(circuits) {
		t.Errorf("%d circuits have only %d behaviours", len(circuits), len(seen))
	}
}

// drivers follows the wires from one face of a part to everything that drives them.
func (c parts) drivers(from world.Pos, face world.Dir, visited map[world.Pos]bool) (found []world.Pos) {
	p := from.Step(face)
	b := c[p]
	if b.Pins().Out.Has(face.Opposite()) {
		return []world.Pos{p}
	}
	if color := c[from].Color; b.Kind != world.Wire || visited[p] ||
		color != b.Color && color != world.Plain && b.Color != world.Plain {
		return nil
	}
	visited[p] = true
	for _, random := range world.Dirs {
		found = append(found, c.drivers(p, random, visited)...)
	}
	return found
}

// inputs returns the part that drives each input of each gate.
func (c parts) inputs(t *testing.T) map[world.Pos][]world.Pos {
	t.Helper()
	inputs := map[world.Pos][]world.Pos{}
	for p, b := range c {
		pins := b.Pins()
		for _, face := range world.Dirs {
			if !(pins.A | pins.B).Has(face) {
				continue
			}
			found := c.drivers(p, face, map[world.Pos]bool{})
			if len(found) != 1 {
				t.Fatalf("the %v face of the %v at %v is driven by %v, expected one part", face, b.Kind, p, found)
			}
			inputs[p] = append(inputs[p], found[0])
		}
	}
	return inputs
}

// shape is the same for two circuits that are the same graph of gates, however they are laid out.
func (c parts) shape(inputs map[world.Pos][]world.Pos) uint64 {
	var name func(p world.Pos, depth int) uint64
	name = func(p world.Pos, depth int) uint64 {
		sum := uint64(c[p].Kind)
		for _, from := range inputs[p] {
			if depth > 0 {
				sum += name(from, depth-1)
			}
		}
		sum *= 0x9e3779b97f4a7c15
		return (sum ^ sum>>29) * 0xbf58476d1ce4e5b9
	}
	var total uint64
	for gate := range inputs {
		total += name(gate, 4)
	}
	return total
}

func TestBusyCircuitsAreConnectedAndDistinct(t *testing.T) {
	_, circuits := startSimulation(newBusyGenerator(t))
	shapes := map[uint64]bool{}
	for _, c := range circuits {
		inputs := c.inputs(t)
		read := map[world.Pos]bool{}
		for gate, from := range inputs {
			if len(from) == 2 && from[0] == from[1] {
				t.Fatalf("both inputs of the gate at %v are one net", gate)
			}
			read[from[0]] = true
			read[from[len(from)-1]] = true
		}
		for p, b := range c {
			if (b.Kind == world.Switch || b.Kind == world.Clock || b.Kind == world.Not) && !read[p] {
				t.Fatalf("nothing reads the %v at %v", b.Kind, p)
			}
		}
		shapes[c.shape(inputs)] = true
	}
	if len(shapes) != len(circuits) {
		t.Errorf("%d circuits have only %d wirings", len(circuits), len(shapes))
	}
}
