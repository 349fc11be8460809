package syncutil_test

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/internal/syncutil"
)

func TestSleepEndsWithDurationOrContext(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), 3*time.Second)
		defer cancel()
		start := time.Now()
		if !syncutil.Sleep(ctx, 2*time.Second) || time.Since(start) != 2*time.Second {
			t.Errorf("the first sleep ended after %v, expected true after 2s", time.Since(start))
		}
		if syncutil.Sleep(ctx, 2*time.Second) || time.Since(start) != 3*time.Second {
			t.Errorf("the second sleep ended after %v, expected false after 3s", time.Since(start))
		}
	})
}

func TestNotifyCoalescesWithoutBlocking(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithTimeout(t.Context(), time.Second)
		defer cancel()
		signal := make(chan struct{}, 1)
		syncutil.Notify(signal)
		syncutil.Notify(signal)
		if !syncutil.WaitForSignal(ctx, signal) {
			t.Error("the first wait missed the notification")
		}
		if syncutil.WaitForSignal(ctx, signal) {
			t.Error("the second wait returned true, expected both notifications to count as one")
		}
	})
}
