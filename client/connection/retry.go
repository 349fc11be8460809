package connection

import (
	"context"
	"errors"
	"math/rand/v2"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// isRetryable reports whether a first connection that failed with err should be tried again.
func isRetryable(err error) bool {
	if closeErr, ok := errors.AsType[*protocol.CloseError](err); ok {
		return closeErr.Reason == protocol.Failed || closeErr.Reason == protocol.Moved
	}
	return errors.Is(err, transport.ErrBusy)
}

// isPermanent reports whether resuming after err would fail in the same way.
func isPermanent(err error) bool {
	closeErr, ok := errors.AsType[*protocol.CloseError](err)
	if !ok {
		return errors.Is(err, protocol.ErrMalformed) || errors.Is(err, transport.ErrWrongServer)
	}
	switch closeErr.Reason {
	case protocol.Stalled, protocol.Failed, protocol.Full, protocol.Moved:
		return false
	default:
		return true
	}
}

// getRedirects returns the nodes that err redirects the client to, best first, or nil.
func getRedirects(err error) []string {
	if closeErr, ok := errors.AsType[*protocol.CloseError](err); ok && closeErr.Reason == protocol.Moved {
		return closeErr.Nodes
	}
	return nil
}

// sleepWithJitter waits for a random time from maxDelay/2 to maxDelay, so that clients that failed together do not
// retry together. It returns the cause of ctx if that ends first.
func sleepWithJitter(ctx context.Context, maxDelay time.Duration) error {
	if !syncutil.Sleep(ctx, maxDelay/2+rand.N(maxDelay/2)) {
		return context.Cause(ctx)
	}
	return nil
}
