package server_test

import (
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world"
)

func TestProbeRecordsEveryTickAndSpeedNeedsBuilder(t *testing.T) {
	t.Parallel()
	s, err := server.Start(
		t.Context(),
		server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", Terrain: "flat", LogicInterval: 2 * time.Millisecond},
	)
	r := &fixture{TB: t}
	r.must(err)
	defer func() { r.must(s.Close()) }()
	var players [2]*client.Client
	for i := range players {
		players[i], err = client.Join(
			t.Context(),
			client.Options{Link: s.Invite(), Name: []string{"builder", "other"}[i], Radius: 2},
		)
		r.must(err)
		defer players[i].Close()
	}
	builder := players[0]
	other := players[1]
	slow := builder.Body().Feet.Block().Toward(world.East, 3)
	fast := builder.Body().Feet.Block().Toward(world.West, 3)
	r.must(builder.Place(slow, world.Block{Kind: world.Clock, Every: 3}).Wait(t.Context()))
	r.must(builder.Place(fast, world.Block{Kind: world.Clock, Every: 1}).Wait(t.Context()))
	if err := other.SetSpeed([]world.Pos{slow}, world.Paused, 0).
		Wait(t.Context()); err == nil ||
		!strings.Contains(err.Error(), "its builder") {
		t.Errorf("pausing another's circuit gave %v", err)
	}

	var seen [2]world.Trace
	for len(seen[0].Spans) < 50 {
		traces, err := other.Inspect(t.Context(), []world.ProbePoint{{Pos: slow, Record: true}, {Pos: fast, Record: true}})
		r.must(err)
		for i, trace := range traces {
			if trace.Gap {
				seen[i] = world.Trace{}
			}
			for _, span := range trace.Spans {
				seen[i].Add(span, 1<<20)
			}
		}
	}
	for i, every := range []uint32{3, 1} {
		for _, span := range seen[i].Spans[1 : len(seen[i].Spans)-1] {
			if span.Ticks != every {
				t.Fatalf("a clock that flips every %d ticks shows %v", every, seen[i].Spans)
			}
		}
	}
}
