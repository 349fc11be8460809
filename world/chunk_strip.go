package world

// StripParts returns c with air in place of every part, or c itself if it has no part.
func (c *Chunk) StripParts() *Chunk {
	stripped := c
	for y := range ChunkSize {
		if layer, fill := c.Kinds.Layer(y); layer == nil && fill.Role() == RoleNone {
			continue
		}
		for index := range LayerCells {
			cell := Cell(y*LayerCells + index)
			if c.Kind(cell).Role() == RoleNone {
				continue
			}
			if stripped == c {
				stripped = c.Clone()
			}
			stripped.Set(cell, Block{})
		}
	}
	if stripped != c {
		stripped.Compact()
	}
	return stripped
}
