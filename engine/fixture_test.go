package engine_test

import (
	"runtime"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
)

var (
	teacher = engine.Author{Session: 1, Player: world.SystemPlayerID, Role: classrules.Teacher}
	student = engine.Author{Session: 2, Player: 2}
	spawn   = world.Body{Feet: world.Pos{Y: 64}.BottomCenter(), OnGround: true}
)

// fixture steps an engine, and does the server's background work between steps.
type fixture struct {
	testing.TB
	*engine.Engine
	generator *terrain.Generator
	// next is the coming step's inputs.
	next engine.Inputs
	seq  uint32
}

func newFixture(t testing.TB, workers int, preset string, settings terrain.Settings) *fixture {
	t.Helper()
	f := &fixture{TB: t}
	var err error
	settings.Preset, err = terrain.LoadPreset(preset)
	if err != nil {
		t.Fatal(err)
	}
	f.generator, err = terrain.New(settings)
	if err != nil {
		t.Fatal(err)
	}
	recovery := engine.RecoveryState{Source: f.readChunk, GeneratedCircuits: f.generator.CircuitChunks()}
	f.Engine, err = engine.Open(engine.Config{Workers: workers}, recovery)
	if err != nil {
		t.Fatal(err)
	}
	return f
}

// newFlatFixture has the student standing at the spawn point, with the terrain around loaded.
func newFlatFixture(t testing.TB) *fixture {
	f := newFixture(t, 1, "flat", terrain.Settings{})
	f.next.Joins = []engine.Join{{Player: student.Player, Body: spawn, Radius: 2}}
	f.step(0)
	f.step(0)
	return f
}

func (f *fixture) readChunk(pos world.ChunkPos) (*world.Chunk, error) {
	return f.generator.Chunk(pos), nil
}

func (f *fixture) step(logicTicks int) *engine.Changes {
	in := f.next
	in.LogicTicks = logicTicks
	in.LogicBudget = logic.Unlimited
	f.next = engine.Inputs{}
	changes := f.Step(&in)
	for _, request := range changes.ColumnRequests {
		f.next.Columns = append(
			f.next.Columns,
			engine.LoadedColumn{Pos: request.Pos, Chunks: f.generator.Column(request.Pos)},
		)
	}
	for _, job := range changes.Jobs {
		job.Run(f.readChunk, runtime.GOMAXPROCS(0))
	}
	f.next.FinishedJobs = changes.Jobs
	return changes
}

func (f *fixture) send(author engine.Author, batch *world.Batch) {
	f.seq++
	f.next.Commands = append(
		f.next.Commands,
		engine.Command{Author: author, Action: engine.Edit{Seq: f.seq, Batch: batch}},
	)
}

// applyBatch steps until a batch has been accepted or refused.
func (f *fixture) applyBatch(author engine.Author, batch *world.Batch) error {
	f.Helper()
	f.send(author, batch)
	for range 5 {
		changes := f.step(0)
		if len(changes.Completions) > 0 {
			return changes.Completions[0].Err
		}
		if len(changes.Accepted) > 0 {
			return nil
		}
	}
	f.Fatal("the batch got no answer")
	return nil
}

func (f *fixture) mustApply(author engine.Author, batch *world.Batch) {
	f.Helper()
	if err := f.applyBatch(author, batch); err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) getBlock(pos world.Pos) world.Block {
	f.Helper()
	region, err := f.SnapshotRegion(world.Box{Min: pos, Max: pos})
	if err != nil {
		f.Fatal(err)
	}
	blocks, err := region.Blocks(f.readChunk)
	if err != nil {
		f.Fatal(err)
	}
	for _, b := range blocks.Blocks {
		return b
	}
	return world.Block{}
}

func parseBatch(t testing.TB, text string, at world.Pos) *world.Batch {
	t.Helper()
	b, err := blueprint.Parse("test", []byte("gatecraft blueprint 1\n"+text))
	if err != nil {
		t.Fatal(err)
	}
	batch, err := b.Batch(at)
	if err != nil {
		t.Fatal(err)
	}
	return batch
}

func newFlipBatch(pos world.Pos, on bool) *world.Batch {
	return &world.Batch{Flips: []world.Flip{{Pos: pos, On: on}}}
}
