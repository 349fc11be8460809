package terrain

import (
	"cmp"
	"errors"
	"fmt"
	"slices"

	"gatecraft/world"
)

// Version is stored in world files. Raise it with any change that makes the same settings give
// other blocks, since worlds keep only the chunks that were edited.
const Version = 1

// Settings is all that a world's terrain follows from.
type Settings struct {
	// Preset is TOML that is complete in itself, as [LoadPreset] returns it.
	Preset string
	Seed   int64
	// CircuitArea and CircuitLayers size the preset's grid of circuits. Zero keeps the preset's own.
	CircuitArea   Area
	CircuitLayers int
}

// Generator makes terrain. It is safe for concurrent use, and a chunk is the same whenever and
// however often it is asked for. Chunks may be shared, so callers must not change them.
type Generator struct {
	settings Settings
	preset   *preset
	spawn    world.Pos
}

// New checks the settings and returns their generator.
func New(s Settings) (*Generator, error) {
	p, err := readPreset("preset", []byte(s.Preset), s.Seed, nil)
	if err != nil {
		return nil, err
	}
	if p.grid != nil {
		s.CircuitArea, s.CircuitLayers = cmp.Or(s.CircuitArea, p.grid.area), cmp.Or(s.CircuitLayers, p.grid.layers)
		if err := s.CircuitArea.check(); err != nil {
			return nil, err
		}
		if s.CircuitLayers < 1 || s.CircuitLayers > MaxCircuitLayers {
			return nil, fmt.Errorf(
				"there cannot be %d circuit layers: a chunk holds from 1 to %d",
				s.CircuitLayers,
				MaxCircuitLayers,
			)
		}
		p.grid.resize(s.CircuitArea, s.CircuitLayers)
	} else if s.CircuitArea != (Area{}) || s.CircuitLayers != 0 {
		return nil, errors.New("this terrain has no grid of circuits, so it takes no circuit area or circuit layers: " +
			"leave them out, or choose reference-circuits or busy-circuits")
	}
	feet, err := p.findSpawnPosition()
	if err != nil {
		return nil, err
	}
	return &Generator{s, p, feet}, nil
}

// Settings returns the generator's settings, with the preset's defaults filled in.
func (g *Generator) Settings() Settings { return g.settings }

// Spawn returns the block in which a new player's feet stand, and where they look.
func (g *Generator) Spawn() (world.Pos, world.Look) { return g.spawn, g.preset.spawn.look() }

// Column returns all the chunks of a column, compacted. Uniform ones are [world.UniformChunk].
func (g *Generator) Column(pos world.ColumnPos) *world.Column { return g.preset.generateColumn(pos) }

// Chunk returns one chunk of a column. Above the ground and its trees it does none of the
// column's work; lower down, [Generator.Column] is cheaper than several calls.
func (g *Generator) Chunk(pos world.ChunkPos) *world.Chunk {
	p := g.preset
	chunk := world.UniformChunk(world.Air)
	if low := pos.Origin().Y; low >= 0 && low <= p.getMaxHeight() {
		c := p.paintColumn(pos.Column(), low, low+world.ChunkSize-1)
		chunk = c.extractChunk(pos.Y)
		canvasPool.Put(c)
	}
	return p.applyCalculatedLayers(chunk, pos)
}

// CircuitChunks lists every chunk that holds a generated part, in the order of [world.ChunkPos.Compare].
func (g *Generator) CircuitChunks() []world.ChunkPos {
	list := g.preset.blueprints.listCircuitChunks()
	if grid := g.preset.grid; grid != nil {
		list = append(grid.listChunks(), list...)
	}
	slices.SortFunc(list, world.ChunkPos.Compare)
	return slices.Compact(list)
}

func (p *preset) generateColumn(pos world.ColumnPos) *world.Column {
	c := p.paintColumn(pos, 0, world.Height-1)
	defer canvasPool.Put(c)
	column := new(world.Column)
	for y := range column {
		column[y] = p.applyCalculatedLayers(c.extractChunk(int32(y)), pos.Chunk(y))
	}
	return column
}

// getMaxHeight returns the greatest y of any ground or structure block.
func (p *preset) getMaxHeight() int32 {
	if len(p.structures) == 0 {
		return p.maxGroundHeight
	}
	return p.maxGroundHeight + treeHeight
}

// paintColumn returns a canvas with the ground and structures of the column at pos, from height low to high.
func (p *preset) paintColumn(pos world.ColumnPos, low, high int32) *canvas {
	c := acquireCanvas(pos, low, high)
	for _, layer := range p.ground {
		c.paintGround(layer)
	}
	for _, s := range p.structures {
		s.scatter(c)
	}
	return c
}

// applyCalculatedLayers returns chunk with the blocks of the calculated layers set in it.
func (p *preset) applyCalculatedLayers(chunk *world.Chunk, pos world.ChunkPos) *world.Chunk {
	chunk = p.plots.applyTo(chunk, pos)
	if p.grid != nil {
		chunk = p.grid.applyTo(chunk, pos)
	}
	return p.blueprints.applyTo(chunk, pos)
}
