// Package overlay draws the world through the active camera, together with all that is anchored in it:
// avatars, name tags, labels, flaw marks, the net under the pointer, and the previews of the tools.
package overlay

import (
	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client"
	"gatecraft/client/desktop/course"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scope"
	"gatecraft/client/desktop/tool"
	"gatecraft/client/desktop/topdown"
	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wiring"
	"gatecraft/client/editor"
)

// Dependencies are the sources of what a [Painter] draws.
type Dependencies struct {
	Client   *client.Client
	Editor   *editor.Editor
	Scene    *scene.Scene
	Wiring   *wiring.Watcher
	View     *view.View
	Toolbox  *tool.Toolbox
	Gestures *tool.Gestures
	Net      *NetHighlight
	Scope    *scope.Scope
	Labs     *course.Labs
	Tutorial *course.Tutorial
}

// Painter draws frames, and reuses its buffers between them.
type Painter struct {
	Dependencies
	canvas          *ui.Canvas
	topDownRenderer topdown.Renderer
	props           []render.Prop
	tags            []tag
}

// Frame holds the parameters of one [Painter.Draw].
type Frame struct {
	// DisplayScale is in pixels per point, and TextZoom is the player's setting as a factor.
	DisplayScale, TextZoom float64
	// Seconds is the monotonic time that drives animations.
	Seconds float64
}

// NewPainter returns a painter that draws from dependencies.
func NewPainter(dependencies Dependencies) *Painter {
	return &Painter{Dependencies: dependencies, canvas: ui.NewCanvas()}
}

// Draw covers screen with the world and its overlays.
func (p *Painter) Draw(screen *ebiten.Image, frame Frame) {
	p.canvas.Zoom = frame.TextZoom
	p.canvas.Begin(screen, frame.DisplayScale)
	if p.View.IsTopDown() {
		p.drawTopDown(screen, frame)
	} else {
		p.drawFirstPerson(screen, frame)
	}
}
