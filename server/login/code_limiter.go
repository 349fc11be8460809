package login

import (
	"context"
	"maps"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
)

const (
	// FailureBurst is the number of wrong codes that one address may send without a delay.
	FailureBurst = 30
	// failuresPerSecond is the rate at which that allowance refills.
	failuresPerSecond = 0.2
	// FailureDelay is how long each attempt from an address waits after that. A right code waits too, so that the
	// delay reveals nothing.
	FailureDelay = 2 * time.Second
	// maxDelayedAttempts limits the attempts that wait for one address. It exceeds a class, which may share one.
	maxDelayedAttempts = 512
	// maxTrackedAddresses limits the addresses with failures. While there are that many, all others are delayed too.
	maxTrackedAddresses = 1 << 14
	// sweepInterval is the minimum time between two removals of the addresses whose allowance is full again.
	sweepInterval = time.Minute
)

var errTooManyAttempts = &protocol.CloseError{
	Reason: protocol.Failed,
	Text:   "too many codes are being tried from your network: try again in a moment",
}

// codeLimiter slows brute-force attacks on codes without locking any address out. It is safe for concurrent use.
type codeLimiter struct {
	mu        sync.Mutex
	byAddress map[string]*addressState
	sweptAt   time.Time
}

type addressState struct {
	allowance    *rate.Limiter
	delayedCount int
}

// waitForTurn blocks until a code from address may be checked, or returns a refusal if too many attempts wait.
func (l *codeLimiter) waitForTurn(ctx context.Context, address string) *protocol.CloseError {
	l.mu.Lock()
	defer l.mu.Unlock()
	state := l.byAddress[address]
	switch {
	case state == nil && len(l.byAddress) >= maxTrackedAddresses:
		state = &addressState{}
	case state == nil || state.allowance.Tokens() >= 1:
		return nil
	case state.delayedCount >= maxDelayedAttempts:
		return errTooManyAttempts
	}
	state.delayedCount++
	l.mu.Unlock()
	syncutil.Sleep(ctx, FailureDelay)
	l.mu.Lock()
	state.delayedCount--
	return nil
}

// recordFailure counts a wrong code from address.
func (l *codeLimiter) recordFailure(address string) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.byAddress == nil {
		l.byAddress = map[string]*addressState{}
	}
	if time.Since(l.sweptAt) > sweepInterval {
		maps.DeleteFunc(l.byAddress, func(_ string, state *addressState) bool {
			return state.allowance.Tokens() >= FailureBurst
		})
		l.sweptAt = time.Now()
	}
	if l.byAddress[address] == nil && len(l.byAddress) < maxTrackedAddresses {
		l.byAddress[address] = &addressState{allowance: rate.NewLimiter(failuresPerSecond, FailureBurst)}
	}
	// The allowance may go negative by one burst, which keeps the delay in force while the failures continue.
	if state := l.byAddress[address]; state != nil && state.allowance.Tokens() > -FailureBurst {
		state.allowance.Reserve()
	}
}
