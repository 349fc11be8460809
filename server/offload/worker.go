package offload

import (
	"context"
	"fmt"
	"log/slog"

	"gatecraft/logic/speculation"
)

// maxWaiting is how many offers or HTTP requests may wait for a slot in one worker. More are rejected.
const maxWaiting = 1024

// Worker answers requests. All its fields are required.
type Worker struct {
	// Simulate is [speculation.Simulator.Simulate].
	Simulate func(ctx context.Context, request []byte) ([]byte, error)
	// Slots is how many requests it holds at once. It fetches no other until one of them is done.
	Slots int
	Log   *slog.Logger
}

// simulate returns a [rejectionError] if the request itself caused a failure, and not a timeout or a shutdown.
func (w Worker) simulate(ctx context.Context, request []byte) ([]byte, error) {
	ctx, cancel := context.WithTimeout(ctx, CallTimeout)
	defer cancel()
	reply, err := w.Simulate(ctx, request)
	if err != nil && ctx.Err() == nil {
		w.Log.Warn("refused a request", "error", err)
		return nil, rejectionError{err}
	}
	return reply, err
}

// rejectionError marks an error as [speculation.ErrRejected] without changing its text.
type rejectionError struct{ cause error }

func (e rejectionError) Error() string   { return e.cause.Error() }
func (e rejectionError) Unwrap() []error { return []error{e.cause, speculation.ErrRejected} }

// sizeLimit is the maximum size of a request or of a reply.
type sizeLimit struct {
	payloadName string
	maxBytes    int
}

var (
	requestLimit = sizeLimit{"request", speculation.MaxRequestBytes}
	replyLimit   = sizeLimit{"reply", speculation.MaxReplyBytes}
)

func (l sizeLimit) checkSize(size int) error {
	if size < 0 || size > l.maxBytes {
		return rejectionError{fmt.Errorf("the %s is over the limit of %d bytes", l.payloadName, l.maxBytes)}
	}
	return nil
}

// maxRemoteErrorBytes is how much of the other end's error text is repeated.
const maxRemoteErrorBytes = 300

func quoteRemoteError(text []byte) string {
	return fmt.Sprintf("%q", text[:min(len(text), maxRemoteErrorBytes)])
}
