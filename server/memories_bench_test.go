package server_test

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/server"
	"gatecraft/world"
)

// BenchmarkRAMWriter runs a [ramWriter] at top speed through three checkpoints, with an edit to its construct in
// each second, while another player edits elsewhere. The pages in use change in every checkpoint.
// Run it with -benchtime 1x.
func BenchmarkRAMWriter(b *testing.B) {
	for _, pageBits := range []int{8, 13, 14} {
		b.Run(fmt.Sprintf("%dMiB", 1<<pageBits>>8), func(b *testing.B) {
			for b.Loop() {
				measureRAMWriter(b, pageBits)
			}
		})
	}
}

func measureRAMWriter(b *testing.B, pageBits int) {
	const editCount = 16
	r := start(b, server.Config{})
	w := r.placeRAMWriter(pageBits)
	heapBefore := measureLiveHeap()
	w.fillPages()
	w.setSpeed(world.TopSpeed, 0)
	metricsBefore := r.fetchMetrics()
	countBefore := w.readCounter()
	started := time.Now()
	stopOtherPlayer := r.startTimedEdits()
	var longestEdit time.Duration
	editTicker := time.NewTicker(time.Second)
	defer editTicker.Stop()
	for i := range editCount {
		<-editTicker.C
		sent := time.Now()
		display := world.Block{Kind: world.Display, Width: uint8(1 + i)}
		r.must(w.tool.Place(writerRAMPosition.Step(world.East), display).Wait(r.ctx))
		longestEdit = max(longestEdit, time.Since(sent))
	}
	b.ReportMetric(stopOtherPlayer().Seconds()*1000, "ms-longest-other-ack")
	b.ReportMetric(float64(w.readCounter()-countBefore)/time.Since(started).Seconds(), "writes/s")
	b.ReportMetric(longestEdit.Seconds()*1000, "ms-longest-ack")
	metrics := r.fetchMetrics()
	getIncrease := func(sample string) float64 { return metrics[sample] - metricsBefore[sample] }
	for _, system := range []string{"checkpoint", "edits", "logic"} {
		sample := fmt.Sprintf(`gatecraft_system_seconds_sum{system=%q}`, system)
		b.ReportMetric(getIncrease(sample)*1000, "ms-in-"+system)
	}
	slowTickCount := getIncrease("gatecraft_tick_seconds_count") - getIncrease(`gatecraft_tick_seconds_bucket{le="0.05"}`)
	b.ReportMetric(slowTickCount, "ticks-over-50ms")
	w.setSpeed(world.Paused, 0)
	b.ReportMetric(float64(measureLiveHeap()-heapBefore)/(1<<20), "MiB-heap")
	b.ReportMetric(r.fetchMetrics()["process_resident_memory_bytes"]/(1<<20), "MiB-resident")

	expected := w.checkContents()
	r.must(r.Close())
	r.startServer()
	if actual := r.attachRAMWriter(pageBits).checkContents(); actual != expected {
		b.Errorf("the RAM has %d writes after a restart, expected %d", actual, expected)
	}
}

// startTimedEdits has a new player make one edit after another. stop returns the longest wait for an acknowledgement.
func (r *fixture) startTimedEdits() (stop func() time.Duration) {
	player := r.joinAsTool()
	var longestWait time.Duration
	var isStopped atomic.Bool
	var editing sync.WaitGroup
	editing.Go(func() {
		for i := 0; !isStopped.Load(); i++ {
			sent := time.Now()
			display := world.Block{Kind: world.Display, Width: uint8(1 + i%2)}
			if err := player.Place(world.Pos{X: -20, Y: 72}, display).Wait(r.ctx); err != nil {
				r.Error(err)
				return
			}
			longestWait = max(longestWait, time.Since(sent))
		}
	})
	return func() time.Duration {
		isStopped.Store(true)
		editing.Wait()
		return longestWait
	}
}

// measureLiveHeap collects garbage, returns free memory to the system, and returns the bytes in use.
func measureLiveHeap() int64 {
	runtime.GC()
	debug.FreeOSMemory()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return int64(stats.HeapAlloc)
}
