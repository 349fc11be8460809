package logic_test

import (
	"testing"

	"gatecraft/logic/speculation"
)

// offloadedScramblerBits makes a scrambler at speed 2 worth offloading even in machine code. A chip moves there at a
// time that depends on a background goroutine, and then takes a fraction of the work.
const offloadedScramblerBits = 800

// failRequest schedules a failed reply to request, with the given cause, for the next step.
func (h *host) failRequest(request *speculation.Request, cause error) {
	h.scheduledReplies[h.stepCount] = append(
		h.scheduledReplies[h.stepCount],
		speculation.Reply{Request: request, Err: cause},
	)
}

// The workers reject every construct but the first few that they see, as Lambda does with large ones.
func TestDispatcherOffloadsOtherConstructsAfterRejection(t *testing.T) {
	const constructCount, acceptedCount, stepCount = 8, 2, 400
	h := newHost(t, speculation.Config{Workers: true})
	accepted := map[speculation.CircuitID]bool{}
	rejectionCounts := map[speculation.CircuitID]int{}
	h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
		id := request.Circuit.ID
		if len(accepted) < acceptedCount {
			accepted[id] = true
		}
		if accepted[id] {
			return map[int]*speculation.Trajectory{2: h.simulateRequest(request)}
		}
		rejectionCounts[id]++
		h.failRequest(request, speculation.ErrRejected)
		return nil
	}
	h.startCircuits(constructCount, distinctScramblers(t, offloadedScramblerBits), 1, 2)
	h.runSteps(60)
	for step := range stepCount {
		if actual := h.runSteps(1).Speculation.Constructs; actual != acceptedCount {
			t.Fatalf("step %d replays %d constructs, expected %d", step, actual, acceptedCount)
		}
	}
	if len(rejectionCounts) != constructCount-acceptedCount {
		t.Errorf("%d constructs were rejected, expected %d", len(rejectionCounts), constructCount-acceptedCount)
	}
	for _, count := range rejectionCounts {
		// The retries come after at least 100 and 300 steps.
		if count < 2 || count > 3 {
			t.Errorf("a rejected construct was sent %d times, expected 2 or 3", count)
		}
	}
}

// The workers throttle every request beyond a concurrency limit, as a Lambda function with reserved concurrency does.
func TestDispatcherAdaptsToConcurrencyLimit(t *testing.T) {
	const constructCount, concurrencyLimit, latency, stepCount = 12, 2, 4, 300
	h := newHost(t, speculation.Config{Workers: true})
	var busyUntil [concurrencyLimit]int
	throttledCount := 0
	h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
		for slot, step := range busyUntil {
			if h.stepCount > step {
				busyUntil[slot] = h.stepCount + latency
				return map[int]*speculation.Trajectory{latency: h.simulateRequest(request)}
			}
		}
		throttledCount++
		h.failRequest(request, speculation.ErrThrottled)
		return nil
	}
	h.startCircuits(constructCount, distinctScramblers(t, offloadedScramblerBits), 1, 2)
	if actual := h.runSteps(stepCount).Speculation.Constructs; actual != constructCount {
		t.Errorf("%d constructs are replayed, expected %d", actual, constructCount)
	}
	if throttledCount == 0 || throttledCount > len(h.requests)/4 {
		t.Errorf("%d of %d requests were throttled, expected at most a quarter", throttledCount, len(h.requests))
	}
}

func TestDispatcherPausesOnlyAfterWorkerFailure(t *testing.T) {
	causes := map[error]bool{nil: true, speculation.ErrRejected: false, speculation.ErrThrottled: false}
	for cause, expectPause := range causes {
		h := newHost(t, speculation.Config{Workers: true})
		h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
			h.failRequest(request, cause)
			return nil
		}
		// The constructs start in consecutive steps, so they look up their states in consecutive steps.
		for i := range 8 {
			h.startCircuit(distinctScramblers(t, offloadedScramblerBits)(i), 1, 2)
			h.runSteps(1)
		}
		h.runUntilRequested(1)
		firstCount := len(h.requests)
		h.runSteps(2)
		if paused := len(h.requests) == firstCount; paused != expectPause {
			t.Errorf("after the cause %v, paused is %t, expected %t", cause, paused, expectPause)
		}
	}
}
