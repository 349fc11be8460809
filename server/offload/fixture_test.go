package offload_test

import (
	"bytes"
	"context"
	"encoding/binary"
	"errors"
	"log/slog"
	"math/rand/v2"
	"os"
	"strings"
	"sync"
	"testing"

	"gatecraft/logic/speculation"
	"gatecraft/server/offload"
)

const token = "a-token-that-is-long-enough"

var discardLogger = slog.New(slog.DiscardHandler)

// TestMain lets the Lambda emulator run this program as its function.
func TestMain(m *testing.M) {
	if os.Getenv(offload.LambdaVariable) != "" && os.Getenv(runLambdaFunction) != "" {
		newWorker(simulateFake).RunLambda(context.Background(), token)
	}
	os.Exit(m.Run())
}

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func requireError(t *testing.T, err error, expected string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), expected) || strings.Contains(err.Error(), token) {
		t.Errorf("got %v, expected an error that says %q", err, expected)
	}
}

// requireRejection requires an error that affects only its own request and contains expectedText.
func requireRejection(t *testing.T, err error, expectedText string) {
	t.Helper()
	requireError(t, err, expectedText)
	if !errors.Is(err, speculation.ErrRejected) {
		t.Errorf("error %q does not wrap speculation.ErrRejected", err)
	}
}

func newWorker(simulate func(context.Context, []byte) ([]byte, error)) offload.Worker {
	return offload.Worker{Simulate: simulate, Slots: 1, Log: discardLogger}
}

// simulateFake stands in for a simulation where sizes matter: it repeats a request up to the size that the request
// starts with.
func simulateFake(_ context.Context, request []byte) ([]byte, error) {
	if len(request) < 4 {
		return nil, errors.New("too short to simulate")
	}
	size := int(binary.BigEndian.Uint32(request))
	reply := bytes.Repeat(request, size/len(request)+1)[:size]
	if size > 0 {
		reply[0] = request[len(request)-1]
	}
	return reply, nil
}

func newRequest(size, replySize int) []byte {
	data := make([]byte, size)
	_, _ = rand.NewChaCha8([32]byte{byte(size), byte(replySize)}).Read(data)
	binary.BigEndian.PutUint32(data, uint32(replySize))
	return data
}

func dialWorkers(t *testing.T, url string) offload.Caller {
	t.Helper()
	caller, err := offload.Dial(url, discardLogger)
	requireNoError(t, err)
	t.Cleanup(caller.Close)
	return caller
}

func requireRoundTrip(t *testing.T, caller offload.Caller, size, replySize int) {
	t.Helper()
	asked := newRequest(size, replySize)
	expected, _ := simulateFake(t.Context(), asked)
	if actual, err := caller.Call(t.Context(), asked); err != nil || !bytes.Equal(actual, expected) {
		t.Errorf("a request of %d bytes got %d bytes (%v), and not its reply of %d", size, len(actual), err, replySize)
	}
}

// requireAllSizesRoundTrip is what every way to a worker must do.
func requireAllSizesRoundTrip(t *testing.T, caller offload.Caller, largestRequest int) {
	t.Helper()
	requireRoundTrip(t, caller, 4, 0)
	requireRoundTrip(t, caller, largestRequest, 10)
	requireRoundTrip(t, caller, 1001, speculation.MaxReplyBytes)
	var calls sync.WaitGroup
	for i := range 20 {
		calls.Go(func() { requireRoundTrip(t, caller, 100+i, 1000*i) })
	}
	calls.Wait()
	_, err := caller.Call(t.Context(), []byte{1})
	requireRejection(t, err, "too short to simulate")
	_, err = caller.Call(t.Context(), make([]byte, speculation.MaxRequestBytes+1))
	requireRejection(t, err, "request is over the limit")
	_, err = caller.Call(t.Context(), newRequest(1001, speculation.MaxReplyBytes+1))
	requireRejection(t, err, "reply is over the limit")
}
