package render

import (
	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

const (
	// minFontPixels is the font size below which text is omitted. Text fades in up to twice that size.
	minFontPixels = 2.5
	// unlitSegmentColor is the color of a seven-segment display's segments while they are off.
	unlitSegmentColor shape.TextColor = 0x212
)

// captionPlane is one caption on one quad. Its coordinates are on the grid, rightward and downward from the caption's
// middle.
type captionPlane struct {
	middle, right, down viewPoint
	// The quad spans from lo to hi.
	lo, hi [2]float32
}

// drawCaptions draws captions straight after the quad that bears them, so whatever hides the quad hides them.
// They are read from the block and its signals as they are now, and so never need a new mesh.
func (r *Renderer) drawCaptions(p *placedMesh, q *shape.Quad) {
	cell := p.mesh.Probes[q.Probe].Cell
	o := cell.Offset()
	corner := vec{float32(o.X) * shape.Grid, float32(o.Y) * shape.Grid, float32(o.Z) * shape.Grid}
	// pixels is the size of one grid step at this depth, in pixels.
	pixels := r.projection.focalLength / shape.Grid / max(
		p.toViewSpace(vec{corner[0] + shape.Grid/2, corner[1] + shape.Grid/2, corner[2] + shape.Grid/2}).z,
		1,
	)
	if pixels*shape.Grid < minFontPixels {
		return
	}
	r.captions = shape.AppendCaptions(r.captions[:0], p.chunk.Blocks.Block(cell), q.Face, r.projection.forward)
	for i := range r.captions {
		c := &r.captions[i]
		if c.Height*pixels < minFontPixels {
			continue
		}
		s := p.newCaptionPlane(q, c, corner)
		switch c.Content {
		case shape.Digit:
			on, active := p.chunk.Number(cell, world.East)
			r.drawSevenSegments(&s, c, on, active)
		case shape.Value:
			on, active := p.chunk.Number(cell, world.East)
			r.drawTextLayout(&s, r.glyphs.layOutNumber(c, on, active), c.Color, pixels)
		default:
			r.drawTextLayout(&s, r.glyphs.layOutText(c), c.Color, pixels)
		}
	}
}

// toViewSpace converts a point on the mesh's grid to view space.
func (p *placedMesh) toViewSpace(at vec) viewPoint {
	return p.origin.addScaled(p.steps[0], at[0]).addScaled(p.steps[1], at[1]).addScaled(p.steps[2], at[2])
}

func (p *placedMesh) newCaptionPlane(q *shape.Quad, c *shape.Caption, corner vec) (s captionPlane) {
	middle := vec{corner[0] + c.Center[0], corner[1] + c.Center[1], corner[2] + c.Center[2]}
	middle[q.Face.Axis()] = float32(q.Min[q.Face.Axis()])
	var steps [2]viewPoint
	for i, d := range [2]world.Dir{c.Right, c.Up.Opposite()} {
		axis := d.Axis()
		sign := 1 - 2*float32(d&1)
		from := sign * (float32(q.Min[axis]) - middle[axis])
		to := sign * (float32(q.Max[axis]) - middle[axis])
		s.lo[i] = min(from, to)
		s.hi[i] = max(from, to)
		steps[i] = viewPoint{}.addScaled(p.steps[axis], sign)
	}
	s.middle = p.toViewSpace(middle)
	s.right = steps[0]
	s.down = steps[1]
	return s
}

func (r *Renderer) drawSevenSegments(s *captionPlane, c *shape.Caption, on, active uint32) {
	a := atlas.Get()
	r.drawClippedTile(s, 0, 0, c.Height, material{tile: a.AllSegments, opacity: 1, tint: float32(unlitSegmentColor)})
	for bit, tile := range a.Segments {
		if (on|active)>>bit&1 != 0 {
			r.drawClippedTile(s, 0, 0, c.Height, material{tile, float32(active >> bit & 1), 1, float32(c.Color)})
		}
	}
}

func (r *Renderer) drawTextLayout(s *captionPlane, text *textLayout, tint shape.TextColor, pixels float32) {
	opacity := min(text.size*pixels/minFontPixels-1, 1)
	size := text.size * atlas.LetterBox
	if opacity <= 0 {
		return
	}
	for _, l := range text.glyphs {
		if x := l.x * text.size; x+size/2 > s.lo[0] && x-size/2 < s.hi[0] {
			r.drawClippedTile(s, x, l.y*text.size, size, material{r.glyphs.getTile(l.Glyph), 0, opacity, float32(tint)})
		}
	}
}

// drawClippedTile draws a square tile centered at x, y, clipped to the quad of s.
func (r *Renderer) drawClippedTile(s *captionPlane, x, y, size float32, surface material) {
	// Without the inset, rounding would wrap the outermost pixels to the tile's far edge.
	half := size * (0.5 - 1.0/256)
	left := max(x-half, s.lo[0])
	right := min(x+half, s.hi[0])
	top := max(y-half, s.lo[1])
	bottom := min(y+half, s.hi[1])
	if left >= right || top >= bottom || surface.tile == atlas.Hidden {
		return
	}
	projection, inside := &r.projection, true
	var corners [4]vertex
	for i, at := range [4][2]float32{{left, top}, {right, top}, {right, bottom}, {left, bottom}} {
		v := s.middle.addScaled(s.right, at[0]).addScaled(s.down, at[1])
		corners[i] = vertex{vec{v.x, v.y, v.z}, (at[0]-x)/size + 0.5, (at[1]-y)/size + 0.5, 1}
		inside = inside && v.z > nearPlane && max(v.x, -v.x) < guardBand*projection.halfWidth*v.z &&
			max(v.y, -v.y) < guardBand*projection.halfHeight*v.z
	}
	if inside {
		r.drawFan(corners[:], surface)
	} else {
		r.clipAndDraw(corners[:], surface)
	}
}
