package writequeue

import (
	"context"
	"time"

	"gatecraft/server/store/internal/mutation"
)

// committer is the state of a queue's goroutine.
type committer struct {
	queue *Queue
	sink  Sink
	// transaction is the one in progress, and writes the prefix of the queue that it was made from.
	// A retry must not change it, since it has been replicated already.
	transaction mutation.Transaction
	writes      []Write
	// isFenced is set once Sink.Replicate has failed.
	isFenced bool
}

func (c *committer) run(ctx context.Context) {
	defer close(c.queue.closed)
	wake := c.queue.wake
	var retry <-chan time.Time
	for {
		select {
		case <-c.queue.closing:
			// A retry leaves out the writes that were added after the first attempt.
			isRetry := len(c.writes) > 0
			if c.flush(ctx) && isRetry {
				c.flush(ctx)
			}
			return
		case <-wake:
		case <-retry:
		}
		if c.flush(ctx) {
			wake, retry = c.queue.wake, nil
		} else {
			wake, retry = nil, time.After(retryDelay)
		}
	}
}

// flush commits the transaction in progress or else all queued writes, and reports whether that succeeded.
func (c *committer) flush(ctx context.Context) bool {
	if !c.isFenced && len(c.writes) == 0 {
		c.beginTransaction(ctx)
	}
	if c.isFenced || len(c.writes) == 0 {
		return !c.isFenced
	}
	err := c.sink.Commit(c.transaction)
	c.queue.recordCommit(len(c.writes), err)
	if err != nil {
		return false
	}
	for _, write := range c.writes {
		if write.OnCommit != nil {
			write.OnCommit()
		}
	}
	c.transaction, c.writes = nil, nil
	return true
}

// beginTransaction makes the queued writes the transaction in progress, and replicates that unless it is empty.
func (c *committer) beginTransaction(ctx context.Context) {
	c.writes = c.queue.peek()
	for _, write := range c.writes {
		c.transaction = append(c.transaction, write.Mutations...)
	}
	if len(c.transaction) > 0 {
		var err error
		c.transaction, err = c.sink.Replicate(ctx, c.transaction)
		c.isFenced = err != nil
	}
}
