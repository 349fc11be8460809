package terrain_test

import (
	"os"
	"path/filepath"
	"testing"

	"gatecraft/terrain"
	"gatecraft/world"
)

// loadShippedPreset returns the generator for a preset's name or path.
func loadShippedPreset(t testing.TB, name string, s terrain.Settings) *terrain.Generator {
	t.Helper()
	var err error
	if s.Preset, err = terrain.LoadPreset(name); err != nil {
		t.Fatal(err)
	}
	g, err := terrain.New(s)
	if err != nil {
		t.Fatal(err)
	}
	return g
}

func writeFile(t *testing.T, dir, name, text string) string {
	t.Helper()
	path := filepath.Join(dir, name)
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// terrainSample reads a generator's terrain block by block.
type terrainSample struct {
	*terrain.Generator
	columns map[world.ColumnPos]*world.Column
}

func newTerrainSample(g *terrain.Generator) terrainSample {
	return terrainSample{g, map[world.ColumnPos]*world.Column{}}
}

// samplePresetText returns the land of a preset's text.
func samplePresetText(t *testing.T, text string) terrainSample {
	t.Helper()
	return newTerrainSample(loadShippedPreset(t, writeFile(t, t.TempDir(), "mine.toml", text), terrain.Settings{Seed: 7}))
}

func (l terrainSample) block(p world.Pos) world.Block {
	at := p.Chunk().Column()
	if l.columns[at] == nil {
		l.columns[at] = l.Column(at)
	}
	return l.columns[at][p.Chunk().Y].Block(p.Cell())
}

func (l terrainSample) kind(x, y, z int32) world.Kind {
	return l.block(world.Pos{X: x, Y: y, Z: z}).Kind
}

// ground returns the height of the highest stone, dirt, grass, sand or floor.
func (l terrainSample) ground(x, z int32) int32 {
	for y := int32(127); ; y-- {
		k := l.kind(x, y, z)
		if k == world.Floor || k == world.Stone || k == world.Dirt || k == world.Grass ||
			k == world.Sand {
			return y
		}
	}
}

// square yields every x and z within a distance of the origin.
func square(radius int32) func(yield func(x, z int32) bool) {
	return func(yield func(x, z int32) bool) {
		for z := -radius; z <= radius; z++ {
			for x := -radius; x <= radius; x++ {
				if !yield(x, z) {
					return
				}
			}
		}
	}
}
