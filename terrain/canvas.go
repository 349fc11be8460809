package terrain

import (
	"slices"
	"sync"

	"gatecraft/world"
)

// canvas is the scratch space in which a column's ground and structures are painted.
// Like a [world.Grid], it spends nothing on a layer whose cells are all alike.
type canvas struct {
	// x and z are those of the column's north-west corner.
	x, z int32
	// minY and maxY bound the requested heights. Painting outside them does nothing.
	minY, maxY int32
	// Layer y is layers[y] if isMixed[y] is set, and otherwise uniformly fill[y].
	isMixed [world.Height]bool
	fill    [world.Height]world.Kind
	layers  [world.Height]world.Layer[world.Kind]
	heights heightMap
}

var canvasPool sync.Pool

// acquireCanvas returns a canvas that holds only the floor. Return it to canvasPool after use.
func acquireCanvas(pos world.ColumnPos, low, high int32) *canvas {
	c, ok := canvasPool.Get().(*canvas)
	if !ok {
		c = new(canvas)
	}
	c.x = pos.X * world.ChunkSize
	c.z = pos.Z * world.ChunkSize
	c.minY = low
	c.maxY = high
	clear(c.isMixed[:])
	clear(c.fill[:])
	c.fill[0] = world.Floor
	c.heights.reset(c.x, c.z, world.ChunkSize)
	return c
}

func (c *canvas) openLayer(y int32) *world.Layer[world.Kind] {
	layer := &c.layers[y]
	if !c.isMixed[y] {
		c.isMixed[y] = true
		layer[0] = c.fill[y]
		for n := 1; n < len(layer); n *= 2 {
			copy(layer[n:], layer[:n])
		}
	}
	return layer
}

// paintGround paints the ground layer l on the canvas.
func (c *canvas) paintGround(l groundLayer) {
	l.applyTo(&c.heights)
	from := &c.heights.from
	to := &c.heights.to
	everywhereFrom := int32(slices.Max(from[:]))
	everywhereTo := int32(slices.Min(to[:]))
	somewhereFrom := uint8(world.Height - 1)
	somewhereTo := uint8(0)
	for i := range from {
		if from[i] <= to[i] {
			somewhereFrom = min(somewhereFrom, from[i])
			somewhereTo = max(somewhereTo, to[i])
		}
	}
	for y := max(int32(somewhereFrom), c.minY); y <= min(int32(somewhereTo), c.maxY); y++ {
		if y >= everywhereFrom && y <= everywhereTo {
			c.isMixed[y] = false
			c.fill[y] = l.block
			continue
		}
		layer := c.openLayer(y)
		for i := range layer {
			if from[i] <= uint8(y) && uint8(y) <= to[i] {
				layer[i] = l.block
			}
		}
	}
}

// replaceBlock sets the block at p to replacement, if p is on the canvas and holds the kind old.
func (c *canvas) replaceBlock(p world.Pos, old, replacement world.Kind) {
	x, z := p.X-c.x, p.Z-c.z
	if uint32(x|z) >= world.ChunkSize || p.Y < c.minY || p.Y > c.maxY || !c.isMixed[p.Y] && c.fill[p.Y] != old {
		return
	}
	if cell := &c.openLayer(p.Y)[z*world.ChunkSize+x]; *cell == old {
		*cell = replacement
	}
}

// extractChunk returns chunk y of the column, compacted.
func (c *canvas) extractChunk(y int32) *world.Chunk {
	base := y * world.ChunkSize
	mixed, uniform := 0, true
	for y := base; y < base+world.ChunkSize; y++ {
		if layer := &c.layers[y]; c.isMixed[y] && isUniformLayer(layer) {
			c.isMixed[y] = false
			c.fill[y] = layer[0]
		}
		if c.isMixed[y] {
			mixed++
		}
		uniform = uniform && !c.isMixed[y] && c.fill[y] == c.fill[base]
	}
	if uniform {
		return world.UniformChunk(c.fill[base])
	}
	chunk := new(world.Chunk)
	chunk.Kinds.Reserve(mixed)
	for i := range world.ChunkSize {
		if y := int(base) + i; c.isMixed[y] {
			*chunk.Kinds.Open(i) = c.layers[y]
		} else {
			chunk.Kinds.Fill(i, c.fill[y])
		}
	}
	return chunk
}

func isUniformLayer(layer *world.Layer[world.Kind]) bool {
	type shifted = [world.LayerCells - 1]world.Kind
	return *(*shifted)(layer[1:]) == *(*shifted)(layer[:])
}
