package logic_test

import (
	"slices"
	"strings"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/compile"
	"gatecraft/logic/netlist"
	"gatecraft/world"
)

// newSlowChip has a long row of buffers, and then a latch that they set.
func newSlowChip(t *testing.T) *world.Design {
	latch, err := netlist.Chip("", "latch.blif", []byte(".inputs set\n.outputs q\n.names set q q\n1- 1\n-1 1\n"))
	must(t, err)
	buffers := slices.Repeat([]world.Block{{Kind: world.Buffer, Facing: world.East}}, 3000)
	design, err := packRow("slow", append(buffers, latch.Block(world.East))...)
	must(t, err)
	return design
}

func TestSchedulerBoundsSlowChips(t *testing.T) {
	const chips, budget = 20, 50_000
	design := newSlowChip(t)
	for name, feed := range map[string]world.Kind{"in one construct": world.Wire, "apart": world.Air} {
		t.Run(name, func(t *testing.T) {
			var w world.BatchBuilder
			for z := int32(0); z < 2*chips; z += 2 {
				w.Set(world.Pos{X: -1, Z: z}, world.Block{Kind: world.Switch})
				w.Set(world.Pos{Z: z}, world.Block{Kind: world.Wire})
				w.Set(world.Pos{Z: z + 1}, world.Block{Kind: feed})
				w.SetRow(world.Pos{X: 1, Z: z}, design.Block(world.East))
				w.Set(world.Pos{X: 2, Z: z}, world.Block{Kind: world.Lamp})
			}
			r := newFixture(1)
			batch := w.Batch()
			r.applyBatch(batch)
			r.Run(8, logic.Unlimited)
			flip := func(r *fixture, on bool) {
				for i := range int32(chips) {
					r.setSwitch(world.Pos{X: -1, Z: 2 * i}, on)
				}
			}
			lit := func(r *fixture) (n int) {
				for i := range int32(chips) {
					n += int(boolToBit(r.isOn(world.Pos{X: 2, Z: 2 * i})))
				}
				return n
			}
			saved := func(r *fixture) (all string) {
				for _, data := range r.Snapshot().Chunks {
					all += string(data)
				}
				return all
			}

			flip(r, true)
			twin := newFixture(1)
			twin.applyBatch(batch)
			twin.Run(8, logic.Unlimited)
			flip(twin, true)
			if report := r.Run(1, budget); report.Slowed == 0 || saved(r) != saved(twin) {
				t.Fatalf("a tick that is not done left %d constructs slowed, or changed what is saved", report.Slowed)
			}
			flip(r, false)
			r.Run(1, logic.Unlimited)
			if lit(r) != 0 {
				t.Fatal("a tick that was never taken showed its result")
			}
			flip(r, true)
			for runs := 0; lit(r) < chips; runs++ {
				if work := r.Run(1, budget).Work; work > 2*budget || runs > 1000 || feed == world.Wire && lit(r)%chips != 0 {
					t.Fatalf("run %d took %d, and %d lamps are lit", runs, work, lit(r))
				}
			}
		})
	}
}

func TestRewireChargesChipGates(t *testing.T) {
	var w world.BatchBuilder
	w.SetRow(world.Pos{}, newCounterChip(t, 32).Block(world.East))
	w.Set(world.Pos{X: -1}, world.Block{Kind: world.Switch})
	r := newFixture(1)
	r.applyBatch(w.Batch())
	if redone := r.applyBatch(world.Place(world.Pos{X: -1}, world.Block{Kind: world.Wire})); redone < 6 {
		t.Errorf("the edit was charged for %d devices", redone)
	}
}

func TestPrepareCountsCoverRows(t *testing.T) {
	text := ".inputs a\n.outputs y\n.names" + strings.Repeat(
		" a",
		100,
	) + " y\n" + strings.Repeat(
		strings.Repeat("1", 100)+" 1\n",
		1000,
	)
	design, err := netlist.Chip("", "wide.blif", []byte(text))
	must(t, err)
	for level := 0; level < 3 && err == nil; level++ {
		b := design.Block(world.East)
		design, err = packRow("eight", b, b, b, b, b, b, b, b)
	}
	if err == nil || !strings.Contains(err.Error(), "the limit") {
		t.Errorf("512 covers of 100,000 cells gave %v", err)
	}
}

func TestDescribeEnforcesPartLimit(t *testing.T) {
	design, err := packRow("one", inverter)
	must(t, err)
	for range 11 {
		design, err = packRow("two", design.Block(world.East), design.Block(world.East))
		must(t, err)
	}
	var w world.BatchBuilder
	for x := range int32(30_000) {
		w.Set(world.Pos{X: x}, design.Block(world.East))
	}
	plan := circuit.Plan{Blocks: w.Batch()}
	_, started := plan.Start()
	_, described := compile.DescribeCircuit("many", plan.Blocks, nil, nil)
	for _, err := range []error{started, described} {
		if err == nil || !strings.Contains(err.Error(), " parts") {
			t.Errorf("it gave %v", err)
		}
	}
}
