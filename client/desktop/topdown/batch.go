package topdown

import (
	"image/color"
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
	"gatecraft/world"
)

// quadBatch collects solid and textured rectangles, and draws them in one call.
type quadBatch struct {
	dst, atlas *ebiten.Image
	// origin is the block at the top left of the screen. left and top are its center, and zoom is the width of a block,
	// in pixels.
	origin          world.Pos
	left, top, zoom float64
	opacity         float32
	vertices        []ebiten.Vertex
	indices         []uint32
}

func (b *quadBatch) begin(dst *ebiten.Image, c Camera, scale float64) {
	if b.atlas == nil {
		b.atlas = ebiten.NewImageFromImage(atlas.Get().Image)
	}
	b.dst = dst
	b.origin = c.VisibleBox().Min
	b.zoom = c.Zoom * scale
	x, y := c.Project(b.origin.Center())
	b.left = x * scale
	b.top = y * scale
}

// fillRect fills a rectangle whose corners are given in blocks from the center of p.
func (b *quadBatch) fillRect(p world.Pos, x0, z0, x1, z1 float64, c color.RGBA) {
	white := atlas.Get().Outline.Corner(0)
	middle := [2]float32{float32(white.X + atlas.TileSize/2), float32(white.Y + atlas.TileSize/2)}
	b.appendQuad(p, x0, z0, x1, z1, [4][2]float32{middle, middle, middle, middle}, c)
}

// drawTile draws t centered on p, size blocks wide, with its top edge toward top.
func (b *quadBatch) drawTile(p world.Pos, t atlas.Tile, size float64, top world.Dir) {
	level := 0
	for level < atlas.Levels-1 && float64(int(atlas.TileSize)>>level) > 1.7*size*b.zoom {
		level++
	}
	// The inset keeps the neighbouring tiles from bleeding in.
	corner := t.Corner(level)
	edge := float32(int(atlas.TileSize)>>level) - 1
	u := float32(corner.X) + 0.5
	v := float32(corner.Y) + 0.5
	source := [4][2]float32{{u, v}, {u + edge, v}, {u + edge, v + edge}, {u, v + edge}}
	for d := world.North; d != top && top.Axis() != 1; d = d.Right() {
		source = [4][2]float32{source[3], source[0], source[1], source[2]}
	}
	b.appendQuad(p, -size/2, -size/2, size/2, size/2, source, color.RGBA{255, 255, 255, 255})
}

// appendQuad rounds to whole pixels, so that lines of equal width are drawn equally wide.
func (b *quadBatch) appendQuad(p world.Pos, x0, z0, x1, z1 float64, source [4][2]float32, c color.RGBA) {
	x := b.left + float64(p.X-b.origin.X)*b.zoom
	y := b.top + float64(p.Z-b.origin.Z)*b.zoom
	left := float32(math.Floor(x + x0*b.zoom + 0.5))
	top := float32(math.Floor(y + z0*b.zoom + 0.5))
	right := max(float32(math.Floor(x+x1*b.zoom+0.5)), left+1)
	bottom := max(float32(math.Floor(y+z1*b.zoom+0.5)), top+1)
	k := b.opacity / 255
	vertex := ebiten.Vertex{
		ColorR: float32(c.R) * k,
		ColorG: float32(c.G) * k,
		ColorB: float32(c.B) * k,
		ColorA: float32(c.A) * k,
	}
	for i, at := range [4][2]float32{{left, top}, {right, top}, {right, bottom}, {left, bottom}} {
		vertex.DstX = at[0]
		vertex.DstY = at[1]
		vertex.SrcX = source[i][0]
		vertex.SrcY = source[i][1]
		b.vertices = append(b.vertices, vertex)
	}
}

func (b *quadBatch) flush() {
	count := len(b.vertices) / 4 * 6
	for i := uint32(len(b.indices) / 6 * 4); len(b.indices) < count; i += 4 {
		b.indices = append(b.indices, i, i+1, i+2, i, i+2, i+3)
	}
	options := ebiten.DrawTrianglesOptions{
		ColorScaleMode: ebiten.ColorScaleModePremultipliedAlpha,
		Filter:         ebiten.FilterLinear,
		DisableMipmaps: true,
	}
	b.dst.DrawTriangles32(b.vertices, b.indices[:count], b.atlas, &options)
	b.vertices = b.vertices[:0]
}
