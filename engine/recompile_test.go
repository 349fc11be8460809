package engine_test

import (
	"testing"

	"gatecraft/engine"
	"gatecraft/engine/enginetest"
	"gatecraft/logic"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// largeGateCount makes a construct that a step does not recompile by itself.
const largeGateCount = logic.DefaultInlineCost + 1000

var tickCounter = world.Block{Kind: world.Clock, Every: world.MaxEvery}

// newLargeFixture returns a fixture with a large construct whose input is a clock that counts its ticks.
func newLargeFixture(t *testing.T) (*fixture, enginetest.LargeConstruct) {
	f := newFlatFixture(t)
	construct := enginetest.NewGateConstruct(largeGateCount)
	f.mustApply(teacher, construct.Blocks)
	f.mustApply(teacher, world.Place(construct.Input, tickCounter))
	f.mustApply(teacher, world.Place(construct.Spare, world.Block{Kind: world.Wire}))
	for range 10 { // This pays off the work limit.
		f.step(0)
	}
	return f, construct
}

// readElapsed returns the ticks that the clock at pos has counted, by a command of a session of its own.
func (f *fixture) readElapsed(pos world.Pos) (elapsed uint32, isAnswered bool) {
	read := engine.Read{Boxes: []world.Box{{Min: pos, Max: pos}}}
	f.next.Commands = append(f.next.Commands, engine.Command{Author: teacher, Action: read, Internal: true})
	completions := f.step(0).Completions
	if len(completions) == 0 {
		return 0, false
	}
	blocks, err := completions[0].Result.(engine.ReadResult).Regions[0].Blocks(f.readChunk)
	if err != nil {
		f.Fatal(err)
	}
	return blocks.At(pos).Elapsed, true
}

func TestLargeRecompileStopsOnlyItsConstruct(t *testing.T) {
	f, construct := newLargeFixture(t)
	smallClock := world.Pos{X: 2, Y: 66}
	f.mustApply(student, world.Place(smallClock, tickCounter))
	f.send(teacher, world.Place(construct.Spare, world.Block{Kind: world.Lamp}))
	f.next.Checkpoint = true
	if changes := f.step(1); len(changes.Accepted) != 1 || len(changes.Jobs) != 1 || changes.Checkpoint != nil {
		t.Fatalf("the step accepted %d edits with %d jobs and checkpoint %t, expected 1, 1 and false",
			len(changes.Accepted), len(changes.Jobs), changes.Checkpoint != nil)
	}
	heldJobs := f.next.FinishedJobs
	f.next.FinishedJobs = nil

	other := engine.Author{Session: 9, Player: 9, Role: classrules.Teacher}
	f.send(other, world.Place(construct.Trunk, world.Block{}))
	f.send(student, world.Place(smallClock.Step(world.East), world.Block{Kind: world.Lamp}))
	if accepted := f.step(5).Accepted; len(accepted) != 1 || accepted[0].Author != student {
		t.Fatalf("the step accepted %+v, expected only the edit of the small construct", accepted)
	}
	if elapsed, _ := f.readElapsed(smallClock); elapsed != 6 {
		t.Errorf("the small construct has had %d ticks, expected 6", elapsed)
	}
	if _, isAnswered := f.readElapsed(construct.Input); isAnswered {
		t.Error("the large construct was read before its recompile, expected the read to wait")
	}

	f.next.FinishedJobs = heldJobs
	changes := f.step(3)
	if changes.Checkpoint == nil || len(changes.Completions) != 1 {
		t.Errorf("the step after the job has checkpoint %t and %d completions, expected a checkpoint and the read",
			changes.Checkpoint != nil, len(changes.Completions))
	}
	if elapsed := f.getBlock(construct.Input).Elapsed; elapsed != 3 {
		t.Errorf("the large construct has had %d ticks, expected only the 3 after its recompile", elapsed)
	}
}

func TestStreamsOfLargeEditsTakeTurnsAndLetTheConstructRun(t *testing.T) {
	f, construct := newLargeFixture(t)
	const playerCount, stepCount = 4, 48
	acceptedCounts := map[world.PlayerID]int{}
	for stepIndex := range stepCount {
		for player := world.PlayerID(1); player <= playerCount; player++ {
			author := engine.Author{Session: engine.SessionID(10 + player), Player: player, Role: classrules.Teacher}
			// A flip-flop is compiled by itself, so no two of these edits share a job.
			f.send(author, world.Place(construct.Spare, world.Block{Kind: world.DFF, Facing: world.Dirs[stepIndex%6]}))
		}
		for _, accepted := range f.step(1).Accepted {
			acceptedCounts[accepted.Player]++
		}
	}
	for player := world.PlayerID(1); player <= playerCount; player++ {
		if count := acceptedCounts[player]; count < 4 {
			t.Errorf("player %d had %d edits accepted, expected at least 4; all counts: %v", player, count, acceptedCounts)
		}
	}
	if elapsed := f.getBlock(construct.Input).Elapsed; elapsed < stepCount/3 {
		t.Errorf("the construct had %d ticks in %d steps, expected at least a third", elapsed, stepCount)
	}
}

// placeInverterRow adds gateCount inverters that read one wire, which runs east from start, to builder.
func placeInverterRow(builder *world.BatchBuilder, start world.Pos, gateCount int32) {
	for x := range gateCount / 2 {
		wire := start.Add(world.Pos{X: x})
		builder.Set(wire, world.Block{Kind: world.Wire})
		builder.Set(wire.Step(world.North), world.Block{Kind: world.Not, Facing: world.North})
		builder.Set(wire.Step(world.South), world.Block{Kind: world.Not, Facing: world.South})
	}
}

func TestInlineRecompilesOfAllPlayersShareOneLimit(t *testing.T) {
	const playerCount, gateCount, stepCount = 10, logic.DefaultInlineCost / 4, 30
	f := newFlatFixture(t)
	getStart := func(player world.PlayerID) world.Pos { return world.Pos{Y: 70, Z: 4 * int32(player)} }
	var builder world.BatchBuilder
	for player := range world.PlayerID(playerCount) {
		placeInverterRow(&builder, getStart(player), gateCount)
	}
	f.mustApply(teacher, builder.Batch())
	f.TakeCheckpoint() // This waits for the recompile.

	acceptedCounts := map[world.PlayerID]int{}
	for stepIndex := range stepCount {
		for player := range world.PlayerID(playerCount) {
			author := engine.Author{Session: engine.SessionID(10 + player), Player: 10 + player, Role: classrules.Teacher}
			block := world.Block{Kind: []world.Kind{world.Lamp, world.Switch}[stepIndex%2]}
			f.send(author, world.Place(getStart(player).Step(world.Up), block))
		}
		f.send(student, world.Place(world.Pos{X: -3, Y: 66}, tickCounter))
		editors := map[world.PlayerID]bool{}
		for _, accepted := range f.step(1).Accepted {
			editors[accepted.Player] = true
			acceptedCounts[accepted.Player]++
		}
		// At most four constructs fit the limit, one goes to the background, and the student's is small.
		if len(editors) > 6 || !editors[student.Player] {
			t.Fatalf("step %d accepted the edits of %v, expected at most 6 players with the student", stepIndex, editors)
		}
	}
	if len(acceptedCounts) != playerCount+1 {
		t.Errorf("accepted edits by player = %v, expected some for each of %d", acceptedCounts, playerCount+1)
	}
}

func TestLogReplaysAnEditThatWasStillCompiling(t *testing.T) {
	f, construct := newLargeFixture(t)
	checkpoint := f.TakeCheckpoint()
	batch := world.Place(construct.Spare, world.Block{Kind: world.Switch})
	batch.Flips = []world.Flip{{Pos: construct.Spare, On: true}}
	batch.SpeedChanges = []world.SpeedChange{{Pos: construct.Input, Speed: world.Paused, Steps: 7}}
	f.mustApply(teacher, batch)

	recovery := engine.RecoveryState{
		Source:          f.readChunk,
		Batch:           checkpoint.Batch,
		Versions:        map[world.ChunkPos]uint32{},
		Signals:         map[world.ChunkPos][]byte{},
		BatchesToReplay: []engine.LoggedBatch{{Player: teacher.Player, Batch: batch}},
	}
	for _, chunk := range checkpoint.Chunks {
		recovery.Versions[chunk.Pos] = chunk.Chunk.Version
		recovery.CircuitChunks = append(recovery.CircuitChunks, chunk)
	}
	for pos, data := range checkpoint.Signals.Chunks {
		recovery.Signals[pos] = append([]byte(nil), data...)
	}
	recovered, err := engine.Open(engine.Config{Workers: 1}, recovery)
	if err != nil {
		t.Fatal(err)
	}
	f.next.Leaves = []engine.Author{student}
	f.step(0)
	if recovered.Hash() != f.Hash() {
		t.Error("the recovered world has another hash than the one that compiled in the background")
	}
	if elapsed := f.getBlock(construct.Input).Elapsed; elapsed != 7 || !f.getBlock(construct.Spare).On {
		t.Errorf("the construct has had %d steps, expected 7 and the new switch on", elapsed)
	}
}
