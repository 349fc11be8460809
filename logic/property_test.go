package logic_test

import (
	"flag"
	"fmt"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/world"
)

var seeds = flag.Uint64("seeds", 40, "how many random worlds the property test builds")

// modelComparison runs one model beside four engines. The second and fourth are restarted and the
// third is copied as they go. Every construct of the fourth is paused and stepped.
type modelComparison struct {
	*testing.T
	known knownStates
	model model
	rigs  [4]*fixture
}

func newModelComparison(t *testing.T, known knownStates) *modelComparison {
	return &modelComparison{t, known, model{}, [4]*fixture{newFixture(1), newFixture(8), newFixture(2), newFixture(1)}}
}

func (t *modelComparison) apply(batch *world.Batch, account world.PlayerID) {
	t.model.apply(batch, t.known)
	for _, r := range t.rigs {
		r.account = account
		r.applyBatch(batch)
	}
	t.rigs[0].assertMatchesModel(t, t.model.computeLevels())
}

func (t *modelComparison) reload() {
	t.rigs[1], t.rigs[2], t.rigs[3] = t.rigs[1].restart(t, 8), t.rigs[2].copyThroughChunks(2), t.rigs[3].restart(t, 1)
}

func (t *modelComparison) run(ticks int) {
	var live levels
	for range ticks {
		t.model = t.model.tick(true)
		live = t.model.computeLevels()
		for _, r := range t.rigs[:2] {
			r.Run(1, logic.Unlimited)
			r.assertMatchesModel(t, live)
		}
	}
	t.rigs[2].Run(ticks, logic.Unlimited)
	t.rigs[2].assertMatchesModel(t, live)
	var paces []world.SpeedChange
	for p := range t.model {
		paces = append(paces, world.SpeedChange{Pos: p, Speed: world.Paused, Steps: uint8(ticks)})
	}
	t.rigs[3].SetSpeed(paces)
	t.rigs[3].Run(1, logic.Unlimited)
	t.rigs[3].assertMatchesModel(t, live)
}

// TestSimMatchesModel edits random running circuits and compares every part after every edit and tick.
func TestSimMatchesModel(t *testing.T) {
	for seed := range *seeds {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newRandomBuilder(seed)
			if seed%2 == 1 {
				g.addDesigns(t, 4)
			}
			tr := newModelComparison(t, g.known)
			for step := range 20 {
				for range 1 + g.IntN(2) {
					blocks := []int{0, 1, 1, 3, 20}[g.IntN(5)]
					if step == 0 {
						blocks = int(g.box.Volume())
					}
					tr.apply(g.randomBatch(tr.model, blocks), world.PlayerID(step%3))
				}
				if step%6 == 5 {
					tr.reload()
				}
				tr.run(1 + g.IntN(3))
			}
		})
	}
}

// TestChipCopiesMatchModel puts enough chips of one design on one clock that they run in the bits of words.
func TestChipCopiesMatchModel(t *testing.T) {
	for seed := range max(*seeds/5, 1) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newRandomBuilder(seed)
			g.addDesigns(t, 1)
			design := g.randomDesign(t, isClocked)
			copies := 16 + g.IntN(8)
			steps := 10
			if seed%8 == 0 {
				design = g.randomMemory(world.RAM)
				copies = 260
			}
			plan := circuit.Copies(design, copies)
			tr := newModelComparison(t, g.known)
			tr.apply(plan.Blocks, 1)
			for step := range steps {
				batch := &world.Batch{}
				if step == steps/2 {
					tr.reload()
					batch = world.Place(world.Pos{X: -1, Y: 2}, world.Block{Kind: world.Sign})
				}
				for _, p := range plan.Inputs {
					if b := tr.model[p]; b.Label == "clock" {
						batch.Flips = append(batch.Flips, world.Flip{Pos: p, On: step%2 == 1})
					} else if step%3 != 2 {
						batch.Flips = append(batch.Flips, g.randomFlip(p, b))
					}
				}
				tr.apply(batch, 1)
				tr.run(1)
			}
		})
	}
}

// TestParallelRunMatchesModel uses a world large enough that its ticks are really spread over cores.
func TestParallelRunMatchesModel(t *testing.T) {
	g := newRandomBuilder(1)
	m := model{}
	g.box = world.Box{Min: world.Pos{X: -60, Y: 14, Z: -60}, Max: world.Pos{X: 60, Y: 16, Z: 60}}
	g.air = 0.3
	g.wires = 0.2
	g.slowClocks = true
	one := newFixture(1)
	many := newFixture(8)
	for step, blocks := range []int{int(g.box.Volume()), 50, 1} {
		batch := g.randomBatch(m, blocks)
		m.apply(batch, nil)
		const ticks = 4
		for range ticks {
			m = m.tick(true)
		}
		for _, r := range []*fixture{one, many} {
			r.applyBatch(batch)
			if report := r.Run(ticks, logic.Unlimited); step == 0 && report.Work < 100_000 {
				t.Fatalf("%d gate evaluations are too few to need a second worker", report.Work)
			}
			r.assertMatchesModel(t, m.computeLevels())
		}
	}
}
