// Package task runs work on background goroutines and delivers each result to the goroutine that started it.
//
// It suits a frame loop, which must not block and which owns its state without locks.
package task

import "context"

// Func does blocking work on a background goroutine. It returns a callback, which [Runner.Poll] calls
// on the owning goroutine. ctx is canceled by [Runner.Close].
type Func func(ctx context.Context) (onComplete func())

// completedCapacity is the number of callbacks that can wait for Poll before their goroutines block.
const completedCapacity = 64

// Runner starts tasks and collects their callbacks. One goroutine owns it, and calls [Runner.Poll] regularly.
type Runner struct {
	ctx          context.Context
	cancel       context.CancelFunc
	completed    chan func()
	pendingCount int
	// lastSerialDone is closed when the latest task passed to RunSerially has returned.
	lastSerialDone chan struct{}
}

// NewRunner returns a Runner with no tasks.
func NewRunner() *Runner {
	ctx, cancel := context.WithCancel(context.Background())
	return &Runner{ctx: ctx, cancel: cancel, completed: make(chan func(), completedCapacity)}
}

// Close cancels the context of every task. It does not wait for them.
func (r *Runner) Close() { r.cancel() }

// RunInBackground runs work on a new goroutine. A later [Runner.Poll] calls the callback that work returns.
func (r *Runner) RunInBackground(work Func) {
	r.pendingCount++
	go func() { r.enqueueCallback(work(r.ctx)) }()
}

// RunSerially is like [Runner.RunInBackground], but work starts only when all earlier serial tasks have returned.
// Their callbacks are called in the same order.
func (r *Runner) RunSerially(work Func) {
	previousDone := r.lastSerialDone
	done := make(chan struct{})
	r.lastSerialDone = done
	r.pendingCount++
	go func() {
		defer close(done)
		if previousDone != nil {
			<-previousDone
		}
		r.enqueueCallback(work(r.ctx))
	}()
}

func (r *Runner) enqueueCallback(onComplete func()) {
	select {
	case r.completed <- onComplete:
	case <-r.ctx.Done():
	}
}

// Poll calls the callbacks of completed tasks, without blocking, and reports whether any task is still pending.
func (r *Runner) Poll() (busy bool) {
	for range len(r.completed) {
		r.pendingCount--
		onComplete := <-r.completed
		onComplete()
	}
	return r.pendingCount > 0
}
