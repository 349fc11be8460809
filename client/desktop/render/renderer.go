// Package render draws a scene in perspective. Ebitengine has neither a depth buffer nor a vertex
// shader, so quads are projected here and painted farthest first: chunks by their Manhattan
// distance from the eye's chunk, and the quads of each in the order that its mesh's tree gives.
package render

import (
	"cmp"
	_ "embed"
	"fmt"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

var (
	//go:embed common.kage
	commonSource string
	//go:embed sky.kage
	skySource string
	//go:embed world.kage
	worldSource string
)

// Frame is the input of [Renderer.Draw].
type Frame struct {
	Camera Camera
	Scene  *scene.Scene
	Props  []Prop
	// Seconds is a steady clock that moves the clouds and the stripes of active signals.
	Seconds float64
}

// Renderer draws frames, reusing its memory. It belongs to the game's goroutine.
type Renderer struct {
	sky           *ebiten.Shader
	ranges        detailRanges
	projection    Projection
	batch         batch
	visibleChunks []visibleChunk
	props         propSet
	arena         arena
	glows         []glow
	glyphs        glyphCache
	captions      []shape.Caption
}

// visibleChunk is a chunk that holds something to draw.
type visibleChunk struct {
	pos      world.ChunkPos
	distance int32
	// chunk is nil where there are only props.
	chunk *scene.Chunk
}

// New compiles the shaders and loads the atlas.
func New() (*Renderer, error) { return newRenderer(skySource, worldSource) }

func newRenderer(skySource, worldSource string) (*Renderer, error) {
	sky, err := compileShader(skySource)
	if err != nil {
		return nil, err
	}
	surface, err := compileShader(worldSource)
	if err != nil {
		return nil, err
	}
	b := newBatch(surface)
	return &Renderer{
		sky:    sky,
		ranges: defaultRanges,
		batch:  b,
		props:  newPropSet(),
		glyphs: newGlyphCache(b.options.Images[0]),
	}, nil
}

func compileShader(source string) (*ebiten.Shader, error) {
	sizes := fmt.Sprintf(
		"const tileSize = %d.0\nconst columns = %d.0\nconst levels = %d.0\n",
		atlas.TileSize,
		atlas.Columns,
		atlas.Levels,
	)
	shader, err := ebiten.NewShader([]byte(commonSource + sizes + source))
	if err != nil {
		return nil, fmt.Errorf("compiling a shader: %w", err)
	}
	return shader, nil
}

// QuadCount counts the quads of the last frame.
func (r *Renderer) QuadCount() int { return r.batch.frameQuadCount }

// Draw paints a frame over all of dst, whose bounds must start at the origin.
func (r *Renderer) Draw(dst *ebiten.Image, f Frame) {
	size := dst.Bounds().Size()
	r.projection = NewProjection(f.Camera, size)
	r.batch.begin(dst, &r.projection, f.Seconds)
	dst.DrawRectShader(
		size.X,
		size.Y,
		r.sky,
		&ebiten.DrawRectShaderOptions{Uniforms: r.batch.options.Uniforms, Blend: ebiten.BlendCopy},
	)

	r.arena.reset()
	r.glyphs.advanceFrame()
	r.splitProps(f.Props)
	r.listVisibleChunks(f.Scene)
	r.glows = r.glows[:0]
	for _, v := range r.visibleChunks {
		polygons := r.props.polygonsByChunk[v.pos]
		if v.chunk == nil {
			r.drawPolygons(polygons)
			continue
		}
		placement := r.placeMesh(v.chunk)
		if len(polygons) > 0 {
			r.drawInterleaved(&placement, 0, polygons)
		} else {
			v.chunk.Order.Update(placement.mesh, &placement.eye)
			r.drawQuads(&placement, v.chunk.Order.Quads)
		}
		r.findGlows(v.chunk, &placement)
	}
	r.drawGlows(f.Scene)
	r.batch.flush()
}

// listVisibleChunks lists the chunks in view, farthest first.
func (r *Renderer) listVisibleChunks(s *scene.Scene) {
	r.visibleChunks = r.visibleChunks[:0]
	eyeChunk := r.projection.Eye.Block().Chunk()
	add := func(pos world.ChunkPos, c *scene.Chunk) {
		dx := pos.X - eyeChunk.X
		dy := pos.Y - eyeChunk.Y
		dz := pos.Z - eyeChunk.Z
		r.visibleChunks = append(r.visibleChunks, visibleChunk{pos, max(dx, -dx) + max(dy, -dy) + max(dz, -dz), c})
	}
	for _, c := range s.MeshedChunks() {
		if r.isChunkVisible(c) {
			add(c.Pos, c)
		}
	}
	for pos := range r.props.polygonsByChunk {
		if c := s.Chunk(pos); c == nil || c.Mesh == nil || !r.isChunkVisible(c) {
			add(pos, nil)
		}
	}
	slices.SortFunc(r.visibleChunks, func(a, b visibleChunk) int { return cmp.Compare(b.distance, a.distance) })
}

func (r *Renderer) isChunkVisible(c *scene.Chunk) bool {
	lo := r.projection.getEyeOffset(c.Pos.Origin())
	hi := lo
	for axis := range 3 {
		lo[axis] += float32(c.Mesh.Min[axis]) / shape.Grid
		hi[axis] += float32(c.Mesh.Max[axis]) / shape.Grid
	}
	return r.projection.intersectsFrustum(lo, hi)
}
