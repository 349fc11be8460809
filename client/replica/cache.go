package replica

import (
	"sync"

	"gatecraft/world"
)

// generationSize is the number of entries in one generation of a memoTable.
const generationSize = 4096

// Cache lets the clients of one server in one process share decoded chunks, so that each is unpacked and stored once.
// Every client still receives every byte. A Cache is safe for concurrent use, and a nil Cache shares nothing.
type Cache struct {
	columns       memoTable[string, world.Column]
	batches       memoTable[string, world.Batch]
	patchedChunks memoTable[patchKey, world.Chunk]
}

type patchKey struct {
	chunk      *world.Chunk
	batch      *world.Batch
	patchIndex int
}

// UnpackColumn decodes packed. The array belongs to the caller, but its chunks may be shared.
func (c *Cache) UnpackColumn(packed []byte) (*world.Column, error) {
	unpack := func() (*world.Column, error) {
		column := new(world.Column)
		return column, world.UnpackChunks(packed, column[:])
	}
	if c == nil {
		return unpack()
	}
	shared, err := c.columns.getOrCompute(string(packed), unpack)
	if err != nil {
		return nil, err
	}
	return new(*shared), nil
}

// UnpackBatch decodes packed. The result may be shared, so the caller must not modify it.
func (c *Cache) UnpackBatch(packed []byte) (*world.Batch, error) {
	unpack := func() (*world.Batch, error) { return world.UnpackBatch(packed, world.MaxBatchBytes) }
	if c == nil {
		return unpack()
	}
	return c.batches.getOrCompute(string(packed), unpack)
}

// applyPatch returns a copy of chunk with the patch of batch at patchIndex applied.
func (c *Cache) applyPatch(batch *world.Batch, patchIndex int, chunk *world.Chunk) *world.Chunk {
	if c == nil {
		return batch.Apply(batch.Patches[patchIndex], chunk)
	}
	patched, _ := c.patchedChunks.getOrCompute(patchKey{chunk, batch, patchIndex}, func() (*world.Chunk, error) {
		return batch.Apply(batch.Patches[patchIndex], chunk), nil
	})
	return patched
}

// memoTable keeps recent results in two generations, and drops the previous one when the current one is full.
type memoTable[K comparable, V any] struct {
	// mu is held during a computation, so that concurrent callers with one key get one result.
	mu                sync.Mutex
	current, previous map[K]*V
}

func (m *memoTable[K, V]) getOrCompute(key K, compute func() (*V, error)) (value *V, err error) {
	m.mu.Lock()
	defer m.mu.Unlock()
	value = m.current[key]
	if value != nil {
		return value, nil
	}
	value = m.previous[key]
	if value == nil {
		value, err = compute()
		if err != nil {
			return nil, err
		}
	}
	if m.current == nil || len(m.current) == generationSize {
		m.previous = m.current
		m.current = map[K]*V{}
	}
	m.current[key] = value
	return value, nil
}
