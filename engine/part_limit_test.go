package engine_test

import (
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/engine/quota"
	"gatecraft/world"
)

// fillLayers returns the batch that fills layerCount layers of 64 by 64 blocks above the spawn point, from y upward.
func fillLayers(y, layerCount int32, block world.Block) *world.Batch {
	var builder world.BatchBuilder
	box := world.BoxOf(world.Pos{X: -32, Y: y, Z: -32}, world.Pos{X: 31, Y: y + layerCount - 1, Z: 31})
	for pos := range box.Positions {
		builder.Set(pos, block)
	}
	return builder.Batch()
}

// submitBatch steps until batch is answered, however long the work limit delays it.
func submitBatch(fixture *fixture, author engine.Author, batch *world.Batch) error {
	fixture.send(author, batch)
	for {
		changes := fixture.step(0)
		if len(changes.Completions) > 0 {
			return changes.Completions[0].Err
		}
		if len(changes.Accepted) > 0 {
			return nil
		}
	}
}

func TestPlayerPartLimit(t *testing.T) {
	fixture := newFlatFixture(t)
	gate := world.Block{Kind: world.Not, Facing: world.East}
	joinStudents(fixture, secondStudent)
	expectResult := func(what string, author engine.Author, batch *world.Batch, refusal string) {
		t.Helper()
		err := submitBatch(fixture, author, batch)
		if (err != nil) != (refusal != "") || err != nil && !strings.Contains(err.Error(), refusal) {
			t.Fatalf("%s: error = %v, expected %q", what, err, refusal)
		}
	}
	const refusal = "one player may place 524288"
	// Staff are exempt from reach and from the limit, but their parts are counted.
	studentAsStaff := engine.Author{Session: 9, Player: student.Player, Role: teacher.Role}
	expectResult("filling", studentAsStaff, fillLayers(80, quota.MaxPlayerParts/4096, gate), "")
	filled := world.Pos{Y: 80}
	free := world.Pos{X: 3, Y: 70}
	expectResult("one part too many", student, world.Place(free, gate), refusal)
	if kind := fixture.getBlock(free).Kind; kind != world.Air {
		t.Fatalf("the refused edit left %v, expected air", kind)
	}
	expectResult("a wire", student, world.Place(free, world.Block{Kind: world.Wire}), "")
	expectResult("another player's part", secondStudent, world.Place(free.Add(world.Pos{Z: 3}), gate), "")
	expectResult("extending another's construct", student, world.Place(free.Add(world.Pos{X: 1, Z: 3}), gate), refusal)
	expectResult("breaking by another player", secondStudent, world.Place(filled, world.Block{}), "")
	expectResult("using the freed room", student, world.Place(filled, gate), "")
	expectResult("going past the limit as staff", studentAsStaff, fillLayers(76, 1, gate), "")

	fixture.Engine = reopenEngine(t, fixture.TakeCheckpoint(), fixture.readChunk)
	joinStudents(fixture, student)
	expectResult("adding after a restart", student, world.Place(free, gate), refusal)
	expectResult("replacing past the limit", student, world.Place(filled, world.Block{Kind: world.And}), "")
	expectResult("breaking past the limit", student, world.Place(filled, world.Block{}), "")
}

func TestWorldPartLimitBindsNewPlayers(t *testing.T) {
	fixture := newFlatFixture(t)
	var err error
	fixture.Engine, err = engine.Open(
		engine.Config{Workers: 1, MaxWorldParts: 4096},
		engine.RecoveryState{Source: fixture.readChunk},
	)
	if err != nil {
		t.Fatal(err)
	}
	joinStudents(fixture, student, secondStudent)
	gate := world.Block{Kind: world.Not, Facing: world.East}
	fixture.mustApply(student, fillLayers(80, 1, gate))
	err = fixture.applyBatch(secondStudent, world.Place(world.Pos{X: 3, Y: 70}, gate))
	if err == nil || !strings.Contains(err.Error(), "has memory for 4096") {
		t.Errorf("error = %v, expected the world's limit", err)
	}
	fixture.mustApply(secondStudent, world.Place(world.Pos{Y: 80}, gate))
	fixture.mustApply(teacher, world.Place(world.Pos{X: 3, Y: 70}, gate))
}
