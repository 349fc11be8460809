package terrain

import (
	"fmt"

	"gatecraft/world"
)

const (
	// MaxCircuitLayers is the most circuits in a chunk of a grid: one on every second layer.
	MaxCircuitLayers = world.ChunkSize / 2
	// maxPresetAreaSide is the longest side that a preset can give its grid. All circuits are
	// loaded at the start, so a larger world must be asked for by whoever runs the server.
	maxPresetAreaSide = 128
)

// circuitGrid is a calculated layer that fills a rectangle of chunks with circuits.
type circuitGrid struct {
	random randomStream
	draw   drawCircuit
	area   Area
	layers int
	// corner is the north-west chunk.
	corner world.ChunkPos
}

// drawCircuit sets one circuit in layer y of a chunk. It leaves the row z = 0 empty and puts
// only switches at x = 0 and x = 15, so that it never joins or drives the circuit beside it.
type drawCircuit func(c *world.Chunk, y int, random randomStream)

func (p *preset) readGrid(t *table, draw drawCircuit) {
	if p.grid != nil {
		t.recordError("pattern", "a preset may have only one grid of circuits: remove this layer or the other")
	}
	y := t.readNumberOr("y", world.ChunkSize, world.Height-world.ChunkSize, 64)
	if y%world.ChunkSize != 0 {
		t.recordError(
			"y",
			fmt.Sprintf(
				"y must be a multiple of %d, such as %d, since a grid is one chunk high",
				world.ChunkSize,
				y-y%world.ChunkSize,
			),
		)
	}
	area := Area{6, 6}
	if text, ok := t.readText("area"); ok {
		if area.UnmarshalText([]byte(text)) != nil || max(area.X, area.Z) > maxPresetAreaSide {
			t.recordError(
				"area",
				fmt.Sprintf(
					`area must be XxZ in chunks, such as "6x6", with sides from 1 to %d; --circuit-area can ask for more`,
					maxPresetAreaSide,
				),
			)
		}
	}
	p.grid = &circuitGrid{random: p.forkLayerRandom(), draw: draw, corner: world.ChunkPos{Y: y / world.ChunkSize}}
	p.grid.resize(area, int(t.readNumberOr("layers", 1, MaxCircuitLayers, 2)))
}

func (g *circuitGrid) resize(area Area, layers int) {
	g.area = area
	g.layers = layers
	g.corner.X = -int32(area.X / 2)
	g.corner.Z = -int32(area.Z / 2)
}

// listChunks lists the grid's chunks in the order of [world.ChunkPos.Compare].
func (g *circuitGrid) listChunks() []world.ChunkPos {
	list := make([]world.ChunkPos, 0, g.area.X*g.area.Z)
	for z := range int32(g.area.Z) {
		for x := range int32(g.area.X) {
			list = append(list, world.ChunkPos{X: g.corner.X + x, Y: g.corner.Y, Z: g.corner.Z + z})
		}
	}
	return list
}

// applyTo returns a chunk with the grid's circuits set in it. It leaves base as it is.
func (g *circuitGrid) applyTo(base *world.Chunk, pos world.ChunkPos) *world.Chunk {
	x := int(pos.X - g.corner.X)
	z := int(pos.Z - g.corner.Z)
	if pos.Y != g.corner.Y || x < 0 || x >= g.area.X || z < 0 || z >= g.area.Z {
		return base
	}
	chunk := base.Clone()
	here := g.random.fork(pos.X).fork(pos.Z)
	for i := range g.layers {
		g.draw(chunk, 2*i, here.fork(int32(i)))
	}
	chunk.Compact()
	return chunk
}
