package start

import (
	"maps"
	"slices"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/assets"
	"gatecraft/client/desktop/render"
	"gatecraft/client/desktop/scene"
	"gatecraft/logic/layout"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// Backdrop is an image of an example circuit on flat ground. It is rendered only when its size changes.
type Backdrop struct {
	scene      *scene.Scene
	camera     render.Camera
	renderer   *render.Renderer
	image      *ebiten.Image
	isComplete bool
}

// staticSource is a [scene.Source] that never changes.
type staticSource struct {
	chunks  map[world.ChunkPos]*world.Chunk
	changed []world.ChunkPos
}

func (m *staticSource) Chunk(pos world.ChunkPos) scene.Snapshot {
	if c := m.chunks[pos]; c != nil {
		return scene.Snapshot{Blocks: c, Layout: layout.New(c)}
	}
	return scene.Snapshot{}
}

func (m *staticSource) TakeChanged() (blocks, signals []world.ChunkPos) {
	blocks = m.changed
	m.changed = nil
	return blocks, nil
}

// NewBackdrop returns a backdrop and starts to build its meshes.
func NewBackdrop() (*Backdrop, error) {
	const example, radius = "full-adder.blueprint", 6
	text, err := assets.Example(example)
	if err != nil {
		return nil, err
	}
	circuit, err := blueprint.Parse(example, text)
	if err != nil {
		return nil, err
	}
	m := &staticSource{chunks: map[world.ChunkPos]*world.Chunk{}}
	for _, column := range world.GetColumnOffsets(radius) {
		at := world.Point{}.Column().Add(column)
		m.chunks[at.Chunk(0)] = world.UniformChunk(world.Grass)
		m.chunks[at.Chunk(1)] = new(world.Chunk)
	}
	groundOffset := world.Pos{Y: world.ChunkSize}
	for p, b := range circuit.Blocks {
		m.chunks[p.Add(groundOffset).Chunk()].Set(p.Add(groundOffset).Cell(), b)
	}
	m.changed = slices.Collect(maps.Keys(m.chunks))

	far := circuit.Bounds().Max.Add(groundOffset).Center()
	eye := world.Vec{X: -1, Y: world.ChunkSize + 5, Z: far.Z + 5}
	target := world.Vec{X: far.X * 0.3, Y: world.ChunkSize + 1, Z: far.Z * 0.45}
	b := &Backdrop{
		camera: render.Camera{
			Eye:         eye,
			Look:        world.LookAlong(target.Sub(eye)),
			FieldOfView: 1,
			Range:       (radius - 2) * world.ChunkSize,
		},
	}
	if b.renderer, err = render.New(); err != nil {
		return nil, err
	}
	b.scene = scene.New(m)
	return b, nil
}

// Draw covers the screen.
func (b *Backdrop) Draw(screen *ebiten.Image) {
	if b.image == nil || b.image.Bounds() != screen.Bounds() {
		b.image = render.ResizeImage(b.image, screen.Bounds().Size())
		b.isComplete = false
	}
	if !b.isComplete {
		b.scene.Update(b.camera.Eye, nil)
		b.renderer.Draw(b.image, render.Frame{Camera: b.camera, Scene: b.scene})
		b.isComplete = b.scene.PendingCount() == 0
	}
	screen.DrawImage(b.image, &ebiten.DrawImageOptions{Blend: ebiten.BlendCopy})
}

// Close ends its work in the background.
func (b *Backdrop) Close() { b.scene.Close() }
