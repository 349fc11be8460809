package server_test

import (
	"encoding/json"
	"net/http"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// blockAt asks the server, so that it does not matter what any client has been sent.
func (r *fixture) blockAt(tool *client.Client, pos world.Pos) world.Block {
	r.Helper()
	b, err := tool.Export(r.ctx, world.Box{Min: pos, Max: pos})
	r.must(err)
	for _, block := range b.Blocks {
		return block
	}
	return world.Block{}
}

func TestRollbackSurvivesConcurrentEditsAndRestart(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	destructivePlayer := r.join("vandal")
	builder := r.join("builder")
	at := builder.Body().Feet.Block().Add(world.Pos{X: 2, Y: 2})
	beside := at.Step(world.South)
	above := at.Step(world.Up)
	r.must(builder.Place(at, world.Block{Kind: world.Lamp, Label: "mine"}).Wait(r.ctx))
	r.must(destructivePlayer.Place(at, world.Block{Kind: world.Sand}).Wait(r.ctx))
	r.must(destructivePlayer.Place(beside, world.Block{Kind: world.Sand}).Wait(r.ctx))

	// The builder edits the same chunk in every tick, and one of the same cells.
	var building sync.WaitGroup
	stop := make(chan struct{})
	building.Go(func() {
		for done := false; !done; {
			select {
			case <-stop:
				done = true
			default:
			}
			builder.Place(beside, world.Block{Kind: world.Wire})
			if err := builder.Place(above, world.Block{Kind: world.Glass}).Wait(r.ctx); err != nil {
				t.Error(err)
				return
			}
		}
	})
	effect, err := r.History().RollBack(r.ctx, history.Target{Player: destructivePlayer.ID(), Time: time.Unix(1, 0)})
	close(stop)
	building.Wait()
	r.must(err)
	expect := func(r *fixture, expected ...world.Kind) {
		tool := r.joinAsTool()
		if actual := []world.Kind{
			r.blockAt(tool, at).Kind,
			r.blockAt(tool, beside).Kind,
			r.blockAt(tool, above).Kind,
		}; !slices.Equal(
			actual,
			expected,
		) {
			t.Errorf("got %v, expected %v", actual, expected)
		}
	}
	expect(r, world.Lamp, world.Wire, world.Glass)

	r.must(r.Close())
	r.startServer()
	_, err = r.History().RollBack(r.ctx, history.Target{Undo: effect.Rollback.ID})
	r.must(err)
	expect(r, world.Sand, world.Wire, world.Glass)
}

// startWithLog starts a class with a long log, half of which is one student's work on plot 1 since began.
func startWithLog(t testing.TB, edits int32) (r *classFixture, student world.PlayerID, began time.Time) {
	const students, side = 300, 120
	r = startClass(t, makeEnrollments("a")...)
	r.ctx = t.Context()
	grid := r.Class().Rules().Grid
	student = r.cards["a"].Player
	r.must(r.Close())

	s, _, err := store.Open(r.ctx, r.config.World, nil)
	r.must(err)
	r.must(s.StartWriting(r.ctx))
	chunks := map[world.ChunkPos]*world.Chunk{}
	began = time.Now().Add(-time.Hour)
	for n := range edits {
		who := n % 2 * (1 + n/2%(students-1))
		cell := n / 2
		if who != 0 {
			cell = cell / students % (2 * side)
		}
		pos := grid.Box(classrules.PlotNumber(who + 1)).Min.Add(
			world.Pos{X: cell % side, Y: 64 + cell/side/side%2*2, Z: cell / side % side},
		)
		block := world.Block{
			Kind: []world.Kind{world.Wire, world.Wire, world.Not, world.Wire, world.Air, world.Glass, world.And}[n%7],
		}
		if chunks[pos.Chunk()] == nil {
			chunks[pos.Chunk()] = &world.Chunk{Version: 1}
		}
		chunks[pos.Chunk()].Set(pos.Cell(), block)
		edit := engine.Edit{Seq: uint32(n), Packed: world.Place(pos, block).Pack()}
		s.Append(
			engine.AcceptedEdit{Number: uint64(n + 1), Author: engine.Author{Player: student + world.PlayerID(who)}, Edit: edit},
			began.Add(time.Duration(n)*time.Millisecond),
			func() {},
		)
	}
	point := &engine.Checkpoint{Batch: uint64(edits), Signals: logic.New(1).Snapshot()}
	for pos, c := range chunks {
		point.Chunks = append(point.Chunks, engine.SavedChunk{Pos: pos, Chunk: c, HasCircuits: layout.New(c) != nil})
	}
	s.Checkpoint(point, func() {})
	r.must(s.Close())

	r.startServer()
	return r, student, began
}

func TestRollbackInLongLogKeepsOtherPlayers(t *testing.T) {
	t.Parallel()
	r, student, began := startWithLog(t, 10_000)
	tool := r.joinAsTool()
	built := func(n classrules.PlotNumber) int {
		box := r.Class().Rules().Grid.Box(n)
		box.Min.Y, box.Max.Y = 64, 70
		blocks, err := tool.Export(r.ctx, box)
		r.must(err)
		return blocks.Size()
	}
	own := built(1)
	other := built(2)
	effect, err := r.History().RollBack(r.ctx, history.Target{Player: student, Time: began.Add(-time.Second)})
	r.must(err)
	if own == 0 || other == 0 || built(1) != 0 || built(2) != other {
		t.Fatalf("the plots had %d and %d blocks, and now have %d and %d", own, other, built(1), built(2))
	}
	_, err = r.History().RollBack(r.ctx, history.Target{Undo: effect.Rollback.ID})
	r.must(err)
	if built(1) != own {
		t.Errorf("the undo leaves %d of %d blocks", built(1), own)
	}
}

// BenchmarkRollBackInAMillionEdits takes back all the work of a student who made half of the log.
func BenchmarkRollBackInAMillionEdits(b *testing.B) {
	r, student, began := startWithLog(b, 1_000_000)
	opened := time.Now()
	r.must(r.History().UpdateIndex(r.ctx))
	indexing := time.Since(opened)
	quiet := len(r.fetchTickTimes())
	var effect history.Effect
	var undoing time.Duration
	var err error
	for b.Loop() {
		effect, err = r.History().RollBack(r.ctx, history.Target{Player: student, Time: began.Add(-time.Second)})
		r.must(err)
		b.StopTimer()
		asked := time.Now()
		_, err = r.History().RollBack(r.ctx, history.Target{Undo: effect.Rollback.ID})
		r.must(err)
		undoing = max(undoing, time.Since(asked))
		b.StartTimer()
	}
	b.ReportMetric(float64(effect.Change.Size()), "blocks")
	b.ReportMetric(indexing.Seconds(), "s-to-index")
	b.ReportMetric(undoing.Seconds(), "s-to-undo")
	b.ReportMetric(1000*slices.Max(r.fetchTickTimes()[quiet:]), "ms-longest-tick")
}

// fetchTickTimes returns the seconds that each tick has taken.
func (r *fixture) fetchTickTimes() []float64 {
	request, err := http.NewRequestWithContext(
		r.ctx,
		http.MethodGet,
		strings.TrimSuffix(r.MetricsURL(), "/metrics")+"/samples",
		nil,
	)
	r.must(err)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	var samples struct{ Series map[string][]float64 }
	r.must(json.NewDecoder(response.Body).Decode(&samples))
	r.must(response.Body.Close())
	return samples.Series["tick"]
}
