package task_test

import (
	"context"
	"slices"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/client/task"
)

func TestPollCallsCallbacksOfCompletedTasks(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := task.NewRunner()
		defer runner.Close()
		release := make(chan struct{})
		callCount := 0
		runner.RunInBackground(func(context.Context) func() {
			<-release
			return func() { callCount++ }
		})
		isBusy := runner.Poll()
		close(release)
		synctest.Wait()
		if !isBusy || callCount != 0 {
			t.Errorf("busy %v and %d callbacks before completion was polled, expected true and 0", isBusy, callCount)
		}
		isBusy = runner.Poll()
		if isBusy || callCount != 1 {
			t.Errorf("busy %v and %d callbacks, expected false and 1", isBusy, callCount)
		}
	})
}

func TestRunSeriallyKeepsOrder(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		runner := task.NewRunner()
		defer runner.Close()
		var workOrder, callbackOrder []int
		for i := range 3 {
			runner.RunSerially(func(context.Context) func() {
				time.Sleep(time.Duration(3-i) * time.Second)
				workOrder = append(workOrder, i)
				return func() { callbackOrder = append(callbackOrder, i) }
			})
		}
		for runner.Poll() {
			time.Sleep(time.Second)
		}
		if expected := []int{0, 1, 2}; !slices.Equal(workOrder, expected) || !slices.Equal(callbackOrder, expected) {
			t.Errorf("work ran in order %v and callbacks in %v, expected %v", workOrder, callbackOrder, expected)
		}
	})
}

// synctest.Test also fails if a goroutine stays blocked.
func TestCloseCancelsTasksWithoutPolling(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const taskCount = 200
		runner := task.NewRunner()
		canceled := make(chan struct{}, taskCount)
		for range taskCount {
			runner.RunSerially(func(ctx context.Context) func() {
				canceled <- <-ctx.Done()
				return func() {}
			})
		}
		runner.Close()
		synctest.Wait()
		if len(canceled) != taskCount {
			t.Errorf("%d tasks were canceled, expected %d", len(canceled), taskCount)
		}
	})
}
