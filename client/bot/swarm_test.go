package bot

import (
	"context"
	"maps"
	"net"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
)

func joinReasons(r Report) string { return strings.Join(slices.Collect(maps.Keys(r.Reasons)), "\n") }

func TestStartRejectsInvalidOptions(t *testing.T) {
	for expected, options := range map[string]Options{
		"choose from walk, yardstick, explorer, builder, waypoint, gather, hotspots, idle": {Count: 1, Model: "dance"},

		"number of bots": {},
		"area":           {Count: 1, Area: -1},
		"view radius":    {Count: 1, Radius: 17},
		"negative":       {Count: 1, Batch: -1},
	} {
		if _, err := Start(t.Context(), options); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected %s", err, expected)
		}
	}
}

func TestReportListsRefusalAndDropReasons(t *testing.T) {
	r := newFixture(t, server.Config{MaxPlayers: 3})
	s := r.startSwarm(Options{Count: 5, Model: "idle"})
	if report := s.Report(); report.Joined != 3 || report.Dropped != 0 || !strings.Contains(joinReasons(report), "full") {
		t.Errorf("%+v", report)
	}
	if _, err := Start(r.ctx, Options{Link: r.Invite(), Count: 2}); err == nil || !strings.Contains(err.Error(), "full") {
		t.Errorf("a swarm of which none can join: %v", err)
	}
	r.must(r.Close())
	r.waitUntil(s, "the drops", func(r Report) bool { return r.Dropped == 3 && len(r.Reasons) > 1 })
}

func TestStartJoinsInBatches(t *testing.T) {
	r := newFixture(t, server.Config{})
	s := r.startSwarm(Options{Count: 5, Batch: 2, BatchEvery: 300 * time.Millisecond, Dialer: r.Dialer()})
	if report := s.Report(); report.Joined != 5 || report.JoinSeconds < 0.6 {
		t.Errorf("%+v", report)
	}
}

func TestStartKeepsJoinedBotsOnCancel(t *testing.T) {
	r := newFixture(t, server.Config{})
	ctx, interrupt := context.WithCancel(r.ctx)
	defer interrupt()
	s, err := Start(
		ctx,
		Options{Link: r.Invite(), Count: 3, Batch: 1, BatchEvery: time.Hour, Custom: func(*Bot) { interrupt() }},
	)
	r.must(err)
	r.Cleanup(s.Stop)
	r.waitUntil(s, "input", func(r Report) bool { return r.InputTicks > 3 })
	s.Stop()
	if report := s.Report(); report.Joined != 1 || report.Dropped != 0 || len(report.Reasons) != 0 {
		t.Errorf("%+v", report)
	}
}

// lossyConn is a socket that can be made to lose all that comes in.
type lossyConn struct {
	net.PacketConn
	isDropping atomic.Bool
}

func (d *lossyConn) ReadFrom(p []byte) (int, net.Addr, error) {
	for {
		if n, from, err := d.PacketConn.ReadFrom(p); err != nil || !d.isDropping.Load() {
			return n, from, err
		}
	}
}

func TestReportCountsUnseenEdits(t *testing.T) {
	r := newFixture(t, server.Config{})
	socket, err := net.ListenPacket("udp", "127.0.0.1:0")
	r.must(err)
	conn := &lossyConn{PacketConn: socket}
	dialer := transport.NewDialerOnSocket(conn)
	r.Cleanup(func() { r.must(dialer.Close()) })

	pos := world.Pos{Y: 68}
	s := r.startSwarm(Options{Count: 2, Dialer: dialer, Custom: func(b *Bot) {
		if b.Index == 0 && b.WaitFor(time.Hour, conn.isDropping.Load) {
			b.Place(pos, world.Block{Kind: world.Stone})
			b.Place(world.Pos{}, world.Block{Kind: world.Stone}) // The floor: it is refused.
		}
	}})
	r.waitForEachBot(s, "terrain", func(b *Bot) bool { return b.Client.Loaded(pos) })
	s.Reset()
	conn.isDropping.Store(true)
	report := r.waitUntil(s, "overdue edits", func(r Report) bool { return r.Unseen == 2 && r.EditDelayMS.P50 > 500 })
	// The bots' clocks must not wait for the server: 2 bots have 20 ticks each a second.
	r.waitUntil(s, "input", func(r Report) bool { return float64(r.InputTicks) > 0.9*40*r.Seconds })
	if float64(report.InputTicks) > 40*report.Seconds+float64(report.LateInputTicks)+4 {
		t.Errorf("too much input: %+v", report)
	}

	conn.isDropping.Store(false)
	report = r.waitUntil(s, "the edit", func(r Report) bool { return r.Unseen == 0 && r.Refused == 1 })
	if report.EditDelayMS.Count != 1 || report.EditDelayMS.Max < 500 || !strings.Contains(report.LastRefusal, "floor") {
		t.Errorf("%+v", report)
	}
	s.Reset()
	if s.Report().EditDelayMS.Count != 0 || s.Report().Edits != 0 || s.Report().Joined != 2 {
		t.Errorf("after a reset: %+v", s.Report())
	}
}

func TestProbeMeasuresDelaysAndCleansUp(t *testing.T) {
	r := newFixture(t, server.Config{NoLogic: true})
	before := r.exportBlocks()
	s := r.startSwarm(Options{Count: 4, Area: 12, Probe: true})
	r.waitUntil(
		s,
		"delays",
		func(r Report) bool { return r.FlipDelayMS.Count >= 4 && r.EditDelayMS.Count >= 24 && r.Unseen == 0 },
	)
	s.Stop()
	if after := r.exportBlocks(); !maps.Equal(before, after) {
		t.Errorf("%d blocks were left: %+v", len(after)-len(before), s.Report())
	}
}

func TestReplayAndSeedAreDeterministic(t *testing.T) {
	r := newFixture(t, server.Config{Terrain: "hills"})
	getFinalPositions := func(s *Swarm) map[int]world.Point {
		r.waitUntilFinished(s)
		positions := map[int]world.Point{}
		for _, b := range s.listBots() {
			positions[b.Index] = b.Client.Body().Feet
		}
		return positions
	}
	walkAndPlace := func(b *Bot) {
		b.WalkTo(b.Feet().Add(vectorFromYaw(b.Random.Float64()*6, 12)))
		b.Wait(time.Second)
		b.Await(b.Place(b.Feet().Block().Add(world.Pos{Y: 6}), world.Block{Kind: world.Wire}))
	}
	options := Options{Link: r.TeacherLink(), Count: 3, Area: 400, Scatter: true, Seed: 7, Custom: walkAndPlace}
	first, stop := r.startRecording(options)
	second := r.startSwarm(options)
	expected := getFinalPositions(first)
	recorded := stop()
	if again := getFinalPositions(second); !maps.Equal(again, expected) {
		t.Errorf("the same seed led to %v, then to %v", expected, again)
	}

	replayed := r.startSwarm(Options{Link: r.TeacherLink(), Replay: recorded})
	if actual := getFinalPositions(replayed); !maps.Equal(actual, expected) || replayed.Report().Edits != 3 {
		t.Errorf("the recording led to %v and the replay to %v: %+v", expected, actual, replayed.Report())
	}
	if _, err := Start(r.ctx, Options{Link: r.Invite(), Replay: recorded, Count: 4}); err == nil {
		t.Error("four bots replayed a trace of three")
	}
}
