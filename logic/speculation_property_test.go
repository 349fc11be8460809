package logic_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"reflect"
	"slices"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/circuit"
	"gatecraft/logic/speculation"
	"gatecraft/world"
)

// speculatedSpeed makes even a small construct heavy enough for the cost model to select it.
const speculatedSpeed world.Speed = 4

// newFaultyResponder answers some requests in every way that a network or a worker can get wrong.
func newFaultyResponder(
	h *host,
	r *rand.Rand,
	faults map[string]int,
) func(*speculation.Request) map[int]*speculation.Trajectory {
	var old [][]byte
	return func(request *speculation.Request) map[int]*speculation.Trajectory {
		faultNames := []string{"late", "lost", "repeated", "failed", "truncated", "corrupt", "stale", "short", ""}
		fault := faultNames[min(r.IntN(24), 8)]
		if fault == "lost" && r.IntN(2) > 0 {
			fault = "late"
		}
		faults[fault]++
		// Short trajectories make many requests, and many transitions from one to the next.
		shortened := *request
		shortened.Ticks = min(request.Ticks, 3*request.KeyframeInterval)
		if fault == "short" {
			shortened.Ticks = 1 + r.IntN(shortened.Ticks)
		}
		damaged := false
		trajectory, err := speculation.SimulateRemote(
			h.Context(),
			&shortened,
			func(ctx context.Context, request []byte) ([]byte, error) {
				reply, err := simulator.Simulate(ctx, request)
				must(h, err)
				given := slices.Clone(reply)
				switch {
				case fault == "failed":
					given = nil
					err = errors.New("no worker")
				case fault == "truncated":
					given = given[:r.IntN(len(given))]
				case fault == "corrupt":
					given[r.IntN(len(given))] ^= 1 << r.IntN(8)
				case fault == "stale" && len(old) > 0:
					given = old[r.IntN(len(old))]
				}
				// An older reply to the very same request is no fault.
				old = append(old, reply)
				damaged = len(given) < 32 || fault != "stale" && !slices.Equal(given, reply) ||
					!slices.Equal(given[:32], reply[:32])
				return given, err
			},
		)
		if damaged != (err != nil) {
			h.Fatalf("a reply that is %q gives the error %v", fault, err)
		}
		switch fault {
		case "lost":
			return nil
		case "late":
			return map[int]*speculation.Trajectory{1 + r.IntN(12): trajectory}
		case "repeated":
			return map[int]*speculation.Trajectory{0: trajectory, 1 + r.IntN(5): trajectory}
		}
		return map[int]*speculation.Trajectory{0: trajectory}
	}
}

// enginePair is an engine that runs everything itself, and one that speculates.
type enginePair struct {
	*testing.T
	*randomBuilder
	model              model
	local, speculating *host
	// circuits has the blocks of each clocked circuit, as it was built.
	circuits []*world.Batch
}

// recordParts keeps the list of parts, for choosing the targets of commands.
func (p *enginePair) recordParts(batch *world.Batch) {
	for at, b := range batch.Blocks {
		delete(p.model, at)
		if b.Kind.Role() != world.RoleNone {
			p.model[at] = &part{Block: b}
		}
	}
}

func (p *enginePair) sendCommand(c engine.Action) {
	if edit, ok := c.(engine.Edit); ok {
		p.recordParts(edit.Batch)
	}
	p.local.sendCommand(c)
	p.speculating.sendCommand(c)
}

// buildCircuits builds random blocks, and beside them circuits that keep going for long.
func (p *enginePair) buildCircuits(seed uint64) {
	build := func(batch *world.Batch) {
		p.recordParts(batch)
		p.local.applyBatch(batch)
		p.speculating.applyBatch(batch)
		p.local.setSpeed(batch, speculatedSpeed)
		p.speculating.setSpeed(batch, speculatedSpeed)
	}
	build(p.randomBatch(p.model, int(p.box.Volume())))
	at := func(i int32) world.Pos { return world.Pos{X: p.Int32N(16), Y: 60 + 6*i, Z: p.Int32N(16) - 16} }
	plans := []circuit.Plan{
		circuit.Harness(newScramblerChip(p, seed, 96), at(0)),
		circuit.Harness(newCounterChip(p, 7), at(1)),
		circuit.Harness(newCounterChip(p, 7), at(2)),
	}
	switch seed % 4 {
	case 0:
		plans = append(plans, newComputerPlan(p, at(3)))
	case 1:
		var lifted world.BatchBuilder
		corner := at(3)
		for pos, b := range circuit.Copies(newCounterChip(p, 9), 17).Blocks.Blocks {
			lifted.Set(pos.Add(corner), b)
		}
		plans = append(plans, circuit.Plan{Blocks: lifted.Batch()})
	case 2:
		plans = append(plans, circuit.Harness(p.randomMemory(world.RAM), at(3)))
	case 3:
		plans = append(plans, newInverterChainPlan(newScramblerChip(p, seed, 24), at(3), 700))
	}
	for _, plan := range plans {
		blocks, _ := replaceClockSwitch(plan, 1+uint32(seed%3))
		build(blocks)
		p.circuits = append(p.circuits, blocks)
	}
}

// invalidateCircuit sends a flip, a step or an edit to a clocked circuit, and restores speculatedSpeed for it.
// Random commands alone seldom reach a construct that is being replayed.
func (p *enginePair) invalidateCircuit(blocks *world.Batch) {
	var clocks, inputs []world.Pos
	for _, pos := range p.model.sortedPositions() {
		kind := p.model[pos].Kind
		switch {
		case !blocks.Bounds().Contains(pos):
		case kind == world.Clock:
			clocks = append(clocks, pos)
		case kind.Role().IsInput():
			inputs = append(inputs, pos)
		}
	}
	if len(clocks) == 0 {
		return
	}
	clock := clocks[p.IntN(len(clocks))]
	speedChange := world.SpeedChange{Pos: clock, Speed: speculatedSpeed}
	switch choice := p.IntN(3); {
	case choice == 0 && len(inputs) > 0:
		pos := inputs[p.IntN(len(inputs))]
		p.sendCommand(engine.Edit{Batch: &world.Batch{Flips: []world.Flip{p.randomFlip(pos, p.model[pos])}}})
	case choice == 1:
		p.sendCommand(engine.Edit{Batch: world.Place(clock, world.Block{Kind: world.Clock, Every: 1 + p.Uint32N(3)})})
	default:
		speedChange.Steps = uint8(1 + p.IntN(8))
	}
	p.sendCommand(engine.Edit{Batch: &world.Batch{SpeedChanges: []world.SpeedChange{speedChange}}})
}

// sendRandomCommand sends a random command of a player, or more often none.
func (p *enginePair) sendRandomCommand() {
	positions := p.model.sortedPositions()
	part := func() world.Pos { return positions[p.IntN(len(positions))] }
	switch p.IntN(30) {
	case 0:
		p.sendCommand(engine.Edit{Batch: p.randomBatch(p.model, p.IntN(3))})
	case 1:
		p.sendCommand(engine.Edit{Batch: world.Place(part().Step(world.Dirs[p.IntN(6)]), p.randomBlock())})
	case 2, 3:
		inputs := slices.DeleteFunc(positions, func(at world.Pos) bool { return !p.model[at].Kind.Role().IsInput() })
		if len(inputs) > 0 {
			at := inputs[p.IntN(len(inputs))]
			p.sendCommand(engine.Edit{Batch: &world.Batch{Flips: []world.Flip{p.randomFlip(at, p.model[at])}}})
		}
	case 4, 5:
		p.sendCommand(
			engine.Edit{
				Batch: &world.Batch{
					SpeedChanges: []world.SpeedChange{
						{Pos: part(), Speed: world.Paused + world.Speed(p.IntN(8)), Steps: uint8(p.IntN(2) * p.IntN(9))},
					},
				},
			},
		)
	case 6, 7:
		p.sendCommand(
			engine.Inspect{
				Points: []world.ProbePoint{
					{Pos: part(), Record: true},
					{Pos: positions[len(positions)/2], Record: true},
					{Pos: world.Pos{Y: 3}, Record: true},
				},
			},
		)
	case 8:
		p.sendCommand(engine.Probe{Settle: []world.Pos{part()}, Read: []world.Pos{part()}})
	}
}

func (p *enginePair) step(hash bool) {
	ticks := []int{1, 1, 1, 0, 2, 7}[p.IntN(6)]
	checkpoint := p.IntN(5) == 0
	p.local.nextInputs.Checkpoint, p.speculating.nextInputs.Checkpoint = checkpoint, checkpoint
	expected := p.local.step(ticks, logic.Unlimited)
	actual := p.speculating.step(ticks, logic.Unlimited)
	if !reflect.DeepEqual(actual.Completions, expected.Completions) {
		p.Fatalf("step %d is answered with %+v, not %+v", actual.Tick, actual.Completions, expected.Completions)
	}
	for pos, shown := range p.local.watched {
		// Between runs, compiling clears the marks.
		if seen := p.speculating.watched[pos]; !slices.Equal(seen[0], shown[0]) ||
			ticks > 0 && !slices.Equal(seen[1], shown[1]) {
			p.Fatalf("after step %d, viewers of %v see %b, not %b", actual.Tick, pos, seen, shown)
		}
	}
	if actual.Checkpoint != nil && expected.Checkpoint != nil &&
		!reflect.DeepEqual(collectChunkStates(actual.Checkpoint), collectChunkStates(expected.Checkpoint)) {
		p.Fatalf("the checkpoint of step %d differs", actual.Tick)
	}
	if hash && p.local.Hash() != p.speculating.Hash() {
		p.Fatalf("the state after step %d differs", actual.Tick)
	}
}

func collectChunkStates(point *engine.Checkpoint) map[world.ChunkPos]string {
	chunks := map[world.ChunkPos]string{}
	for pos, data := range point.Signals.Chunks {
		chunks[pos] = string(data)
	}
	return chunks
}

func TestSpeculationMatchesLocalExecution(t *testing.T) {
	faults := map[string]int{}
	invalidations := 0
	hits := 0
	// A chip moves to machine code at a time that depends on a background goroutine. It then takes less work, and is
	// speculated later or not at all. These seeds reach the totals below even if every chip moves as early as it can.
	for seed := range max(*seeds*4/10, 16) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			config := speculation.Config{Cache: seed%5 != 1, Workers: seed%5 != 2, CacheBytes: []int{0, 40_000}[seed/2%2]}
			p := &enginePair{
				T: t, randomBuilder: newRandomBuilder(seed), model: model{},
				local: newHost(t, speculation.Config{}), speculating: newHost(t, config),
			}
			p.slowClocks = true
			if seed%2 == 1 {
				p.addDesigns(t, 3)
			}
			p.speculating.respond = newFaultyResponder(p.speculating, rand.New(rand.NewPCG(seed, 3)), faults)
			for _, h := range []*host{p.local, p.speculating} {
				h.nextInputs.Joins = []engine.Join{{Player: 2, Body: world.Body{Feet: world.Pos{Y: 200}.BottomCenter()}, Radius: 3}}
			}
			p.buildCircuits(seed)
			for step := range 300 {
				p.sendRandomCommand()
				// The interval lets each circuit run for long enough to be speculated again.
				const invalidationInterval = 40
				for i, blocks := range p.circuits {
					if (step+7*i)%invalidationInterval == invalidationInterval-1 {
						p.invalidateCircuit(blocks)
					}
				}
				// Hashing brings a construct's hidden state up to date, so some worlds do without until the end.
				p.step(seed%3 != 2)
			}
			p.step(true)
			if p.speculating.total.Replayed < 50 || len(p.local.watched) == 0 {
				t.Errorf("only %d ticks were replayed, and %d chunks watched", p.speculating.total.Replayed, len(p.local.watched))
			}
			if p.speculating.total.Invalidations == 0 {
				t.Error("no prediction was invalidated")
			}
			invalidations += p.speculating.total.Invalidations
			hits += p.speculating.total.Hits
		})
	}
	if len(faults) < 9 || invalidations < 150 || hits < 50 {
		t.Errorf("the replies were %v, with %d invalidations and %d hits", faults, invalidations, hits)
	}
}
