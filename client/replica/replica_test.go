package replica_test

import (
	"slices"
	"testing"

	"gatecraft/client/replica"
	"gatecraft/logic/layout"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

var (
	switchPos = world.Pos{X: 2, Y: 70, Z: 2}
	otherPos  = world.Pos{X: 8, Y: 70, Z: 8}
	chunkPos  = switchPos.Chunk()
)

func newAirColumn() *world.Column {
	var column world.Column
	for y := range column {
		column[y] = world.UniformChunk(world.Air)
	}
	return &column
}

// newReplica returns a replica with one column, which contains only a switch at switchPos.
func newReplica() *replica.Replica {
	r := replica.New(nil)
	loadSwitchColumn(r)
	return r
}

func loadSwitchColumn(r *replica.Replica) {
	r.LoadColumn(chunkPos.Column(), newAirColumn())
	r.ApplyBatch(newPlacement(switchPos, world.Switch))
}

func newPlacement(pos world.Pos, kind world.Kind) *world.Batch {
	return world.Place(pos, world.Block{Kind: kind})
}

// newFrame returns the signals of chunkPos at version, with signal 0, the switch, set to isOn.
func newFrame(t *testing.T, version uint32, isOn bool) protocol.Frame {
	t.Helper()
	on := layout.NewBits(1)
	on.Put(0, isOn)
	frame, err := protocol.UnpackFrame(
		protocol.Frame{Chunk: chunkPos, Version: version}.Append(nil, on, layout.NewBits(1)),
	)
	if err != nil {
		t.Fatal(err)
	}
	return frame
}

func expectKind(t *testing.T, r *replica.Replica, pos world.Pos, expected world.Kind) {
	t.Helper()
	if actual := r.Chunk(pos.Chunk()).Kind(pos.Cell()); actual != expected {
		t.Errorf("block at %v is %v, expected %v", pos, actual, expected)
	}
}

func expectSwitch(t *testing.T, r *replica.Replica, expected bool) {
	t.Helper()
	if actual, _ := r.View(chunkPos).Signal(switchPos.Cell(), world.East); actual != expected {
		t.Errorf("switch level is %v, expected %v", actual, expected)
	}
}

func TestPredictionsOverlayConfirmedBlocks(t *testing.T) {
	r := newReplica()
	stone := newPlacement(otherPos, world.Stone)
	wood := newPlacement(otherPos, world.Wood)
	r.ApplyPrediction(stone)
	r.ApplyPrediction(wood)
	expectKind(t, r, otherPos, world.Wood)

	r.ApplyBatch(newPlacement(switchPos, world.Glass))
	expectKind(t, r, switchPos, world.Glass)
	expectKind(t, r, otherPos, world.Wood)

	r.RevertPrediction(wood)
	expectKind(t, r, otherPos, world.Stone)
	r.RevertPrediction(stone)
	expectKind(t, r, otherPos, world.Air)
}

func TestPredictionShowsFlipWithoutChangingEarlierViews(t *testing.T) {
	r := newReplica()
	r.ApplyFrame(newFrame(t, 1, false), 1)
	before := r.View(chunkPos)
	flip := &world.Batch{Flips: []world.Flip{{Pos: switchPos, On: true}}}
	r.ApplyPrediction(flip)
	expectSwitch(t, r, true)
	if value := before.Value(switchPos.Cell(), world.East); value != 0 {
		t.Errorf("the earlier view has the value %d, expected 0", value)
	}
	r.RevertPrediction(flip)
	expectSwitch(t, r, false)
}

func TestPredictionSkipsLargeBatch(t *testing.T) {
	r := newReplica()
	var builder world.BatchBuilder
	for i := range int32(65) {
		builder.Set(otherPos.Add(world.Pos{X: i * world.ChunkSize}), world.Block{Kind: world.Stone})
	}
	batch := builder.Batch()
	r.ApplyPrediction(batch)
	expectKind(t, r, otherPos, world.Air)
	r.RevertPrediction(batch)
}

func TestApplyFrameIgnoresOlderTick(t *testing.T) {
	r := newReplica()
	r.ApplyFrame(newFrame(t, 1, true), 10)
	r.ApplyFrame(newFrame(t, 1, false), 9)
	expectSwitch(t, r, true)
}

func TestViewUsesFrameOfConfirmedVersion(t *testing.T) {
	r := newReplica()
	r.ApplyFrame(newFrame(t, 1, true), 1)
	expectSwitch(t, r, true)
	// An edit that arrives before its frame keeps the level.
	r.ApplyBatch(newPlacement(otherPos, world.Stone))
	expectSwitch(t, r, true)
	// A frame that arrives before its edit waits for it.
	r.ApplyFrame(newFrame(t, 3, false), 2)
	expectSwitch(t, r, true)
	r.ApplyBatch(newPlacement(otherPos, world.Wood))
	expectSwitch(t, r, false)
}

func TestUnloadColumnKeepsOnlyNewerFrame(t *testing.T) {
	for unloadTick, expected := range map[uint32]bool{9: true, 10: false} {
		r := newReplica()
		r.ApplyFrame(newFrame(t, 1, true), 10)
		r.UnloadColumn(chunkPos.Column(), unloadTick)
		if r.Chunk(chunkPos) != nil {
			t.Error("the chunk is still loaded")
		}
		loadSwitchColumn(r)
		expectSwitch(t, r, expected)
	}
}

func TestResetKeepsPredictionsAndRestartsTicks(t *testing.T) {
	r := newReplica()
	r.ApplyFrame(newFrame(t, 1, false), 1000)
	r.ApplyPrediction(newPlacement(otherPos, world.Stone))
	r.Reset(true)
	if r.Chunk(chunkPos) != nil {
		t.Error("the chunk is still loaded")
	}
	loadSwitchColumn(r)
	r.ApplyFrame(newFrame(t, 1, true), 1)
	expectSwitch(t, r, true)
	expectKind(t, r, otherPos, world.Stone)
}

func TestTakeChangedListsEachChangeOnce(t *testing.T) {
	r := newReplica()
	if blocks, _ := r.TakeChanged(); len(blocks) != world.ColumnChunks {
		t.Errorf("the first call returned %d chunks, expected %d", len(blocks), world.ColumnChunks)
	}
	expected := []world.ChunkPos{chunkPos}
	r.ApplyBatch(newPlacement(otherPos, world.Stone))
	if blocks, signals := r.TakeChanged(); !slices.Equal(blocks, expected) || len(signals) != 0 {
		t.Errorf("after an edit: blocks %v and signals %v, expected blocks %v", blocks, signals, expected)
	}
	r.ApplyFrame(newFrame(t, 2, true), 1)
	if blocks, signals := r.TakeChanged(); len(blocks) != 0 || !slices.Equal(signals, expected) {
		t.Errorf("after a frame: blocks %v and signals %v, expected signals %v", blocks, signals, expected)
	}
}

func TestCacheSharesChunksButNotEdits(t *testing.T) {
	cache := &replica.Cache{}
	packed := world.PackChunks(newAirColumn()[:]...)
	first := replica.New(cache)
	second := replica.New(cache)
	for _, r := range []*replica.Replica{first, second} {
		column, err := cache.UnpackColumn(packed)
		if err != nil {
			t.Fatal(err)
		}
		r.LoadColumn(chunkPos.Column(), column)
	}
	batch := newPlacement(otherPos, world.Stone)
	first.ApplyBatch(batch)
	expectKind(t, second, otherPos, world.Air)
	second.ApplyBatch(batch)
	if first.Chunk(chunkPos) != second.Chunk(chunkPos) {
		t.Error("the replicas hold two copies of the same chunk")
	}
	if _, err := cache.UnpackColumn(packed[:len(packed)/2]); err == nil {
		t.Error("UnpackColumn accepted a truncated column")
	}
}
