package server_test

import (
	"bytes"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

func (r *fixture) listBackups() []worldcopy.Backup {
	r.Helper()
	list, err := r.Backups()
	r.must(err)
	return list
}

func (r *fixture) readBackup(b worldcopy.Backup, box world.Box) map[world.Pos]world.Block {
	r.Helper()
	dir := filepath.Join(r.TempDir(), "restored")
	_, err := worlddir.Restore(r.ctx, worldcopy.BackupPath(r.config.World, b.Name), dir)
	r.must(err)
	batch, err := worlddir.ExportOffline(r.ctx, dir, box)
	r.must(err)
	blocks := maps.Collect(batch.Blocks)
	maps.DeleteFunc(blocks, func(_ world.Pos, b world.Block) bool { return b == world.Block{} })
	return blocks
}

// Each player writes a rising number on two blocks, in two chunks, with one edit.
func TestBackupIsConsistentUnderLoad(t *testing.T) {
	const players, rounds = 120, 3
	r := start(t, server.Config{BackupEvery: 200 * time.Millisecond})
	position := func(player int, y int32) world.Pos {
		return world.Pos{X: int32(player%12*2 - 12), Y: y, Z: int32(player/12*2 + 2)}
	}
	var acknowledged [players]atomic.Int64
	var stop atomic.Bool
	var editing sync.WaitGroup
	clients := make([]*client.Client, players)
	for i := range clients {
		clients[i] = r.joinWith(client.Options{Link: r.Invite(), Name: fmt.Sprint("p", i), Radius: 1})
	}
	defer editing.Wait()
	defer stop.Store(true)
	for i, c := range clients {
		editing.Go(func() {
			for n := int64(1); !stop.Load(); n++ {
				var edit world.BatchBuilder
				for _, y := range []int32{70, 82} {
					edit.SetRow(position(i, y), world.Block{Kind: world.Lamp, Label: fmt.Sprint(n)})
				}
				if err := c.Apply(edit.Batch()).Wait(r.ctx); err != nil {
					t.Errorf("player %d: %v", i, err)
					return
				}
				acknowledged[i].Store(n)
				time.Sleep(100 * time.Millisecond)
			}
		})
	}
	var taken [rounds]worldcopy.Backup
	var before [rounds + 1][players]int64
	for round := range rounds {
		for i := range players {
			r.waitUntil(clients[i], "another edit", func() bool { return acknowledged[i].Load() > before[round][i] })
		}
		for i := range players {
			before[round+1][i] = acknowledged[i].Load()
		}
		began := time.Now()
		var err error
		taken[round], err = r.Backup(r.ctx)
		r.must(err)
		t.Logf("%d bytes in %v", taken[round].Bytes, time.Since(began))
	}
	stop.Store(true)
	editing.Wait()
	r.must(r.BackupFailure())
	m := r.fetchMetrics()
	t.Logf(
		"%v of %v ticks took at most 50 ms",
		m[`gatecraft_tick_seconds_bucket{le="0.05"}`],
		m["gatecraft_tick_seconds_count"],
	)
	r.must(r.Close())

	for round, backup := range taken {
		blocks := r.readBackup(backup, world.Box{Min: position(0, 70), Max: position(players-1, 82)})
		for i, least := range before[round+1] {
			var n int64
			low := blocks[position(i, 70)]
			high := blocks[position(i, 82)]
			if _, err := fmt.Sscan(low.Label, &n); err != nil || low != high || n < least {
				t.Fatalf(
					"backup %d has edits %q and %q of player %d, whose edit %d was acknowledged before it",
					round,
					low.Label,
					high.Label,
					i,
					least,
				)
			}
		}
	}
}

func TestBackupRunsAtStartAndStopAfterChanges(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{BackupEvery: time.Hour})
	r.waitUntil(nil, "the first backup", func() bool { return len(r.listBackups()) == 1 })
	at := world.Pos{Y: 70}
	r.paste(r.joinAsTool(), "L = lamp\nlayer 0\nL\n", at)
	r.must(r.Close())
	list := r.listBackups()
	if len(list) != 2 || r.readBackup(list[0], world.Box{Min: at, Max: at})[at].Kind != world.Lamp {
		t.Fatalf("the last edit is not in the newest of two backups: %+v", list)
	}
	info, err := os.Stat(worldcopy.BackupPath(r.config.World, list[0].Name))
	if err != nil ||
		runtime.GOOS != "windows" && info.Mode().Perm() != 0o600 {
		t.Errorf("the backup is not its owner's alone: %v, %v", info, err)
	}
	var counts [2]int
	for i := range counts {
		r.startServer()
		r.must(r.Close())
		counts[i] = len(r.listBackups())
	}
	if counts[0] != counts[1] {
		t.Errorf("an unchanged world went from %d backups to %d", counts[0], counts[1])
	}
}

func TestBackupFailureIsReportedUntilSuccess(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	obstacle := filepath.Join(r.config.World, "backups")
	r.must(os.WriteFile(obstacle, nil, 0o600))
	if _, err := r.Backup(r.ctx); err == nil || r.BackupFailure() == nil {
		t.Errorf("got %v and %v", err, r.BackupFailure())
	}
	r.must(os.Remove(obstacle))
	_, err := r.Backup(r.ctx)
	r.must(errors.Join(err, r.BackupFailure()))
}

func TestBackupRejectsCorruptWorld(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	r.must(r.Close())
	path := filepath.Join(r.config.World, store.FileName)
	whole, err := os.ReadFile(path)
	r.must(err)
	r.must(os.WriteFile(path, bytes.ReplaceAll(whole, []byte("join_code"), []byte("join_cose")), 0o600))
	_, err = worldcopy.BackUp(r.ctx, r.config.World, time.Now())
	left, _ := os.ReadDir(worldcopy.BackupPath(r.config.World, ""))
	if !errors.Is(err, store.ErrDamaged) ||
		len(left) > 0 {
		t.Errorf("got %v, and the files %v", err, left)
	}
}
