package terrain

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// plotLayer is a calculated layer that divides the world into plots, and paves the paths between them.
type plotLayer struct {
	grid   classrules.Grid
	paving world.Kind
}

func (p *preset) readPlots(t *table) {
	if p.plots.grid.Exists() {
		t.recordError("pattern", "a preset may have only one layer of plots: remove this one or the other")
	}
	p.plots = plotLayer{
		classrules.Grid{
			Chunks: t.readNumberOr("chunks", classrules.MinChunks, classrules.MaxChunks, 8),
			Ground: t.readNumberOr("y", 1, world.Height-world.ChunkSize, 63),
		},
		t.readBlockOr("block", world.Sand),
	}
}

// applyTo returns a chunk with the paths set in it. It leaves base as it is.
func (p plotLayer) applyTo(base *world.Chunk, pos world.ChunkPos) *world.Chunk {
	if !p.grid.Exists() || pos.Y != p.grid.Ground>>4 {
		return base
	}
	layer := world.Box{Min: pos.Origin(), Max: pos.Origin().Add(world.Pos{X: world.ChunkSize - 1, Z: world.ChunkSize - 1})}
	layer.Min.Y, layer.Max.Y = p.grid.Ground, p.grid.Ground
	plot := p.grid.Box(p.grid.At(layer.Min))
	if plot.Contains(layer.Min) && plot.Contains(layer.Max) {
		return base
	}
	chunk := base.Clone()
	for at := range layer.Positions {
		if !plot.Contains(at) {
			chunk.Set(at.Cell(), world.Block{Kind: p.paving})
		}
	}
	chunk.Compact()
	return chunk
}

// Plots returns how the world is divided into plots, if it is.
func (g *Generator) Plots() classrules.Grid { return g.preset.plots.grid }
