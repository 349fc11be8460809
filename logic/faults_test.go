package logic_test

import (
	"context"
	"maps"
	"math/rand/v2"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// These are the faults that users of similar products have reported.

func parseBlueprint(t testing.TB, text string) *blueprint.Blueprint {
	t.Helper()
	b, err := blueprint.Parse("test", []byte("gatecraft blueprint 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	return b
}

func (r *fixture) pasteBlueprint(t testing.TB, text string, at world.Pos) {
	t.Helper()
	batch, err := parseBlueprint(t, text).Batch(at)
	if err != nil {
		t.Fatal(err)
	}
	r.applyBatch(batch)
}

func TestWireRingDoesNotLatch(t *testing.T) {
	at := world.Pos{X: -2, Y: 5, Z: -1}
	lamp := at.Add(world.Pos{X: 4, Z: 2})
	for name, cut := range map[string]func(*fixture){
		"switch off":    func(r *fixture) { r.setSwitch(at, false) },
		"switch broken": func(r *fixture) { r.applyBatch(world.Place(at, world.Block{})) },
	} {
		r := newFixture(1)
		r.pasteBlueprint(t, "s = switch on\nx = bridge\nl = lamp\nlayer 0\ns + x + .\n. + . + .\n. + x + l", at)
		if !r.isOn(lamp) {
			t.Fatalf("%s: the lamp starts dark", name)
		}
		cut(r)
		if r.isOn(lamp) {
			t.Errorf("%s: the ring stays on", name)
		}
	}
}

func TestNetWiredOrAndOpenInputs(t *testing.T) {
	r := newFixture(1)
	r.pasteBlueprint(t, "n = not facing=east\nb = buffer facing=west\nl = lamp\nlayer 0\nn + b\n. l .", world.Pos{})
	r.Run(1, logic.Unlimited)
	not := r.isOn(world.Pos{})
	buffer := r.isOn(world.Pos{X: 2})
	lamp := r.isOn(world.Pos{X: 1, Z: 1})
	if !not || buffer || !lamp {
		t.Errorf("the NOT is %v, the buffer %v and the lamp %v; expected true, false, true", not, buffer, lamp)
	}
}

const counter = `k = clock every=3
d = dff facing=east
n = not facing=west on
b = buffer facing=south on
l = lamp
layer 0
. . k . .
. + d + l
. + . + .
+ + n + .
+ . . . .
+ + + . .
. . b . .
. + d + l
. + . + .
. + n + .`

var counterLamps = []world.Pos{{X: 4, Z: 1}, {X: 4, Z: 7}}

func rotatePos(p world.Pos, quarters int) world.Pos {
	for range quarters {
		p.X, p.Z = -p.Z, p.X
	}
	return p
}

func TestSimIgnoresOrderPositionAndRotation(t *testing.T) {
	type placed struct {
		pos   world.Pos
		block world.Block
	}
	var blocks []placed
	for p, b := range parseBlueprint(t, counter).Blocks {
		blocks = append(blocks, placed{p, b})
	}
	// A flip-flop counts its clock's level as seen when it is placed, so those go in last.
	isFlipFlop := func(p placed) int { return int(p.block.Kind / world.DFF) }
	random := rand.New(rand.NewPCG(1, 2))
	var expected []bool
	for build := range 100 {
		r := newFixture(1)
		quarters := build % 4
		at := world.Pos{X: random.Int32N(64) - 32, Y: random.Int32N(256), Z: random.Int32N(64) - 32}
		random.Shuffle(len(blocks), func(i, j int) { blocks[i], blocks[j] = blocks[j], blocks[i] })
		slices.SortStableFunc(blocks, func(a, b placed) int { return isFlipFlop(a) - isFlipFlop(b) })
		for _, p := range blocks {
			if p.block.Kind.Role().IsGate() {
				front := rotatePos(p.block.Facing.Offset(), quarters)
				p.block.Facing = world.Dirs[slices.IndexFunc(world.Dirs[:], func(d world.Dir) bool { return d.Offset() == front })]
			}
			r.applyBatch(world.Place(at.Add(rotatePos(p.pos, quarters)), p.block))
		}
		var trace []bool
		for range 40 {
			r.Run(1, logic.Unlimited)
			for _, lamp := range counterLamps {
				trace = append(trace, r.isOn(at.Add(rotatePos(lamp, quarters))))
			}
		}
		if expected == nil {
			expected = trace
		}
		if !slices.Equal(trace, expected) || !slices.Contains(trace, true) {
			t.Fatalf("build %d, at %v, has the trace %v; the first had %v", build, at, trace, expected)
		}
	}
}

func TestRunIgnoresTickBatching(t *testing.T) {
	var expected []bool
	for _, runs := range [][]int{slices.Repeat([]int{1}, 500), {500}, {1, 1, 249, 0, 7, 242}} {
		r := newFixture(2)
		r.pasteBlueprint(t, counter, world.Pos{X: -2, Z: -5})
		for _, ticks := range runs {
			r.Run(ticks, logic.Unlimited)
		}
		var state []bool
		for p := range parseBlueprint(t, counter).Blocks {
			state = append(state, r.isOn(p.Add(world.Pos{X: -2, Z: -5})))
		}
		if expected == nil {
			expected = state
		} else if !slices.Equal(state, expected) {
			t.Errorf("after the runs %v the state differs from that of single steps", runs)
		}
	}
}

func TestSettleDistinguishesChainsFromRaces(t *testing.T) {
	r := newFixture(1)
	chain := map[world.Pos]world.Block{{}: {Kind: world.Switch}, {X: 2001}: {Kind: world.Lamp}}
	for x := range int32(2000) {
		chain[world.Pos{X: x + 1}] = world.Block{Kind: world.Not, Facing: world.East}
	}
	r.placeBlocks(chain)
	for _, on := range []bool{false, true, false} {
		r.setSwitch(world.Pos{}, on)
		if !r.Settle(t.Context()) || r.isOn(world.Pos{X: 2001}) != on {
			t.Fatalf("2,000 inverters did not settle to %v", on)
		}
	}

	r.pasteBlueprint(t, "s = switch on\ne = nor facing=east\nw = nor facing=west\nlayer 0\n"+
		". . s . .\n. . e + +\n+ + + . +\n+ . . . +\n+ . + + +\n+ + w . .\n. . s . .", world.Pos{Y: 9})
	if !r.Settle(t.Context()) {
		t.Fatal("a latch with both inputs held did not settle")
	}
	r.setSwitch(world.Pos{X: 2, Y: 9}, false)
	r.setSwitch(world.Pos{X: 2, Y: 9, Z: 6}, false)
	if r.Settle(t.Context()) {
		t.Error("releasing both inputs of a latch together settled")
	}
}

// gatedLatch is a D latch of four NAND gates: D at 0,0, the enable at 0,4 and Q at 10,2.
const gatedLatch = `s = switch
n = nand facing=east
q = nand facing=east on
x = bridge
l = lamp
layer 0
s + . . . . . . . . .
. q + + + + + . . . .
+ + . + . . n + + + l
+ . . + . + + . + . .
s . . + . + . . + . .
+ . . + . + + + x + +
+ . . + . . . . + . +
+ . . + . . + + + . +
+ . . + . . + . . . +
+ . . + . . q + + + +
+ . . q + + + . . . .
+ + + + . . . . . . .`

func TestNandLatchIgnoresPlacementOrder(t *testing.T) {
	blocks := maps.Collect(parseBlueprint(t, gatedLatch).Blocks)
	order := slices.SortedFunc(maps.Keys(blocks), func(a, b world.Pos) int { return int(a.Cell()) - int(b.Cell()) })
	random := rand.New(rand.NewPCG(3, 4))
	for range 30 {
		r := newFixture(1)
		random.Shuffle(len(order), func(i, j int) { order[i], order[j] = order[j], order[i] })
		for _, p := range order {
			r.applyBatch(world.Place(p, blocks[p]))
			r.Run(random.IntN(3), logic.Unlimited)
		}
		rows := []struct{ enable, d, q bool }{
			{true, true, true}, {false, true, true}, {false, false, true},
			{true, false, false}, {false, false, false}, {false, true, false},
		}
		for i, row := range rows {
			r.setSwitch(world.Pos{}, row.d)
			r.setSwitch(world.Pos{Z: 4}, row.enable)
			if settled, request := r.Settle(t.Context()), r.isOn(world.Pos{X: 10, Z: 2}); !settled || request != row.q {
				t.Fatalf("row %d: settled is %v and Q is %v", i, settled, request)
			}
		}
	}
}

func TestRewireRecompilesOnlyTouchedConstructs(t *testing.T) {
	r := newFixture(1)
	r.pasteBlueprint(t, counter, world.Pos{})
	for pos, expected := range map[world.Pos]int{{X: 9, Z: 1}: 0, {X: 2, Y: 2, Z: 1}: 0, {X: 1, Y: 1, Z: 1}: 8} {
		if redone := r.applyBatch(world.Place(pos, world.Block{Kind: world.Wire})); redone != expected {
			t.Errorf("a wire at %v had %d devices compiled again, expected %d", pos, redone, expected)
		}
	}
	if redone := r.applyBatch(world.Place(world.Pos{Y: 1, Z: 3}, world.Block{Kind: world.Stone})); redone != 0 {
		t.Errorf("a stone had %d devices compiled again", redone)
	}
}

func TestSettleStopsOnCancellation(t *testing.T) {
	r := newFixture(1)
	chain := map[world.Pos]world.Block{{}: {Kind: world.Switch, State: world.State{On: true}}}
	for x := range int32(5000) {
		chain[world.Pos{X: x + 1}] = world.Block{Kind: world.Buffer, Facing: world.East}
	}
	r.placeBlocks(chain)
	stopped, stop := context.WithCancel(t.Context())
	stop()
	if r.Settle(stopped) || r.isOn(world.Pos{X: 5000}) {
		t.Error("it ran on")
	}
	if !r.Settle(t.Context()) || !r.isOn(world.Pos{X: 5000}) {
		t.Error("it could not go on afterward")
	}
}
