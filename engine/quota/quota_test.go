package quota_test

import (
	"testing"

	"gatecraft/engine/quota"
	"gatecraft/logic/compile"
	"gatecraft/logic/layout"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// newEdit returns the effect on chunk of placing block at (x, 0, 0).
func newEdit(chunk *world.Chunk, x int32, block world.Block) []quota.ChunkEdit {
	batch := world.Place(world.Pos{X: x}, block)
	after := batch.Apply(batch.Patches[0], chunk)
	return []quota.ChunkEdit{{Before: chunk, After: after, Layout: layout.New(after), Cells: batch.Patches[0].Cells()}}
}

type ledger interface {
	CheckEdits(edits []quota.ChunkEdit, player world.PlayerID) error
	RecordEdits(edits []quota.ChunkEdit, player world.PlayerID)
}

func TestLedgersEnforceWorldLimit(t *testing.T) {
	netlist := world.Netlist{Format: ".bench", Text: "INPUT(a)\nOUTPUT(b)\nb = NOT(a)\n"}
	design, err := world.NetlistChip("inverter", netlist, []string{"a"}, []string{"b"})
	if err != nil {
		t.Fatal(err)
	}
	designBytes, copyBytes := compile.Footprint(design)
	// Each ledger has room for two blocks.
	for name, test := range map[string]struct {
		ledger ledger
		block  world.Block
	}{
		"chips": {quota.NewChipLedger(classrules.Grid{}, designBytes+2*copyBytes), design.Block(world.North)},
		"parts": {quota.NewPartLedger(2), world.Block{Kind: world.Not, Facing: world.North}},
	} {
		chunk := world.UniformChunk(world.Air)
		expectEdit := func(player world.PlayerID, x int32, block world.Block, isAccepted bool) {
			t.Helper()
			edits := newEdit(chunk, x, block)
			err := test.ledger.CheckEdits(edits, player)
			if (err == nil) != isAccepted {
				t.Fatalf("%s: error at x = %d is %v, expected acceptance: %v", name, x, err, isAccepted)
			}
			if isAccepted {
				test.ledger.RecordEdits(edits, player)
				chunk = edits[0].After
			}
		}
		expectEdit(2, 0, test.block, true)
		expectEdit(3, 2, test.block, true)
		expectEdit(4, 4, test.block, false)
		expectEdit(4, 2, test.block, true)
		expectEdit(4, 0, world.Block{}, true)
		expectEdit(4, 4, test.block, true)
	}
}

func TestWorkLimitDelaysOnlyTheChargedKind(t *testing.T) {
	var table quota.WorkLimitTable
	table.GetLimit(2).ChargeEdit(3*quota.WorkPerStep, 10)
	limit := table.GetLimit(2)
	edit := world.Place(world.Pos{}, world.Block{})
	if !limit.MustDelay(edit, 11) || limit.MustDelay(edit, 12) {
		t.Error("three steps of work at tick 10 do not delay the next edit until tick 12")
	}
	if limit.MustDelay(&world.Batch{Flips: []world.Flip{{}}}, 10) || table.GetLimit(3).MustDelay(edit, 10) {
		t.Error("the work of an edit delays a flip, or another player")
	}
}
