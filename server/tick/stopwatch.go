package tick

import (
	"sync/atomic"
	"time"
)

// Stopwatch measures an operation that is in progress. It is safe for concurrent use.
type Stopwatch struct{ startedAt atomic.Pointer[time.Time] }

// Start marks the start of the operation.
func (w *Stopwatch) Start() { w.startedAt.Store(new(time.Now())) }

// Stop marks its end.
func (w *Stopwatch) Stop() { w.startedAt.Store(nil) }

// GetElapsed returns the time since Start, or 0 while the stopwatch is stopped.
func (w *Stopwatch) GetElapsed() time.Duration {
	if startedAt := w.startedAt.Load(); startedAt != nil {
		return time.Since(*startedAt)
	}
	return 0
}
