package server_test

import (
	"context"
	"errors"
	"sync/atomic"
	"testing"

	"gatecraft/assets"
	"gatecraft/client"
	"gatecraft/logic/circuit"
	"gatecraft/logic/speculation"
	"gatecraft/server"
	"gatecraft/world"
)

// runComputer builds the example CPU with a clock, at 256 times the normal speed, and returns where the clock is.
func (r *fixture) runComputer(c *client.Client) (clock world.Pos) {
	text, err := assets.Example("cpu")
	r.must(err)
	b, err := circuit.ParseBlueprint("cpu", text)
	r.must(err)
	plan, err := b.Batch(world.Pos{Y: 70})
	r.must(err)
	var w world.BatchBuilder
	for pos, block := range plan.Blocks {
		if block.Label == "clock" {
			block = world.Block{Kind: world.Clock, Every: 4}
			clock = pos
		}
		w.Set(pos, block)
	}
	r.must(c.Apply(w.Batch()).Wait(r.ctx))
	r.must(c.Apply(&world.Batch{SpeedChanges: []world.SpeedChange{{Pos: clock, Speed: 4}}}).Wait(r.ctx))
	return clock
}

func (r *fixture) waitForMetrics(names ...string) {
	r.Helper()
	for _, name := range names {
		r.waitUntil(nil, name, func() bool { return r.fetchMetrics()["gatecraft_"+name] > 0 })
	}
}

func TestSpeculationCacheIsOnByDefault(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.joinAsTool()
	clock := r.runComputer(c)
	r.waitForMetrics(
		"ahead_constructs",
		"ahead_saved_work_total",
		"ahead_cache_bytes",
		`logic_seconds_total{where="beside"}`,
	)
	r.must(c.Apply(world.Place(clock, world.Block{})).Wait(r.ctx))
	r.waitForMetrics("ahead_invalidations_total")
}

func TestFailingWorkersDoNotBlockLogic(t *testing.T) {
	t.Parallel()
	var called, hang, hanging atomic.Bool
	r := start(t, server.Config{NoCache: true, Offload: func(ctx context.Context, request []byte) ([]byte, error) {
		switch {
		case !called.Swap(true):
			return nil, errors.New("no worker")
		case !hang.Load():
			return simulator.Simulate(ctx, request)
		default:
			hanging.Store(true)
			<-ctx.Done()
			return nil, ctx.Err()
		}
	}})
	c := r.joinAsTool()
	clock := r.runComputer(c)
	r.waitForMetrics(
		`ahead_failures_total{where="worker"}`,
		`ahead_latency_seconds_count{where="worker"}`,
		"ahead_replayed_ticks_total",
		"offload_sent_bytes_total",
		"offload_received_bytes_total",
	)
	hang.Store(true)
	r.must(c.Apply(&world.Batch{SpeedChanges: []world.SpeedChange{{Pos: clock, Speed: 4, Steps: 1}}}).Wait(r.ctx))
	r.waitUntil(c, "a request that hangs", hanging.Load)
	m := r.fetchMetrics()
	r.waitUntil(
		c,
		"ticks",
		func() bool { return r.fetchMetrics()["gatecraft_logic_work_total"] > m["gatecraft_logic_work_total"] },
	)
	if here := m[`gatecraft_ahead_latency_seconds_count{where="server"}`]; here > 0 {
		t.Errorf("with no cache, %v stretches were simulated on the server", here)
	}
}

// simulator is the worker of every test here.
var simulator = speculation.NewSimulator(speculation.DefaultCircuitBytes)
