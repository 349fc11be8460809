package logic_test

import (
	"fmt"
	"reflect"
	"testing"

	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

// buildClockedChip returns the harness of design in which clocks drive the pin clock and some other pins, directly or
// through a gate, and in which gates read some outputs.
func (g *randomBuilder) buildClockedChip(design *world.Design) (*world.Batch, circuit.Plan) {
	plan := circuit.Harness(design, world.Pos{X: 4, Y: 20})
	var builder world.BatchBuilder
	builder.SetAll(plan.Blocks, world.Pos{})
	for _, pos := range plan.Inputs {
		block := plan.Blocks.At(pos)
		if block.Kind != world.Switch || block.Label != "clock" && g.IntN(4) > 0 {
			continue
		}
		if g.IntN(3) == 0 {
			builder.Set(pos, inverter)
			pos = pos.Step(world.West)
		}
		every := 1 + g.Uint32N(3)
		builder.Set(pos, world.Block{Kind: world.Clock, Every: every, State: world.State{Elapsed: g.Uint32N(every)}})
	}
	for _, pos := range plan.Outputs {
		if g.IntN(4) == 0 {
			builder.Set(pos, inverter)
		}
	}
	return builder.Batch(), plan
}

// TestLongRunsOfClockedChipsMatchModel compares runs that are long enough to take chips through many cycles at once.
func TestLongRunsOfClockedChipsMatchModel(t *testing.T) {
	for seed := range max(*seeds/3, 1) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			g := newRandomBuilder(seed)
			g.addDesigns(t, 0)
			blocks, plan := g.buildClockedChip(g.randomDesign(t, isClocked))
			f, m := newFixture(1), model{}
			f.applyBatch(blocks)
			m.apply(blocks, g.known)
			var scope logic.Scope
			for range 3 {
				points := []world.ProbePoint{{Pos: plan.Outputs[g.IntN(len(plan.Outputs))], Record: true}}[:g.IntN(2)]
				f.Inspect(&scope, points)
				tickCount := 32 + g.IntN(80)
				f.Run(tickCount, logic.Unlimited)

				live := m.computeLevels()
				changeCounts := map[world.Pos]int{}
				var expectedTrace world.Trace
				for range tickCount {
					for _, point := range points {
						expectedTrace.Add(world.Span{Value: live.displayedOn(point.Pos, world.East), Ticks: 1}, logic.MaxSpans)
					}
					before := live
					m = m.tick(true)
					live = m.computeLevels()
					for pos := range m {
						changeCounts[pos] += int(before.displayedOn(pos, world.East)^live.displayedOn(pos, world.East)) & 1
					}
				}
				f.assertMatchesModel(t, live)
				f.assertFastMarks(t, m, changeCounts)
				for _, trace := range f.Inspect(&scope, points) {
					if !reflect.DeepEqual(trace.Spans, expectedTrace.Spans) {
						t.Fatalf("the probe recorded %v, expected %v", trace.Spans, expectedTrace.Spans)
					}
				}

				flips := &world.Batch{}
				for _, pos := range plan.Inputs {
					if m[pos].Kind.Role().IsInput() {
						flips.Flips = append(flips.Flips, g.randomFlip(pos, m[pos]))
					}
				}
				f.applyBatch(flips)
				m.apply(flips, g.known)
			}
		})
	}
}

// assertFastMarks fails unless viewers see those lamps, gates and clocks of m as fast that changed more than once.
func (r *fixture) assertFastMarks(t *testing.T, m model, changeCounts map[world.Pos]int) {
	t.Helper()
	for pos, p := range m {
		if p.Kind != world.Lamp && !p.Kind.Role().Drives() {
			continue
		}
		chunkLayout := layout.New(r.chunks[pos.Chunk()])
		signal, _ := chunkLayout.Signal(pos.Cell(), world.East)
		isFast := chunkLayout.SignalEncoding().Expand(r.refreshWatch(pos.Chunk()).Fast).Has(signal)
		if isFast != (changeCounts[pos] > 1) {
			t.Fatalf("the %v at %v changed %d times, and its fast mark is %v", p.Kind, pos, changeCounts[pos], isFast)
		}
	}
}

func TestTopSpeedFillsButKeepsBudget(t *testing.T) {
	const budget = 200_000
	for _, every := range []uint32{1, 3, 1000} {
		f := newFixture(1)
		blocks, clock := replaceClockSwitch(circuit.Harness(newCounterChip(t, 30), world.Pos{Y: 20}), every)
		f.applyBatch(blocks)
		f.setSpeed(clock, world.TopSpeed, 0)
		for range 3 {
			if work := f.Run(1, budget).Work; work < budget*9/10 || work > budget*11/10 {
				t.Errorf("with every=%d a run took %d evaluations, expected about %d", every, work, budget)
			}
		}
	}
}
