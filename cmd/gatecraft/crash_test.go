package main

import (
	"context"
	"maps"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

var buildArea = world.Box{Min: world.Pos{X: -40, Y: 70, Z: -40}, Max: world.Pos{X: 39, Y: 200, Z: 39}}

// builder makes edits of two blocks each, at places that it never uses twice, and notes those that are acknowledged.
type builder struct {
	next         int32
	mu           sync.Mutex
	acknowledged map[world.Pos]world.Block
}

func (b *builder) edit(gameClient *client.Client) (*client.Receipt, map[world.Pos]world.Block) {
	pos := buildArea.Min.Add(world.Pos{X: b.next % 80, Z: b.next / 80 % 40, Y: b.next / 3200})
	b.next++
	var builder world.BatchBuilder
	builder.Set(pos, world.Block{Kind: world.Switch})
	builder.Set(getMirrorPos(pos), world.Block{Kind: world.Glass})
	batch := builder.Batch()
	batch.Flips = []world.Flip{{Pos: pos, On: true}}
	return gameClient.Apply(batch), map[world.Pos]world.Block{
		pos:               {Kind: world.Switch, State: world.State{On: true}},
		getMirrorPos(pos): {Kind: world.Glass},
	}
}

func getMirrorPos(pos world.Pos) world.Pos { return world.Pos{X: pos.X, Y: pos.Y, Z: -1 - pos.Z} }

// buildUntil builds without a pause until ctx ends.
func (b *builder) buildUntil(ctx context.Context, gameClient *client.Client) {
	var waiting sync.WaitGroup
	for ; ctx.Err() == nil; time.Sleep(2 * time.Millisecond) {
		receipt, blocks := b.edit(gameClient)
		waiting.Go(func() {
			if receipt.Wait(ctx) == nil {
				b.mu.Lock()
				maps.Copy(b.acknowledged, blocks)
				b.mu.Unlock()
			}
		})
	}
	waiting.Wait()
}

// verify reads a world that no server has open.
func (b *builder) verify(t *testing.T, directory string) {
	t.Helper()
	runExpectingStatus(t, 0, "world", "verify", "--world", directory)
	batch, err := worlddir.ExportOffline(newTestContext(t), directory, buildArea)
	must(t, err)
	blocks := maps.Collect(batch.Blocks)
	for pos, expected := range b.acknowledged {
		if blocks[pos] != expected {
			t.Fatalf("%v holds %+v, though %+v was acknowledged", pos, blocks[pos], expected)
		}
	}
	for pos := range blocks {
		if _, whole := blocks[getMirrorPos(pos)]; !whole {
			t.Fatalf("only half of the edit at %v is there", pos)
		}
	}
}

func TestVerifyReportsCorruptWAL(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	process := startServer(t, directory, "--terrain", "flat")
	builder := &builder{}
	gameClient := process.join(t, "")
	for range 5 {
		receipt, _ := builder.edit(gameClient)
		must(t, receipt.Wait(newTestContext(t)))
	}
	process.kill()
	runExpectingStatus(t, 0, "world", "verify", "--world", directory)

	// On a machine so slow that the log was folded into the file meanwhile, nothing is lost.
	must(t, os.Truncate(filepath.Join(directory, "world.db-wal"), 100))
	verify := newCommand(t, "world", "verify", "--world", directory)
	if log, err := verify.CombinedOutput(); err == nil {
		out, _ := runExpectingStatus(t, 0, "export", "--world", directory, "--from=-40,70,-40", "--to=-30,70,-40")
		if !strings.Contains(out, "switch on") {
			t.Error("the edits are gone, and nothing says so")
		}
		return
	} else if !strings.Contains(string(log), "world.db-wal is damaged") {
		t.Errorf("verify printed %s", log)
	}
	runExpectingStatus(t, 2, "serve", "--world", directory, "--listen", "127.0.0.1:0")
	must(t, os.Remove(filepath.Join(directory, "world.mark")))
	startServer(t, directory).kill()

	for _, name := range []string{"world.db", "world.db-wal", "world.db-shm"} {
		must(t, os.RemoveAll(filepath.Join(directory, name)))
	}
	_, log := runExpectingStatus(t, 2, "serve", "--world", directory, "--listen", "127.0.0.1:0")
	if !strings.Contains(log, "is gone") {
		t.Errorf("a folder that has lost its world logged %q", log)
	}
}
