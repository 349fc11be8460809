package server_test

import (
	"path/filepath"
	"testing"

	"gatecraft/client"
	"gatecraft/logic/circuit"
	"gatecraft/server"
	"gatecraft/server/history"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestLargestRAMSurvivesRestartCrashAndBackup(t *testing.T) {
	t.Parallel()
	const pageBits, stepWriteCount = 8, 5
	r := start(t, server.Config{})
	w := r.placeRAMWriter(pageBits)
	w.fillPages()
	expectedWriteCount := w.checkContents() + stepWriteCount
	r.must(r.Close())
	rowCount, lastRowID := r.countPageRows(0)
	if rowCount != 1<<pageBits {
		t.Fatalf("the file has %d pages, expected %d", rowCount, 1<<pageBits)
	}

	r.startServer()
	w = r.attachRAMWriter(pageBits)
	w.setSpeed(world.Paused, stepWriteCount*ticksPerWrite)
	// A backup of a running server has the step in its log, as a crash would leave it.
	backupPath := filepath.Join(t.TempDir(), store.FileName)
	r.must(worldcopy.BackUpTo(r.ctx, r.config.World, backupPath))
	r.must(worlddir.VerifyBackup(r.ctx, backupPath))
	r.must(r.Close())
	if rowCount, _ := r.countPageRows(lastRowID); rowCount != stepWriteCount {
		t.Errorf("the checkpoint wrote %d pages, expected %d", rowCount, stepWriteCount)
	}

	for _, reopened := range []*fixture{r, r.copyWorld(filepath.Dir(backupPath))} {
		reopened.startServer()
		if actual := reopened.attachRAMWriter(pageBits).checkContents(); actual != expectedWriteCount {
			t.Errorf("the RAM has %d writes, expected %d", actual, expectedWriteCount)
		}
	}
}

func TestLargestRAMSurvivesChangeOfOwner(t *testing.T) {
	t.Parallel()
	const pageBits = 8
	r := startCluster(t, 2, server.Config{})
	w := r.placeRAMWriter(pageBits)
	w.fillPages()
	expected := w.checkContents()
	r.removeNode(r.nodes[0])
	if actual := r.getNodeFixture(r.waitForOwner()).attachRAMWriter(pageBits).checkContents(); actual != expected {
		t.Errorf("the new owner's RAM has %d writes, expected %d", actual, expected)
	}
}

func TestFilledRAMIsSentOnlyOnRequest(t *testing.T) {
	t.Parallel()
	r := &classFixture{fixture: start(t, server.Config{})}
	tool := r.joinAsTool()
	player := r.join("early")
	largePos := world.Pos{X: 2, Y: 72}
	smallPos := largePos.Add(world.Pos{Y: 2})
	// The large one is more than a chunk may take, and more than a player may copy.
	large := r.newFilledRAM(tool, largePos, "large...", 3000)
	small := r.newFilledRAM(tool, smallPos, "small...", 100)
	r.must(tool.Place(largePos, large).Wait(r.ctx))
	r.must(player.Place(smallPos, small).Wait(r.ctx))
	for _, viewer := range []*client.Client{player, r.join("late")} {
		r.waitUntil(viewer, "the RAM", func() bool { return viewer.Block(smallPos).Kind == world.RAM })
		if byteCount := viewer.Blocks(largePos.Chunk()).Block(largePos.Cell()).ChipState.CountMemoryBytes(); byteCount > 0 {
			t.Errorf("a viewer was sent %d bytes of RAM", byteCount)
		}
	}

	box := world.BoxOf(largePos, smallPos)
	filtered, err := player.StartFilteredExport(box, []world.Pos{smallPos}).Wait(r.ctx)
	r.must(err)
	if !filtered.At(smallPos).ChipState.Equal(small.ChipState) || !filtered.At(largePos).ChipState.IsZero() {
		t.Error("the filtered export does not have exactly the small RAM's state")
	}
	_, err = player.Export(r.ctx, box)
	r.expectErrorContaining(err, "holds 12400 KiB, and you can copy, move or export 2048 KiB")
	r.expectErrorContaining(player.Place(smallPos, large).Wait(r.ctx), "the contents of RAM and ROM count")
	plan := circuit.Harness(large.Design, world.Pos{})
	var filled world.BatchBuilder
	filled.SetAll(plan.Blocks, world.Pos{})
	filled.Set(world.Pos{X: 1}, large)
	plan.Blocks = filled.Batch()
	_, err = plan.Pack()
	r.expectErrorContaining(err, "with the contents of its RAM and ROM")

	// A rollback brings back the contents with which the RAM was placed.
	r.must(player.Place(largePos, world.Block{}).Wait(r.ctx))
	_, err = r.History().RollBack(r.ctx, history.Target{Player: player.ID(), Before: 1})
	r.must(err)
	r.must(r.Close())
	exported, err := worlddir.ExportOffline(r.ctx, r.config.World, box)
	r.must(err)
	if !exported.At(largePos).ChipState.Equal(large.ChipState) {
		t.Error("the large RAM has other contents after a rollback and a restart")
	}
}

func TestDeleteErasesRAMContents(t *testing.T) {
	t.Parallel()
	const secret = "her-data"
	r := startClass(t, makeEnrollments("Ada")...)
	ada := r.joinStudent("Ada")
	pos := r.getPositionNearGate(ada).Add(world.Pos{Z: -8})
	r.must(ada.Place(pos, r.newFilledRAM(ada, pos, secret, 3)).Wait(r.ctx))
	r.must(r.Close())
	if rowCount, _ := r.countPageRows(0); rowCount != 3 || len(r.findTraces(secret)) == 0 {
		t.Fatalf("the file has %d pages before the deletion, expected 3 with the text", rowCount)
	}
	r.startServer()
	r.runCommand(r.makeCommand(classrules.Delete, "Ada"))
	if found := r.findTraces(secret); len(found) > 0 {
		t.Errorf("the files still hold %q", found)
	}
}
