package engine_test

import (
	"maps"
	"testing"

	"gatecraft/engine"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var secondStudent = engine.Author{Session: 3, Player: 3, Role: classrules.Student}

func joinStudents(fixture *fixture, authors ...engine.Author) {
	for _, author := range authors {
		fixture.next.Joins = append(fixture.next.Joins, engine.Join{Player: author.Player, Body: spawn, Radius: 4})
	}
	fixture.step(0)
	fixture.step(0)
}

func TestBuilderAttributionInSharedStepAndReplay(t *testing.T) {
	inverter := world.Block{Kind: world.Not, Facing: world.East}
	commands := []engine.Command{
		// Two constructs in one chunk.
		{Author: student, Action: engine.Edit{Batch: world.Place(world.Pos{X: 15, Y: 70, Z: 2}, inverter)}},
		{Author: secondStudent, Action: engine.Edit{Batch: world.Place(world.Pos{X: 2, Y: 70, Z: 8}, inverter)}},
		// An addition to the first construct, from the next chunk.
		{Author: secondStudent, Action: engine.Edit{Batch: world.Place(world.Pos{X: 16, Y: 70, Z: 2}, inverter)}},
	}
	live := newFlatFixture(t)
	joinStudents(live, secondStudent)
	live.next.Commands = commands
	if accepted := live.step(0).Accepted; len(accepted) != len(commands) {
		t.Fatalf("one step accepted %d batches, expected %d", len(accepted), len(commands))
	}
	recovery := engine.RecoveryState{Source: live.readChunk}
	for _, command := range commands {
		logged := engine.LoggedBatch{Player: command.Player, Batch: command.Action.(engine.Edit).Batch}
		recovery.BatchesToReplay = append(recovery.BatchesToReplay, logged)
	}
	replayed, err := engine.Open(engine.Config{Workers: 1}, recovery)
	if err != nil {
		t.Fatal(err)
	}
	expected := map[world.PlayerID]int{student.Player: 2, secondStudent.Player: 1}
	for name, state := range map[string]*engine.Engine{"live": live.Engine, "replayed": replayed} {
		gateCounts := map[world.PlayerID]int{}
		for _, load := range state.Loads() {
			gateCounts[load.Account] = load.Gates
		}
		if !maps.Equal(gateCounts, expected) {
			t.Errorf("%s: gates by builder = %v, expected %v", name, gateCounts, expected)
		}
	}
}
