package world

import "slices"

// Layer is one horizontal slice of a chunk's buffer, indexed by z<<4 | x.
type Layer[T ~uint8 | ~uint16] [LayerCells]T

// Grid holds one value per cell of a chunk. A layer whose cells are all the same
// takes no memory, so flat circuits and plain terrain are cheap. The zero Grid is all zeros.
type Grid[T ~uint8 | ~uint16] struct {
	// slots[y] is 1 more than the index of layer y in layers, or 0 if fill[y] stands for it.
	slots  [ChunkSize]uint8
	fill   [ChunkSize]T
	layers []Layer[T]
}

// At returns the value of a cell.
func (g *Grid[T]) At(cell Cell) T {
	y := cell >> 8 & 15
	if slot := g.slots[y]; slot != 0 {
		return g.layers[slot-1][uint8(cell)]
	}
	return g.fill[y]
}

// Set changes the value of a cell.
func (g *Grid[T]) Set(cell Cell, value T) {
	if y := int(cell >> 8 & 15); g.slots[y] != 0 || g.fill[y] != value {
		g.Open(y)[uint8(cell)] = value
	}
}

// Layer returns layer y for reading, or nil and the value of all its cells.
func (g *Grid[T]) Layer(y int) (*Layer[T], T) {
	if slot := g.slots[y]; slot != 0 {
		return &g.layers[slot-1], 0
	}
	return nil, g.fill[y]
}

// Open returns layer y for writing. The pointer holds until another layer is opened.
func (g *Grid[T]) Open(y int) *Layer[T] {
	if g.slots[y] == 0 {
		g.layers = append(g.layers, Layer[T]{})
		g.slots[y] = uint8(len(g.layers))
		if value := g.fill[y]; value != 0 {
			layer := &g.layers[len(g.layers)-1]
			for i := range layer {
				layer[i] = value
			}
		}
	}
	return &g.layers[g.slots[y]-1]
}

// Fill gives every cell of layer y one value.
func (g *Grid[T]) Fill(y int, value T) {
	g.slots[y] = 0
	g.fill[y] = value
}

// Reserve allocates capacity for layerCount more layers.
func (g *Grid[T]) Reserve(layerCount int) { g.layers = slices.Grow(g.layers, layerCount) }

// Compact releases the memory of layers whose cells have become all the same.
func (g *Grid[T]) Compact() {
	denseCount := 0
	for y := range g.slots {
		layer, _ := g.Layer(y)
		switch {
		case layer == nil:
		case [LayerCells - 1]T(layer[1:]) == [LayerCells - 1]T(layer[:]):
			g.Fill(y, layer[0])
		default:
			denseCount++
		}
	}
	if denseCount < cap(g.layers) {
		*g = g.clone()
	}
}

func (g *Grid[T]) clone() Grid[T] {
	denseCount := 0
	for _, slot := range g.slots {
		denseCount += int(min(slot, 1))
	}
	out := Grid[T]{fill: g.fill}
	if denseCount > 0 {
		out.layers = make([]Layer[T], 0, denseCount)
	}
	for y, slot := range g.slots {
		if slot != 0 {
			out.layers = append(out.layers, g.layers[slot-1])
			out.slots[y] = uint8(len(out.layers))
		}
	}
	return out
}
