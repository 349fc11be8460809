package cluster

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"time"

	"gatecraft/internal/syncutil"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nats.go/jetstream"
)

const (
	// requestTimeout bounds a short request to JetStream, and writeTimeout a request that carries part of an entry.
	requestTimeout = time.Second
	writeTimeout   = 2 * time.Second
	// replicas is the number of copies that a NATS cluster keeps of the lease and the journal.
	replicas = 3
	// errorCodeNotClustered is JetStream's error for more than one replica on a single NATS server.
	errorCodeNotClustered jetstream.ErrorCode = 10074
	// jetStreamGrace is how long a server without JetStream has to connect to another server that provides it.
	jetStreamGrace = 3 * time.Second
	// waitLogInterval is the time between two log lines about the same wait.
	waitLogInterval = 5 * time.Second
)

// getOrCreate calls find, and then create if the stream or bucket is missing. It retries while JetStream is
// unavailable.
func getOrCreate(
	ctx context.Context,
	l *Link,
	log *slog.Logger,
	find func(context.Context) error,
	create func(ctx context.Context, replicas int) error,
) error {
	try := func() error {
		ctx, cancel := context.WithTimeout(ctx, writeTimeout)
		defer cancel()
		err := find(ctx)
		if errors.Is(err, jetstream.ErrStreamNotFound) || errors.Is(err, jetstream.ErrBucketNotFound) {
			err = create(ctx, replicas)
		}
		if refused, ok := errors.AsType[*jetstream.APIError](err); ok && refused.ErrorCode == errorCodeNotClustered {
			err = create(ctx, 1)
		}
		return err
	}
	// availableAt is the last time at which JetStream was not known to be absent.
	availableAt := time.Now()
	for loggedAt := time.Now(); ; {
		if err := l.checkMaxPayload(); err != nil {
			return err
		}
		err := try()
		if !l.lacksJetStream(err) {
			availableAt = time.Now()
		} else if time.Since(availableAt) > jetStreamGrace {
			err = jetstream.ErrJetStreamNotEnabled
		}
		switch {
		case err == nil:
			return l.checkMaxPayload() // The connection may have been made during the attempt.
		case errors.Is(err, jetstream.ErrJetStreamNotEnabled), errors.Is(err, jetstream.ErrJetStreamNotEnabledForAccount):
			return fmt.Errorf("%w: turn JetStream on in the NATS server, or use \"gatecraft broker\"", err)
		case time.Since(loggedAt) > waitLogInterval:
			log.Warn("waiting for a NATS server with JetStream", "connected", l.conn.IsConnected(), "reason", err)
			loggedAt = time.Now()
		}
		if !syncutil.Sleep(ctx, retryDelay) {
			return ctx.Err()
		}
	}
}

// lacksJetStream reports whether a JetStream request failed with requestErr because the connected server has no
// JetStream. A server that has it also gives [nats.ErrNoResponders] while it starts.
func (l *Link) lacksJetStream(requestErr error) bool {
	enabled, _ := l.conn.ConnectedServerJetStream()
	return errors.Is(requestErr, nats.ErrNoResponders) && !enabled && l.conn.IsConnected()
}
