package mutation

import "gatecraft/world/codec"

// MemoryPageKey identifies a page. The memory_pages table has a row for each of its generations.
type MemoryPageKey struct {
	// ChunkKey and Cell locate the first block of a chip.
	ChunkKey, Cell         int64
	MemoryIndex, PageIndex int64
}

// PutMemoryPage inserts or replaces a row of the memory_pages table.
type PutMemoryPage struct {
	MemoryPageKey
	Generation int64
	// Data is empty for a page of zeros. It is a string, so that a queued checkpoint shares its pages with the running
	// world.
	Data string
}

// Checksum returns the checksum column of the row.
func (m PutMemoryPage) Checksum() int64 { return m.computeChecksum([]byte(m.Data)) }

func (m PutMemoryPage) computeChecksum(data []byte) int64 {
	return Checksum(data, m.ChunkKey, m.Cell, m.MemoryIndex, m.PageIndex, m.Generation)
}

func (m PutMemoryPage) statement() (string, []any) {
	data := []byte(m.Data)
	arguments := []any{m.ChunkKey, m.Cell, m.MemoryIndex, m.PageIndex, m.Generation, data, m.computeChecksum(data)}
	return "REPLACE INTO memory_pages VALUES (?, ?, ?, ?, ?, ?, ?)", arguments
}

// DeleteMemoryPage deletes the rows of one page from FirstGeneration to LastGeneration, inclusive.
type DeleteMemoryPage struct {
	MemoryPageKey
	FirstGeneration, LastGeneration int64
}

func (m DeleteMemoryPage) statement() (string, []any) {
	const query = "DELETE FROM memory_pages WHERE place = ? AND cell = ? AND memory = ? AND page = ? " +
		"AND generation BETWEEN ? AND ?"
	return query, []any{m.ChunkKey, m.Cell, m.MemoryIndex, m.PageIndex, m.FirstGeneration, m.LastGeneration}
}

// SetMemoryGeneration makes the rows of the memory_pages table up to Generation part of the checkpoint.
type SetMemoryGeneration struct{ Generation int64 }

func (m SetMemoryGeneration) encodeData() []byte { return codec.AppendUint(nil, m.Generation) }

// Checksum returns the checksum column of the row.
func (m SetMemoryGeneration) Checksum() int64 { return Checksum(m.encodeData()) }

func (m SetMemoryGeneration) statement() (string, []any) {
	return "REPLACE INTO meta VALUES ('memory generation', ?, ?)", []any{m.encodeData(), m.Checksum()}
}
