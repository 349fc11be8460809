package textshape

import (
	"image"
	"image/draw"

	"github.com/go-text/typesetting/font/opentype"
	"golang.org/x/image/vector"
)

// checkMark is drawn here, since the Go fonts lack it.
const checkMark = '✓'

var checkMarkOutline = func() (outline []opentype.Segment) {
	op := opentype.SegmentOpMoveTo
	for _, p := range []opentype.SegmentPoint{
		{X: 60, Y: 680}, {X: 250, Y: 840}, {X: 560, Y: 430}, {X: 1290, Y: 1520}, {X: 1500, Y: 1380},
		{X: 580},
	} {
		outline = append(outline, opentype.Segment{Op: op, Args: [3]opentype.SegmentPoint{p}})
		op = opentype.SegmentOpLineTo
	}
	return outline
}()

// outline is in the font's units, upward.
func (g Glyph) outline() []opentype.Segment {
	if g.Letter == checkMark {
		return checkMarkOutline
	}
	outline, _ := g.face.GlyphDataOutline(g.id)
	return outline.Segments
}

// Center returns the center of the glyph's bounding box, relative to its origin.
func (g Glyph) Center() (x, y float32) {
	e, _ := g.face.GlyphExtents(g.id)
	em := float32(g.face.Upem())
	return (e.XBearing + e.Width/2) / em, -(e.YBearing + e.Height/2) / em
}

// Paint draws glyphs in white on dst, whose bounds must start at the origin. x, y is the start of the baseline and size
// is the font size, all in pixels.
func Paint(dst draw.Image, x, y, size float32, glyphs ...PositionedGlyph) {
	r := vector.NewRasterizer(dst.Bounds().Dx(), dst.Bounds().Dy())
	for _, g := range glyphs {
		scale := size / float32(g.face.Upem())
		for _, s := range g.outline() {
			p := s.Args
			for i := range p {
				p[i].X = x + g.X*size + p[i].X*scale
				p[i].Y = y + g.Y*size - p[i].Y*scale
			}
			switch s.Op {
			case opentype.SegmentOpMoveTo:
				r.ClosePath()
				r.MoveTo(p[0].X, p[0].Y)
			case opentype.SegmentOpLineTo:
				r.LineTo(p[0].X, p[0].Y)
			case opentype.SegmentOpQuadTo:
				r.QuadTo(p[0].X, p[0].Y, p[1].X, p[1].Y)
			case opentype.SegmentOpCubeTo:
				r.CubeTo(p[0].X, p[0].Y, p[1].X, p[1].Y, p[2].X, p[2].Y)
			}
		}
	}
	r.ClosePath()
	r.Draw(dst, dst.Bounds(), image.Opaque, image.Point{})
}
