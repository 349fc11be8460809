package speculation

import (
	"errors"
	"slices"
)

// The bounds on pending requests. Durations are in runs.
const (
	// localWindow bounds those for this machine. The bound for workers grows from initialWindow to maxWindow.
	localWindow   = 4
	initialWindow = 4
	maxWindow     = 128
	// A latency above overloadLatency shows that the workers are overloaded. After requestTimeout a request is lost.
	overloadLatency = 40
	requestTimeout  = 240
	// After a failure, nothing is sent to the workers for minFailureBackoff, which doubles up to maxFailureBackoff.
	minFailureBackoff = 4
	maxFailureBackoff = 64
	// A circuit that a worker rejects is not sent for minRejectionBackoff, which doubles up to maxRejectionBackoff.
	minRejectionBackoff = 100
	maxRejectionBackoff = 12_000
	// throttleCooldown is the time after a throttled request during which the window does not grow.
	throttleCooldown = 40
)

// dispatcher limits the pending requests to as many as the workers answer promptly.
type dispatcher struct {
	runCount int
	// pending is in the order of issue.
	pending []*pendingRequest
	// localCount and remoteCount count the pending requests, and window bounds remoteCount.
	localCount, remoteCount, window int
	// latency is that of the last reply from a worker.
	latency int
	// failureBackoff is 0 unless the workers are failing. No request is sent to them before resumeRun.
	failureBackoff, resumeRun int
	// A failure counts only if its request was issued in firstCountedRun or later.
	firstCountedRun int
	// growRun is the first run in which window may grow again.
	growRun int
}

// pendingRequest is an issued request and, once done is set, its outcome.
type pendingRequest struct {
	request  *Request
	circuit  *circuitEntry
	issueRun int
	// subscriberCount counts the constructs that wait for the reply.
	subscriberCount int

	done       bool
	latency    int
	trajectory *Trajectory
}

func (d *dispatcher) canSendLocal() bool { return d.localCount < localWindow }

func (d *dispatcher) canSendRemote() bool {
	return d.remoteCount < d.window && d.runCount >= d.resumeRun
}

func (d *dispatcher) isFailing() bool { return d.failureBackoff > 0 }

func (d *dispatcher) counterFor(request *Request) *int {
	if request.Remote {
		return &d.remoteCount
	}
	return &d.localCount
}

func (d *dispatcher) addRequest(request *Request, circuit *circuitEntry) *pendingRequest {
	pending := &pendingRequest{request: request, circuit: circuit, issueRun: d.runCount}
	d.pending = append(d.pending, pending)
	circuit.pending = append(circuit.pending, pending)
	*d.counterFor(request)++
	return pending
}

// findRequest returns the entry of request, or nil if request is not pending.
func (d *dispatcher) findRequest(request *Request) *pendingRequest {
	for _, pending := range d.pending {
		if pending.request == request {
			return pending
		}
	}
	return nil
}

// completeRequest ends pending. If it has failed, trajectory is nil and err is the cause, or nil if that is unknown.
func (d *dispatcher) completeRequest(pending *pendingRequest, trajectory *Trajectory, err error) {
	isSame := func(other *pendingRequest) bool { return other == pending }
	d.pending = slices.DeleteFunc(d.pending, isSame)
	pending.circuit.pending = slices.DeleteFunc(pending.circuit.pending, isSame)
	*d.counterFor(pending.request)--
	pending.done = true
	pending.trajectory = trajectory
	switch {
	case trajectory != nil:
		pending.latency = d.runCount - pending.issueRun + 1
		if pending.request.Remote {
			d.recordRemoteSuccess(pending)
		}
	case errors.Is(err, ErrRejected):
		// Requests for one circuit that were pending together count as one rejection.
		if circuit := pending.circuit; d.runCount >= circuit.retryRun {
			circuit.rejectionBackoff = min(max(2*circuit.rejectionBackoff, minRejectionBackoff), maxRejectionBackoff)
			circuit.retryRun = d.runCount + circuit.rejectionBackoff
		}
	case errors.Is(err, ErrThrottled):
		// The requests that are still pending are an upper bound on what the workers accept.
		d.window = max(min(d.window-1, d.remoteCount), 1)
		d.growRun = d.runCount + throttleCooldown
	case pending.request.Remote && pending.issueRun >= d.firstCountedRun:
		// Requests that were pending together fail together, and count as one failure.
		d.failureBackoff = min(max(2*d.failureBackoff, minFailureBackoff), maxFailureBackoff)
		d.window = max(d.window/2, 1)
		d.firstCountedRun = d.runCount + 1
		d.resumeRun = d.runCount + d.failureBackoff
	}
}

func (d *dispatcher) recordRemoteSuccess(pending *pendingRequest) {
	pending.circuit.rejectionBackoff = 0
	d.latency = pending.latency
	d.failureBackoff = 0
	d.resumeRun = 0
	if pending.latency > overloadLatency {
		d.window = max(d.window-1, 1)
	} else if 2*(d.remoteCount+1) >= d.window && d.runCount >= d.growRun {
		d.window = min(d.window+1, maxWindow)
	}
}

// beginRun counts a run, and fails the requests that have timed out.
func (d *dispatcher) beginRun() {
	d.runCount++
	for len(d.pending) > 0 && d.runCount-d.pending[0].issueRun > requestTimeout {
		d.completeRequest(d.pending[0], nil, nil)
	}
}
