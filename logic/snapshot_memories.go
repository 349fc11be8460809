package logic

import (
	"gatecraft/world"
	"gatecraft/world/memimage"
)

// ChunkMemories has the [world.ChipState.Memories] of the chips in one chunk, by the cell of each chip's first block.
// A chip whose memories hold only zeros has no entry.
type ChunkMemories map[world.Cell][]memimage.Image

// Memories returns the part of the state that [Snapshot.Chunks] leaves out. It copies no page.
func (s *Snapshot) Memories() map[world.ChunkPos]ChunkMemories {
	s.Finish()
	memoriesByChunk := map[world.ChunkPos]ChunkMemories{}
	for _, region := range s.regions {
		for index, device := range region.Layout.Devices() {
			if device.Kind.Role() != world.RoleChip {
				continue
			}
			memories := s.getModuleState(region, index).ChipState.Memories()
			if len(memories) == 0 {
				continue
			}
			if memoriesByChunk[region.Pos] == nil {
				memoriesByChunk[region.Pos] = ChunkMemories{}
			}
			memoriesByChunk[region.Pos][device.Cell] = memories
		}
	}
	return memoriesByChunk
}
