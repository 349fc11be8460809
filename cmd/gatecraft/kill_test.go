package main

import (
	"context"
	"flag"
	"fmt"
	"math/rand/v2"
	"os"
	"path/filepath"
	"strconv"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server/store"
	"gatecraft/server/store/worldcopy"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

var killCount = flag.Int("kills", 7, "how often TestAcknowledgedEditSurvivesAKill kills a server")

// pasteBox is where a paste goes. It is more than the server applies within a tick.
var pasteBox = world.Box{Min: world.Pos{X: -100, Y: 220, Z: -100}, Max: world.Pos{X: 99, Y: 222, Z: 99}}

// paster fills pasteBox again and again with signs of the paste's number, and notes the last that is acknowledged.
type paster struct{ sent, acknowledged int }

func getPastedBlock(number int, pos world.Pos) world.Block {
	if pos == pasteBox.Min {
		return world.Block{Kind: world.Lamp, Label: strconv.Itoa(number)}
	}
	return world.Block{Kind: []world.Kind{world.Sand, world.Glass, world.Stone}[(number+int(pos.X*pos.Z>>3&0xff))%3]}
}

func (p *paster) pasteUntil(ctx context.Context, gameClient *client.Client) {
	for ctx.Err() == nil {
		var builder world.BatchBuilder
		p.sent++
		for pos := range pasteBox.Positions {
			builder.Set(pos, getPastedBlock(p.sent, pos))
		}
		if gameClient.Apply(builder.Batch()).Wait(ctx) == nil {
			p.acknowledged = p.sent
		}
	}
}

func (p *paster) verify(t *testing.T, directory string) {
	batch, err := worlddir.ExportOffline(newTestContext(t), directory, pasteBox)
	must(t, err)
	number, _ := strconv.Atoi(batch.At(pasteBox.Min).Label)
	if number < p.acknowledged || int64(batch.Size()) != int64(min(number, 1))*pasteBox.Volume() {
		t.Fatalf("the slab has %d blocks of paste %d, and paste %d was acknowledged", batch.Size(), number, p.acknowledged)
	}
	for pos, block := range batch.Blocks {
		if block != getPastedBlock(number, pos) {
			t.Fatalf("%v holds %+v, which is not of paste %d", pos, block, number)
		}
	}
}

// crashFixture is a world whose servers are killed.
type crashFixture struct {
	*testing.T
	dir    string
	random *rand.Rand
	builder
	paster
}

var crashServerFlags = []string{"--terrain", "busy-circuits", "--backup-every", "1s"}

func (f *crashFixture) sleepUpTo(limit time.Duration) {
	time.Sleep(time.Duration(f.random.Int64N(int64(limit))))
}

// waitForFile returns once a new file matches a pattern, or after two seconds: some last too briefly to be sure of
// seeing.
func (f *crashFixture) waitForFile(pattern string) {
	count := func() int {
		found, _ := filepath.Glob(filepath.Join(f.dir, pattern))
		return len(found)
	}
	for before, startTime := count(), time.Now(); count() <= before && time.Since(startTime) < 2*time.Second; {
		time.Sleep(100 * time.Microsecond)
	}
}

// killDuringStartup kills a server that is not yet ready, as soon as wait returns.
func (f *crashFixture) killDuringStartup(wait func()) {
	process := serverProcess{
		Cmd: newCommand(f.T, append([]string{"serve", "--world", f.dir, "--listen", "127.0.0.1:0"}, crashServerFlags...)...),
	}
	must(f.T, process.Start())
	wait()
	process.kill()
}

// killUnderLoad kills a server that is being built on and pasted into, as soon as wait returns.
func (f *crashFixture) killUnderLoad(wait func(*serverProcess)) {
	process := startServer(f.T, f.dir, crashServerFlags...)
	ctx, cancel := context.WithCancel(f.Context())
	small := process.join(f.T, fmt.Sprint("builder ", process.Process.Pid))
	large := process.join(f.T, "")
	var load sync.WaitGroup
	load.Go(func() { f.buildUntil(ctx, small) })
	load.Go(func() { f.pasteUntil(ctx, large) })
	wait(process)
	process.kill()
	time.Sleep(50 * time.Millisecond) // The last acknowledgements are on their way.
	cancel()
	load.Wait()
	go small.Close()
	go large.Close()
}

func (f *crashFixture) verify() {
	if _, err := os.Stat(filepath.Join(f.dir, store.FileName)); err != nil && f.next == 0 {
		return // It was killed before there was a world.
	}
	f.builder.verify(f.T, f.dir)
	f.paster.verify(f.T, f.dir)
	backups, err := worldcopy.ListBackups(f.dir)
	must(f.T, err)
	if len(backups) > 0 {
		must(f.T, worlddir.VerifyBackup(newTestContext(f.T), worldcopy.BackupPath(f.dir, backups[0].Name)))
	}
}

// killPoints are the moments at which a server is killed, in turn.
var killPoints = []struct {
	name string
	kill func(*crashFixture)
}{
	{"making the world", func(victim *crashFixture) {
		victim.killDuringStartup(func() {
			victim.waitForFile([]string{"world.db.new", "world.db", "world.db-journal"}[victim.random.IntN(3)])
		})
	}},
	{"under load", func(victim *crashFixture) {
		victim.killUnderLoad(func(*serverProcess) { victim.sleepUpTo(time.Second) })
	}},
	{"at a checkpoint", func(victim *crashFixture) {
		victim.killUnderLoad(
			func(*serverProcess) { time.Sleep(4850 * time.Millisecond); victim.sleepUpTo(400 * time.Millisecond) },
		)
	}},
	{"starting", func(victim *crashFixture) {
		victim.killDuringStartup(func() { victim.sleepUpTo(400 * time.Millisecond) })
	}},
	{"in a backup", func(victim *crashFixture) {
		victim.killUnderLoad(
			func(*serverProcess) { victim.waitForFile("backups/.draft-*"); victim.sleepUpTo(40 * time.Millisecond) },
		)
	}},
	{"stopping", func(victim *crashFixture) {
		victim.killUnderLoad(func(process *serverProcess) {
			victim.sleepUpTo(time.Second)
			_ = process.Process.Signal(os.Interrupt) // Windows has none, so there this is one more kill under load.
			victim.sleepUpTo(200 * time.Millisecond)
		})
	}},
	{"under load again", func(victim *crashFixture) {
		victim.killUnderLoad(func(*serverProcess) { victim.sleepUpTo(time.Second) })
	}},
}

func TestAcknowledgedEditSurvivesAKill(t *testing.T) {
	t.Parallel()
	for seed := range (*killCount + len(killPoints) - 1) / len(killPoints) {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			t.Parallel()
			victim := &crashFixture{T: t, dir: t.TempDir(), random: rand.New(rand.NewPCG(uint64(seed), 1))}
			victim.builder.acknowledged = map[world.Pos]world.Block{}
			for _, moment := range killPoints {
				moment.kill(victim)
				t.Logf("killed %s, with %d edits and %d pastes acknowledged",
					moment.name, len(victim.builder.acknowledged)/2, victim.paster.acknowledged)
				victim.verify()
			}
			if len(victim.builder.acknowledged) == 0 {
				t.Error("no edit was acknowledged")
			}
		})
	}
}
