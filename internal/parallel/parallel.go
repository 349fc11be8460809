// Package parallel spreads the iterations of a loop over goroutines.
package parallel

import (
	"sync"
	"sync/atomic"
)

// For calls run once for each index below count, on at most workers goroutines, the caller's included.
// It returns when every call has.
func For(workers, count int, run func(index int)) {
	workers = min(workers, count)
	if workers <= 1 {
		for index := range count {
			run(index)
		}
		return
	}
	var nextIndex atomic.Int64
	// Counting calls rather than workers lets the caller return even if a worker is never scheduled.
	var calls sync.WaitGroup
	calls.Add(count)
	runWorker := func() {
		doneCount := 0
		for index := int(nextIndex.Add(1)) - 1; index < count; index = int(nextIndex.Add(1)) - 1 {
			run(index)
			doneCount++
		}
		// WaitGroup panics if Add(0) coincides with the end of the last call.
		if doneCount > 0 {
			calls.Add(-doneCount)
		}
	}
	for range workers - 1 {
		go runWorker()
	}
	// The scheduler reserves the newest goroutine for this core for about 100 µs, so make that an empty one.
	go func() {}()
	runWorker()
	calls.Wait()
}
