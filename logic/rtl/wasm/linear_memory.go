package wasm

import (
	"github.com/tetratelabs/wazero/experimental"

	"gatecraft/world/memimage"
)

// linearMemory is the buffer of an instance. Unlike wazero's own, it never has more capacity than the design can use.
type linearMemory struct {
	buffer   []byte
	maxBytes uint64
}

// newAllocator returns the allocator for the instances of a module with layout l.
func newAllocator(l *layout) experimental.MemoryAllocatorFunc {
	maxBytes := l.size + wasmPageBytes
	for _, m := range l.memories {
		if m.isPaged {
			maxBytes += m.countPages() * memimage.PageBytes
		}
	}
	return func(_, _ uint64) experimental.LinearMemory { return &linearMemory{maxBytes: uint64(maxBytes)} }
}

// Reallocate implements [experimental.LinearMemory].
func (m *linearMemory) Reallocate(size uint64) []byte {
	if capacity := uint64(cap(m.buffer)); size > capacity {
		grown := make([]byte, size, max(size, min(capacity+capacity/2, m.maxBytes)))
		copy(grown, m.buffer)
		m.buffer = grown
	}
	m.buffer = m.buffer[:size]
	return m.buffer
}

// Free implements [experimental.LinearMemory].
func (m *linearMemory) Free() { m.buffer = nil }
