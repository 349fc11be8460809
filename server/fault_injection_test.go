package server_test

import (
	"errors"
	"flag"
	"fmt"
	"math/rand/v2"
	"slices"
	"sync"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/client/editor"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	seeds     = flag.Int("seeds", 4, "the number of seeds that TestFaultInjectionAppliesEditsExactlyOnce runs")
	firstSeed = flag.Int("seed", 0, "the first seed of that test")
)

const (
	faultInjectionDuration = time.Minute
	// benchHeight keeps the benches clear of heads and labs.
	benchHeight = 20
)

// faultInjection runs random players in an open world or a classroom, with network and server faults. The seed fixes
// the faults and the players' random choices, but not goroutine scheduling, so a failure may take several runs to
// reproduce.
type faultInjection struct {
	*simulatedNetwork
	random  *rand.Rand
	players []*randomPlayer
}

func TestFaultInjectionAppliesEditsExactlyOnce(t *testing.T) {
	t.Parallel()
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		t.Run(fmt.Sprint("seed=", seed), func(t *testing.T) {
			runSimulatedNetwork(
				t,
				server.Config{Terrain: []string{"flat", "classroom"}[seed%2]},
				func(t *testing.T, n *simulatedNetwork) {
					o := &faultInjection{simulatedNetwork: n, random: rand.New(rand.NewPCG(uint64(seed), 0))}
					defer func() {
						if t.Failed() {
							t.Logf("to run it again: go test ./server -run FaultInjection -seed %d -seeds 1", seed)
						}
					}()
					o.createPlayers()
					o.run()
					o.verify()
				},
			)
		})
	}
}

// createPlayers brings in three actors. In a classroom the first two are a pair, and the first and the third hand work
// in.
func (o *faultInjection) createPlayers() {
	class := &classFixture{fixture: o.fixture}
	grid := o.Class().Rules().Grid
	var cards []classrules.Card
	if grid.Exists() {
		cards = class.runCommand(
			classrules.Command{Action: classrules.Enroll, Students: makeEnrollments("a", "b", "c")},
		).Cards
		class.runCommand(
			classrules.Command{Action: classrules.Pair, People: []world.PlayerID{cards[0].Player, cards[1].Player}},
		)
		class.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	}
	for i := range int32(3) {
		a := &randomPlayer{
			simulatedNetwork: o.simulatedNetwork,
			random:           rand.New(rand.NewPCG(o.random.Uint64(), 0)),
			tags:             map[string]*client.Receipt{},
			gate:             world.Pos{Y: 64},
		}
		a.options = client.Options{
			Link:   o.Invite(),
			Name:   fmt.Sprint("actor ", i),
			Home:   o.TempDir(),
			Radius: 4,
			Dialer: o.dialer(),
		}
		if grid.Exists() {
			a.options.Link.Code = cards[i].Code
			a.gate = grid.Gate(o.Class().GetPlot(cards[i].Player).Number)
		}
		corner := a.gate.Add(world.Pos{X: -benchColumns / 2, Y: benchHeight, Z: -24 + i*benchRows})
		a.bench = world.BoxOf(corner, corner.Add(world.Pos{X: benchColumns - 1, Z: benchRows - 1}))
		if !a.join() {
			o.Fatal("an actor cannot join")
		}
		if grid.Exists() && i != 1 {
			a.lab, a.answer = solveNotLab(class, a.c, world.Block{Kind: world.Wire})
		}
		o.players = append(o.players, a)
	}
}

func (o *faultInjection) randomDuration(most time.Duration) time.Duration {
	return time.Duration(o.random.Int64N(int64(most)))
}

func (o *faultInjection) run() {
	var acting sync.WaitGroup
	defer acting.Wait()
	end := time.Now().Add(faultInjectionDuration)
	for _, a := range o.players {
		acting.Go(func() { a.performAction(end) })
	}
	for time.Now().Before(end) {
		injectedFaults := networkFaults{loss: o.random.Float64() * 0.25, jitter: o.randomDuration(150 * time.Millisecond)}
		o.setFaults(injectedFaults)
		time.Sleep(o.randomDuration(6 * time.Second))
		host := byte(2 + o.random.IntN(len(o.players)))
		lasts := o.randomDuration(25 * time.Second)
		switch o.random.IntN(9) {
		case 0:
			injectedFaults.cut = host
		case 1, 2:
			injectedFaults.mute = host
		case 3:
			lasts /= 4
			injectedFaults.stalled = byte(1 + o.random.IntN(1+len(o.players)))
			injectedFaults.until = time.Now().Add(lasts)
		case 4:
			// What the server did in its last moments, this player never hears of.
			injectedFaults.mute = host
			o.setFaults(injectedFaults)
			time.Sleep(lasts / 8)
			fallthrough
		case 5, 6:
			o.crash(time.Second + lasts/8)
			continue
		case 7:
			o.restart(time.Second + lasts/8)
			continue
		case 8:
			o.sendHome()
			continue
		}
		o.setFaults(injectedFaults)
		time.Sleep(lasts)
	}
	o.setFaults(networkFaults{})
}

// quiesce returns once all is answered and every signal has arrived.
func (o *faultInjection) quiesce() {
	for _, a := range o.players {
		for a.c.Place(a.bench.Min.Step(world.Down), world.Block{}).Wait(o.ctx) != nil {
			if !stopped(a.c.Err()) || !a.join() {
				o.Fatalf("%s can no longer build: %v", a.c.Name(), a.c.Err())
			}
		}
		a.submitting.Wait()
		o.waitUntil(a.c, "the editor", func() bool { return !a.editor.Poll() })
	}
	time.Sleep(8 * time.Second)
}

func (o *faultInjection) verify() {
	o.quiesce()
	tool, _ := o.player(o.TeacherLink(), "")
	built := o.verifyLog()
	for _, a := range o.players {
		o.verifyReplica(a, tool, built)
		o.verifySubmissions(a)
	}
	for _, a := range o.players {
		for a.editor.CanUndo() {
			// A lost connection can lose the export of a chip's state. The undo then reports that, and restores the blocks.
			kept, err := a.editor.Undo()
			if kept > 0 || err != nil && !errors.Is(err, editor.ErrChipStateLost) {
				o.Fatalf("an undo by %s keeps %d blocks: %v", a.c.Name(), kept, err)
			}
		}
		now, err := a.c.Export(o.ctx, a.bench)
		o.must(err)
		for p := range a.bench.Positions {
			if !haveEqualBlocks(now.At(p), a.found.At(p)) {
				o.Fatalf("with all of %s's edits undone, %v holds %+v and not %+v", a.c.Name(), p, now.At(p), a.found.At(p))
			}
		}
	}
}

func haveEqualBlocks(a, b world.Block) bool {
	a.State, b.State = world.State{}, world.State{}
	return a == b
}

// verifyLog looks for each tag in the log on disk, and returns what that log builds.
func (o *faultInjection) verifyLog() map[world.Pos]world.Block {
	file, _, err := store.Open(o.ctx, o.copyWorld(o.config.World).config.World, nil)
	o.must(err)
	built := map[world.Pos]world.Block{}
	times := map[string]int{}
	var edits, chips int
	o.must(file.ScanBatchRange(o.ctx, 1, 1<<62, func(edit store.LoggedBatch) {
		for p, b := range edit.Batch.Blocks {
			built[p] = b
			times[b.Label]++
		}
		edits++
		if slices.ContainsFunc(edit.Batch.Palette, func(b world.Block) bool { return b.Design != nil }) {
			chips++
		}
	}))
	o.must(file.Close())
	o.Logf("the log has %d edits, %d of them with chips", edits, chips)
	for _, a := range o.players {
		for label, receipt := range a.tags {
			if err := receipt.Wait(o.ctx); times[label] > 1 || err == nil && times[label] == 0 || err != nil && !stopped(err) {
				o.Fatalf("%q is in the log %d times, and its result was %v", label, times[label], err)
			}
		}
	}
	return built
}

// verifyReplica holds all that was ever built within an actor's sight against the server's blocks and signals.
func (o *faultInjection) verifyReplica(a *randomPlayer, tool *client.Client, built map[world.Pos]world.Block) {
	box := world.BoxOf(a.gate.Add(world.Pos{X: -24, Z: -30}), a.gate.Add(world.Pos{X: 24, Y: benchHeight + 2}))
	blocks, err := tool.Export(o.ctx, box)
	o.must(err)
	var parts []world.Pos
	for p, b := range built {
		if box.Extend(p) != box {
			continue
		}
		if !haveEqualBlocks(blocks.At(p), b) || !haveEqualBlocks(a.c.Block(p), b) {
			o.Fatalf("at %v the log has %+v, the server %+v, and %s %+v", p, b, blocks.At(p), a.c.Name(), a.c.Block(p))
		}
		if b.Kind.Role() != world.RoleNone && b.Design == nil {
			parts = append(parts, p)
		}
	}
	levels, _, err := tool.Probe(nil, parts).Wait(o.ctx)
	o.must(err)
	if len(parts) == 0 {
		o.Fatal("nothing was built")
	}
	for i, p := range parts {
		if on, active := a.c.Signal(p); on != (levels[i] == 1) || active {
			o.Fatalf("%s sees the %v at %v as on: %v, active: %v", a.c.Name(), built[p].Kind, p, on, active)
		}
	}
}

func (o *faultInjection) verifySubmissions(a *randomPlayer) {
	if a.lab == (world.Box{}) {
		return
	}
	var kept []string
	for _, s := range o.Class().ListSubmissions(a.c.ID(), "not") {
		kept = append(kept, s.Receipt)
	}
	missing := slices.ContainsFunc(a.receipts, func(receipt string) bool { return !slices.Contains(kept, receipt) })
	if missing || len(kept) < len(a.receipts) || len(kept) > len(a.receipts)+a.unconfirmedCount {
		o.Errorf(
			"%s has the receipts %v and %d without an answer, and the server has %v",
			a.c.Name(),
			a.receipts,
			a.unconfirmedCount,
			kept,
		)
	}
}
