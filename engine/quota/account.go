package quota

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// GetAccount returns the account that is charged for what builder places in the chunk at pos: that of the chunk's
// plot or, in a world without plots, builder's own.
func GetAccount(plots classrules.Grid, pos world.ChunkPos, builder world.PlayerID) world.PlayerID {
	if plots.Exists() {
		return plots.At(pos.Origin()).Account()
	}
	return builder
}
