// Package syncutil has the waits that a context can cancel.
package syncutil

import (
	"context"
	"time"
)

// Sleep waits for duration, and reports false if ctx ends first.
func Sleep(ctx context.Context, duration time.Duration) bool {
	select {
	case <-time.After(duration):
		return true
	case <-ctx.Done():
		return false
	}
}

// Notify wakes the goroutine that waits on signal, which must have a capacity of 1. It never blocks,
// so several notifications before one wait count as one.
func Notify(signal chan<- struct{}) {
	select {
	case signal <- struct{}{}:
	default:
	}
}

// WaitForSignal waits until signal is notified or closed, and reports false if ctx ends first.
func WaitForSignal(ctx context.Context, signal <-chan struct{}) bool {
	select {
	case <-signal:
		return true
	case <-ctx.Done():
		return false
	}
}
