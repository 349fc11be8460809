package editor_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"testing"

	"gatecraft/world"
)

// Gates at random positions are connected by Route, and the circuit must compute the expected truth table.
func TestRouteConnectsOnlyEndpoints(t *testing.T) {
	b := newFixture(t)
	bridges := 0
	for seed := range uint64(12) {
		r := rand.New(rand.NewPCG(seed, 5))
		slots := r.Perm(25)
		var positions []world.Pos
		placeBlock := func(block world.Block) world.Pos {
			n := int32(slots[len(positions)])
			positions = append(positions, b.getPos(n%5*6+r.Int32N(2), n/5*6+r.Int32N(2)))
			b.must(b.Apply(world.Place(positions[len(positions)-1], block)))
			return positions[len(positions)-1]
		}
		// Each truth table has a part's output in the eight rows, one bit a row.
		truthTables := []uint8{0xaa, 0xcc, 0xf0}
		for _, label := range []string{"a", "b", "c"} {
			placeBlock(world.Block{Kind: world.Switch, Label: label})
		}
		var links [][2]world.Pos
		for n := 3; n < 10; n++ {
			first := r.IntN(n)
			kind := []world.Kind{world.Xor, world.Nand}[r.IntN(2)]
			second := (first + 1 + r.IntN(n-1)) % n
			gate := placeBlock(
				world.Block{Kind: kind, Facing: []world.Dir{world.East, world.South, world.West, world.North}[r.IntN(4)]},
			)
			links = append(links, [2]world.Pos{positions[first], gate}, [2]world.Pos{positions[second], gate})
			output := truthTables[first] ^ truthTables[second]
			if kind == world.Nand {
				output = ^(truthTables[first] & truthTables[second])
			}
			truthTables = append(truthTables, output)
		}
		links = append(
			links,
			[2]world.Pos{positions[9], placeBlock(world.Block{Kind: world.Lamp, Label: "x"})},
			[2]world.Pos{positions[8], placeBlock(world.Block{Kind: world.Lamp, Label: "y"})},
		)
		for _, link := range links {
			if err := b.dragWire(link[0], link[1]); err != nil {
				t.Fatalf("seed %d, from %v to %v: %v", seed, link[0], link[1], err)
			}
		}
		rows := "a,b,c,x,y\n"
		for row := range 8 {
			rows += fmt.Sprintf("%d,%d,%d,%d,%d\n", row&1, row>>1&1, row>>2, truthTables[9]>>row&1, truthTables[8]>>row&1)
		}
		built := b.copyAll()
		if !b.passesTable(built, rows) {
			t.Errorf("seed %d computes something else", seed)
		}
		for _, block := range built.Blocks.Blocks {
			if block.Kind == world.Bridge {
				bridges++
			}
		}
		b.must(b.Apply(b.NewView().BuildClearBatch(b.NewView().Select(b.getArea()), nil)))
	}
	if bridges < 12 {
		t.Errorf("only %d wires crossed", bridges)
	}
}

func TestRouteAddsTapForNextBit(t *testing.T) {
	b := newFixture(t)
	number := b.getPos(0, 4)
	same := b.getPos(16, 0)
	swapped := b.getPos(16, 8)
	lamp := b.getPos(8, 14)
	gates := []world.Pos{b.getPos(8, 4), b.getPos(8, 9)}
	for p, block := range map[world.Pos]world.Block{
		number:   {Kind: world.Number, Width: 4, Label: "n"},
		same:     {Kind: world.Display, Width: 4, Label: "same"},
		swapped:  {Kind: world.Display, Width: 2, Label: "swapped"},
		gates[0]: {Kind: world.Buffer}, gates[1]: {Kind: world.Buffer}, lamp: {Kind: world.Lamp, Label: "four"},
	} {
		b.must(b.Apply(world.Place(p, block)))
	}
	b.must(
		errors.Join(
			b.dragWire(number, same),
			b.dragWire(number, gates[0]),
			b.dragWire(number, gates[1]),
			b.dragWire(lamp, number),
			b.dragWire(gates[1], swapped),
			b.dragWire(gates[0], swapped),
		),
	)
	if !b.passesTable(b.copyAll(), "n,same,swapped,four\n9,9,2,0\n6,6,1,1") {
		t.Error("the circuit is wrong")
	}
}
