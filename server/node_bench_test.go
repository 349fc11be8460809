package server_test

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/bot"
	"gatecraft/net/broker/brokertest"
	"gatecraft/server/store"
	"gatecraft/world"
)

// BenchmarkJoinInAMillionEdits adds an empty node to two on which bots build, and then stops the owner.
func BenchmarkJoinInAMillionEdits(b *testing.B) {
	class, _, _ := startWithLog(b, 1_000_000)
	class.must(class.Close())
	r := &clusterFixture{fixture: class.fixture, broker: brokertest.Start(b)}
	first := r.addNode(r.config.World)
	r.addNode(b.TempDir())
	r.Server = first.Server()
	swarm, err := bot.Start(
		r.ctx,
		bot.Options{Link: r.TeacherLink(), Count: 50, Model: "yardstick", Area: 128, Scatter: true, Probe: true},
	)
	r.must(err)
	defer swarm.Stop()
	time.Sleep(2 * time.Second)

	playing := slices.Clone(r.nodes)
	before := map[*testNode]int{}
	for _, n := range playing {
		before[n] = len(r.getNodeFixture(n).fetchTickTimes())
	}
	swarm.Reset()
	for b.Loop() {
		r.addNode(b.TempDir())
	}
	report := swarm.Report()
	longest := 0.0
	rate := float64(world.TickRate)
	for _, n := range playing {
		ticks := r.getNodeFixture(n).fetchTickTimes()[before[n]:]
		longest = max(longest, slices.Max(ticks))
		rate = min(rate, float64(len(ticks))/report.Seconds)
	}
	if report.Dropped+report.Resumed > 0 || report.EditDelayMS.Count == 0 {
		b.Errorf("play did not go on: %+v", report)
	}
	file, err := os.Stat(filepath.Join(first.dir, store.FileName))
	r.must(err)
	b.ReportMetric(float64(file.Size())/1e6, "MB")
	b.ReportMetric(1000*longest, "ms-longest-tick")
	b.ReportMetric(rate, "ticks/s")
	b.ReportMetric(report.EditDelayMS.Max, "ms-longest-edit")

	tool := r.joinWith(client.Options{Link: r.getNodeFixture(playing[1]).TeacherLink()})
	stopped := time.Now()
	r.removeNode(first)
	r.must(tool.Apply(world.Place(world.Pos{Y: 200}, world.Block{Kind: world.Glass})).Wait(r.ctx))
	b.ReportMetric(time.Since(stopped).Seconds(), "s-to-hand-over")
}
