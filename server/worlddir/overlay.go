package worlddir

import (
	"maps"
	"sync"

	"gatecraft/world"
)

// Overlay holds chunks that are newer than those in the world's file. It is safe for concurrent use.
type Overlay struct {
	mu     sync.RWMutex
	chunks map[world.ChunkPos]unsavedChunk
}

type unsavedChunk struct {
	chunk       *world.Chunk
	batchNumber uint64
}

// NewOverlay returns an empty overlay.
func NewOverlay() *Overlay { return &Overlay{chunks: map[world.ChunkPos]unsavedChunk{}} }

// Add stores chunks[i] as the result of batch.Patches[i]. batchNumber is the number of batch in the edit log.
func (o *Overlay) Add(batchNumber uint64, batch *world.Batch, chunks []*world.Chunk) {
	o.mu.Lock()
	defer o.mu.Unlock()
	for i, patch := range batch.Patches {
		o.chunks[patch.Chunk] = unsavedChunk{chunks[i], batchNumber}
	}
}

// EvictSaved drops the chunks that the checkpoint of the batches up to lastBatchNumber has written to the file.
func (o *Overlay) EvictSaved(lastBatchNumber uint64) {
	o.mu.Lock()
	defer o.mu.Unlock()
	maps.DeleteFunc(o.chunks, func(_ world.ChunkPos, c unsavedChunk) bool { return c.batchNumber <= lastBatchNumber })
}

// get returns the chunk at pos, or nil if there is none or o is nil.
func (o *Overlay) get(pos world.ChunkPos) *world.Chunk {
	if o == nil {
		return nil
	}
	o.mu.RLock()
	defer o.mu.RUnlock()
	return o.chunks[pos].chunk
}
