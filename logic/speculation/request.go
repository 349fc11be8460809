package speculation

import (
	"context"
	"errors"
	"fmt"
)

// The limits on a trajectory. It ends when it reaches any of them.
const (
	// MaxTrajectoryTicks bounds its ticks.
	MaxTrajectoryTicks = 1 << 20
	// MaxTrajectoryWork bounds [Request.Work]: it is about half a second. Up to twice that is done to reach a keyframe.
	MaxTrajectoryWork = 1 << 27
	// At softTrajectoryBytes it ends at the next keyframe, and at maxTrajectoryBytes at once.
	softTrajectoryBytes = 4 << 20
	maxTrajectoryBytes  = 5 << 20
)

// Request asks for the ticks that follow a state. It is immutable, and any goroutine may use it.
type Request struct {
	Circuit *CanonicalCircuit
	// State is an encoded [kernel.State].
	State []byte
	// Ticks and Work bound the trajectory, and KeyframeInterval is the number of ticks between its keyframes.
	Ticks, KeyframeInterval int
	Work                    int64
	// Remote is set if the request is for a worker, and not for a core of this machine.
	Remote bool
}

// Reply answers a request.
type Reply struct {
	Request *Request
	// Trajectory is nil if the request has failed.
	Trajectory *Trajectory
	// Err is the cause of a failure, or nil if that is unknown. See [ErrRejected] and [ErrThrottled].
	Err error
}

// These causes of a failed remote request show that the workers are reachable, so they do not pause offloading.
var (
	// ErrRejected means that a worker cannot simulate this construct, for example because the request is too large.
	ErrRejected = errors.New("the request was rejected")
	// ErrThrottled means that the workers accept fewer concurrent requests than were sent.
	ErrThrottled = errors.New("the request was throttled")
)

var errTickTooSlow = errors.New("one tick of the construct takes more work than is allowed")

// Simulate appends the encoded trajectory that answers r to data. All fields of r but Circuit may be untrusted.
func (r *Request) Simulate(ctx context.Context, data []byte) ([]byte, error) {
	if r.Ticks < 1 || r.Ticks > MaxTrajectoryTicks || r.KeyframeInterval < 1 || r.Work < 1 || r.Work > MaxTrajectoryWork {
		return nil, fmt.Errorf("a request may ask for 1 to %d ticks and 1 to %d gate evaluations",
			MaxTrajectoryTicks, MaxTrajectoryWork)
	}
	state, err := r.Circuit.decoder.Decode(r.State)
	if err != nil {
		return nil, err
	}
	recorder := newRecorder(r, state)
	defer recorder.close()
	for !recorder.isDone() {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		recorder.recordTick()
	}
	if recorder.tickCount == 0 && !recorder.settles {
		return nil, errTickTooSlow
	}
	return recorder.appendTrajectory(data), nil
}
