package console

import (
	"maps"
	"sync"
	"time"
)

// ttlCache holds each value for ttl after it was added. It is safe for concurrent use. Only requests with the
// teacher's key add to one, so its size needs no other bound. It compares wall-clock times, so that sessions and
// personal codes also expire while a laptop sleeps; the monotonic clock may stop then.
type ttlCache[T any] struct {
	ttl     time.Duration
	mu      sync.Mutex
	entries map[string]ttlEntry[T]
}

type ttlEntry[T any] struct {
	value     T
	expiresAt time.Time
}

func newTTLCache[T any](ttl time.Duration) *ttlCache[T] {
	return &ttlCache[T]{ttl: ttl, entries: map[string]ttlEntry[T]{}}
}

// addIfAbsent stores value under key unless key is present, and reports whether it did.
func (c *ttlCache[T]) addIfAbsent(key string, value T) bool {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now().Round(0) // The wall clock, which goes on while a laptop sleeps.
	maps.DeleteFunc(c.entries, func(_ string, entry ttlEntry[T]) bool { return now.After(entry.expiresAt) })
	_, isPresent := c.entries[key]
	if !isPresent {
		c.entries[key] = ttlEntry[T]{value, now.Add(c.ttl)}
	}
	return !isPresent
}

func (c *ttlCache[T]) get(key string) (T, bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	entry := c.entries[key]
	return entry.value, time.Now().Before(entry.expiresAt)
}

// listEntries returns the keys of the values that have not expired, each with the time when it was added.
func (c *ttlCache[T]) listEntries() map[string]time.Time {
	c.mu.Lock()
	defer c.mu.Unlock()
	addedTimes := map[string]time.Time{}
	for key, entry := range c.entries {
		if time.Now().Before(entry.expiresAt) {
			addedTimes[key] = entry.expiresAt.Add(-c.ttl)
		}
	}
	return addedTimes
}

func (c *ttlCache[T]) remove(key string) {
	c.mu.Lock()
	defer c.mu.Unlock()
	delete(c.entries, key)
}
