package logic_test

import (
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// newOscillators returns n separate gates that each feed themselves.
func newOscillators(n int, y int32) map[world.Pos]world.Block {
	blocks := map[world.Pos]world.Block{}
	for i := range int32(n) {
		at := world.Pos{X: i%100*4 + 1, Y: y, Z: i / 100 * 3}
		blocks[at] = world.Block{Kind: world.Not, Facing: world.East}
		for _, d := range []world.Pos{{X: 1}, {X: 1, Z: 1}, {Z: 1}, {X: -1, Z: 1}, {X: -1}} {
			blocks[at.Add(d)] = world.Block{Kind: world.Wire}
		}
	}
	return blocks
}

func TestSchedulerSlowsOnlyHeavyAccounts(t *testing.T) {
	const greedy, modest, ticks, budget = 7, 8, 101, 400_000
	r := newFixture(2)
	alone := newFixture(1)
	r.account = greedy
	r.placeBlocks(newOscillators(10_000, 40))
	r.account = modest
	for _, each := range []*fixture{r, alone} {
		each.pasteBlueprint(t, counter, world.Pos{})
		each.placeBlocks(newOscillators(3, 20))
	}
	for range 10 {
		report := r.Run(ticks, budget)
		alone.Run(ticks, logic.Unlimited)
		if report.Slowed != 10_000 || !slices.Equal(report.SlowedAccounts, []world.PlayerID{greedy}) {
			t.Fatalf("%d constructs, of the accounts %v, were slowed", report.Slowed, report.SlowedAccounts)
		}
		if report.Work > budget*11/10 || report.Work < budget/2 || report.Ticks > ticks/10 {
			t.Fatalf("the run did %d evaluations of %d, and %.1f ticks on average", report.Work, budget, report.Ticks)
		}
		for _, p := range append([]world.Pos{{X: 1, Y: 20}}, counterLamps...) {
			if r.isOn(p) != alone.isOn(p) {
				t.Fatalf("the modest player's part at %v was held back", p)
			}
		}
	}
	if !r.refreshWatch(world.ChunkPos{Y: 2}).Slowed || r.refreshWatch(world.ChunkPos{}).Slowed {
		t.Error("viewers are not shown exactly the greedy chunks as slowed")
	}
	r.Run(ticks, logic.Unlimited)
	if r.refreshWatch(world.ChunkPos{Y: 2}).Slowed {
		t.Error("the mark outlasts the overload")
	}
}

func TestSchedulerRotatesSmallBudget(t *testing.T) {
	r := newFixture(1)
	r.placeBlocks(newOscillators(100, 0))
	r.pasteBlueprint(t, counter, world.Pos{Y: 9})
	moved := map[world.Pos]bool{}
	watched := []world.Pos{{X: 1}, {X: 397}, {X: 4, Y: 9, Z: 1}}
	for range 200 {
		r.Run(1, 80)
		for _, p := range watched {
			moved[p] = moved[p] || r.isOn(p)
		}
	}
	for _, p := range watched {
		if !moved[p] {
			t.Errorf("the part at %v never ran", p)
		}
	}
}

func TestSchedulerSkipsIdleConstructs(t *testing.T) {
	r := newFixture(1)
	r.pasteBlueprint(t, gatedLatch, world.Pos{})
	r.Run(20, logic.Unlimited)
	r.Run(1, logic.Unlimited)
	before := r.Revision()
	if report := r.Run(1000, logic.Unlimited); report.Work != 0 || r.Revision() != before {
		t.Errorf("a settled circuit took %d evaluations", report.Work)
	}
}

func TestWatchMarksFastSignals(t *testing.T) {
	r := newFixture(1)
	r.placeBlocks(newOscillators(1, 0))
	r.pasteBlueprint(t, counter, world.Pos{Y: 4})
	numbering := layout.New(r.chunks[world.ChunkPos{}])
	for _, c := range []struct {
		ticks int
		fast  bool
	}{{1, false}, {60, true}, {1, false}} {
		r.Run(c.ticks, logic.Unlimited)
		for _, p := range []world.Pos{{}, {X: 4, Y: 4, Z: 1}} {
			signal, _ := numbering.Signal(p.Cell(), world.East)
			fast := numbering.SignalEncoding().Expand(r.refreshWatch(world.ChunkPos{}).Fast)
			if fast.Has(signal) != c.fast {
				t.Errorf("after %d ticks at once, fast is %v at %v", c.ticks, !c.fast, p)
			}
		}
	}
}

func TestSnapshotKeepsAccounts(t *testing.T) {
	r := newFixture(1)
	r.account = 7
	r.placeBlocks(newOscillators(200, 0))
	r.account = 8
	r.placeBlocks(newOscillators(1, 2))
	if slowed := r.restart(t, 1).Run(100, 10_000).SlowedAccounts; !slices.Equal(slowed, []world.PlayerID{7}) {
		t.Errorf("the accounts %v were slowed", slowed)
	}
}
