package console

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"gatecraft/world"
)

// labelMargin is the space around a picture, in blocks, and maxLabelRunes the most letters of a label that fit in it.
const labelMargin, maxLabelRunes = 3, 9

// maxStackedParts is the most parts drawn on top of each other. Lower ones are left out, which bounds the page.
const maxStackedParts = 3

var wireColors = [world.ColorCount]string{
	world.Plain: "#c8804a", world.Red: "#e04a3f", world.Orange: "#f08c1e", world.Yellow: "#d9b91c", world.Green: "#3fae52",
	world.Cyan: "#26b3c4", world.Blue: "#4a7df0", world.Purple: "#a55fe0", world.White: "#e8e8e8",
}

// picture is a circuit from above, with north up and one unit to a block.
type picture struct {
	View rect
	// Parts are in the order of drawing, from the lowest.
	Parts []drawnPart
}

type drawnPart struct {
	world.Pos
	// Shape is a class in the style sheet.
	Shape, Color string
	// ConnectionPath is a path from the middle to each neighbour that the part is joined to.
	ConnectionPath string
	// FrontMarker is a triangle on the part's front.
	FrontMarker          string
	Text, Label, Tooltip string
	// LabelAnchor is the anchor of the label, which lies away from the circuit's middle.
	LabelAnchor string
}

func drawPicture(work *world.Batch) (picture picture) {
	var box world.Box
	var positions []world.Pos
	for pos, block := range work.Blocks {
		if block.Kind.Role() != world.RoleNone {
			positions = append(positions, pos)
		}
	}
	slices.SortStableFunc(positions, func(a, b world.Pos) int { return cmp.Compare(b.Y, a.Y) })
	stackedCounts := map[[2]int32]int{}
	for i, pos := range positions {
		if i == 0 {
			box = world.Box{Min: pos, Max: pos}
		}
		if column := [2]int32{pos.X, pos.Z}; stackedCounts[column] < maxStackedParts {
			stackedCounts[column]++
			box = box.Extend(pos)
			picture.Parts = append(picture.Parts, drawPart(work, pos, work.At(pos)))
		}
	}
	slices.Reverse(picture.Parts)
	for i := range picture.Parts {
		picture.Parts[i].LabelAnchor = "start"
		if 2*picture.Parts[i].X < box.Min.X+box.Max.X {
			picture.Parts[i].LabelAnchor = "end"
		}
	}
	bounds := newRect(box)
	picture.View = rect{bounds.X - labelMargin - 1, bounds.Y - 2, bounds.W + 2*labelMargin + 1, bounds.H + 3}
	return picture
}

func drawPart(work *world.Batch, pos world.Pos, block world.Block) drawnPart {
	role := block.Kind.Role()
	part := drawnPart{
		Pos:   pos,
		Shape: "device",
		Color: "#5d6b7d",
		Label: truncateText(block.Label, maxLabelRunes),
		Text:  strings.ToUpper(block.Kind.String()),
	}
	part.Tooltip = strings.TrimSpace(fmt.Sprintf("%v at %v %s", block.Kind, pos, block.Label))
	if tint := block.Kind.Spec().Tint; tint != 0 {
		part.Color = fmt.Sprintf("#%06x", tint)
	}
	switch {
	case role.HasColor():
		part.Shape = block.Kind.String()
		part.Color = wireColors[block.Color]
		part.Text = ""
	case role == world.RoleBridge:
		part.Shape = "bridge"
		part.Color = wireColors[world.Plain]
		part.Text = ""
	case role.IsInput():
		part.Shape = "input"
		part.Text = "IN"
	case role.IsOutput():
		part.Shape = "output"
		part.Text = "OUT"
	case block.Design != nil:
		part.Text = truncateText(block.Design.Name, 4)
		part.Tooltip = block.Design.Name + ": " + part.Tooltip
	default:
		part.Text = truncateText(part.Text, 4)
	}
	part.ConnectionPath = "M0 0h0"
	for face := range world.North + 1 {
		step := face.Offset()
		if step.Y == 0 && block.Joins(face, work.At(pos.Add(step))) {
			part.ConnectionPath += fmt.Sprintf("M0 0l%g %g", float32(step.X)/2, float32(step.Z)/2)
		}
	}
	if front := block.Facing.Offset(); role.HasFront() && front.Y == 0 {
		x := float32(front.X)
		z := float32(front.Z)
		part.FrontMarker = fmt.Sprintf("M%.2f %.2fL%.2f %.2fL%.2f %.2fz",
			.48*x, .48*z, .33*x+.16*z, .33*z+.16*x, .33*x-.16*z, .33*z-.16*x)
	}
	return part
}
