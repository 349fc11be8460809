package logic

import (
	"iter"
	"sync"
)

// Task is work on locked constructs that is too slow for a tick: recompiling them, or saving the states of their chips.
// Call [Task.Run], and then pass the task to [Recompiler.Deliver].
type Task struct {
	// runOnce does the part that needs no access to the Sim.
	runOnce func()

	// Only the goroutine of the Sim uses the other fields. install does the rest and releases the locks. It is a
	// coroutine, which chargeWork suspends once remainingWork is spent.
	install       func()
	isDelivered   bool
	resume        func() (struct{}, bool)
	suspend       func(struct{}) bool
	remainingWork int
}

func newTask(run, install func()) *Task { return &Task{runOnce: sync.OnceFunc(run), install: install} }

// Run does the work. Any goroutine may call it. A second call only waits for the first to return.
func (t *Task) Run() { t.runOnce() }

// continueInstalling runs the rest of t.install for about the given work, and reports whether that has returned.
func (t *Task) continueInstalling(work int) (isDone bool) {
	if t.resume == nil {
		t.resume, _ = iter.Pull(func(yield func(struct{}) bool) {
			t.suspend = yield
			t.install()
		})
	}
	t.remainingWork = work
	_, isSuspended := t.resume()
	if !isSuspended {
		t.install = nil
	}
	return !isSuspended
}

// chargeWork is the [compile.WorkMeter] of t.install.
func (t *Task) chargeWork(work int) {
	t.remainingWork -= work
	if t.remainingWork < 0 {
		t.suspend(struct{}{})
	}
}
