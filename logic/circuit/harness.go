package circuit

import (
	"fmt"
	"slices"

	"gatecraft/logic/table"
	"gatecraft/world"
)

// Harness returns a chip that faces east, with a labelled input behind each of its inputs and a
// labelled output in front of each of its outputs. Its lowest north-west corner is at the given place.
func Harness(design *world.Design, at world.Pos) Plan {
	h := harness{design: design}
	h.addCopy(at, "", false)
	h.Name, h.Blocks = design.Name, h.blocks.Batch()
	return h.Plan
}

// MaxCopies is the most that [Copies] lays out.
const MaxCopies = 4096

// Copies returns some harnesses side by side, with each copy's number before the labels of its pins. They share the pin
// clock.
func Copies(design *world.Design, n int) Plan {
	const pitch = 4
	h := harness{design: design}
	clock := slices.IndexFunc(design.Back, func(p world.Port) bool { return table.IsClock(p.Name) && !p.Bus })
	for i := range int32(n) {
		h.addCopy(world.Pos{X: pitch * i}, fmt.Sprint(i, "."), clock >= 0)
	}
	if clock >= 0 {
		// The clock runs two layers above the chips, and comes down behind each.
		z := 2 * int32(clock)
		for x := range pitch * int32(n) {
			for y := int32(2); y >= 0 && (y == 2 || x%pitch == 0); y-- {
				h.blocks.Set(world.Pos{X: x, Y: y, Z: z}, world.Block{Kind: world.Wire})
			}
		}
		h.addPin(&h.Inputs, world.Pos{Y: 3, Z: z}, world.Block{Kind: world.Switch, Label: design.Back[clock].Name})
	}
	h.Name, h.Blocks = design.Name, h.blocks.Batch()
	return h.Plan
}

type harness struct {
	Plan
	design *world.Design
	blocks world.BatchBuilder
}

func (h *harness) addPin(pins *[]world.Pos, at world.Pos, b world.Block) {
	h.blocks.Set(at, b)
	*pins = append(*pins, at)
}

func (h *harness) addCopy(at world.Pos, prefix string, isClockShared bool) {
	h.blocks.SetRow(at.Step(world.East), h.design.Block(world.East))
	makePinBlock := func(port world.Port, wire, bus world.Kind) world.Block {
		if port.Bus {
			return world.Block{Kind: bus, Width: uint8(len(port.Pins)), Bit: uint16(port.Low), Label: prefix + port.Name}
		}
		return world.Block{Kind: wire, Label: prefix + port.Name}
	}
	for i, port := range h.design.Back {
		if !isClockShared || !table.IsClock(port.Name) || port.Bus {
			h.addPin(&h.Inputs, at.Toward(world.South, 2*i), makePinBlock(port, world.Switch, world.Number))
		}
	}
	for i, port := range h.design.Front {
		position := at.Toward(world.East, 2).Toward(world.South, 2*i)
		h.addPin(&h.Outputs, position, makePinBlock(port, world.Lamp, world.Display))
	}
}
