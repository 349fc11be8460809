// Package enginetest builds very large constructs for the tests and benchmarks of the engine and the server.
package enginetest

import (
	"testing"

	"gatecraft/logic/netlist"
	"gatecraft/world"
)

// LargeConstruct is one construct, in rows that all read one net.
type LargeConstruct struct {
	Blocks *world.Batch
	// Input holds the clock on the net. Breaking the wire at Trunk splits the construct, and Spare is air next to a wire.
	Input, Trunk, Spare world.Pos
}

// newLargeConstruct calls placeRow, which returns how many parts it has placed, until there are partCount. Each row
// starts at the given position, which touches a comb of wires, and runs east.
func newLargeConstruct(partCount int, placeRow func(*world.BatchBuilder, world.Pos) int) LargeConstruct {
	const layerWidth = 192
	origin := world.Pos{X: -128, Y: 80, Z: -96}
	wire := world.Block{Kind: world.Wire}
	var builder world.BatchBuilder
	for start := origin; partCount > 0; start.Y += 2 {
		builder.Set(start.Step(world.Down), wire)
		for z := range int32(layerWidth) {
			builder.Set(start.Add(world.Pos{Z: z}), wire)
			if z%2 == 0 && partCount > 0 {
				partCount -= placeRow(&builder, start.Add(world.Pos{X: 1, Z: z}))
			}
		}
	}
	input := origin.Add(world.Pos{Y: -2})
	builder.Set(input, world.Block{Kind: world.Clock, Every: 1})
	return LargeConstruct{builder.Batch(), input, origin.Add(world.Pos{Y: 1}), origin.Step(world.West)}
}

// NewGateConstruct has rows of buffers, with a wire after each.
func NewGateConstruct(gateCount int) LargeConstruct {
	const rowLength = 128
	return newLargeConstruct(gateCount, func(builder *world.BatchBuilder, start world.Pos) int {
		for x := range int32(rowLength) {
			builder.Set(start.Add(world.Pos{X: 2 * x}), world.Block{Kind: world.Buffer, Facing: world.East})
			builder.Set(start.Add(world.Pos{X: 2*x + 1}), world.Block{Kind: world.Wire})
		}
		return rowLength
	})
}

// NewChipConstruct has rows of chips. Each holds a flip-flop that inverts itself, and is clocked by the one before.
// If pitch is more than 1, the chips are that far apart, and most are constructs of their own.
func NewChipConstruct(t testing.TB, chipCount int, pitch int32) LargeConstruct {
	const rowLength = 128
	design, err := netlist.Chip("", "toggle.bench", []byte("OUTPUT(q)\nq = DFF(d)\nd = NOT(q)\n"))
	if err != nil {
		t.Fatal(err)
	}
	return newLargeConstruct(chipCount, func(builder *world.BatchBuilder, start world.Pos) int {
		for x := range int32(rowLength) {
			builder.SetRow(start.Add(world.Pos{X: pitch * x}), design.Block(world.East))
		}
		return rowLength
	})
}

// ClearBlocks returns the batch that breaks every block of c.
func (c LargeConstruct) ClearBlocks() *world.Batch {
	var builder world.BatchBuilder
	for pos := range c.Blocks.Blocks {
		builder.Set(pos, world.Block{})
	}
	return builder.Batch()
}
