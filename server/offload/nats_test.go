package offload_test

import (
	"context"
	"errors"
	"sync"
	"testing"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"
	"github.com/nats-io/nats.go"

	"gatecraft/logic/speculation"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server/offload"
)

// startNATSWorker returns the worker's connection, closing which is as good as killing it.
func startNATSWorker(t *testing.T, url string, w offload.Worker) *nats.Conn {
	conn := brokertest.Connect(t, url)
	wait, err := w.JoinNATS(t.Context(), conn)
	requireNoError(t, err)
	t.Cleanup(wait)
	return conn
}

// newBlockingWorker returns a worker that signals when it starts a request and when it gives that up, and never
// finishes.
func newBlockingWorker() (w offload.Worker, started, stopped chan struct{}) {
	started = make(chan struct{}, 100)
	stopped = make(chan struct{}, 100)
	return newWorker(func(ctx context.Context, _ []byte) ([]byte, error) {
		started <- struct{}{}
		<-ctx.Done()
		stopped <- struct{}{}
		return nil, ctx.Err()
	}), started, stopped
}

func startCall(ctx context.Context, caller offload.Caller) <-chan error {
	ended := make(chan error, 1)
	go func() {
		_, err := caller.Call(ctx, newRequest(8, 8))
		ended <- err
	}()
	return ended
}

func TestNATSRoundTripsEverySize(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	startNATSWorker(t, b.URL(), newWorker(simulateFake))
	startNATSWorker(t, b.URL(), newWorker(simulateFake))
	requireAllSizesRoundTrip(t, dialWorkers(t, b.URL()), speculation.MaxRequestBytes)
}

func TestNATSSupportsPasswordAndLowMaxPayload(t *testing.T) {
	t.Parallel()
	const limit = 4096
	s, err := natsd.NewServer(
		&natsd.Options{
			Host:       "127.0.0.1",
			Port:       natsd.RANDOM_PORT,
			NoSigs:     true,
			MaxPayload: limit,
			Username:   "me",
			Password:   "a/b",
		},
	)
	requireNoError(t, err)
	s.Start()
	t.Cleanup(s.Shutdown)
	if !s.ReadyForConnections(time.Minute) {
		t.Fatal("the NATS server did not start")
	}
	url := "nats://me:a%2Fb@" + s.Addr().String()
	startNATSWorker(t, url, newWorker(simulateFake))
	caller := dialWorkers(t, url)
	for size := limit - 130; size < limit+2; size++ {
		requireRoundTrip(t, caller, size, 2*size)
	}
}

func TestNATSRoutesAroundBusyWorker(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	caller := dialWorkers(t, b.URL())
	w, started, _ := newBlockingWorker()
	startNATSWorker(t, b.URL(), w)
	startCall(t.Context(), caller)
	<-started
	var calls sync.WaitGroup
	for range 10 {
		calls.Go(func() { requireRoundTrip(t, caller, 8, 8) })
	}
	startNATSWorker(t, b.URL(), newWorker(simulateFake))
	calls.Wait()
	if len(started) > 0 {
		t.Error("a worker with one slot took two requests")
	}
}

func TestNATSDetectsPeerLoss(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	caller := dialWorkers(t, b.URL())
	if err := <-startCall(t.Context(), caller); !errors.Is(err, offload.ErrNoWorkers) {
		t.Errorf("with no workers: %v", err)
	}
	w, started, stopped := newBlockingWorker()
	conn := startNATSWorker(t, b.URL(), w)
	ctx, cancel := context.WithCancel(t.Context())
	ended := startCall(ctx, caller)
	<-started
	cancel()
	<-stopped
	requireError(t, <-ended, "canceled")

	ended = startCall(t.Context(), caller)
	<-started
	conn.Close()
	requireError(t, <-ended, "has gone")
}

func TestNATSWaitsForBroker(t *testing.T) {
	t.Parallel()
	b := brokertest.Start(t)
	requireNoError(t, b.Close())
	caller := dialWorkers(t, b.URL())
	startNATSWorker(t, b.URL(), newWorker(simulateFake))
	requireError(t, <-startCall(t.Context(), caller), "not connected")
	b.Restart(t)
	brokertest.WaitUntil(t, func() error { return <-startCall(t.Context(), caller) })
}
