package server_test

import (
	"slices"
	"testing"

	"gatecraft/client"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// enrollWithoutPlots starts a flat world with students, in which the lab "not" is assigned.
func enrollWithoutPlots(t *testing.T, students ...classrules.Enrollment) *classFixture {
	r := startClassWithoutPlots(t)
	for _, card := range r.runCommand(classrules.Command{Action: classrules.Enroll, Students: students}).Cards {
		r.cards[card.ID] = card
	}
	return r
}

func (r *classFixture) joinByCard(id string) *client.Client {
	return r.joinWith(r.makeJoinOptions(r.cards[id].Code))
}

// assertNoParts fails unless box holds only terrain.
func assertNoParts(r *fixture, box world.Box) {
	r.Helper()
	blocks, err := r.joinAsTool().Export(r.ctx, box)
	r.must(err)
	for position, block := range blocks.Blocks {
		if block.Kind.Role() != world.RoleNone {
			r.Fatalf("%v holds a %v, expected only terrain", position, block.Kind)
		}
	}
}

func TestDeleteWithoutPlotsKeepsPartnersLab(t *testing.T) {
	t.Parallel()
	r := enrollWithoutPlots(t, classrules.Enrollment{ID: deletedID, Name: deletedName, Pair: "x"},
		classrules.Enrollment{ID: "b", Name: "Ben", Pair: "x"}, classrules.Enrollment{ID: "c", Name: "Cy"})
	ada := r.joinByCard(deletedID)
	ben := r.joinByCard("b")
	box, gate := r.buildNotLab(ada)
	r.must(ada.Place(gate.Add(world.Pos{Z: 2}), makeSign(deletedLabel)).Wait(r.ctx))
	r.must(ben.Place(gate.Add(world.Pos{Z: -2}), makeSign(keptLabel)).Wait(r.ctx))
	r.expectPassingSubmission(ada, box)
	var copiedSign world.BatchBuilder
	copiedSign.Set(gate.Add(world.Pos{X: 1, Z: 2}), makeSign(deletedLabel))
	copiedSign.Set(gate.Add(world.Pos{X: 1, Y: 1, Z: 2}), world.Block{Kind: world.Wire})
	r.must(ben.Apply(copiedSign.Batch()).Wait(r.ctx))
	backupPath := takeBackup(r.fixture)
	externalPath := takeExternalBackup(r.fixture)

	r.runCommand(r.makeCommand(classrules.Delete, deletedID))

	assertNoTraces(r.fixture, r.config.World, deletedTexts...)
	r.expectPassingSubmission(ben, box)
	r.expectForeignWorkRefused(r.joinByCard("c"), box)
	built, err := ben.Export(r.ctx, box)
	r.must(err)
	if labels := listLabels(built); len(labels) != 3 || !slices.Contains(labels, keptLabel) {
		t.Errorf("the lab has the labels %q, expected two pins and %q", labels, keptLabel)
	}
	r.must(worlddir.VerifyBackup(r.ctx, backupPath))

	r.runCommand(r.makeCommand(classrules.Delete, "b"))
	assertNoParts(r.fixture, box)

	// The restore has both erasures pending at once.
	r.must(r.Close())
	_, err = worlddir.Restore(r.ctx, externalPath, r.config.World)
	r.must(err)
	r.startServer()
	assertNoParts(r.fixture, box)
	assertNoTraces(r.fixture, r.config.World, append([]string{keptLabel}, deletedTexts...)...)
}

func TestMergedStudentSubmitsAndLosesBothEntriesWork(t *testing.T) {
	t.Parallel()
	r := enrollWithoutPlots(t, twoStudents[0], classrules.Enrollment{ID: "second-id", Name: "Duplicate Entry"})
	duplicate := r.joinByCard("second-id")
	box, gate := r.buildNotLab(duplicate)
	r.must(duplicate.Place(gate.Add(world.Pos{Z: 2}), makeSign(deletedLabel)).Wait(r.ctx))
	takeBackup(r.fixture)
	r.runCommand(r.makeCommand(classrules.Merge, deletedID, "second-id"))
	r.expectPassingSubmission(r.joinByCard(deletedID), box)
	takeBackup(r.fixture)

	r.runCommand(r.makeCommand(classrules.Delete, deletedID))

	assertNoParts(r.fixture, box)
	assertNoTraces(r.fixture, r.config.World, append([]string{"Duplicate Entry", "second-id"}, deletedTexts...)...)
}
