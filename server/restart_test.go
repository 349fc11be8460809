package server_test

import (
	"bytes"
	"errors"
	"maps"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/terrain"
	"gatecraft/world"
)

func (r *fixture) exportSaved(box world.Box) *world.Batch {
	r.Helper()
	blocks, err := worlddir.ExportOffline(r.ctx, r.config.World, box)
	r.must(err)
	return blocks
}

// simulateBlocks runs some blocks on their own, and returns what they become.
func simulateBlocks(batch *world.Batch, ticks int) map[world.Pos]world.Block {
	sim := logic.New(1)
	blocks := map[world.Pos]world.Block{}
	var edits []logic.Edit
	for _, p := range batch.Patches {
		c := batch.Apply(p, world.UniformChunk(world.Air))
		edits = append(edits, logic.Edit{Pos: p.Chunk, Chunk: c, Layout: layout.New(c)})
	}
	sim.Rewire(edits)
	sim.Run(ticks, logic.Unlimited)
	for i, p := range batch.Patches {
		c := sim.CurrentChunk(p.Chunk, edits[i].Chunk)
		for _, e := range p.Edits {
			blocks[p.Chunk.At(e.Cell)] = c.Block(e.Cell)
		}
	}
	return blocks
}

// A clock that never flips counts the ticks, so the stopped and started world can be held against an unbroken run.
func TestCleanRestartMatchesUninterruptedRun(t *testing.T) {
	t.Parallel()
	r := start(
		t,
		server.Config{Terrain: "busy-circuits", CircuitArea: terrain.Area{X: 2, Z: 2}, LogicInterval: 7 * time.Millisecond},
	)
	at := world.Pos{X: -3, Y: 80, Z: -2}
	box := world.Box{Min: world.Pos{X: -40, Y: 64, Z: -40}, Max: world.Pos{X: 300, Y: 90, Z: 40}}
	r.paste(
		r.joinAsTool(),
		"t = clock every=1000000000\nk = clock every=37\nd = dff facing=east\nn = not facing=west on\nb = buffer "+
			"facing=east\n"+
			"layer 0\nt . k\n. + d + "+strings.Repeat(
			"b ",
			200,
		)+"\n. + . +\n. + n +",
		at,
	)
	r.must(r.Close())
	first := r.exportSaved(box)
	ticks := func(batch *world.Batch) int { return int(maps.Collect(batch.Blocks)[at].Elapsed) }
	for range 3 {
		r.startServer()
		r.waitUntil(nil, "some ticks", func() bool { return r.fetchMetrics()["gatecraft_logic_ticks_total"] > 30 })
		r.must(r.Close())
		now := r.exportSaved(box)
		if n := ticks(now) - ticks(first); n < 30 || !maps.Equal(maps.Collect(now.Blocks), simulateBlocks(first, n)) {
			t.Fatalf("%d ticks on, the world differs from an unbroken run", n)
		}
	}
}

func TestSavedWorldRoundTrips(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.join("a")
	expected := map[world.Pos]world.Block{{X: 3, Y: 63}: {}}
	labels := []string{
		"",
		" ",
		`"quoted" \ # =`,
		"😀 é",
		strings.Repeat("é", world.MaxLabelBytes/2),
		"'); DROP TABLE chunks; --",
	}
	for i, label := range labels {
		expected[world.Pos{X: int32(i), Y: 64, Z: 2}] = world.Block{Kind: world.Switch, Label: label}
	}
	for pos, block := range expected {
		r.must(c.Place(pos, block).Wait(r.ctx))
	}
	r.must(c.Flip(world.Pos{Y: 64, Z: 2}).Wait(r.ctx))
	walkForward(c, world.KeyLeft, 5)
	walkForward(c, 0, 1)
	r.waitForAvatarAt(r.join("watcher"), c)
	body := c.Body()
	invite := r.Invite()
	r.must(r.Close())

	r.startServer()
	back := r.join("a")
	for pos, block := range expected {
		if actual := back.Block(pos); actual != block {
			t.Errorf("%v holds %+v, expected %+v", pos, actual, block)
		}
	}
	if !back.Lit(world.Pos{Y: 64, Z: 2}) || back.Body().Feet != body.Feet || r.Invite().Code != invite.Code ||
		r.Invite().Fingerprint != invite.Fingerprint {
		t.Error("the switch, the player's place or the invite has changed")
	}
	if _, err := client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "A"}); err == nil {
		t.Error("a stranger got the name after the restart")
	}
}

func TestWorldRejectsSecondServerAndChangedSettings(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{Seed: new(int64(5))})
	if _, err := server.Start(r.ctx, r.config); !errors.Is(err, store.ErrInUse) {
		t.Errorf("a second server gave %v", err)
	}
	r.join("still works")
	r.must(r.Close())
	for expected, config := range map[string]server.Config{
		"--seed 5, not 6":           {Seed: new(int64(6))},
		"--terrain flat, not hills": {Terrain: "hills"},
	} {
		config.World = r.config.World
		config.Listen = r.config.Listen
		if _, err := server.Start(r.ctx, config); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that says %q", err, expected)
		}
	}
	r.config.Seed = nil
	r.config.Terrain = ""
	r.startServer()
}

func TestCorruptionIsReportedAndFileKept(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{Terrain: "busy-circuits"})
	c := r.join("a")
	for i := range int32(6) {
		r.paste(c, inverterBlueprint, switchPosition.Add(world.Pos{Y: 5, Z: i}))
	}
	r.must(r.Close())
	path := filepath.Join(r.config.World, store.FileName)
	box := world.Box{Min: world.Pos{X: -20, Y: 64, Z: -20}, Max: world.Pos{X: 20, Y: 70, Z: 20}}
	whole, err := os.ReadFile(path)
	r.must(err)
	expected := r.exportSaved(box).Pack()

	for _, cut := range []int{0, 50, len(whole) / 2, len(whole) - 4096} {
		r.must(os.WriteFile(path, whole[:cut], 0o600))
		if _, err := server.Start(r.ctx, r.config); !errors.Is(err, store.ErrDamaged) {
			t.Errorf("a file cut to %d bytes gave %v", cut, err)
		}
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, whole[:cut]) {
			t.Errorf("a file cut to %d bytes was written to", cut)
		}
	}

	// A flipped byte is either named, or lies where it changes nothing.
	random := rand.New(rand.NewPCG(1, 1))
	named := 0
	for flips := 0; flips < 120; {
		at := random.IntN(len(whole))
		if whole[at] == 0 {
			continue
		}
		flips++
		damaged := bytes.Clone(whole)
		damaged[at] ^= 1 << random.IntN(8)
		r.must(os.WriteFile(path, damaged, 0o600))
		if blocks, err := worlddir.ExportOffline(r.ctx, r.config.World, box); err != nil {
			named++
		} else if !bytes.Equal(blocks.Pack(), expected) {
			t.Fatalf("a flip at byte %d changed the world and was not noticed", at)
		}
		if now, err := os.ReadFile(path); err != nil || !bytes.Equal(now, damaged) {
			t.Fatalf("with a flip at byte %d the file was written to", at)
		}
	}
	if named < 40 {
		t.Errorf("only %d flips were named", named)
	}
}
