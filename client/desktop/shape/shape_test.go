package shape

import (
	"testing"

	"gatecraft/world"
)

func TestJoinsMatchCircuitRules(t *testing.T) {
	wire := func(c world.Color) world.Block { return world.Block{Kind: world.Wire, Color: c} }
	part := func(k world.Kind, facing world.Dir) world.Block { return world.Block{Kind: k, Facing: facing} }
	bus := func(c world.Color) world.Block { return world.Block{Kind: world.Bus, Color: c} }
	tap := func(facing world.Dir, width uint8) world.Block {
		return world.Block{Kind: world.Tap, Facing: facing, Width: width}
	}
	for _, c := range []struct {
		west, east world.Block
		joined     bool
	}{
		{wire(world.Red), wire(world.Red), true},
		{wire(world.Red), wire(world.Plain), true},
		{wire(world.Red), wire(world.Blue), false},
		{wire(world.Red), part(world.Bridge, 0), true},
		{wire(world.Red), part(world.Lamp, 0), true},
		{wire(world.Red), part(world.Stone, 0), false},
		{wire(world.Red), part(world.Not, world.East), true},
		{wire(world.Red), part(world.Not, world.North), false},
		{wire(world.Red), part(world.And, world.East), false},
		{wire(world.Red), part(world.And, world.West), true},
		{wire(world.Red), part(world.And, world.Up), true},
		{wire(world.Red), part(world.DFF, world.North), true},
		{part(world.Switch, 0), part(world.Lamp, 0), true},
		{part(world.Switch, 0), part(world.Clock, 0), false},
		{part(world.Switch, 0), part(world.Not, world.West), false},
		{part(world.Lamp, 0), part(world.Lamp, 0), false},
		{bus(world.Red), bus(world.Plain), true},
		{bus(world.Red), bus(world.Blue), false},
		{bus(world.Red), wire(world.Red), false},
		{bus(world.Red), part(world.Bridge, 0), true},
		{bus(world.Red), part(world.Lamp, 0), false},
		{bus(world.Red), part(world.Display, 0), true},
		{bus(world.Red), part(world.Sign, 0), false},
		{bus(world.Red), tap(world.East, 1), true},
		{bus(world.Red), tap(world.West, 1), false},
		{bus(world.Red), tap(world.West, 2), true},
		{wire(world.Red), tap(world.West, 1), true},
		{wire(world.Red), part(world.Number, 0), false},
		{part(world.Number, 0), part(world.Segments, 0), true},
		{part(world.Button, 0), tap(world.West, 1), true},
		{part(world.Lamp, 0), tap(world.West, 1), true},
		{part(world.Switch, 0), part(world.Display, 0), false},
	} {
		eastward := Joins(c.west, func(world.Dir) world.Block { return c.east }).Has(world.East)
		westward := Joins(c.east, func(world.Dir) world.Block { return c.west }).Has(world.West)
		if eastward != c.joined || westward != c.joined {
			t.Errorf("%+v and %+v join: %v and %v, expected %v", c.west, c.east, eastward, westward, c.joined)
		}
	}
}

func TestGateShapesReachPinFaces(t *testing.T) {
	for kind := range world.KindCount {
		for _, facing := range world.Dirs {
			if !kind.Role().IsGate() {
				continue
			}
			var reached world.Faces
			for _, q := range Of(world.Block{Kind: kind, Facing: facing}, 0).Quads {
				// A slab rests on the bottom of its cell, with more than a pin's width.
				if q.Min[q.Face.Axis()]%Grid == 0 && q.Max[0]-q.Min[0] < Grid/2 {
					reached |= q.Face.Face()
				}
			}
			if pins := kind.Role().Pins(facing, 0); reached != pins.A|pins.B|pins.Out {
				t.Errorf("%v facing %v has pins on %06b, expected %06b", kind, facing, reached, pins.A|pins.B|pins.Out)
			}
		}
	}
}
