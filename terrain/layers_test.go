package terrain_test

import (
	"slices"
	"testing"

	"gatecraft/terrain"
	"gatecraft/world"
)

// plain is five lines: grass up to y = 10.
const plain = `[[layer]]
kind = "absolute"
block = "grass"
from = 1
to = 10
`

func TestGroundLayersStack(t *testing.T) {
	l := samplePresetText(t, `
[[layer]]
kind = "absolute"
block = "stone"
from = 1
to = 3
[[layer]]
kind = "additive"
block = "Sand"
min = 3
max = 3
[[layer]]
kind = "surface"
block = "dirt"
depth = 2
[[layer]]
kind = "surface"
block = "ore"
from = 7
[[layer]]
kind = "absolute"
block = "glass"
from = 2
to = 2
`)
	expected := []world.Kind{
		world.Floor,
		world.Stone,
		world.Glass,
		world.Stone,
		world.Sand,
		world.Dirt,
		world.Dirt,
		world.Air,
	}
	for x, z := range square(17) {
		for y, kind := range expected {
			if actual := l.kind(x, int32(y), z); actual != kind {
				t.Fatalf("%d,%d,%d is %v, expected %v", x, y, z, actual, kind)
			}
		}
	}
}

func TestThinGroundKeepsFloor(t *testing.T) {
	l := samplePresetText(
		t,
		"[[layer]]\nkind='additive'\nblock='stone'\nmax=2\nscale=8\n[[layer]]\nkind='surface'\nblock='sand'\ndepth=9",
	)
	seen := map[[4]world.Kind]bool{}
	for x, z := range square(30) {
		seen[[4]world.Kind{l.kind(x, 0, z), l.kind(x, 1, z), l.kind(x, 2, z), l.kind(x, 3, z)}] = true
	}
	if len(seen) != 3 || !seen[[4]world.Kind{world.Floor}] || !seen[[4]world.Kind{world.Floor, world.Sand}] ||
		!seen[[4]world.Kind{world.Floor, world.Sand, world.Sand}] {
		t.Errorf("got the stacks %v, expected the floor under 0, 1 and 2 blocks of sand", seen)
	}
}

// Every tree is symmetric about its trunk, so one that a border cut would show.
func TestTreesSpanChunkBorders(t *testing.T) {
	l := samplePresetText(t, plain+"[[layer]]\nkind='structure'\nshape='tree'\nspacing=23\npercent=100")
	var roots []world.Pos
	for x, z := range square(110) {
		if l.kind(x, 11, z) == world.Wood {
			roots = append(roots, world.Pos{X: x, Y: 11, Z: z})
		}
	}
	within := func(p world.Pos, distance int32) (n int) {
		for _, r := range roots {
			if max(r.X-p.X, p.X-r.X, r.Z-p.Z, p.Z-r.Z) <= distance {
				n++
			}
		}
		return n
	}
	straddling := 0
	for _, root := range roots {
		if within(root, 6) > 1 || max(root.X, -root.X, root.Z, -root.Z) > 100 {
			continue
		}
		leaves := 0
		for dx, dz := range square(3) {
			for y := int32(11); y < 22; y++ {
				kind := l.kind(root.X+dx, y, root.Z+dz)
				if kind != l.kind(root.X-dz, y, root.Z+dx) {
					t.Fatalf("the tree at %v is lopsided at y = %d", root, y)
				}
				if kind == world.Leaves {
					leaves++
				}
			}
		}
		if leaves < 40 {
			t.Errorf("the tree at %v has only %d leaves", root, leaves)
		}
		if root.X < 0 && root.Z < 0 && (root.X-2)>>4 != (root.X+2)>>4 {
			straddling++
		}
	}
	if straddling == 0 {
		t.Error("no tree crossed a border at negative coordinates")
	}
	for x, z := range square(100) {
		if p := (world.Pos{X: x, Y: 16, Z: z}); l.block(p).Kind == world.Leaves && within(p, 3) == 0 {
			t.Fatalf("the leaves at %v have no trunk", p)
		}
	}
}

func TestHillsAreVariedAndWalkable(t *testing.T) {
	for seed := range int64(3) {
		l := newTerrainSample(loadShippedPreset(t, "hills", terrain.Settings{Seed: seed}))
		lowest := int32(world.Height)
		highest := int32(0)
		steep := 0
		for i, j := range square(50) {
			x, z := 3*i, 3*j
			y := l.ground(x, z)
			lowest = min(lowest, y)
			highest = max(highest, y)
			if east, south := l.ground(x+1, z), l.ground(x, z+1); max(y-east, east-y, y-south, south-y) > 1 {
				steep++
			}
			if l.kind(x, y+2, z) == world.Wood && (l.kind(x, y, z) != world.Grass || l.kind(x, y+1, z) != world.Wood) {
				t.Fatalf("seed %d: the tree at %d,%d does not stand on grass", seed, x, z)
			}
		}
		if lowest < 54 || lowest > 62 || highest < 82 || highest > 90 || steep > 101*101/100 {
			t.Errorf("seed %d: the ground runs from %d to %d, with %d steep places", seed, lowest, highest, steep)
		}
	}
}

func TestHillsUseAllMaterialsInFewLayers(t *testing.T) {
	g := loadShippedPreset(t, "hills", terrain.Settings{Seed: 1})
	var seen [world.KindCount]bool
	layers, columns := 0, 0
	for x, z := range square(16) {
		columns++
		for _, chunk := range g.Column(world.ColumnPos{X: x, Z: z}) {
			for y := range world.ChunkSize {
				if layer, _ := chunk.Kinds.Layer(y); layer != nil {
					layers++
					for _, kind := range layer {
						seen[kind] = true
					}
				}
			}
		}
	}
	kinds := []world.Kind{world.Grass, world.Dirt, world.Stone, world.Sand, world.Ore, world.Wood, world.Leaves}
	for _, kind := range kinds {
		if !seen[kind] {
			t.Errorf("there is no %v", kind)
		}
	}
	if layers > 13*columns {
		t.Errorf("%d columns store %d layers, expected at most 13 each", columns, layers)
	}
}

func TestClearingIsLevelAndOpen(t *testing.T) {
	for seed := range int64(8) {
		l := newTerrainSample(loadShippedPreset(t, "hills", terrain.Settings{Seed: seed}))
		for x, z := range square(56) {
			if x*x+(z+16)*(z+16) > 40*40 {
				continue
			}
			if y := l.ground(x, z); y != 72 {
				t.Fatalf("seed %d: the ground at %d,%d is at y = %d, expected 72", seed, x, z, y)
			}
			for y := int32(73); y < 90; y++ {
				if l.kind(x, y, z) == world.Leaves {
					t.Fatalf("seed %d: leaves hang over %d,%d", seed, x, z)
				}
			}
		}
	}
}

func TestSpawnAvoidsTreesAndStandsOnBlueprints(t *testing.T) {
	woods := loadShippedPreset(t, writeFile(
		t,
		t.TempDir(),
		"woods.toml",
		plain+"[[layer]]\nkind='structure'\nshape='tree'\nspacing=4\npercent=100\n[spawn]\nx=-40\nz=8\nfacing='east'",
	), terrain.Settings{}).Settings()
	for woods.Seed = range int64(20) {
		g, err := terrain.New(woods)
		if err != nil {
			t.Fatal(err)
		}
		if p, look := g.Spawn(); p != (world.Pos{X: -40, Y: 11, Z: 8}) || look.Heading() != world.East {
			t.Errorf("seed %d: the spawn is %v facing %v", woods.Seed, p, look.Heading())
		}
	}
	l := samplePresetText(
		t,
		plain+"[[layer]]\nkind='calculated'\npattern='blueprint'\nx=0\nz=0\ntext='''\ngatecraft blueprint 1\ng = glass\n"+
			"layer 1\ng\n'''",
	)
	if p, _ := l.Spawn(); p.Y != 13 {
		t.Errorf("with glass at head height the spawn is %v, expected it on the glass", p)
	}
	if chunks := l.CircuitChunks(); len(chunks) != 0 {
		t.Errorf("glass counts as a circuit in %v", chunks)
	}
}

func TestGridIsCentered(t *testing.T) {
	g := loadShippedPreset(t, "reference-circuits", terrain.Settings{CircuitArea: terrain.Area{X: 3, Z: 2}})
	expected := world.Box{Min: world.Pos{X: -16, Y: 64, Z: -16}, Max: world.Pos{X: 31, Y: 79, Z: 15}}.Chunks()
	if actual := g.CircuitChunks(); !slices.Equal(actual, expected) {
		t.Errorf("got %v, expected %v", actual, expected)
	}
}
