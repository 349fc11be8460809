package terrain

import "gatecraft/world"

const (
	// maxStructureRadius is the farthest that a structure spreads sideways from its root.
	maxStructureRadius = 3
	minTrunk           = 5
	maxTrunk           = 7
	// treeHeight is the most that a tree rises above the ground.
	treeHeight = maxTrunk + 2
)

// structure scatters a shape over the world: at most one in each square of a grid. Where it
// stands and how it looks follow from the square alone, so every column that it reaches into
// paints its own part of the same shape.
type structure struct {
	random           randomStream
	spacing, percent int32
	// densityNoise, unless it is nil, clusters the shapes into patches.
	densityNoise noise
	paint        func(c *canvas, x, z int32, random randomStream)
}

func (p *preset) readStructure(t *table) {
	s := structure{random: p.forkLayerRandom()}
	switch t.readChoice("shape", "tree", "vein") {
	case "tree":
		s.paint = tree{
			trunk:      t.readBlockOr("block", world.Wood),
			crown:      t.readBlockOr("crown", world.Leaves),
			groundKind: t.readBlockOr("on", world.Grass),
			ground:     p.ground, clearing: p.clearing, spawn: p.spawn,
		}.paint
	case "vein":
		v := vein{
			block:    t.readBlockOr("block", world.Ore),
			hostKind: t.readBlockOr("in", world.Stone),
			from:     t.readNumber("from", 1, maxGroundHeight),
		}
		v.to = t.readNumber("to", v.from, maxGroundHeight)
		s.paint = v.paint
	}
	s.spacing = t.readNumberOr("spacing", 4, 1024, 12)
	s.percent = t.readNumberOr("percent", 1, 100, 50)
	if scale := t.readNumberOr("scale", 2*latticeStep, 10_000, 0); scale != 0 {
		s.densityNoise = newNoise(s.random, scale, 1)
	}
	p.structures = append(p.structures, s)
}

func (s structure) scatter(c *canvas) {
	west := c.x - maxStructureRadius
	east := c.x + world.ChunkSize - 1 + maxStructureRadius
	north := c.z - maxStructureRadius
	south := c.z + world.ChunkSize - 1 + maxStructureRadius
	for j := floorDiv(north, s.spacing); j*s.spacing <= south; j++ {
		for i := floorDiv(west, s.spacing); i*s.spacing <= east; i++ {
			random := s.random.fork(i).fork(j)
			// Roots keep off two edges of their square, so that there is a way between trunks.
			x := i*s.spacing + random.nextBelow(s.spacing-2)
			z := j*s.spacing + random.nextBelow(s.spacing-2)
			if x >= west && x <= east && z >= north && z <= south &&
				random.nextBelow(100*fixedPointOne) < s.percent*s.computeDensity(x, z) {
				s.paint(c, x, z, random)
			}
		}
	}
}

// computeDensity returns fixedPointOne at the center of a patch, and a small value between patches.
func (s structure) computeDensity(x, z int32) int32 {
	if s.densityNoise == nil {
		return fixedPointOne
	}
	return min(max(2*s.densityNoise.sample(x, z), fixedPointOne/32), fixedPointOne)
}

func floorDiv(a, b int32) int32 {
	if a < 0 {
		a -= b - 1
	}
	return a / b
}

type tree struct {
	trunk, crown, groundKind world.Kind
	ground                   ground
	clearing                 clearing
	spawn                    spawnSettings
}

// crownSquaredRadii gives the squared radius of each layer of leaves, from the one below the trunk's top.
var crownSquaredRadii = [...][4]int32{{5, 6, 2, 1}, {5, 5, 4, 1}, {8, 10, 5, 2}}

func (t tree) paint(c *canvas, x, z int32, random randomStream) {
	atSpawn := max(x-t.spawn.x, t.spawn.x-x, z-t.spawn.z, t.spawn.z-z) <= maxStructureRadius
	if atSpawn || t.clearing.computeBlendWeight(x, z) == 0 {
		return
	}
	base, topKind := t.ground.computeSurface(&c.heights, x, z)
	if topKind != t.groundKind {
		return
	}
	top := base + random.nextBetween(minTrunk, maxTrunk)
	for y := base + 1; y <= top; y++ {
		p := world.Pos{X: x, Y: y, Z: z}
		c.replaceBlock(p, world.Air, t.trunk)
		c.replaceBlock(p, t.crown, t.trunk)
	}
	for i, squared := range crownSquaredRadii[random.nextBelow(int32(len(crownSquaredRadii)))] {
		paintDisc(c, world.Pos{X: x, Y: top - 1 + int32(i), Z: z}, squared, world.Air, t.crown)
	}
}

// vein is a lump two layers thick, since each layer that it touches costs memory.
type vein struct {
	block, hostKind world.Kind
	from, to        int32
}

func (v vein) paint(c *canvas, x, z int32, random randomStream) {
	y := random.nextBetween(v.from, v.to)
	paintDisc(c, world.Pos{X: x, Y: y, Z: z}, random.nextBetween(2, 6), v.hostKind, v.block)
	if y < v.to {
		beside := world.Pos{X: x + random.nextBetween(-1, 1), Y: y + 1, Z: z + random.nextBetween(-1, 1)}
		paintDisc(c, beside, random.nextBetween(1, 4), v.hostKind, v.block)
	}
}

func paintDisc(c *canvas, center world.Pos, squaredRadius int32, old, replacement world.Kind) {
	for z := int32(-maxStructureRadius); z <= maxStructureRadius; z++ {
		for x := int32(-maxStructureRadius); x <= maxStructureRadius; x++ {
			if x*x+z*z <= squaredRadius {
				c.replaceBlock(center.Add(world.Pos{X: x, Z: z}), old, replacement)
			}
		}
	}
}
