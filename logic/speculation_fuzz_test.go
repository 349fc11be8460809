package logic_test

import (
	"context"
	"crypto/sha256"
	"strings"
	"testing"
	"time"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/speculation"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// newHostWithRequests returns a host with random blocks and a RAM, whose requests get no reply.
func newHostWithRequests(t testing.TB) *host {
	h := newHost(t, withWorkers)
	g := newRandomBuilder(0)
	h.respond = func(*speculation.Request) map[int]*speculation.Trajectory { return nil }
	h.startCircuit(circuit.Harness(g.randomMemory(world.RAM), circuitOrigin(1)), 2, 5)
	h.runUntilRequested(1)
	g.slowClocks = true
	g.wires = 0.6
	blocks := g.randomBatch(model{}, int(g.box.Volume()))
	h.applyBatch(blocks)
	h.setSpeed(blocks, 5)
	h.runUntilRequested(2)
	return h
}

func encodeRequest(ctx context.Context, q *speculation.Request) (request []byte) {
	_, _ = speculation.SimulateRemote(
		ctx,
		q,
		func(_ context.Context, sent []byte) ([]byte, error) { request = sent; return nil, context.Canceled },
	)
	return request
}

// shortenRequest returns request for so few ticks that thousands of variants of it can be simulated.
func shortenRequest(request *speculation.Request) *speculation.Request {
	short := *request
	short.Ticks = 6
	short.KeyframeInterval = 2
	return &short
}

// rehashRequest gives a request the hash of the wiring that it holds, so that damage to that gets past the check.
func rehashRequest(request []byte) []byte {
	const idAt = 4
	r := codec.NewReader(request)
	_, _, _, _, _ = r.Take(idAt+sha256.Size), r.Uint64(), r.Uint64(), r.Uint64(), r.Bytes()
	if id := sha256.Sum256(r.Bytes()); r.Err() == nil {
		request = append(append(request[:idAt:idAt], id[:]...), request[idAt+sha256.Size:]...)
	}
	return request
}

// corruptedVariants yields some bytes with each of them changed in a few ways, and cut short at each.
func corruptedVariants(whole []byte) func(func([]byte) bool) {
	return func(yield func([]byte) bool) {
		for at, b := range whole {
			for _, b := range []byte{b + 1, b ^ 0x40, 0xff} {
				if !yield(append(append(whole[:at:at], b), whole[at+1:]...)) {
					return
				}
			}
			if !yield(whole[:at]) {
				return
			}
		}
	}
}

func simulateUntrusted(t testing.TB, request []byte) error {
	ctx, cancel := context.WithTimeout(t.Context(), 50*time.Millisecond)
	defer cancel()
	reply, err := simulator.Simulate(ctx, rehashRequest(request))
	if len(reply) > speculation.MaxReplyBytes || (reply == nil) == (err == nil) {
		t.Fatalf("the reply has %d bytes, and the error is %v", len(reply), err)
	}
	return err
}

func FuzzSimulate(f *testing.F) {
	for _, request := range newHostWithRequests(f).requests {
		f.Add(encodeRequest(f.Context(), shortenRequest(request)))
	}
	f.Fuzz(func(t *testing.T, request []byte) { _ = simulateUntrusted(t, request) })
}

func TestSimulatorHandlesCorruptRequests(t *testing.T) {
	refused, run := 0, 0
	for _, request := range newHostWithRequests(t).requests {
		for request := range corruptedVariants(encodeRequest(t.Context(), shortenRequest(request))) {
			if simulateUntrusted(t, request) != nil {
				refused++
			} else {
				run++
			}
		}
	}
	if refused < 500 || run < 100 {
		t.Errorf("%d were refused and %d run", refused, run)
	}
}

// FuzzStretch replays any trajectory that decodes, as from a faulty worker whose checksum is correct.
func FuzzStretch(f *testing.F) {
	for i, request := range newHostWithRequests(f).requests {
		data, err := request.Simulate(f.Context(), nil)
		must(f, err)
		f.Add(uint(i), data)
		for at := range min(len(data), 40) {
			f.Add(uint(i), append(append(data[:at:at], data[at]^0x87), data[at+1:]...))
		}
	}
	requests := newHostWithRequests(f).requests
	f.Fuzz(func(t *testing.T, i uint, data []byte) {
		i %= uint(len(requests))
		trajectory, err := requests[i].DecodeTrajectory(data)
		if err != nil {
			return
		}
		h := newHostWithRequests(t)
		h.scheduledReplies[h.stepCount] = []speculation.Reply{{Request: h.requests[i], Trajectory: trajectory}}
		for ticks := range 6 {
			h.nextInputs.Checkpoint = true
			if point := h.step(ticks, logic.Unlimited).Checkpoint; point != nil {
				point.Signals.Finish()
			}
			h.Hash()
		}
	})
}

func TestSimulateRemoteSendsLargeCircuitOnce(t *testing.T) {
	h := newHost(t, speculation.Config{Workers: true})
	var sizes []int
	h.respond = func(request *speculation.Request) map[int]*speculation.Trajectory {
		trajectory, err := speculation.SimulateRemote(
			t.Context(),
			request,
			func(ctx context.Context, request []byte) ([]byte, error) {
				sizes = append(sizes, len(request))
				return simulator.Simulate(ctx, request)
			},
		)
		must(t, err)
		return map[int]*speculation.Trajectory{0: trajectory}
	}
	h.startCircuit(circuit.Harness(newScramblerChip(t, 77, 1000), circuitOrigin(0)), 1, 2)
	h.runUntilRequested(5)
	total := 0
	for _, size := range sizes {
		total += size
	}
	if whole := len(h.requests[0].Circuit.Bytes()); len(h.requests) < 5 || total > 3*whole/2 {
		t.Errorf("a circuit of %d bytes took requests of %v", whole, sizes)
	}
}

func TestSimulatorEnforcesRequestLimits(t *testing.T) {
	request := *newHostWithRequests(t).requests[0]
	otherVersion := encodeRequest(t.Context(), &request)
	otherVersion[3]++
	request.Ticks = speculation.MaxTrajectoryTicks + 1
	for expected, request := range map[string][]byte{
		"at most 16 MiB":   make([]byte, speculation.MaxRequestBytes+1),
		"not a request":    nil,
		"the same release": otherVersion,
		"1048576 ticks":    encodeRequest(t.Context(), &request),
	} {
		if _, err := simulator.Simulate(t.Context(), request); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that says %q", err, expected)
		}
	}
}
