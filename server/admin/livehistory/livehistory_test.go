package livehistory_test

import (
	"testing"

	"gatecraft/engine"
	"gatecraft/server/admin/livehistory"
	"gatecraft/server/history"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
)

func TestRollBackChangesRunningWorld(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada")
	loop := c.StartLoop(t)
	pos := c.GetPlotCorner("Ada")
	var builder world.BatchBuilder
	builder.Set(pos, world.Block{Kind: world.Stone})
	worldtest.RequireNoError(t, loop.ApplyEdit(t.Context(), engine.Edit{Batch: builder.Batch()}))
	if kind := c.ReadBlock(t, loop, pos).Kind; kind != world.Stone {
		t.Fatalf("kind after the edit = %v, expected stone", kind)
	}

	target := history.Target{Plot: c.Class.GetPlot(c.Players["Ada"]).Number, Before: 1}
	_, err := livehistory.New(c.Store, c.Generator, loop).RollBack(t.Context(), target)
	worldtest.RequireNoError(t, err)
	if kind := c.ReadBlock(t, loop, pos).Kind; kind != world.Air {
		t.Errorf("kind after the rollback = %v, expected air", kind)
	}
}
