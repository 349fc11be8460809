package writequeue

import (
	"context"

	"gatecraft/internal/syncutil"
)

// AddInBackground queues writes after all earlier ones. Each gets a transaction of its own, which it shares with the
// calls of [Queue.Add] meanwhile, so those never wait for more than two of them.
func (q *Queue) AddInBackground(writes ...Write) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.background = append(q.background, writes...)
	if q.backgroundPrefix == 0 {
		q.promoteBackground(1)
	}
	syncutil.Notify(q.wake)
}

// SyncBackground is [Queue.Sync] that also waits for the writes of [Queue.AddInBackground].
func (q *Queue) SyncBackground(ctx context.Context) error {
	committed := make(chan struct{})
	q.AddInBackground(Write{OnCommit: func() { close(committed) }})
	if !syncutil.WaitForSignal(ctx, committed) {
		return ctx.Err()
	}
	return nil
}

// promoteBackground moves up to maxCount background writes to the pending ones. q.mu must be locked.
func (q *Queue) promoteBackground(maxCount int) {
	promoted := q.background[:min(maxCount, len(q.background))]
	q.background = q.background[len(promoted):]
	for _, write := range promoted {
		q.pending = append(q.pending, write)
		q.pendingBytes += write.Size
		q.backgroundPrefix = len(q.pending)
	}
	// This lets the garbage collector free each write once it is committed.
	clear(promoted)
}
