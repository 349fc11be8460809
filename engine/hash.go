package engine

import (
	"crypto/sha256"
	"maps"
	"slices"

	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/world"
)

// hashWorld implements [Engine.Hash]. It sorts the entities, since their order depends on the world's history.
func hashWorld(w *ecs.World) [sha256.Size]byte {
	digest := sha256.New()
	simulator := ecs.GetResource[simulator](w)
	for _, pos := range listCircuitChunks(w) {
		chunk := simulator.CurrentChunk(pos, w.Chunks.Chunk(pos)).Clone()
		chunk.Compact()
		digest.Write(world.AppendPos(nil, world.Pos(pos)))
		digest.Write(world.PackChunks(chunk))
		for _, block := range chunk.Modules {
			digest.Write(block.ChipState.Encode())
		}
	}
	bodies := map[world.PlayerID]world.Body{}
	query := generic.NewFilter2[ecs.Player, ecs.Body]().Query(w.Entities)
	for query.Next() {
		player, body := query.Get()
		bodies[player.Player] = body.Body
	}
	for _, id := range slices.Sorted(maps.Keys(bodies)) {
		digest.Write(world.AppendBody(nil, bodies[id]))
	}
	return [sha256.Size]byte(digest.Sum(nil))
}

// listCircuitChunks returns the sorted positions of the chunks that have [ecs.HasCircuits].
func listCircuitChunks(w *ecs.World) (positions []world.ChunkPos) {
	query := generic.NewFilter1[ecs.ChunkPosition]().With(generic.T[ecs.HasCircuits]()).Query(w.Entities)
	for query.Next() {
		positions = append(positions, query.Get().Pos)
	}
	slices.SortFunc(positions, world.ChunkPos.Compare)
	return positions
}
