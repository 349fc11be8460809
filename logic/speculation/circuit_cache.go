package speculation

import (
	"container/list"
	"errors"
	"fmt"
	"sync"
	"time"
)

// circuitIdleTimeout is how long a circuit goes unused before no further request for it is expected.
// A trajectory lasts a third of that.
const circuitIdleTimeout = 30 * time.Second

// circuitCache holds the compiled circuits of a worker within a memory limit. It is safe for concurrent use.
type circuitCache struct {
	// decodeMutex is held while a circuit is decoded until its memory is reserved, since decoding takes memory too.
	decodeMutex sync.Mutex

	// mutex guards the other fields, and those of each cachedCircuit.
	mutex sync.Mutex
	byID  map[CircuitID]*cachedCircuit
	// idle lists the circuits without users, the most recently used last. released is broadcast when one loses its last.
	idle     list.List
	released sync.Cond
	// bytes counts every circuit, from before it is compiled, and busyBytes those that are not idle.
	bytes, busyBytes, limit int
}

type cachedCircuit struct {
	id CircuitID
	// load compiles the circuit on its first call. Concurrent calls wait for that.
	load             func() (*CanonicalCircuit, error)
	bytes, userCount int
	idleElement      *list.Element
	idleSince        time.Time
}

func newCircuitCache(limit int) *circuitCache {
	c := &circuitCache{byID: map[CircuitID]*cachedCircuit{}, limit: limit}
	c.released.L = &c.mutex
	return c
}

// acquireCircuit returns the circuit id, until releaseCircuit. If it is not cached, it is taken from data,
// and the result is nil if data is empty.
func (c *circuitCache) acquireCircuit(id CircuitID, data []byte) *cachedCircuit {
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cached := c.byID[id]
	switch {
	case cached == nil && len(data) == 0:
		return nil
	case cached == nil:
		cached = &cachedCircuit{id: id}
		cached.load = sync.OnceValues(func() (*CanonicalCircuit, error) { return c.decodeCircuit(cached, data) })
		c.byID[id] = cached
	case cached.userCount == 0:
		c.idle.Remove(cached.idleElement)
		c.busyBytes += cached.bytes
	}
	cached.userCount++
	return cached
}

func (c *circuitCache) decodeCircuit(cached *cachedCircuit, data []byte) (*CanonicalCircuit, error) {
	c.decodeMutex.Lock()
	unlock := sync.OnceFunc(c.decodeMutex.Unlock)
	defer unlock()
	circuit, err := DecodeCircuit(data, func(byteCount int) error {
		defer unlock()
		return c.reserveMemory(cached, byteCount)
	})
	if err == nil && circuit.ID != cached.id {
		return nil, errors.New("the request is damaged: its construct does not match its hash")
	}
	return circuit, err
}

// reserveMemory waits until byteCount bytes fit beside the circuits in use, and evicts idle circuits to free them.
func (c *circuitCache) reserveMemory(cached *cachedCircuit, byteCount int) error {
	if byteCount > c.limit {
		return fmt.Errorf("the construct needs %d MiB and this worker has %d MiB for constructs: raise its --memory",
			byteCount>>20+1, c.limit>>20)
	}
	c.mutex.Lock()
	defer c.mutex.Unlock()
	for c.busyBytes+byteCount > c.limit {
		c.released.Wait()
	}
	for c.bytes+byteCount > c.limit {
		// Constructs are requested cyclically, so evicting the oldest would evict each just before its next request.
		victim := c.idle.Front()
		if time.Since(victim.Value.(*cachedCircuit).idleSince) < circuitIdleTimeout {
			victim = c.idle.Back()
		}
		c.evictCircuit(c.idle.Remove(victim).(*cachedCircuit))
	}
	cached.bytes = byteCount
	c.bytes += byteCount
	c.busyBytes += byteCount
	return nil
}

func (c *circuitCache) releaseCircuit(cached *cachedCircuit) {
	_, err := cached.load()
	c.mutex.Lock()
	defer c.mutex.Unlock()
	cached.userCount--
	if cached.userCount > 0 {
		return
	}
	c.busyBytes -= cached.bytes
	if err != nil {
		c.evictCircuit(cached)
	} else {
		cached.idleElement = c.idle.PushBack(cached)
		cached.idleSince = time.Now()
	}
	c.released.Broadcast()
}

func (c *circuitCache) evictCircuit(cached *cachedCircuit) {
	c.bytes -= cached.bytes
	delete(c.byID, cached.id)
}
