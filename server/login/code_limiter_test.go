package login

import (
	"testing"
	"testing/synctest"
	"time"
)

func TestCodeLimiterDelaysOnlyFailingAddress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var limiter codeLimiter
		expectDelay := func(address string, expected time.Duration) {
			t.Helper()
			start := time.Now()
			refusal := limiter.waitForTurn(t.Context(), address)
			if actual := time.Since(start); refusal != nil || actual != expected {
				t.Fatalf("%s waited %v with refusal %v, expected %v and none", address, actual, refusal, expected)
			}
		}
		for range FailureBurst {
			expectDelay("192.0.2.1", 0)
			limiter.recordFailure("192.0.2.1")
		}
		expectDelay("192.0.2.1", FailureDelay)
		expectDelay("192.0.2.2", 0)
		time.Sleep(time.Duration(1/failuresPerSecond) * time.Second)
		expectDelay("192.0.2.1", 0)
	})
}
