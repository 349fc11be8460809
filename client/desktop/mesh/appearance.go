package mesh

import "gatecraft/world"

// getAppearance returns the block at cell with only the fields that its shape depends on.
func getAppearance(c *world.Chunk, cell world.Cell) world.Block {
	if c == nil {
		return world.Block{}
	}
	kind := c.Kind(cell)
	if kind.Role() == world.RoleNone {
		return world.Block{Kind: kind}
	} else if !kind.Role().IsModule() {
		return world.Block{Kind: kind, Facing: c.Facing(cell), Color: c.Color(cell)}
	}
	b := c.Block(cell)
	b.State = world.State{}
	b.Label = ""
	return b
}

// FindChangedBox returns the box of cells, as offsets in the chunk, that look different in two of its versions.
func FindChangedBox(old, now *world.Chunk) (box world.Box, changed bool) {
	if old == now {
		return box, false
	}
	for cell := range world.Cell(world.ChunkCells) {
		kind := old.Kind(cell)
		if kind == now.Kind(cell) && (kind.Role() == world.RoleNone || getAppearance(old, cell) == getAppearance(now, cell)) {
			continue
		}
		p := cell.Offset()
		if !changed {
			box = world.Box{Min: p, Max: p}
			changed = true
		}
		box = world.Box{Min: world.BoxOf(box.Min, p).Min, Max: world.BoxOf(box.Max, p).Max}
	}
	return box, changed
}
