// Package writequeue commits queued writes in order on a background goroutine, many to a transaction.
// A transaction that fails is retried until it succeeds, so the committed writes never have a gap.
package writequeue

import (
	"context"
	"sync"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server/store/internal/mutation"
)

const (
	// maxBacklogBytes and maxBacklogWrites are the limits of [Queue.IsBacklogFull].
	maxBacklogBytes  = 256 << 20
	maxBacklogWrites = 50_000
	// retryDelay is the wait after a failed commit.
	retryDelay = 500 * time.Millisecond
	// lazyDelay is the longest that a write of [Queue.AddLazily] waits for others to join its transaction.
	// The wait ends sooner once the queue holds more than lazyBytes or lazyWrites.
	lazyDelay  = time.Second
	lazyBytes  = 1 << 20
	lazyWrites = 1000
	// closeTimeout is how long [Queue.Close] waits for [Sink.Replicate].
	closeTimeout = 3 * time.Second
)

// Write is a list of mutations that are committed together.
type Write struct {
	Mutations mutation.Transaction
	// Size is the number of bytes that the write adds to the backlog.
	Size int
	// OnCommit, unless it is nil, is called on the queue's goroutine after the commit.
	OnCommit func()
}

// Sink is the destination of a queue's transactions. Only the queue's goroutine calls it.
type Sink interface {
	// Replicate is called once for each transaction, and returns the transaction to commit. After an error the
	// queue is fenced: it commits and acknowledges nothing more, and reports no failure, so that clients are neither
	// refused nor acknowledged, and repeat their requests to the cluster's next owner.
	Replicate(ctx context.Context, transaction mutation.Transaction) (mutation.Transaction, error)
	// Commit makes transaction durable. After an error it is called again with the same transaction.
	Commit(transaction mutation.Transaction) error
}

// Queue is safe for concurrent use.
type Queue struct {
	wake    chan struct{}
	closing chan struct{}
	closed  chan struct{}
	// cancelReplication cancels the context of Sink.Replicate.
	cancelReplication context.CancelFunc

	// groupMu is held while writes that belong in one transaction are added. It is locked before mu.
	groupMu sync.Mutex

	mu           sync.Mutex
	pending      []Write
	pendingBytes int
	commitErr    error
	// background has the writes of AddInBackground that are not pending yet.
	background []Write
	// backgroundPrefix is the number of pending writes up to the last that came from background, or 0 if none did.
	backgroundPrefix int
}

// New returns an empty queue, which commits nothing until [Queue.Start].
func New() *Queue {
	return &Queue{wake: make(chan struct{}, 1), closing: make(chan struct{}), closed: make(chan struct{})}
}

// Start starts the goroutine that commits to sink. Call it once, and [Queue.Close] afterwards.
func (q *Queue) Start(sink Sink) {
	var ctx context.Context
	ctx, q.cancelReplication = context.WithCancel(context.Background())
	go (&committer{queue: q, sink: sink}).run(ctx)
}

// Add queues write.
func (q *Queue) Add(write Write) {
	q.push(write)
	syncutil.Notify(q.wake)
}

// AddLazily queues a write that nobody waits for. It is committed within a second, or with the next [Queue.Add].
func (q *Queue) AddLazily(write Write) {
	writeCount, byteCount := q.push(write)
	if byteCount > lazyBytes || writeCount > lazyWrites {
		syncutil.Notify(q.wake)
	} else if writeCount == 1 {
		time.AfterFunc(lazyDelay, func() { syncutil.Notify(q.wake) })
	}
}

// AddBarrier returns a channel that is closed once all writes that [Queue.Add] has queued are committed.
func (q *Queue) AddBarrier() <-chan struct{} {
	committed := make(chan struct{})
	q.Add(Write{OnCommit: func() { close(committed) }})
	return committed
}

// Sync blocks until all writes that [Queue.Add] has queued are committed, or ctx ends.
func (q *Queue) Sync(ctx context.Context) error {
	if !syncutil.WaitForSignal(ctx, q.AddBarrier()) {
		return ctx.Err()
	}
	return nil
}

// Group calls addWrites, and commits all writes that it adds in one transaction.
// No transaction starts while addWrites runs, so it must not call Sync or Group.
func (q *Queue) Group(addWrites func()) {
	q.groupMu.Lock()
	defer q.groupMu.Unlock()
	addWrites()
}

// CommitError returns the error of the last commit, or nil if that succeeded.
func (q *Queue) CommitError() error {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.commitErr
}

// IsBacklogFull reports whether so much is queued that callers should add no more.
func (q *Queue) IsBacklogFull() bool {
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.pendingBytes > maxBacklogBytes || len(q.pending) > maxBacklogWrites
}

// Close tries once more to commit the queued writes, stops the goroutine, and returns [Queue.CommitError].
func (q *Queue) Close() error {
	q.mu.Lock()
	q.promoteBackground(len(q.background))
	q.mu.Unlock()
	close(q.closing)
	timeout := time.AfterFunc(closeTimeout, q.cancelReplication)
	<-q.closed
	timeout.Stop()
	q.cancelReplication()
	return q.CommitError()
}

// push appends write, and returns the size of the queue.
func (q *Queue) push(write Write) (writeCount, byteCount int) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.pending = append(q.pending, write)
	q.pendingBytes += write.Size
	return len(q.pending), q.pendingBytes
}

// peek returns the queued writes. The list never ends inside a call of [Queue.Group].
func (q *Queue) peek() []Write {
	q.groupMu.Lock()
	defer q.groupMu.Unlock()
	q.mu.Lock()
	defer q.mu.Unlock()
	return q.pending
}

// recordCommit stores err, the result of committing the first writeCount writes, and on success removes them.
func (q *Queue) recordCommit(writeCount int, err error) {
	q.mu.Lock()
	defer q.mu.Unlock()
	q.commitErr = err
	if err != nil {
		return
	}
	for _, write := range q.pending[:writeCount] {
		q.pendingBytes -= write.Size
	}
	// The copy lets the garbage collector free the committed writes.
	q.pending = append([]Write(nil), q.pending[writeCount:]...)
	q.backgroundPrefix = max(q.backgroundPrefix-writeCount, 0)
	if q.backgroundPrefix == 0 {
		q.promoteBackground(1)
	}
	if len(q.pending) > 0 {
		syncutil.Notify(q.wake)
	}
}
