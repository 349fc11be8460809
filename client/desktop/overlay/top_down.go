package overlay

import (
	"image/color"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/plots"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

var cursorColor = color.RGBA{120, 120, 120, 120}

func (p *Painter) drawTopDown(screen *ebiten.Image, frame Frame) {
	camera := p.View.TopDown.Camera
	layer := topdown.Frame{
		Camera:   camera,
		Scene:    p.Scene,
		Underlay: p.listUnderlayAreas(),
		Overlay:  p.listOverlayAreas(),
		Seconds:  frame.Seconds,
	}
	if blocks, offset := p.Gestures.PreviewBlocks(); blocks != nil {
		layer.Ghost = func(pos world.Pos) world.Block { return blocks.At(pos.Sub(offset)) }
	}
	p.topDownRenderer.Draw(screen, p.canvas, layer)
	drawTopDownMarks(p.canvas, camera, p.Wiring.Marks())
	plots.ForEachSign(p.Client, p.View.Avatar.Eye(), func(text string, position world.Vec) {
		// The sign lies on the path south of the plot, where nothing is built.
		x, y := camera.Project(position.Add(world.Vec{Z: 1}))
		lines := p.canvas.WrapLines(ui.Strong, ui.AccentColor, text, maxTagWidth)
		p.canvas.DrawCard(ui.Card{Lines: lines, Anchor: ui.TopCenter, X: x, Y: y, Compact: true})
	})
	p.Scope.DrawMarkers(p.canvas, func(position world.Vec) (x, y float64, visible bool) {
		x, y = camera.Project(position)
		return x, y, true
	})
	for _, player := range p.Client.Players() {
		if x, y := camera.Project(player.Feet); (ui.Rect{W: camera.Width, H: camera.Height}).Contains(x, y) {
			name := ui.Line{ui.DotSpan(ui.SuccessColor), ui.TextSpan(ui.Small, ui.TextColor, player.Name)}
			p.canvas.DrawCard(ui.Card{Lines: []ui.Line{name}, Anchor: ui.Center, X: x, Y: y, Compact: true})
		}
	}
}

// listUnderlayAreas returns the highlights below the parts: the net under the pointer, and the open lab.
func (p *Painter) listUnderlayAreas() []topdown.Area {
	areas := p.Net.appendAreas(nil, p.View.TopDown.VisibleBox())
	if box, isOpen := p.Labs.Bounds(); isOpen {
		areas = append(areas, topdown.Area{Box: box, Color: ui.HoverColor})
	}
	return areas
}

// listOverlayAreas returns the outlines above the parts: the tool's preview, the tutorial's targets, and the cursor.
func (p *Painter) listOverlayAreas() (areas []topdown.Area) {
	if outline, found := p.Gestures.PreviewOutline(); found {
		areas = append(areas, outline)
	}
	for _, pos := range p.Tutorial.ListTargets() {
		areas = append(areas, topdown.Area{Box: world.BoxOf(pos, pos), Color: ui.AccentColor})
	}
	if pointer := p.View.Pointer; pointer.HasTarget {
		cursor := topdown.Area{Box: world.BoxOf(pointer.Pos, pointer.Pos), Color: cursorColor}
		if p.Toolbox.Active() == tool.Erase {
			cursor.Color = ui.ErrorColor
		}
		areas = append(areas, cursor)
	}
	return areas
}
