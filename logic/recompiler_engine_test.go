package logic_test

import (
	"cmp"
	"fmt"
	"maps"
	"reflect"
	"slices"
	"testing"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/logic/speculation"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// newHostWithInlineCost returns a host with a viewer at the origin, whose engine recompiles up to inlineCost in a step.
func newHostWithInlineCost(t testing.TB, config speculation.Config, inlineCost int) *host {
	h := openHost(t, engine.Config{Workers: 2, Speculation: config, InlineCompileCost: inlineCost})
	body := world.Body{Feet: world.Pos{Y: 200}.BottomCenter()}
	h.nextInputs.Joins = []engine.Join{{Player: 99, Body: body, Radius: 5, Role: classrules.Teacher}}
	h.step(0, 0)
	h.step(0, 0)
	return h
}

// engineComparison gives commands to an engine that compiles in the background, and repeats them, in the order in which
// they finish, on one that compiles within the step.
type engineComparison struct {
	*testing.T
	background, inline *host
	builder            *randomBuilder
	// unfinishedCount counts the commands that have had no answer.
	unfinishedCount int
	// lateJobs has the jobs that are held back.
	lateJobs []*engine.Job
}

func (c *engineComparison) sendCommand(session int, action engine.Action, token engine.Token) {
	author := engine.Author{Session: engine.SessionID(session), Player: world.PlayerID(session), Role: classrules.Teacher}
	inputs := &c.background.nextInputs
	inputs.Commands = append(inputs.Commands, engine.Command{Author: author, Action: action, Token: token})
	c.unfinishedCount++
}

// stepBackground runs one step without logic ticks, and holds its jobs back for a random number of steps.
func (c *engineComparison) stepBackground() *engine.Changes {
	inputs := &c.background.nextInputs
	c.lateJobs = append(c.lateJobs, inputs.FinishedJobs...)
	inputs.FinishedJobs = nil
	if c.builder.IntN(3) == 0 {
		inputs.FinishedJobs = c.lateJobs
		c.lateJobs = nil
	}
	changes := c.background.step(0, logic.Unlimited)
	c.unfinishedCount -= len(changes.Accepted) + len(changes.Completions)
	for _, accepted := range changes.Accepted {
		c.inline.nextInputs.Commands = []engine.Command{{Author: accepted.Author, Action: accepted.Edit}}
		for len(c.inline.step(0, 0).Accepted) == 0 {
			continue
		}
	}
	if checkpoint := changes.Checkpoint; checkpoint != nil {
		c.assertRestoresState(checkpoint)
	}
	for _, completion := range changes.Completions {
		completion.Token.Complete(completion.Result, completion.Err)
	}
	return changes
}

func (c *engineComparison) assertRestoresState(checkpoint *engine.Checkpoint) {
	recovery := engine.RecoveryState{Source: loadAirChunk, Signals: map[world.ChunkPos][]byte{}}
	recovery.Memories = checkpoint.Signals.Memories()
	for pos, data := range checkpoint.Signals.Chunks {
		recovery.Signals[pos] = slices.Clone(data)
	}
	savedChunks := map[world.ChunkPos]*world.Chunk{}
	for _, chunk := range checkpoint.Chunks {
		savedChunks[chunk.Pos] = chunk.Chunk
		if chunk.HasCircuits {
			recovery.CircuitChunks = append(recovery.CircuitChunks, chunk)
		}
	}
	restored, err := engine.Open(engine.Config{Workers: 1}, recovery)
	must(c, err)
	readChunk := func(pos world.ChunkPos) (*world.Chunk, error) {
		return cmp.Or(savedChunks[pos], world.UniformChunk(world.Air)), nil
	}
	if !slices.Equal(c.readBlocks(restored, readChunk), c.readBlocks(c.inline.Engine, readChunk)) {
		c.Fatalf("the checkpoint of batch %d has another state than the inline engine", checkpoint.Batch)
	}
}

func (c *engineComparison) readBlocks(e *engine.Engine, source engine.ChunkSource) []byte {
	region, err := e.SnapshotRegion(c.builder.box)
	must(c, err)
	return c.encodeRegion(region, source)
}

func (c *engineComparison) encodeRegion(region *engine.RegionSnapshot, source engine.ChunkSource) []byte {
	blocks, err := region.Blocks(source)
	must(c, err)
	return blocks.Pack()
}

// sendRandomEdit sends a batch that may have patches, flips and single steps. blocks has the parts that were sent.
func (c *engineComparison) sendRandomEdit(blocks model, blockCount int) {
	batch := c.builder.randomBatch(blocks, blockCount)
	for pos, block := range batch.Blocks {
		blocks[pos] = &part{Block: block}
	}
	if len(batch.Flips) > 2 {
		first := c.builder.IntN(len(batch.Flips) - 1)
		batch.Flips = batch.Flips[first:][:c.builder.IntN(3)]
	}
	for pos := range batch.Blocks {
		if c.builder.IntN(blockCount+1) == 0 {
			speed := []world.Speed{world.Paused, 0, 1}[c.builder.IntN(3)]
			batch.SpeedChanges = append(batch.SpeedChanges, world.SpeedChange{Pos: pos, Speed: speed, Steps: 2})
		}
	}
	c.sendCommand(1+c.builder.IntN(4), engine.Edit{Batch: batch}, nil)
}

// assertReadsMatch reads the whole world and some signals, right behind an edit of the same session.
func (c *engineComparison) assertReadsMatch() {
	pos := c.builder.randomPos()
	points := []world.ProbePoint{{Pos: pos}, {Pos: c.builder.randomPos(), Face: world.Up}}
	action := []engine.Action{
		engine.Read{Boxes: []world.Box{c.builder.box}},
		engine.Inspect{Points: points},
		engine.Probe{Read: []world.Pos{pos}},
	}[c.builder.IntN(3)]
	var actual engine.Result
	c.sendCommand(1, engine.Edit{Batch: world.Place(pos, c.builder.randomBlock())}, nil)
	c.sendCommand(1, action, func(result engine.Result, _ error) { actual = result })
	c.stepUntilAnswered()
	c.inline.sendCommand(action)
	expected := c.inline.step(0, logic.Unlimited).Completions[0].Result
	if read, isRead := expected.(engine.ReadResult); isRead {
		actualBlocks := c.encodeRegion(actual.(engine.ReadResult).Regions[0], loadAirChunk)
		if !slices.Equal(actualBlocks, c.encodeRegion(read.Regions[0], loadAirChunk)) {
			c.Fatalf("a read after the edit at %v differs from that of the inline engine", pos)
		}
	} else if !reflect.DeepEqual(actual, expected) {
		c.Fatalf("%+v returned %+v, expected %+v", action, actual, expected)
	}
}

func (c *engineComparison) stepUntilAnswered() {
	for stepCount := 0; c.unfinishedCount > 0; stepCount++ {
		if stepCount == 10_000 {
			c.Fatalf("%d commands are unfinished after %d steps, expected none", c.unfinishedCount, stepCount)
		}
		c.stepBackground()
	}
}

// assertSignalsConverge requires that viewers come to see the signals of the inline engine.
func (c *engineComparison) assertSignalsConverge() {
	isSame := func(a, b [2]layout.Bits) bool { return slices.Equal(a[0], b[0]) }
	for stepCount := 0; !maps.EqualFunc(c.background.watched, c.inline.watched, isSame); stepCount++ {
		if stepCount == 1000 {
			c.Fatalf("after %d steps, viewers see other signals than those of the inline engine", stepCount)
		}
		c.stepBackground()
	}
}

// TestBackgroundCompilationMatchesInline has four sessions edit, flip and step the same circuits at once.
func TestBackgroundCompilationMatchesInline(t *testing.T) {
	for seed := range max(*seeds/2, 1) {
		t.Run(fmt.Sprint("seed", seed), func(t *testing.T) {
			builder := newRandomBuilder(seed)
			if seed%4 == 1 {
				builder.addDesigns(t, 2)
			}
			c := &engineComparison{
				T:          t,
				background: newHostWithInlineCost(t, speculation.Config{}, []int{4, 80, 150}[builder.IntN(3)]),
				inline:     newHostWithInlineCost(t, speculation.Config{}, unlimitedInlineCost),
				builder:    builder,
			}
			blocks := model{}
			c.sendRandomEdit(blocks, int(builder.box.Volume()))
			for range 4 {
				c.stepUntilAnswered()
				for range 12 {
					c.sendRandomEdit(blocks, []int{0, 1, 1, 1, 3, 20}[builder.IntN(6)])
					c.background.nextInputs.Checkpoint = builder.IntN(6) == 0
					if builder.IntN(2) == 0 {
						c.stepBackground()
					}
				}
				c.stepUntilAnswered()
				c.assertReadsMatch()
				c.assertSignalsConverge()
				if c.background.Hash() != c.inline.Hash() {
					t.Fatal("the hash differs from that of the inline engine")
				}
				c.background.step(3, logic.Unlimited)
				c.inline.step(3, logic.Unlimited)
			}
		})
	}
}

// TestSpeculationStartsInTheBackground requires the same state as without speculation, after the same ticks.
func TestSpeculationStartsInTheBackground(t *testing.T) {
	background := newHostWithInlineCost(t, speculation.Config{Cache: true, Workers: true}, 64)
	local := newHostWithInlineCost(t, speculation.Config{}, logic.DefaultInlineCost)
	plan := newComputerPlan(t, world.Pos{Y: 64})
	clock := background.startCircuit(plan, 1, 4)
	local.startCircuit(plan, 1, 4)
	lockedStepCount := 0
	for stepIndex := 0; background.total.Replayed == 0 || stepIndex%50 != 0; stepIndex++ {
		if stepIndex == 1000 {
			t.Fatalf("no tick was replayed in %d steps", stepIndex)
		}
		if background.step(1, logic.Unlimited).Logic.Work > 0 {
			local.step(1, logic.Unlimited)
		} else {
			lockedStepCount++
		}
	}
	if lockedStepCount == 0 {
		t.Error("the construct ran in every step, expected it to wait for its recompile")
	}
	// The state of a construct that is being replayed is computed by the task.
	for _, h := range []*host{background, local} {
		h.applyBatch(world.Place(clock.Step(world.Up), world.Block{Kind: world.Lamp}))
	}
	if background.Hash() != local.Hash() {
		t.Error("the hash differs from that of the engine without speculation")
	}
}
