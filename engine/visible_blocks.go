package engine

import (
	"gatecraft/ecs"
	"gatecraft/engine/movement"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// visibleBlocks is the world as the client of viewer has it. Avatars collide with these blocks, so that the client's
// prediction stays exact on a private plot, and corrections reveal nothing of what is built there.
type visibleBlocks struct {
	world  *ecs.World
	rules  *classrules.Rules
	viewer classrules.Principal
}

// getVisibleBlocks returns the blocks that the avatar of viewer collides with.
func getVisibleBlocks(w *ecs.World, rules *classrules.Rules, viewer classrules.Principal) movement.Blocks {
	if !rules.Grid.Exists() {
		return w.Chunks
	}
	return visibleBlocks{w, rules, viewer}
}

// Chunk implements [movement.Blocks].
func (v visibleBlocks) Chunk(pos world.ChunkPos) *world.Chunk {
	if v.rules.GetVisibilityAt(v.viewer, pos.Origin()) != classrules.TerrainOnly {
		return v.world.Chunks.Chunk(pos)
	}
	if terrain := v.world.Columns.GetTerrain(pos.Column()); terrain != nil {
		return terrain[pos.Y]
	}
	return nil
}
