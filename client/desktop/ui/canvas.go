// Package ui draws 2D graphics over the world: panels, text and icons on a [Canvas], and immediate-mode widgets on a
// [UI]. Sizes are in points, which are rounded to whole pixels, so the result is sharp at any scale.
package ui

import (
	"image"
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"
)

// The colours of the interface, with alpha premultiplied.
var (
	TextColor        = color.RGBA{245, 247, 250, 255}
	MutedColor       = color.RGBA{184, 194, 208, 255}
	PlaceholderColor = color.RGBA{128, 139, 158, 255}
	AccentColor      = color.RGBA{255, 210, 60, 255}
	ErrorColor       = color.RGBA{255, 140, 125, 255}
	CardColor        = color.RGBA{11, 14, 21, 190}
	ButtonColor      = color.RGBA{62, 71, 88, 240}
	SlotColor        = color.RGBA{36, 42, 55, 255}
	SuccessColor     = color.RGBA{120, 230, 150, 255}
	WindowColor      = color.RGBA{22, 27, 37, 250}
	HoverColor       = color.RGBA{86, 98, 120, 255}
	FieldColor       = color.RGBA{9, 11, 16, 255}
	SelectionColor   = color.RGBA{110, 190, 255, 255}
	HighlightColor   = color.RGBA{46, 84, 150, 255}
)

// The minimum size of a Canvas, in points. In a smaller window the scale is reduced to keep this size.
const (
	MinWidth  = 1000
	MinHeight = 600
)

// Rect is an area in points.
type Rect struct{ X, Y, W, H float64 }

// Grow returns r expanded on every side.
func (r Rect) Grow(by float64) Rect { return Rect{r.X - by, r.Y - by, r.W + 2*by, r.H + 2*by} }

// Contains reports whether x, y lies in r.
func (r Rect) Contains(x, y float64) bool { return x >= r.X && x < r.X+r.W && y >= r.Y && y < r.Y+r.H }

// Canvas draws successive frames, and caches rasterized text between them.
type Canvas struct {
	// Width and Height are in points.
	Width, Height float64
	// Zoom is a scale factor, which is limited so that the canvas keeps MinWidth and MinHeight.
	Zoom float64

	// While dst is nil, drawing calls are recorded in drawList.
	dst         *ebiten.Image
	drawList    []drawCommand
	scale       float64
	textCache   textCache
	cornerImage *ebiten.Image
	icons       map[*image.RGBA]*ebiten.Image
}

// NewCanvas loads the fonts.
func NewCanvas() *Canvas {
	return &Canvas{Zoom: 1, textCache: newTextCache(), icons: map[*image.RGBA]*ebiten.Image{}}
}

// Begin starts a frame. displayScale is the number of pixels to a point that the display asks for.
func (c *Canvas) Begin(dst *ebiten.Image, displayScale float64) {
	c.dst = dst
	c.resize(dst.Bounds().Size(), displayScale)
}

func (c *Canvas) resize(size image.Point, displayScale float64) {
	width := float64(size.X)
	height := float64(size.Y)
	if scale := min(c.Zoom*max(displayScale, height/900), width/MinWidth, height/MinHeight); scale != c.scale {
		c.scale = scale
		c.textCache.evictAll()
		c.cornerImage = paintDisc(int(math.Ceil(cornerRadius * scale)))
	}
	c.Width = width / c.scale
	c.Height = height / c.scale
	c.textCache.advanceFrame()
}

// IsAtMaxZoom reports whether the window is too small for a larger Zoom.
func (c *Canvas) IsAtMaxZoom() bool { return c.Width < MinWidth+1 || c.Height < MinHeight+1 }

// ToPoints converts a length from pixels to points.
func (c *Canvas) ToPoints(pixels float64) float64 { return pixels / c.scale }

func (c *Canvas) toPixels(points float64) float64 { return math.Round(points * c.scale) }

func (c *Canvas) toPixelRect(r Rect) image.Rectangle {
	return image.Rect(int(c.toPixels(r.X)), int(c.toPixels(r.Y)), int(c.toPixels(r.X+r.W)), int(c.toPixels(r.Y+r.H)))
}

const cornerRadius = 6

func paintDisc(radius int) *ebiten.Image {
	disc := image.NewAlpha(image.Rect(0, 0, 2*radius, 2*radius))
	r := float64(radius)
	for i := range disc.Pix {
		x := float64(i%disc.Stride) + 0.5 - r
		y := float64(i/disc.Stride) + 0.5 - r
		disc.Pix[i] = uint8(255 * min(max(r+0.5-math.Hypot(x, y), 0), 1))
	}
	return ebiten.NewImageFromImage(disc)
}

// panelIndices joins a grid of four by four vertices into triangles.
var panelIndices = func() (indices []uint16) {
	for cell := range uint16(9) {
		i := cell + cell/3
		indices = append(indices, i, i+1, i+4, i+1, i+5, i+4)
	}
	return indices
}()

// DrawPanel fills r with rounded corners, by drawing cornerImage as a nine-slice.
func (c *Canvas) DrawPanel(r Rect, fill color.RGBA) {
	if c.dst == nil {
		c.drawList = append(c.drawList, drawCommand{area: r, color: fill})
		return
	}
	radius := float64(c.cornerImage.Bounds().Dx() / 2)
	left := c.toPixels(r.X)
	right := c.toPixels(r.X + r.W)
	top := c.toPixels(r.Y)
	bottom := c.toPixels(r.Y + r.H)
	corner := min(radius, (right-left)/2, (bottom-top)/2)
	xs := [4]float64{left, left + corner, right - corner, right}
	ys := [4]float64{top, top + corner, bottom - corner, bottom}
	source := [4]float64{0, radius, radius, 2 * radius}
	var vertices [16]ebiten.Vertex
	for i := range vertices {
		vertices[i] = ebiten.Vertex{
			DstX: float32(xs[i%4]), DstY: float32(ys[i/4]), SrcX: float32(source[i%4]), SrcY: float32(source[i/4]),
			ColorR: float32(fill.R) / 255, ColorG: float32(fill.G) / 255,
			ColorB: float32(fill.B) / 255, ColorA: float32(fill.A) / 255,
		}
	}
	c.dst.DrawTriangles(
		vertices[:],
		panelIndices,
		c.cornerImage,
		&ebiten.DrawTrianglesOptions{ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha},
	)
}

// DrawIcon draws picture scaled to r. It is cached by pointer, so it must never change.
func (c *Canvas) DrawIcon(picture *image.RGBA, r Rect) {
	if c.dst == nil {
		c.drawList = append(c.drawList, drawCommand{area: r, icon: picture})
		return
	}
	icon := c.icons[picture]
	if icon == nil {
		icon = ebiten.NewImageFromImage(picture)
		c.icons[picture] = icon
	}
	options := ebiten.DrawImageOptions{Filter: ebiten.FilterLinear}
	options.GeoM.Scale(c.toPixels(r.W)/float64(picture.Rect.Dx()), c.toPixels(r.H)/float64(picture.Rect.Dy()))
	options.GeoM.Translate(c.toPixels(r.X), c.toPixels(r.Y))
	c.dst.DrawImage(icon, &options)
}
