package tick_test

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/tick"
	"gatecraft/world"
)

func TestLoopReplicatesBeforeSaving(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	f.must(f.placeLamp())
	if kind := f.readKind(lampPosition); kind != world.Lamp {
		t.Errorf("block = %v, expected the lamp", kind)
	}
	f.stop()
	expected := []string{"after step", "replicate", "append", "after replication"}
	if !slices.Equal(f.role.phases, expected) {
		t.Errorf("phases = %q, expected %q", f.role.phases, expected)
	}
}

func TestLoopQueuesFinalCheckpoint(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	f.must(f.placeLamp())
	f.stop()
	f.must(f.world.Store.Sync(f.ctx))
	lastBatch, err := f.world.Store.ReadCheckpointBatch(f.ctx)
	if err != nil || lastBatch != 1 {
		t.Errorf("the checkpoint is at batch %d with error %v, expected batch 1", lastBatch, err)
	}
}

func TestLoopRefusesEditsDuringWriteError(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	peer, _ := f.attachPlayer(world.Body{Feet: world.Pos{Y: 80}.BottomCenter()})
	f.role.writeError.Store(new(errors.New("the disk is full")))
	if notice := sessiontest.ReadUntil[*protocol.Chat](peer); !strings.Contains(notice.Text, "the disk is full") {
		t.Errorf("notice = %q, expected the write error", notice.Text)
	}
	if err := f.placeLamp(); err == nil {
		t.Error("an edit was accepted during a write error")
	}
	f.role.writeError.Store(nil)
	if notice := sessiontest.ReadUntil[*protocol.Chat](peer); !strings.Contains(notice.Text, "takes edits again") {
		t.Errorf("notice = %q, expected the end of the write error", notice.Text)
	}
	f.must(f.placeLamp())
}

func TestHoldEditsDelaysUntilRelease(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	held := make(chan struct{}, 1)
	release, err := f.loop.HoldEdits(f.ctx, func(world.PlayerID, *world.Batch) bool {
		syncutil.Notify(held)
		return true
	})
	f.must(err)
	result := make(chan error, 1)
	go func() { result <- f.placeLamp() }()
	if !syncutil.WaitForSignal(f.ctx, held) {
		t.Fatal("the barrier was never consulted")
	}
	if kind := f.readKind(lampPosition); kind == world.Lamp {
		t.Error("the held edit was applied")
	}
	release()
	f.must(<-result)
}

func TestWaitsFailAfterLifetime(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	f.stop()
	f.endLifetime()
	if err := f.placeLamp(); !errors.Is(err, tick.ErrStopped) {
		t.Errorf("ApplyEdit returned %v, expected ErrStopped", err)
	}
	if err := f.loop.RunOnTick(f.ctx, func(*engine.Inputs) {}); !errors.Is(err, tick.ErrStopped) {
		t.Errorf("RunOnTick returned %v, expected ErrStopped", err)
	}
}

func TestAttachedPlayerIsTeleportedAndSaved(t *testing.T) {
	t.Parallel()
	f := startLoop(t)
	_, detach := f.attachPlayer(world.Body{Feet: world.Pos{Y: 80}.BottomCenter()})
	target := world.Pos{X: 40, Y: 90}.BottomCenter()
	offline := engine.Teleport{Player: 2, Feet: target}
	f.must(f.loop.Teleport(f.ctx, offline, engine.Teleport{Player: 1, Feet: target}))
	players, err := f.loop.ListPlayers(f.ctx)
	f.must(err)
	if len(players) != 1 || players[0].Body.Feet != target {
		t.Fatalf("players = %+v, expected one at %v", players, target)
	}
	if saved := players[0].Session.SavedBody(); saved.Feet != target {
		t.Errorf("the saved body is at %v, expected the teleport to be saved at once", saved.Feet)
	}

	detach()
	players, err = f.loop.ListPlayers(f.ctx)
	if err != nil || len(players) != 0 {
		t.Errorf("players = %+v with error %v, expected none after detach", players, err)
	}
}
