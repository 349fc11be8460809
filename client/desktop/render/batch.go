package render

import (
	"math"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
)

// batchQuads is small enough for a batch to stay in the processor's cache while Ebitengine
// copies it. Ebitengine joins the batches into one draw call.
const batchQuads = 512

// material is the shading parameters that are constant over a quad.
type material struct {
	tile atlas.Tile
	// stripes is 1 for a signal that is active, and otherwise 0.
	stripes float32
	opacity float32
	// tint is the [shape.TextColor] that a white tile is drawn in, or 0.
	tint float32
}

// batch accumulates quads for one draw call.
type batch struct {
	dst            *ebiten.Image
	shader         *ebiten.Shader
	options        ebiten.DrawTrianglesShaderOptions
	quadCount      int
	frameQuadCount int
	vertices       []ebiten.Vertex
	indices        []uint32
}

func newBatch(shader *ebiten.Shader) batch {
	b := batch{shader: shader, vertices: make([]ebiten.Vertex, 4*batchQuads)}
	b.options.Images[0] = ebiten.NewImageFromImage(atlas.Get().Image)
	for first := uint32(0); first < 4*batchQuads; first += 4 {
		b.indices = append(b.indices, first, first+1, first+2, first, first+2, first+3)
	}
	return b
}

// begin starts a frame, and sets the uniforms that common.kage declares.
func (b *batch) begin(dst *ebiten.Image, projection *Projection, seconds float64) {
	// The shaders' animations repeat within this many seconds, which 32 bits count finely enough.
	const period = 4096
	perPixel := func(v vec) []float32 {
		k := 1 / (projection.focalLength * projection.focalLength)
		return []float32{v[0] * k, v[1] * k, v[2] * k}
	}
	b.dst = dst
	b.frameQuadCount = 0
	b.options.Uniforms = map[string]any{
		"Forward": projection.forward[:], "Right": perPixel(projection.right), "Down": perPixel(projection.down),
		"Range": float32(projection.Range), "Seconds": float32(math.Mod(seconds, period)),
	}
}

// appendQuad returns the vertices of one more quad, to be filled in.
func (b *batch) appendQuad() *[4]ebiten.Vertex {
	if b.quadCount == batchQuads {
		b.flush()
	}
	b.quadCount++
	return (*[4]ebiten.Vertex)(b.vertices[4*b.quadCount-4:])
}

func (b *batch) flush() {
	b.dst.DrawTrianglesShader32(b.vertices[:4*b.quadCount], b.indices[:6*b.quadCount], b.shader, &b.options)
	b.frameQuadCount += b.quadCount
	b.quadCount = 0
}

// setVertex fills in a vertex as world.kage reads it. Whatever varies across a quad is divided by
// the depth, because only then is it linear on the screen.
func setVertex(out *ebiten.Vertex, x, y, inverseDepth, u, v, light float32, p material) {
	out.DstX = x
	out.DstY = y
	out.ColorR = float32(p.tile)
	out.ColorG = p.stripes
	out.ColorB = p.tint
	out.ColorA = p.opacity
	out.Custom0 = u * inverseDepth
	out.Custom1 = v * inverseDepth
	out.Custom2 = inverseDepth
	out.Custom3 = light * inverseDepth
}
