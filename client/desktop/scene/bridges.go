package scene

import "gatecraft/world"

// forEachBridgedNeighbor visits the chunks beside c into which a row of bridges may lead from a box of its cells.
// Whether such a row looks like a bus depends on what lies at its ends.
func (s *Scene) forEachBridgedNeighbor(c *Chunk, box world.Box, visit func(*Chunk)) {
	for _, d := range world.Dirs {
		lo := [3]int32{box.Min.X, box.Min.Y, box.Min.Z}
		hi := [3]int32{box.Max.X, box.Max.Y, box.Max.Z}
		border := int32(1-d&1) * (world.ChunkSize - 1)
		lo[d.Axis()] = border
		hi[d.Axis()] = border
		next := s.chunks[c.Pos.Origin().Toward(d, world.ChunkSize).Chunk()]
		if next != nil && c.Layout != nil && hasBridge(c.Blocks, lo, hi) {
			visit(next)
		}
	}
}

func hasBridge(c *world.Chunk, lo, hi [3]int32) bool {
	for y := lo[1]; y <= hi[1]; y++ {
		for z := lo[2]; z <= hi[2]; z++ {
			for x := lo[0]; x <= hi[0]; x++ {
				if c.Kind(world.CellAt(int(x), int(y), int(z))) == world.Bridge {
					return true
				}
			}
		}
	}
	return false
}
