package transport

import (
	"context"
	"errors"
	"slices"
	"time"

	"gatecraft/net/protocol"
)

// DialResult is an established connection, with the address and the fingerprint of its server.
type DialResult struct {
	Conn        Conn
	Address     string
	Fingerprint string
}

// DialAny dials link at each of addresses, which must not be empty, and returns the first connection. It starts on
// the next address after a failure or after headStart. If all fail, it returns the first error. [ErrWrongServer] is
// returned only if there is no other error, since another world may have taken the address of a dead node.
func DialAny(
	ctx context.Context, dialer Dialer, link Link, addresses []string, headStart time.Duration,
) (DialResult, error) {
	attempts := make([]dialAttempt, len(addresses))
	for i, address := range addresses {
		link.Address = address
		attempts[i] = dialAttempt{link, dialer.Dial}
	}
	result, errs := raceDials(ctx, attempts, headStart, func(error) bool { return false })
	if len(errs) == 0 {
		return result, nil
	}
	index := slices.IndexFunc(errs, func(err error) bool { return !errors.Is(err, ErrWrongServer) })
	return DialResult{}, errs[max(index, 0)]
}

// dialAttempt is one way to connect.
type dialAttempt struct {
	link Link
	dial func(context.Context, Link) (conn Conn, fingerprint string, err error)
}

// raceDials starts attempts in order, each after a failure or after the previous one has run for headStart. It returns
// the first connection. If all attempts fail, or one fails with an error for which isFinal is true, it returns the
// errors in order of arrival. Before it returns it cancels the other attempts, and closes their connections.
func raceDials(
	ctx context.Context, attempts []dialAttempt, headStart time.Duration, isFinal func(error) bool,
) (DialResult, []error) {
	type outcome struct {
		DialResult
		err error
	}
	ctx, cancel := context.WithCancel(ctx)
	outcomes := make(chan outcome, len(attempts))
	runningCount := 0
	defer func() {
		cancel()
		for range runningCount {
			if late := <-outcomes; late.err == nil {
				late.Conn.Close(protocol.Left, "")
			}
		}
	}()
	var errs []error
	for len(attempts) > 0 || runningCount > 0 {
		var startNext <-chan time.Time
		if len(attempts) > 0 {
			attempt := attempts[0]
			attempts = attempts[1:]
			startNext = time.After(headStart)
			runningCount++
			go func() {
				conn, fingerprint, err := attempt.dial(ctx, attempt.link)
				outcomes <- outcome{DialResult{conn, attempt.link.Address, fingerprint}, err}
			}()
		}
		select {
		case <-startNext:
		case finished := <-outcomes:
			runningCount--
			if finished.err == nil {
				return finished.DialResult, nil
			}
			errs = append(errs, finished.err)
			if isFinal(finished.err) {
				return DialResult{}, errs
			}
		}
	}
	return DialResult{}, errs
}
