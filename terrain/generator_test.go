package terrain_test

import (
	"crypto/sha256"
	"encoding/binary"
	"fmt"
	"slices"
	"strings"
	"sync"
	"testing"

	"gatecraft/assets"
	"gatecraft/terrain"
	"gatecraft/world"
)

// sample is columns around the origin and at the edges of the world.
func sample() []world.ColumnPos {
	const edge = world.Extent / world.ChunkSize
	list := []world.ColumnPos{{X: edge, Z: edge}, {X: -edge, Z: -edge}, {X: 777, Z: -12345}}
	for x, z := range square(2) {
		list = append(list, world.ColumnPos{X: x, Z: z}, world.ColumnPos{X: 5*x + 1, Z: 5*z - 1})
	}
	return list
}

func digest(chunks ...*world.Chunk) string {
	var data []byte
	for _, c := range chunks {
		if c == world.UniformChunk(c.Kind(0)) {
			data = append(data, 0xff, byte(c.Kind(0)))
			continue
		}
		for cell := range world.Cell(world.ChunkCells) {
			b := c.Block(cell)
			data = append(data, byte(b.Kind))
			if b != (world.Block{Kind: b.Kind}) {
				data = append(data, byte(b.Facing), byte(b.Color), byte(b.LastClock))
				data = binary.LittleEndian.AppendUint32(binary.LittleEndian.AppendUint32(data, b.Every), b.Elapsed)
				data = fmt.Appendf(data, "%t%q", b.On, b.Label)
			}
		}
	}
	sum := sha256.Sum256(data)
	return fmt.Sprintf("%x", sum[:8])
}

func digestSample(g *terrain.Generator) string {
	var chunks []*world.Chunk
	for _, pos := range sample() {
		chunks = append(chunks, g.Column(pos)[:]...)
	}
	return digest(chunks...)
}

func TestOutputIsPinned(t *testing.T) {
	pinned := [...]map[string]string{1: {
		"busy-circuits":      "38cd44764ca0588e",
		"classroom":          "da2569a058636c3e",
		"flat":               "4fefae51602ba2dc",
		"hills":              "7d478cf060221e99",
		"reference-circuits": "ee9eff59d9583f79",
	}}
	for _, name := range assets.PresetNames() {
		actual := digestSample(loadShippedPreset(t, name, terrain.Settings{Seed: -42}))
		if expected := pinned[terrain.Version][name]; actual != expected {
			t.Errorf("%s has the hash %s, expected %s: a change to a preset needs a new hash here, "+
				"and a change to the generator also needs a new Version", name, actual, expected)
		}
	}
}

func TestSeedChangesOutput(t *testing.T) {
	for _, name := range []string{"hills", "busy-circuits"} {
		first := loadShippedPreset(t, name, terrain.Settings{Seed: 1})
		second := loadShippedPreset(t, name, terrain.Settings{Seed: 1 + 1<<40})
		if digestSample(first) == digestSample(second) {
			t.Errorf("%s is the same for two seeds", name)
		}
	}
}

func TestChunksEqualColumnsInAnyOrder(t *testing.T) {
	for _, name := range assets.PresetNames() {
		inOrder := loadShippedPreset(t, name, terrain.Settings{Seed: 3})
		shared := loadShippedPreset(t, name, terrain.Settings{Seed: 3})
		var workers sync.WaitGroup
		for _, pos := range sample()[:24] {
			column := inOrder.Column(pos)
			workers.Go(func() {
				for y, expected := range slices.Backward(column[:]) {
					if digest(shared.Chunk(pos.Chunk(y))) != digest(expected) {
						t.Errorf("%s: chunk %v differs from its column's", name, pos.Chunk(y))
					}
				}
			})
		}
		workers.Wait()
	}
}

func TestPresetsSatisfyChunkInvariants(t *testing.T) {
	for _, name := range assets.PresetNames() {
		l := newTerrainSample(loadShippedPreset(t, name, terrain.Settings{Seed: 5}))
		var withParts []world.ChunkPos
		for x, z := range square(4) {
			pos := world.ColumnPos{X: x, Z: z}
			for y, chunk := range l.Column(pos) {
				if checkChunk(t, chunk, pos.Chunk(y)) {
					withParts = append(withParts, pos.Chunk(y))
				}
			}
		}
		if actual := l.CircuitChunks(); !slices.Equal(actual, withParts) {
			t.Errorf("%s: CircuitChunks is %v, but parts are in %v", name, actual, withParts)
		}
		p, _ := l.Spawn()
		if l.kind(p.X, p.Y-1, p.Z) != world.Grass || l.kind(p.X, p.Y, p.Z) != world.Air ||
			l.kind(p.X, p.Y+1, p.Z) != world.Air {
			t.Errorf("%s: the spawn %v is no free place on grass", name, p)
		}
		if name != "hills" && p.Y != 64 {
			t.Errorf("%s: players stand at y = %d, expected 64", name, p.Y)
		}
	}
}

// checkChunk reports whether the chunk holds a part.
func checkChunk(t *testing.T, c *world.Chunk, pos world.ChunkPos) (hasPart bool) {
	t.Helper()
	if kind, uniform := c.Uniform(); uniform {
		if c != world.UniformChunk(kind) || pos.Y == 0 {
			t.Fatalf("uniform chunk %v is not the shared one, or has no floor", pos)
		}
		return false
	}
	for y := range world.ChunkSize {
		if layer, _ := c.Kinds.Layer(y); layer != nil && slices.Min(layer[:]) == slices.Max(layer[:]) {
			t.Fatalf("layer %d of chunk %v is not compact", y, pos)
		}
	}
	for cell := range world.Cell(world.ChunkCells) {
		b := c.Block(cell)
		if err := b.Check(); err != nil || (b.Kind == world.Floor) != (pos.At(cell).Y == 0) {
			t.Fatalf("%v holds %+v (%v)", pos.At(cell), b, err)
		}
		hasPart = hasPart || b.Kind.Role() != world.RoleNone
	}
	return hasPart
}

func TestSettingsDefaultsReproduceTerrain(t *testing.T) {
	g := loadShippedPreset(t, "busy-circuits", terrain.Settings{Seed: 9})
	s := g.Settings()
	if s.CircuitArea != (terrain.Area{X: 6, Z: 6}) || s.CircuitLayers != 2 {
		t.Errorf("the defaults are %v and %d, expected 6x6 and 2", s.CircuitArea, s.CircuitLayers)
	}
	for _, first := range []*terrain.Generator{g, loadShippedPreset(t, "hills", terrain.Settings{Seed: 9})} {
		again, err := terrain.New(first.Settings())
		if err != nil || digestSample(again) != digestSample(first) {
			t.Errorf("stored settings give other terrain (%v)", err)
		}
	}
}

func TestNewRejectsInvalidSettings(t *testing.T) {
	for _, c := range []struct {
		preset   string
		settings terrain.Settings
		expected string
	}{
		{"hills", terrain.Settings{CircuitLayers: 2}, "no grid of circuits"},
		{"flat", terrain.Settings{CircuitArea: terrain.Area{X: 2, Z: 2}}, "no grid of circuits"},
		{"busy-circuits", terrain.Settings{CircuitLayers: 9}, "from 1 to 8"},
		{"busy-circuits", terrain.Settings{CircuitLayers: -1}, "from 1 to 8"},
		{"busy-circuits", terrain.Settings{CircuitArea: terrain.Area{X: 3}}, "from 1 to 1024"},
	} {
		c.settings.Preset = loadShippedPreset(t, c.preset, terrain.Settings{}).Settings().Preset
		if _, err := terrain.New(c.settings); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf(
				"%s with %v and %d layers: got %v, expected %q",
				c.preset,
				c.settings.CircuitArea,
				c.settings.CircuitLayers,
				err,
				c.expected,
			)
		}
	}
}

func TestAreaParsing(t *testing.T) {
	for text, expected := range map[string]string{"6x6": "6x6", "  3 X 1024  ": "3x1024"} {
		var a terrain.Area
		if err := a.UnmarshalText([]byte(text)); err != nil || a.String() != expected {
			t.Errorf("%q gives %v (%v), expected %s", text, a, err, expected)
		}
	}
	for _, text := range []string{"", "6", "6x", "6x6x6", "0x4", "-2x4", "1025x1", "1.5x2", "99999999999999999999x1"} {
		var a terrain.Area
		if err := a.UnmarshalText([]byte(text)); err == nil || !strings.Contains(err.Error(), "from 1 to 1024") {
			t.Errorf("%q gives %v, expected an error that states the limit", text, err)
		}
	}
}
