package bot

import (
	"bytes"
	"cmp"
	"context"
	"flag"
	"os"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/bot/trace"
	"gatecraft/server"
	"gatecraft/world"
)

func TestMain(m *testing.M) {
	// Bots play in real time, so these tests mostly sleep: run more at once than there are cores, unless told otherwise.
	if err := flag.Set("test.parallel", "12"); err != nil {
		panic(err)
	}
	os.Exit(m.Run())
}

// fixture is a real server on loopback, with flat terrain unless told otherwise.
type fixture struct {
	*testing.T
	*server.Server
	// ctx lasts far longer than anything takes; it only turns a hang into a failure.
	ctx context.Context
}

func newFixture(t *testing.T, config server.Config) *fixture {
	t.Helper()
	t.Parallel()
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	t.Cleanup(cancel)
	config.World, config.Listen, config.Terrain = t.TempDir(), "127.0.0.1:0", cmp.Or(config.Terrain, "flat")
	s, err := server.Start(ctx, config)
	r := &fixture{t, s, ctx}
	r.must(err)
	t.Cleanup(func() { r.must(s.Close()) })
	return r
}

func (r *fixture) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

// startSwarm joins with the invite and a short view, unless told otherwise.
func (r *fixture) startSwarm(options Options) *Swarm {
	r.Helper()
	options.Link, options.Radius = cmp.Or(options.Link, r.Invite()), cmp.Or(options.Radius, 2)
	s, err := Start(r.ctx, options)
	r.must(err)
	r.Cleanup(s.Stop)
	return s
}

// startRecording returns a swarm, and a function that stops it and returns its trace.
func (r *fixture) startRecording(options Options) (*Swarm, func() *trace.Trace) {
	r.Helper()
	var text bytes.Buffer
	options.Record = trace.NewWriter(&text)
	s := r.startSwarm(options)
	return s, func() *trace.Trace {
		s.Stop()
		r.must(options.Record.Flush())
		recorded, err := trace.Parse("recorded", text.Bytes())
		r.must(err)
		return recorded
	}
}

func (r *fixture) waitUntil(s *Swarm, description string, condition func(Report) bool) Report {
	r.Helper()
	for {
		report := s.Report()
		if condition(report) {
			return report
		} else if r.ctx.Err() != nil {
			r.Fatalf("gave up waiting for %s: %+v", description, report)
		}
		time.Sleep(20 * time.Millisecond)
	}
}

// waitForEachBot waits until something has been true of every bot.
func (r *fixture) waitForEachBot(s *Swarm, description string, condition func(*Bot) bool) {
	r.Helper()
	done := map[*Bot]bool{}
	r.waitUntil(s, description, func(report Report) bool {
		for _, b := range s.listBots() {
			if condition(b) {
				done[b] = true
			}
		}
		return len(done) == report.Joined
	})
}

func (r *fixture) waitUntilFinished(s *Swarm) {
	r.Helper()
	select {
	case <-s.Finished():
	case <-r.ctx.Done():
		r.Fatalf("the bots never finished: %+v", s.Report())
	}
}

func (r *fixture) joinTool() *client.Client {
	r.Helper()
	c, err := client.Join(r.ctx, client.Options{Link: r.TeacherLink()})
	r.must(err)
	r.Cleanup(c.Close)
	return c
}

// exportBlocks returns all that stands on the plain around the spawn point, without its running state.
func (r *fixture) exportBlocks() map[world.Pos]world.Block {
	r.Helper()
	batch, err := r.joinTool().
		Export(r.ctx, world.Box{Min: world.Pos{X: -48, Y: 63, Z: -48}, Max: world.Pos{X: 47, Y: 79, Z: 47}})
	r.must(err)
	blocks := map[world.Pos]world.Block{}
	for pos, b := range batch.Blocks {
		b.State = world.State{}
		blocks[pos] = b
	}
	return blocks
}
