package terrain

import (
	"fmt"

	"gatecraft/world"
)

const (
	// maxGroundHeight is the highest that the ground can be. It leaves room for a tree or a player.
	maxGroundHeight = 240
	// Noise is sampled every latticeStep blocks and interpolated in between.
	latticeStep = 4
)

// heightMap holds the height and top block of a square of ground while its layers are applied: a column, or one
// position.
type heightMap struct {
	x, z, size int32
	// top and topKind are the height and the kind of the highest block.
	top     [world.LayerCells]uint8
	topKind [world.LayerCells]world.Kind
	// from and to are the heights that the latest layer fills; it fills none where from > to.
	from, to [world.LayerCells]uint8
}

// reset sets the height map to the bare floor, for the square of side size at x and z.
func (s *heightMap) reset(x, z, size int32) {
	s.x = x
	s.z = z
	s.size = size
	for i := range size * size {
		s.top[i] = 0
		s.topKind[i] = world.Floor
	}
}

// groundLayer is an absolute, additive or surface layer.
type groundLayer struct {
	block world.Kind
	// extent sets the fields from and to of the height map.
	extent func(*heightMap)
}

func (l groundLayer) applyTo(s *heightMap) {
	l.extent(s)
	for i := range s.size * s.size {
		if s.from[i] <= s.to[i] && s.to[i] >= s.top[i] {
			s.top[i] = s.to[i]
			s.topKind[i] = l.block
		}
	}
}

// ground is a preset's ground layers, in order.
type ground []groundLayer

// computeSurface returns the height and the kind of the highest ground block at x and z. It overwrites s.
func (g ground) computeSurface(s *heightMap, x, z int32) (int32, world.Kind) {
	s.reset(x, z, 1)
	for _, layer := range g {
		layer.applyTo(s)
	}
	return int32(s.top[0]), s.topKind[0]
}

func (p *preset) readAbsolute(t *table) {
	block := t.readBlock("block")
	from := t.readNumber("from", 1, maxGroundHeight)
	to := t.readNumber("to", from, maxGroundHeight)
	p.maxGroundHeight = max(p.maxGroundHeight, to)
	p.ground = append(p.ground, groundLayer{block, func(s *heightMap) {
		for i := range s.size * s.size {
			s.from[i] = uint8(from)
			s.to[i] = uint8(to)
		}
	}})
}

func (p *preset) readSurface(t *table) {
	block := t.readBlock("block")
	depth := t.readNumberOr("depth", 1, maxGroundHeight, 1)
	from := t.readNumberOr("from", 1, maxGroundHeight, 1)
	to := t.readNumberOr("to", from, maxGroundHeight, maxGroundHeight)
	if len(p.ground) == 0 {
		t.recordError("kind", "a surface layer needs ground to cover: put an absolute or additive layer before it")
	}
	p.ground = append(p.ground, groundLayer{block, func(s *heightMap) {
		for i := range s.size * s.size {
			s.from[i] = 1
			s.to[i] = 0
			if top := int32(s.top[i]); top >= from && top <= to {
				s.from[i] = uint8(max(top-depth+1, 1))
				s.to[i] = uint8(top)
			}
		}
	}})
}

// additiveLayer adds a thickness that follows noise to the ground of the earlier layers.
type additiveLayer struct {
	minThickness, maxThickness int32
	noise                      noise
	clearing                   clearing
}

func (p *preset) readAdditive(t *table) {
	block := t.readBlock("block")
	a := additiveLayer{minThickness: t.readNumberOr("min", 0, maxGroundHeight, 0), clearing: p.clearing}
	a.maxThickness = t.readNumber("max", a.minThickness, maxGroundHeight)
	a.noise = newNoise(
		p.forkLayerRandom(),
		t.readNumberOr("scale", 2*latticeStep, 10_000, 100),
		t.readNumberOr("octaves", 1, 6, 3),
	)
	p.maxGroundHeight += a.maxThickness
	if p.maxGroundHeight > maxGroundHeight {
		t.recordError(
			"max",
			fmt.Sprintf(
				"the ground could reach y = %d, and its limit is %d: lower max or the layers before",
				p.maxGroundHeight,
				maxGroundHeight,
			),
		)
	}
	p.ground = append(p.ground, groundLayer{block, a.computeExtent})
}

func (a additiveLayer) computeExtent(s *heightMap) {
	const points = world.ChunkSize/latticeStep + 1
	var lattice [points][points]int32
	x0 := s.x &^ (latticeStep - 1)
	z0 := s.z &^ (latticeStep - 1)
	used := (s.size-1)/latticeStep + 2
	for j := range used {
		for i := range used {
			lattice[j][i] = a.computeThickness(x0+i*latticeStep, z0+j*latticeStep)
		}
	}
	cell := 0
	for z := s.z - z0; z < s.z-z0+s.size; z++ {
		north := &lattice[z/latticeStep]
		south := &lattice[z/latticeStep+1]
		v := z % latticeStep
		for x := s.x - x0; x < s.x-x0+s.size; x++ {
			i, u := x/latticeStep, x%latticeStep
			west := north[i]*(latticeStep-v) + south[i]*v
			east := north[i+1]*(latticeStep-v) + south[i+1]*v
			const whole = fixedPointOne * latticeStep * latticeStep
			thickness := (west*(latticeStep-u) + east*u + whole/2) / whole
			s.from[cell] = s.top[cell] + 1
			s.to[cell] = s.top[cell] + uint8(thickness)
			cell++
		}
	}
}

// computeThickness is in fixed point. In the clearing it is halfway between its bounds.
func (a additiveLayer) computeThickness(x, z int32) int32 {
	n := a.noise.sample(x, z) * a.clearing.computeBlendWeight(x, z) / fixedPointOne
	return a.minThickness*fixedPointOne + (a.maxThickness-a.minThickness)*(n+fixedPointOne)/2
}
