package world

import (
	"crypto/sha256"
	"runtime"
	"sync"
	"weak"
)

// contentID is the SHA-256 of a value's binary form.
type contentID = [sha256.Size]byte

// internTable holds every immutable T that is in use, so that each is decoded and kept once.
// The zero value is empty, and it is safe for concurrent use.
type internTable[T any] struct {
	mu   sync.Mutex
	byID map[contentID]weak.Pointer[T]
}

// find returns the value with id, or nil.
func (t *internTable[T]) find(id contentID) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	return t.byID[id].Value()
}

// intern returns the value that has id already, or else adds and returns value.
func (t *internTable[T]) intern(id contentID, value *T) *T {
	t.mu.Lock()
	defer t.mu.Unlock()
	if known := t.byID[id].Value(); known != nil {
		return known
	}
	if t.byID == nil {
		t.byID = map[contentID]weak.Pointer[T]{}
	}
	t.byID[id] = weak.Make(value)
	runtime.AddCleanup(value, t.deleteIfCollected, id)
	return value
}

func (t *internTable[T]) deleteIfCollected(id contentID) {
	t.mu.Lock()
	defer t.mu.Unlock()
	if t.byID[id].Value() == nil {
		delete(t.byID, id)
	}
}
