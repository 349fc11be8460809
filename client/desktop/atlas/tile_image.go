package atlas

import (
	"image"
	"image/color"
	"image/draw"
	"math"
	"sync"

	"golang.org/x/image/font"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/opentype"
	"golang.org/x/image/math/fixed"
	"golang.org/x/image/vector"
)

// rgb is an opaque colour, as 0xRRGGBB.
type rgb uint32

const (
	black rgb = 0x000000
	white rgb = 0xffffff
)

// RGBA implements [color.Color].
func (c rgb) RGBA() (r, g, b, a uint32) {
	return color.RGBA{uint8(c >> 16), uint8(c >> 8), uint8(c), 255}.RGBA()
}

// mix returns the colour that lies the given fraction of the way to o.
func (c rgb) mix(o rgb, fraction float64) (mixed rgb) {
	for shift := 0; shift < 24; shift += 8 {
		from := float64(c >> shift & 255)
		to := float64(o >> shift & 255)
		mixed |= rgb(from+(to-from)*fraction) << shift
	}
	return mixed
}

// point is a position on a tile, in pixels from its top left corner.
type point struct{ x, y float64 }

// path is points joined by straight lines.
type path []point

// newPolyline returns the path through pairs of coordinates.
func newPolyline(xy ...float64) (p path) {
	for i := 0; i+1 < len(xy); i += 2 {
		p = append(p, point{xy[i], xy[i+1]})
	}
	return p
}

// appendCurve extends the path to (x, y), bent toward (cx, cy).
func (p path) appendCurve(cx, cy, x, y float64) path {
	const steps = 8
	from := p[len(p)-1]
	for i := 1; i <= steps; i++ {
		t := float64(i) / steps
		a := (1 - t) * (1 - t)
		b := 2 * t * (1 - t)
		c := t * t
		p = append(p, point{a*from.x + b*cx + c*x, a*from.y + b*cy + c*y})
	}
	return p
}

func newCircle(x, y, radius float64) (p path) {
	const steps = 24
	for i := range steps + 1 {
		sin, cos := math.Sincos(2 * math.Pi * float64(i) / steps)
		p = append(p, point{x + radius*cos, y + radius*sin})
	}
	return p
}

// tileImage is a tile that is being painted.
type tileImage struct{ *image.RGBA }

func newTileImage() tileImage { return tileImage{image.NewRGBA(image.Rect(0, 0, TileSize, TileSize))} }

func newSolidTile(c rgb) tileImage {
	p := newTileImage()
	p.fillRect(0, 0, TileSize, TileSize, c)
	return p
}

// newBorderedTile returns a solid tile with a border that is width pixels wide.
func newBorderedTile(c, border rgb, width int) tileImage {
	p := newSolidTile(border)
	p.fillRect(width, width, TileSize-width, TileSize-width, c)
	return p
}

func (p tileImage) fillRect(x0, y0, x1, y1 int, c rgb) {
	draw.Draw(p.RGBA, image.Rect(x0, y0, x1, y1), image.NewUniform(c), image.Point{}, draw.Src)
}

func (p tileImage) fillPath(outline path, c rgb) {
	r := vector.NewRasterizer(TileSize, TileSize)
	r.MoveTo(float32(outline[0].x), float32(outline[0].y))
	for _, to := range outline[1:] {
		r.LineTo(float32(to.x), float32(to.y))
	}
	r.ClosePath()
	r.Draw(p.RGBA, p.Rect, image.NewUniform(c), image.Point{})
}

// strokePath draws a path with a round pen.
func (p tileImage) strokePath(along path, width float64, c rgb) {
	mask := image.NewAlpha(p.Rect)
	for i, b := range along[1:] {
		a := along[i]
		dx, dy := b.x-a.x, b.y-a.y
		near := image.Rect(int(a.x), int(a.y), int(b.x), int(b.y)).Inset(-int(width) - 1).Intersect(p.Rect)
		for y := near.Min.Y; y < near.Max.Y; y++ {
			for x := near.Min.X; x < near.Max.X; x++ {
				px := float64(x) + 0.5 - a.x
				py := float64(y) + 0.5 - a.y
				t := min(max((px*dx+py*dy)/(dx*dx+dy*dy), 0), 1)
				cover := min(max(width/2+0.5-math.Hypot(px-t*dx, py-t*dy), 0), 1)
				alpha := &mask.Pix[y*mask.Stride+x]
				*alpha = max(*alpha, uint8(255*cover))
			}
		}
	}
	draw.DrawMask(p.RGBA, p.Rect, image.NewUniform(c), image.Point{}, mask, image.Point{}, draw.Over)
}

var boldFont = sync.OnceValue(func() *opentype.Font {
	f, err := opentype.Parse(gobold.TTF)
	if err != nil {
		panic(err)
	}
	return f
})

func newFace(size float64) font.Face {
	face, err := opentype.NewFace(boldFont(), &opentype.FaceOptions{Size: size, DPI: 72})
	if err != nil {
		panic(err)
	}
	return face
}

// drawText centres text on a baseline, in smaller letters if it would not fit.
func (p tileImage) drawText(text string, baseline int, size float64, c rgb) {
	face := newFace(size)
	width := font.MeasureString(face, text)
	if width.Ceil() > TileSize-13 {
		p.drawText(text, baseline, size-1, c)
		return
	}
	start := fixed.Point26_6{X: (fixed.I(TileSize) - width) / 2, Y: fixed.I(baseline)}
	(&font.Drawer{Dst: p.RGBA, Src: image.NewUniform(c), Face: face, Dot: start}).DrawString(text)
}

// selectByLevel returns the colour for a signal's level.
func selectByLevel(on bool, ifOff, ifOn rgb) rgb {
	if on {
		return ifOn
	}
	return ifOff
}
