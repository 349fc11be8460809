package logic_test

import (
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// fixture is a Sim with the chunks that it runs, edited the way the engine edits them.
type fixture struct {
	*logic.Sim
	chunks  map[world.ChunkPos]*world.Chunk
	watches map[world.ChunkPos]*logic.Watch
	views   map[world.ChunkPos]view
	account world.PlayerID
}

// view is what a client works out from a chunk's blocks.
type view struct {
	chunk    *world.Chunk
	layout   *layout.Layout
	encoding layout.SignalEncoding
}

func newFixture(workers int) *fixture {
	return &fixture{
		Sim:     logic.New(workers),
		chunks:  map[world.ChunkPos]*world.Chunk{},
		watches: map[world.ChunkPos]*logic.Watch{},
		views:   map[world.ChunkPos]view{},
	}
}

func (r *fixture) applyBatch(batch *world.Batch) (redone int) {
	var edits []logic.Edit
	for _, p := range batch.Patches {
		old := r.chunks[p.Chunk]
		if old == nil {
			old = world.UniformChunk(world.Air)
		}
		c := batch.Apply(p, old)
		r.chunks[p.Chunk] = c
		edits = append(edits, logic.Edit{Pos: p.Chunk, Chunk: c, Layout: layout.New(c), Cells: p.Cells(), Account: r.account})
	}
	r.Rewire(edits)
	for _, f := range batch.Flips {
		r.Flip(f)
	}
	for _, e := range edits {
		redone += e.RecompiledDevices
	}
	return redone
}

func (r *fixture) placeBlocks(blocks map[world.Pos]world.Block) {
	var b world.BatchBuilder
	for p, block := range blocks {
		b.Set(p, block)
	}
	r.applyBatch(b.Batch())
}

func (r *fixture) setSwitch(p world.Pos, on bool) { r.Set(r.Signal(p), on) }
func (r *fixture) isOn(p world.Pos) bool          { return r.On(r.Signal(p)) }

// refreshWatch returns what a viewer of a chunk sees now.
func (r *fixture) refreshWatch(pos world.ChunkPos) *logic.Watch {
	if r.watches[pos] == nil {
		r.watches[pos] = &logic.Watch{Pos: pos}
	}
	r.RefreshWatch(r.watches[pos])
	return r.watches[pos]
}

// reload returns a new fixture that starts from this one's chunks, with the state that restore gives them.
func (r *fixture) reload(workers int, restore func(*logic.Edit)) *fixture {
	next := newFixture(workers)
	var edits []logic.Edit
	for pos, c := range r.chunks {
		edit := logic.Edit{Pos: pos, Chunk: c, Layout: layout.New(c)}
		restore(&edit)
		next.chunks[pos] = edit.Chunk
		edits = append(edits, edit)
	}
	next.Rewire(edits)
	return next
}

// copyThroughChunks goes through the chunks' state buffers, as an export and a paste do.
func (r *fixture) copyThroughChunks(workers int) *fixture {
	return r.reload(workers, func(e *logic.Edit) { e.Chunk = r.CurrentChunk(e.Pos, e.Chunk) })
}

// restart goes through a snapshot, as a server does when it stops and starts.
func (r *fixture) restart(t testing.TB, workers int) *fixture {
	t.Helper()
	saved := map[world.ChunkPos][]byte{}
	snapshot := r.Snapshot()
	memories := snapshot.Memories()
	for pos, data := range snapshot.Chunks {
		saved[pos] = append([]byte(nil), data...)
	}
	return r.reload(workers, func(e *logic.Edit) {
		if data := saved[e.Pos]; data != nil {
			if err := logic.RestoreEdit(e, data, memories[e.Pos]); err != nil {
				t.Fatal(err)
			}
		}
	})
}

// assertMatchesModel fails unless every part shows what the model shows, both directly and to a viewer.
func (r *fixture) assertMatchesModel(t testing.TB, live levels) {
	t.Helper()
	viewed := map[world.ChunkPos]layout.Bits{}
	for pos, c := range r.chunks {
		if r.views[pos].chunk != c {
			numbering := layout.New(c)
			r.views[pos] = view{c, numbering, numbering.SignalEncoding()}
		}
		viewed[pos] = r.views[pos].encoding.Expand(r.refreshWatch(pos).On)
	}
	for p, b := range live.model {
		numbering := r.views[p.Chunk()].layout
		bits := viewed[p.Chunk()]
		faces := []world.Dir{world.East, world.Up, world.North}
		if b.Kind != world.Bridge {
			faces = faces[:1]
		}
		for _, face := range faces {
			expected := live.displayedOn(p, face)
			i, ok := numbering.Signal(p.Cell(), face)
			actual := boolToBit(r.On(r.FaceSignal(p, face)))
			viewed := boolToBit(ok && bits.Has(i))
			if actual != expected&1 || viewed != expected&1 {
				t.Fatalf(
					"%v at %v, %v face: the engine has %v, a viewer %v and the model %v",
					b.Kind,
					p,
					face,
					actual,
					viewed,
					expected&1,
				)
			}
			if first, ok := numbering.Number(p.Cell(), face); ok || b.Kind == world.Bus || b.Bits() > 0 {
				if actual := r.Value(r.Signals(p)); face == world.East && actual != expected || bits.Number(first) != expected {
					t.Fatalf(
						"%v at %v, %v face: the engine has the number %v, a viewer %v and the model %v",
						b.Kind,
						p,
						face,
						actual,
						bits.Number(first),
						expected,
					)
				}
			}
		}
	}
	if actual, expected := r.Counts().Gates, live.countGates(); actual != expected {
		t.Fatalf("the engine counts %d gates, and there are %d", actual, expected)
	}
}
