package server_test

import (
	"encoding/json"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/engine/enginetest"
	"gatecraft/logic"
	"gatecraft/server"
	"gatecraft/world"
)

func TestLargeConstructIsEditedShownAndSavedDuringCompilation(t *testing.T) {
	r := start(t, server.Config{})
	viewer := r.join("viewer")
	tool := r.joinAsTool()
	construct := enginetest.NewGateConstruct(logic.DefaultInlineCost + 1000)
	// This replaces a gate near the viewer.
	lamp := world.Pos{X: 1, Y: 80}
	r.must(tool.Apply(construct.Blocks).Wait(r.ctx))
	tool.Place(construct.Input, world.Block{Kind: world.Switch})
	tool.Place(lamp, world.Block{Kind: world.Lamp})
	r.must(tool.Set(construct.Input, true).Wait(r.ctx))
	r.waitUntil(viewer, "the lamp to light", func() bool { return viewer.Lit(lamp) })

	// The server stops as soon as the edit is on disk, which is before or during its recompile.
	batch := world.Place(construct.Spare, world.Block{Kind: world.Clock, Every: world.MaxEvery})
	batch.SpeedChanges = []world.SpeedChange{{Pos: construct.Spare, Speed: world.Paused, Steps: 9}}
	r.must(tool.Apply(batch).Wait(r.ctx))
	r.must(r.Close())
	r.startServer()
	blocks, err := r.joinAsTool().Export(r.ctx, world.BoxOf(construct.Input, construct.Spare))
	r.must(err)
	if elapsed := blocks.At(construct.Spare).Elapsed; elapsed != 9 || !blocks.At(construct.Input).On {
		t.Errorf("after the restart the clock has counted %d ticks, expected 9 and the switch on", elapsed)
	}
}

// reportLongestTick reports the longest tick after the one numbered after, with and without the evaluation of gates.
// It returns the number of the latest tick.
func (r *fixture) reportLongestTick(b *testing.B, after int) (latest int) {
	address := fmt.Sprint(strings.TrimSuffix(r.MetricsURL(), "/metrics"), "/samples?after=", after)
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, address, nil)
	r.must(err)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	var samples struct {
		Tick   int                  `json:"tick"`
		Series map[string][]float64 `json:"series"`
	}
	r.must(json.NewDecoder(response.Body).Decode(&samples))
	r.must(response.Body.Close())
	var longest, longestWithoutLogic float64
	for index, seconds := range samples.Series["tick"] {
		longest = max(longest, seconds)
		longestWithoutLogic = max(longestWithoutLogic, seconds-samples.Series["stage:evaluate"][index])
	}
	b.ReportMetric(longest*1000, "longest-tick-ms")
	b.ReportMetric(longestWithoutLogic*1000, "without-evaluation-ms")
	return samples.Tick
}

// BenchmarkLargeConstruct reports the longest tick of a real server, with a viewer, while a very large construct is
// changed. Run it with -benchtime 1x on an idle machine.
func BenchmarkLargeConstruct(b *testing.B) {
	b.Run("gates=1000000", func(b *testing.B) { benchmarkChanges(b, enginetest.NewGateConstruct(1_000_000)) })
	b.Run("chips=140000", func(b *testing.B) { benchmarkChanges(b, enginetest.NewChipConstruct(b, 140_000, 1)) })
}

func benchmarkChanges(b *testing.B, construct enginetest.LargeConstruct) {
	r := start(b, server.Config{})
	r.joinWith(client.Options{Link: r.Invite(), Name: "viewer", Home: r.home, Radius: 8})
	tool := r.joinAsTool()
	lastTick := 0
	measure := func(name string, batches ...*world.Batch) {
		b.Run(name, func(b *testing.B) {
			for b.Loop() {
				for _, batch := range batches {
					tool.Apply(batch)
					time.Sleep(world.Tick)
				}
				// The answer waits for the edits and their recompile. Viewers then get the signals.
				_, err := tool.Inspect(r.ctx, []world.ProbePoint{{Pos: construct.Input, Record: true}})
				r.must(err)
				time.Sleep(10 * world.Tick)
			}
			lastTick = r.reportLongestTick(b, lastTick)
		})
	}
	wire := world.Block{Kind: world.Wire}
	var stream []*world.Batch
	for range 50 {
		stream = append(stream, world.Place(construct.Spare, wire), world.Place(construct.Spare, world.Block{}))
	}
	setSpeed := func(speed world.Speed) *world.Batch {
		return &world.Batch{SpeedChanges: []world.SpeedChange{{Pos: construct.Input, Speed: speed}}}
	}
	measure("paste", construct.Blocks)
	measure("edit-in-every-tick", stream...)
	measure("split-and-join", world.Place(construct.Trunk, world.Block{}), world.Place(construct.Trunk, wire))
	measure("speed", setSpeed(world.Paused), setSpeed(0))
	measure("delete", construct.ClearBlocks())
}
