package store

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"gatecraft/logic"
	"gatecraft/server/store/internal/mutation"
	"gatecraft/server/store/internal/sqlitefile"
	"gatecraft/world"
	"gatecraft/world/codec"
	"gatecraft/world/memimage"
)

// maxMemoriesPerChip bounds the memory column of a row that is loaded. A chip has fewer memories than parts.
const maxMemoriesPerChip = 1 << 21

// memoryPageLoader builds an index from the rows of the memory_pages table, in the order of their primary key.
type memoryPageLoader struct {
	index memoryPageIndex
	// latest is the last row of the checkpoint so far, which the next row may supersede. Its Generation is 0 if there
	// is none.
	latest mutation.PutMemoryPage
}

// loadMemoryPages checks the memory_pages table, and returns its index. A file of format 1 has no such table.
func loadMemoryPages(ctx context.Context, reader *sqlitefile.Reader) (memoryPageIndex, error) {
	loader := memoryPageLoader{index: memoryPageIndex{stored: worldMemories{}}}
	version, err := readFormatVersion(ctx, reader.DB)
	if err != nil || version < memoryPagesVersion {
		return loader.index, err
	}
	err = readMeta(ctx, reader, "memory generation", func(data []byte) error {
		r := codec.NewReader(data)
		loader.index.generation = int64(r.Uint64())
		return r.Close()
	})
	if err != nil && !errors.Is(err, sql.ErrNoRows) {
		return loader.index, err
	}
	err = reader.ScanRows(ctx, "SELECT * FROM memory_pages ORDER BY place, cell, memory, page, generation", loader.scanRow)
	loader.flushLatest()
	return loader.index, err
}

func (l *memoryPageLoader) scanRow(rows *sql.Rows) error {
	var row mutation.PutMemoryPage
	var checksum int64
	err := rows.Scan(&row.ChunkKey, &row.Cell, &row.MemoryIndex, &row.PageIndex, &row.Generation, &row.Data, &checksum)
	if err != nil {
		return err
	}
	if err := l.checkRow(row, checksum); err != nil {
		return fmt.Errorf("page %d of a memory in the chunk at %v: %w",
			row.PageIndex, decodeChunkKey(row.ChunkKey).Origin(), err)
	}
	if row.Generation > l.index.generation {
		l.markObsolete(row)
		return nil
	}
	if l.latest.Generation != 0 && l.latest.MemoryPageKey == row.MemoryPageKey {
		l.markObsolete(l.latest)
	} else {
		l.flushLatest()
	}
	l.latest = row
	return nil
}

func (l *memoryPageLoader) checkRow(row mutation.PutMemoryPage, checksum int64) error {
	switch {
	case checksum != row.Checksum():
		return errChecksum
	case uint64(row.Cell) >= world.ChunkCells || uint64(row.MemoryIndex) >= maxMemoriesPerChip:
		return fmt.Errorf("cell %d or memory index %d is out of range", row.Cell, row.MemoryIndex)
	case row.Generation < 1 || row.Generation > l.index.generation+1:
		return fmt.Errorf("its generation is %d, expected 1 to %d", row.Generation, l.index.generation+1)
	case row.Data == "":
		return nil
	}
	return memimage.Page{Index: int(row.PageIndex), Data: row.Data}.Check()
}

// markObsolete schedules the deletion of row. The rows of one page are deleted in the order of these calls.
func (l *memoryPageLoader) markObsolete(row mutation.PutMemoryPage) {
	l.index.obsolete = append(l.index.obsolete, mutation.DeleteMemoryPage{
		MemoryPageKey: row.MemoryPageKey, FirstGeneration: row.Generation, LastGeneration: row.Generation,
	})
}

// flushLatest appends l.latest, which no row supersedes, to its image.
func (l *memoryPageLoader) flushLatest() {
	row := l.latest
	if row.Generation == 0 {
		return
	}
	if row.Data == "" {
		l.markObsolete(row)
		return
	}
	stored := l.index.stored
	pos := decodeChunkKey(row.ChunkKey)
	if stored[pos] == nil {
		stored[pos] = logic.ChunkMemories{}
	}
	images := stored[pos][world.Cell(row.Cell)]
	for int64(len(images)) <= row.MemoryIndex {
		images = append(images, nil)
	}
	images[row.MemoryIndex] = append(images[row.MemoryIndex], memimage.Page{Index: int(row.PageIndex), Data: row.Data})
	stored[pos][world.Cell(row.Cell)] = images
}
