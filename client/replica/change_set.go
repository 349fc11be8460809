package replica

import (
	"maps"
	"slices"

	"gatecraft/world"
)

// changeSet collects the positions of changed chunks. The nil changeSet discards them.
type changeSet map[world.ChunkPos]struct{}

func (s changeSet) add(pos world.ChunkPos) {
	if s != nil {
		s[pos] = struct{}{}
	}
}

func (s changeSet) addColumn(pos world.ColumnPos) {
	for y := range world.ColumnChunks {
		s.add(pos.Chunk(y))
	}
}

// drain empties s and returns its positions in no particular order.
func (s changeSet) drain() []world.ChunkPos {
	positions := slices.Collect(maps.Keys(s))
	clear(s)
	return positions
}
