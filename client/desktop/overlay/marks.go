package overlay

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/builder"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/wiring"
	"gatecraft/world"
)

// maxMarkedParts limits the parts whose marks show in first person. The nearest ones show.
const maxMarkedParts = 96

var flawStyles = [wiring.FlawCount]struct {
	symbol      atlas.Sign
	explanation string
}{
	wiring.OpenInput:    {atlas.Question, "Nothing drives the marked input, so it reads off."},
	wiring.JoinedOutput: {atlas.Plus, "The marked output is joined to another, so they act as an OR."},
	wiring.WireOnBusPin: {atlas.Unequal, "The marked pin takes a bus, so it ignores the wire there. Use a tap."},
	wiring.BusOnWirePin: {atlas.Unequal, "The marked pin takes one bit, so it ignores the bus there. Use a tap."},
	wiring.MissingBlock: {atlas.Gap, "This chip lacks a block at the mark, so it does nothing. Place it again."},
	wiring.OscillatingChip: {
		atlas.Wave, "This chip's inside oscillates, so it keeps its outputs until an input changes.",
	},
	wiring.OscillatingGate: {
		atlas.Wave, "This gate keeps flipping with no clock: it is in a loop that oscillates, or fed by one.",
	},
}

// DescribeFlaw returns the symbol that marks flaw, and the sentence that explains it.
func DescribeFlaw(flaw wiring.Flaw) (symbol, explanation string) {
	return flawStyles[flaw].symbol.String(), flawStyles[flaw].explanation
}

// AppendMarkProps appends a prop for each flawed pin in marks, which must be sorted nearest first.
func AppendMarkProps(props []render.Prop, marks []wiring.Mark, blocks builder.Blocks) []render.Prop {
	for _, mark := range marks[:min(len(marks), maxMarkedParts)] {
		for flaw, faces := range mark.Faces {
			for _, face := range world.Dirs {
				if faces.Has(face) {
					symbol := shape.Sign(flawStyles[flaw].symbol)
					props = append(props, render.NewPinMarker(mark.Pos, blocks(mark.Pos), face, symbol))
				}
			}
		}
	}
	return props
}

// drawTopDownMarks draws a symbol at each flawed pin in the layer of camera.
func drawTopDownMarks(canvas *ui.Canvas, camera topdown.Camera, marks []wiring.Mark) {
	// size is in points, and pinDistance in blocks from the center of the part.
	const size, pinDistance = 13, 0.62
	for _, mark := range marks {
		if mark.Pos.Y != camera.Layer() {
			continue
		}
		center := mark.Pos.Center()
		for flaw, faces := range mark.Faces {
			for _, face := range world.Dirs {
				if !faces.Has(face) {
					continue
				}
				x, y := camera.Project(center.Add(mark.Pos.Step(face).Center().Sub(center).Scale(pinDistance)))
				symbol := flawStyles[flaw].symbol.String()
				canvas.DrawPanel(ui.Rect{X: x - size/2, Y: y - size/2, W: size, H: size}, ui.TextColor)
				left := x - canvas.MeasureText(ui.Small, symbol)/2
				canvas.DrawText(ui.Small, symbol, left, y-ui.Small.Height()/2, ui.FieldColor)
			}
		}
	}
}
