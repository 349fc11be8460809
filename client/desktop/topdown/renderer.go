// Package topdown draws one layer of the world from above, as a circuit diagram.
package topdown

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// Camera selects the visible region of one layer.
type Camera struct {
	// Center is the world position at the center of the screen. Its Y is the layer.
	Center world.Vec
	// Zoom is the width of a block, and Width and Height are the screen's, in points.
	Zoom, Width, Height float64
}

// Layer returns the visible layer.
func (c Camera) Layer() int32 { return int32(c.Center.Y) }

// Project returns the screen position of v, in points.
func (c Camera) Project(v world.Vec) (x, y float64) {
	return c.Width/2 + (v.X-c.Center.X)*c.Zoom, c.Height/2 + (v.Z-c.Center.Z)*c.Zoom
}

// Unproject is the inverse of [Camera.Project].
func (c Camera) Unproject(x, y float64) world.Vec {
	return c.Center.Add(world.Vec{X: (x - c.Width/2) / c.Zoom, Z: (y - c.Height/2) / c.Zoom})
}

// VisibleBox returns the blocks in view.
func (c Camera) VisibleBox() world.Box {
	return world.Box{Min: c.Unproject(0, 0).Block(), Max: c.Unproject(c.Width, c.Height).Block()}
}

// Frame is the input of [Renderer.Draw].
type Frame struct {
	Camera
	Scene *scene.Scene
	// Ghost returns the previewed block at a position. It is nil if there is no preview.
	Ghost func(world.Pos) world.Block
	// Underlay is drawn below the parts, and Overlay above them.
	Underlay, Overlay []Area
	Seconds           float64
}

// Area is a highlighted box, which is filled or outlined.
type Area struct {
	Box    world.Box
	Color  color.RGBA
	Filled bool
}

// Renderer draws frames, reusing its memory.
type Renderer struct {
	Frame
	quadBatch
	captions []caption
	// chunk caches the last result of getChunk.
	chunk *scene.Chunk
}

var (
	backgroundColor = color.RGBA{13, 16, 23, 255}
	gridColor       = color.RGBA{22, 24, 28, 40}
)

// Draw paints a frame over all of dst, on which canvas has begun.
func (r *Renderer) Draw(dst *ebiten.Image, canvas *ui.Canvas, f Frame) {
	r.Frame = f
	r.captions = r.captions[:0]
	r.chunk = nil
	dst.Fill(backgroundColor)
	r.begin(dst, f.Camera, 1/canvas.ToPoints(1))
	box := f.VisibleBox()
	r.drawGround(box)
	r.drawAreas(f.Underlay)
	// The layers nearby show faintly.
	r.opacity = 0.25
	for _, y := range [...]int32{-1, 1, 2} {
		for p := range box.Positions {
			p.Y += y
			if r.getKind(p).Role() != world.RoleNone {
				r.drawPart(p, r.getBlock, true)
			}
		}
	}
	r.opacity = 1
	r.captions = r.captions[:0]
	for p := range box.Positions {
		if r.getKind(p).Role() != world.RoleNone {
			r.drawPart(p, r.getBlock, true)
		}
	}
	r.opacity = 0.7
	if f.Ghost != nil {
		r.drawGhosts(box)
	}
	r.opacity = 1
	r.drawAreas(f.Overlay)
	r.flush()
	r.drawCaptions(canvas)
}

func (r *Renderer) getChunk(p world.Pos) *scene.Chunk {
	if r.chunk == nil || r.chunk.Pos != p.Chunk() {
		r.chunk = r.Scene.Chunk(p.Chunk())
	}
	return r.chunk
}

func (r *Renderer) getKind(p world.Pos) world.Kind {
	if c := r.getChunk(p); c != nil {
		return c.Blocks.Kind(p.Cell())
	}
	return world.Air
}

func (r *Renderer) getBlock(p world.Pos) world.Block {
	if kind := r.getKind(p); kind.Role() == world.RoleNone {
		return world.Block{Kind: kind}
	}
	return r.chunk.Blocks.Block(p.Cell())
}

// drawGround shows the terrain in the layer as it is, and that under it faintly.
func (r *Renderer) drawGround(box world.Box) {
	const maxDepth = 3
	for p := range box.Positions {
		for depth := range maxDepth + 1 {
			if kind := r.getKind(p.Toward(world.Down, depth)); kind != world.Air && kind.Role() == world.RoleNone {
				r.opacity = [maxDepth + 1]float32{0.8, 0.13, 0.08, 0.05}[depth]
				r.drawTile(p, atlas.Get().Cubes[kind][world.Up].Off, 1, world.North)
				break
			}
		}
	}
	r.opacity = 1
	lineWidth := 1 / r.Zoom
	size := box.Max.Sub(box.Min)
	for x := range size.X + 1 {
		r.fillRect(box.Min, float64(x)-0.5, -0.5, float64(x)-0.5+lineWidth, float64(size.Z)+0.5, gridColor)
	}
	for z := range size.Z + 1 {
		r.fillRect(box.Min, -0.5, float64(z)-0.5, float64(size.X)+0.5, float64(z)-0.5+lineWidth, gridColor)
	}
}

func (r *Renderer) drawGhosts(box world.Box) {
	merged := func(p world.Pos) world.Block {
		if ghost := r.Ghost(p); ghost.Kind != world.Air {
			return ghost
		}
		return r.getBlock(p)
	}
	for p := range box.Positions {
		if over := p.Toward(world.Up, 2); r.Ghost(over).Kind.Role().Conducts() {
			r.drawPart(over, merged, false)
		}
		if kind := r.Ghost(p).Kind; kind.Role() != world.RoleNone {
			r.fillRect(p, -0.5, -0.5, 0.5, 0.5, ui.HighlightColor)
			r.drawPart(p, merged, false)
		} else if kind != world.Air {
			r.drawTile(p, atlas.Get().Cubes[kind][world.Up].Off, 1, world.North)
		}
	}
}

func (r *Renderer) drawAreas(areas []Area) {
	for _, a := range areas {
		size := a.Box.Max.Sub(a.Box.Min)
		borderWidth := math.Min(2/r.Zoom, 0.2)
		right := float64(size.X) + 0.5
		bottom := float64(size.Z) + 0.5
		if a.Filled {
			r.fillRect(a.Box.Min, -0.5, -0.5, right, bottom, a.Color)
			continue
		}
		r.fillRect(a.Box.Min, -0.5, -0.5, right, borderWidth-0.5, a.Color)
		r.fillRect(a.Box.Min, -0.5, bottom-borderWidth, right, bottom, a.Color)
		r.fillRect(a.Box.Min, -0.5, -0.5, borderWidth-0.5, bottom, a.Color)
		r.fillRect(a.Box.Min, right-borderWidth, -0.5, right, bottom, a.Color)
	}
}
