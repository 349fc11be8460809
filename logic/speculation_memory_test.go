package logic_test

import (
	"context"
	"runtime"
	"strings"
	"sync"
	"testing"

	"gatecraft/logic/speculation"
)

// newDistinctRequests returns a request for each of n constructs whose circuits are too large to go with every request.
func newDistinctRequests(t *testing.T, n int) []*speculation.Request {
	h := newHost(t, speculation.Config{Workers: true})
	h.respond = func(*speculation.Request) map[int]*speculation.Trajectory { return nil }
	h.startCircuits(n, distinctScramblers(t, 1000), 1, 2)
	h.runUntilRequested(n)
	if len(h.requests) != n {
		t.Fatalf("there are %d requests", len(h.requests))
	}
	return h.requests
}

// decodeAndMeasure decodes the circuit of request, and returns it with the estimate of its memory.
func decodeAndMeasure(t *testing.T, request *speculation.Request) (circuit *speculation.CanonicalCircuit, bytes int) {
	circuit, err := speculation.DecodeCircuit(
		request.Circuit.Bytes(),
		func(estimate int) error { bytes = estimate; return nil },
	)
	must(t, err)
	return circuit, bytes
}

func TestDecodeCircuitEstimatesMemory(t *testing.T) {
	live := func() int {
		var m runtime.MemStats
		runtime.GC()
		runtime.GC()
		runtime.ReadMemStats(&m)
		return int(m.HeapAlloc)
	}
	request := *newDistinctRequests(t, 1)[0]
	first, estimate := decodeAndMeasure(t, &request)
	circuits := []*speculation.CanonicalCircuit{first}
	before := live()
	const more = 8
	for range more {
		request.Circuit = first
		request.Circuit, _ = decodeAndMeasure(t, &request)
		_, err := speculation.SimulateLocal(t.Context(), &request)
		must(t, err)
		circuits = append(circuits, request.Circuit)
	}
	if actual := (live() - before) / more; actual > estimate*3/2 {
		t.Errorf("a circuit with an estimate of %d bytes takes %d", estimate, actual)
	}
	runtime.KeepAlive(circuits)
}

func TestSimulatorRetainsCircuitsWithinLimit(t *testing.T) {
	requests := newDistinctRequests(t, 4)
	_, bytes := decodeAndMeasure(t, requests[0])
	worker := speculation.NewSimulator(bytes * 7 / 2)
	sent := 0
	const rounds = 6
	for range rounds {
		for _, request := range requests {
			_, err := speculation.SimulateRemote(
				t.Context(),
				request,
				func(ctx context.Context, request []byte) ([]byte, error) {
					sent++
					return worker.Simulate(ctx, request)
				},
			)
			must(t, err)
		}
	}
	if shortened := rounds * len(requests); sent-shortened <= len(requests) || sent-shortened > shortened/2 {
		t.Errorf("with room for 3 of 4 circuits, %d requests needed %d of them sent", shortened, sent-shortened)
	}
}

func TestSimulatorWaitsForMemory(t *testing.T) {
	requests := newDistinctRequests(t, 4)
	_, bytes := decodeAndMeasure(t, requests[0])
	worker := speculation.NewSimulator(bytes * 3 / 2)
	var all sync.WaitGroup
	for i := range 3 * len(requests) {
		all.Go(func() {
			if _, err := speculation.SimulateRemote(t.Context(), requests[i%len(requests)], worker.Simulate); err != nil {
				t.Error(err)
			}
		})
	}
	all.Wait()
	_, err := speculation.SimulateRemote(t.Context(), requests[0], speculation.NewSimulator(bytes/2).Simulate)
	if err == nil || !strings.Contains(err.Error(), "--memory") {
		t.Errorf("a circuit that cannot fit gives %v", err)
	}
}

func TestTrajectoryCacheEvictsConsumedTrajectories(t *testing.T) {
	const limit = 1 << 20
	h := newHost(t, speculation.Config{Cache: true, Workers: true, CacheBytes: limit})
	h.startCircuits(1, distinctScramblers(t, 800), 1, 3)
	h.runSteps(2000)
	if h.total.CacheBytes > limit/2 || h.total.Replayed < 1500*64 {
		t.Errorf("%d ticks took %d bytes at once", h.total.Replayed, h.total.CacheBytes)
	}
}
