package history_test

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"math/rand/v2"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/terrain"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const ada, ben, cy world.PlayerID = 2, 3, 4

var (
	grid  = classrules.Grid{Chunks: 4, Ground: 15}
	wire  = world.Block{Kind: world.Wire}
	glass = world.Block{Kind: world.Glass}
)

// blocks is a world, less the cells that hold generated terrain.
type blocks map[world.Pos]world.Block

func generateGround(pos world.ChunkPos) *world.Chunk {
	if pos.Y == 0 {
		return world.UniformChunk(world.Stone)
	}
	return world.UniformChunk(world.Air)
}

func (m blocks) apply(batch *world.Batch) {
	for pos, block := range batch.Blocks {
		m[pos] = block
		if block == generateGround(pos.Chunk()).Block(0) {
			delete(m, pos)
		}
	}
}

// fixture is a real store under a world in which a second passes with each edit.
type fixture struct {
	*testing.T
	*history.History
	store  *store.Store
	blocks blocks
	edits  uint32
	now    time.Time
}

func newFixture(t *testing.T) *fixture {
	file, _, err := store.Open(t.Context(), t.TempDir(),
		func() (store.Settings, error) { return store.Settings{Generator: terrain.Version}, nil })
	f := &fixture{T: t, store: file, blocks: blocks{}, now: time.Unix(1e9, 0)}
	f.must(err)
	f.must(file.StartWriting(t.Context()))
	t.Cleanup(func() { f.must(file.Close()) })
	f.resetHistory()
	return f
}

func (f *fixture) resetHistory() { f.History = history.New(f.store, grid, f) }

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

func (f *fixture) Terrain(pos world.ChunkPos) *world.Chunk  { return generateGround(pos) }
func (f *fixture) Checkpoint(context.Context, uint64) error { return nil }

func (f *fixture) Hold(context.Context, func(world.PlayerID, *world.Batch) bool) (func(), error) {
	return func() {}, nil
}

func (f *fixture) Apply(ctx context.Context, batch *world.Batch, seq uint32) error {
	f.appendEdit(world.SystemPlayerID, batch, seq)
	return f.store.Sync(ctx)
}

func (f *fixture) appendEdit(player world.PlayerID, batch *world.Batch, seq uint32) uint32 {
	f.edits, f.now = f.edits+1, f.now.Add(time.Second)
	f.blocks.apply(batch)
	edit := engine.Edit{Seq: seq, Packed: batch.Pack()}
	f.store.Append(engine.AcceptedEdit{Number: uint64(f.edits), Author: engine.Author{Player: player}, Edit: edit}, f.now,
		func() {})
	return f.edits
}

func (f *fixture) placeBlock(player world.PlayerID, pos world.Pos, block world.Block) uint32 {
	return f.appendEdit(player, world.Place(pos, block), 0)
}

// rollBack returns the rollback's ID, or 0 if it had nothing to do.
func (f *fixture) rollBack(target history.Target, expected blocks) int {
	f.Helper()
	f.must(f.store.Sync(f.Context()))
	preview, err := f.Preview(f.Context(), target)
	f.must(err)
	previewed := maps.Clone(f.blocks)
	previewed.apply(preview.Change)
	effect, err := f.RollBack(f.Context(), target)
	if errors.Is(err, history.ErrNoChange) {
		effect.Rollback.ID = 0
		err = nil
	}
	f.must(err)
	if !maps.Equal(f.blocks, expected) || !maps.Equal(previewed, expected) {
		f.Fatalf("%+v left %d blocks and foresaw %d, which are not the %d wanted",
			target, len(f.blocks), len(previewed), len(expected))
	}
	return effect.Rollback.ID
}

func getPlotPos(plot classrules.PlotNumber, x, y int32) world.Pos {
	return grid.Box(plot).Min.Add(world.Pos{X: x, Y: grid.Ground + y})
}

func generateBatch(random *rand.Rand) *world.Batch {
	kinds := []world.Block{{}, {}, wire, glass, {Kind: world.Stone}, {Kind: world.Lamp, Label: fmt.Sprint(random.IntN(9))}}
	var builder world.BatchBuilder
	count := 1 + random.IntN(3)
	width := int32(4)
	if random.IntN(40) == 0 {
		count, width = 900, 45
	}
	for range count {
		builder.Set(
			getPlotPos(1+classrules.PlotNumber(random.IntN(2)), 12+random.Int32N(width), random.Int32N(2+width/5)),
			kinds[random.IntN(len(kinds))],
		)
	}
	return builder.Batch()
}

// The model makes all the edits again, but for those that are rolled back.
func TestRollbackMatchesReplayAndUndoReverts(t *testing.T) {
	type edit struct {
		number uint32
		by     world.PlayerID
		time   time.Time
		batch  *world.Batch
	}
	for seed := range uint64(8) {
		t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) {
			f := newFixture(t)
			random := rand.New(rand.NewPCG(seed, 0))
			var log []edit
			for range 15 {
				for range 12 {
					player := ada + world.PlayerID(random.IntN(3))
					batch := generateBatch(random)
					number := f.appendEdit(player, batch, 0)
					log = append(log, edit{number, player, f.now, batch})
				}
				from := log[random.IntN(len(log))]
				target := []history.Target{{Player: from.by}, {Plot: 1}, {Player: from.by, Plot: 2}}[random.IntN(3)]
				target.Time = from.time.Add(-time.Millisecond)
				if random.IntN(2) == 0 {
					target.Time = time.Time{}
					target.Before = from.number
				}
				before := maps.Clone(f.blocks)
				expected := blocks{}
				for _, edit := range log {
					for pos, block := range edit.batch.Blocks {
						if edit.number < from.number || target.Player != 0 && edit.by != target.Player ||
							target.Plot != 0 && grid.At(pos) != target.Plot {
							expected.apply(world.Place(pos, block))
						}
					}
				}
				if id := f.rollBack(target, expected); id != 0 {
					if random.IntN(2) == 0 {
						f.resetHistory()
					}
					f.rollBack(history.Target{Undo: id}, before)
				}
			}
		})
	}
}

func TestRollbackAfterRollback(t *testing.T) {
	f := newFixture(t)
	pos := getPlotPos(1, 0, 1)
	b := getPlotPos(1, 1, 1)
	first := f.placeBlock(ada, pos, wire)
	second := f.placeBlock(ada, pos, glass)
	vandal := f.placeBlock(ben, pos, world.Block{})
	f.rollBack(history.Target{Player: ada, Before: first}, blocks{})
	f.rollBack(history.Target{Player: ben, Before: vandal}, blocks{pos: glass})
	f.rollBack(history.Target{Player: ada, Before: second}, blocks{pos: wire})
	f.rollBack(history.Target{Player: ada, Before: first}, blocks{})
	f.rollBack(history.Target{Player: ada, Before: vandal}, blocks{pos: glass})

	f.placeBlock(ada, b, wire)
	id := f.rollBack(history.Target{Plot: 1, Before: first}, blocks{})
	f.placeBlock(cy, b, glass)
	f.rollBack(history.Target{Undo: id}, blocks{pos: glass, b: glass})
	for _, bad := range []history.Target{{}, {Undo: id}, {Undo: id + 1}, {Undo: -1}, {Undo: 99}, {Player: ada},
		{Plot: -1, Before: 1}, {Plot: 1, Before: 99}} {
		if _, err := f.RollBack(t.Context(), bad); err == nil || errors.Is(err, history.ErrNoChange) {
			t.Errorf("%+v: got %v, expected a refusal", bad, err)
		}
	}
}

func TestRollbackKeepsChipRowsWhole(t *testing.T) {
	f := newFixture(t)
	design, err := world.NewMemory(world.RAM, world.Memory{AddressBits: 2, DataBits: 2})
	f.must(err)
	chip := design.Block(world.North)
	pos := getPlotPos(1, 12, 1)
	placed := f.placeBlock(ada, pos, chip)
	whole := maps.Clone(f.blocks)
	var builder world.BatchBuilder
	for pos := range whole {
		builder.Set(pos, world.Block{})
	}
	broken := f.appendEdit(ada, builder.Batch(), 0)

	// The row crosses into a chunk, where its last cell is taken.
	last := pos.Toward(chip.RowDirection(), design.Length()-1)
	taken := f.placeBlock(ben, last, glass)
	f.rollBack(history.Target{Player: ada, Before: broken}, blocks{last: glass})
	f.rollBack(history.Target{Player: ben, Before: taken}, blocks{})
	f.rollBack(history.Target{Player: ada, Before: broken}, whole)

	chip.Label = "Ben's now"
	builder.Set(pos, chip)
	f.appendEdit(ben, builder.Batch(), 0)
	f.rollBack(history.Target{Player: ada, Before: placed}, maps.Clone(f.blocks))
}

func TestListGroupsFiltersAndPaginates(t *testing.T) {
	f := newFixture(t)
	for x, block := range []world.Block{{Kind: world.And}, wire, wire, {}} {
		f.placeBlock(ada, getPlotPos(1, int32(x), 1), block)
		f.placeBlock(ben, getPlotPos(2, 0, 1), glass)
	}
	for range history.PageEntries {
		f.now = f.now.Add(time.Minute)
		f.placeBlock(cy, getPlotPos(1, 0, 2), wire)
	}
	f.must(f.store.Sync(t.Context()))
	list := func(filter history.Filter, entries int) history.Page {
		page, err := f.List(t.Context(), filter)
		f.must(err)
		if len(page.Entries) != entries {
			t.Fatalf("%+v has %d entries, expected %d", filter, len(page.Entries), entries)
		}
		return page
	}
	newest := list(history.Filter{Plot: 1}, history.PageEntries)
	oldest := list(history.Filter{Plot: 1, From: newest.Older}, 1)
	entry := oldest.Entries[0]
	if newest.Entries[0].First != f.edits || oldest.Older != 0 || entry.Player != ada ||
		entry.Summary != "placed 2 wire, 1 and; removed 1" ||
		entry.Box != world.BoxOf(getPlotPos(1, 0, 1), getPlotPos(1, 3, 1)) ||
		entry.End.Sub(entry.Start) != 6*time.Second {
		t.Errorf("the oldest entry is %+v", entry)
	}
	list(history.Filter{Player: ben}, 1)
	list(history.Filter{Player: ben, Plot: 1}, 0)
}

// An erasure reads only the edits that the index points to, so this looks through all of them for any that it missed.
func TestEraseRemovesPlayerFromLog(t *testing.T) {
	f := newFixture(t)
	random := rand.New(rand.NewPCG(5, 6))
	adaPage := world.Block{Kind: world.Lamp, Label: "hers"}
	otherPlotPage := getPlotPos(2, 3, 1)
	f.placeBlock(ada, otherPlotPage, adaPage)
	for range 300 {
		f.appendEdit([]world.PlayerID{ada, ben, cy}[random.IntN(3)], generateBatch(random), 0)
		f.appendEdit(cy,
			&world.Batch{Flips: []world.Flip{{Pos: getPlotPos(1+classrules.PlotNumber(random.IntN(2)), 40, 30)}}}, 0)
	}
	f.placeBlock(ben, otherPlotPage, adaPage)
	_, err := f.RollBack(t.Context(), history.Target{Player: cy, Before: 500})
	f.must(err)
	f.must(f.Erase(t.Context(), ada, []classrules.PlotNumber{1}, nil, history.LabelPolicy{}))

	blocks, flips := 0, 0
	f.must(f.store.ScanBatchRange(t.Context(), 1, uint64(f.edits), func(logged store.LoggedBatch) {
		left := logged.Player == ada
		for pos, block := range logged.Batch.Blocks {
			left = left || grid.At(pos) == 1 || block == adaPage
			blocks++
		}
		for _, flip := range logged.Batch.Flips {
			left = left || grid.At(flip.Pos) == 1
			flips++
		}
		if left {
			t.Errorf("edit %d still has her name, her label or her plot", logged.Number)
		}
	}))
	if blocks == 0 || flips == 0 {
		t.Errorf("the other plot keeps %d blocks and %d flips", blocks, flips)
	}
}
