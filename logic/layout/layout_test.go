package layout_test

import (
	"slices"
	"testing"

	"gatecraft/logic/layout"
	"gatecraft/world"
)

// newRowLayout returns the layout of a chunk in which blocks lie in a row along X, from firstX on.
func newRowLayout(firstX int32, blocks ...world.Block) *layout.Layout {
	chunk := world.UniformChunk(world.Air).Clone()
	for i, block := range blocks {
		chunk.Set(cellAt(firstX+int32(i)), block)
	}
	return layout.New(chunk)
}

func cellAt(x int32) world.Cell { return world.Pos{X: x, Y: 4, Z: 4}.Cell() }

var (
	switchBlock = world.Block{Kind: world.Switch}
	wire        = world.Block{Kind: world.Wire}
	lamp        = world.Block{Kind: world.Lamp}
)

func TestNewReturnsNilWithoutParts(t *testing.T) {
	l := newRowLayout(2, world.Block{Kind: world.Stone})
	if _, found := l.Signal(cellAt(2), world.East); l != nil || found || l.SignalCount() != 0 {
		t.Errorf("the layout is %v with %d signals, expected nil", l, l.SignalCount())
	}
}

func TestLayoutNumbersDevicesBeforeSegments(t *testing.T) {
	l := newRowLayout(2, switchBlock, wire, wire, lamp, wire)
	var signals []int
	for x := range int32(5) {
		signal, _ := l.Signal(cellAt(2+x), world.East)
		signals = append(signals, signal)
	}
	if expected := []int{0, 2, 2, 1, 3}; !slices.Equal(signals, expected) {
		t.Errorf("the signals are %v, expected %v", signals, expected)
	}
	if !l.IsDriver(0) || l.IsDriver(1) || l.IsDriver(2) {
		t.Error("expected the switch to be the only driver")
	}
}

func TestLayoutAppendsBitsOfNumbers(t *testing.T) {
	l := newRowLayout(2, lamp, world.Block{Kind: world.Number, Width: 8})
	first, found := l.Number(cellAt(3), world.East)
	owner, bit := l.Owner(first + 5)
	if !found || first != 2 || l.SignalCount() != 2+world.BusBits || owner != 1 || bit != 5 {
		t.Errorf("the number starts at %d of %d signals, and its bit 5 is bit %d of %d", first, l.SignalCount(), bit, owner)
	}
}

func TestSignalEncodingOmitsOnlyDerivableSegments(t *testing.T) {
	// A segment that reaches the border of the chunk may have a driver in the next chunk.
	for firstX, expectedSent := range map[int32][]int32{2: {0}, 14: {0, 1}} {
		encoding := newRowLayout(firstX, switchBlock, wire).SignalEncoding()
		if !slices.Equal(encoding.Sent, expectedSent) {
			t.Errorf("at x=%d the signals %v are sent, expected %v", firstX, encoding.Sent, expectedSent)
		}
		if actual, expected := encoding.Expand(layout.Bits{1}).Has(1), len(expectedSent) == 1; actual != expected {
			t.Errorf("at x=%d the wire is %t when only the switch is sent as on, expected %t", firstX, actual, expected)
		}
	}
}
