package server_test

import (
	"testing"

	"gatecraft/client"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestMergeReconnectsOnlineEntryAsKeptPerson(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Double")...)
	double := r.joinStudent("Double")
	position := r.getPositionNearGate(double)
	r.runCommand(r.makeCommand(classrules.Merge, "Ada", "Double"))
	r.waitUntil(double, "the merged person's id", func() bool { return double.ID() == r.cards["Ada"].Player })
	r.must(double.Place(position, world.Block{Kind: world.Switch}).Wait(r.ctx))
}

func TestMergeAdmitsBothInviteNames(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	options := []client.Options{{Link: r.Invite(), Name: "ada"}, {Link: r.Invite(), Name: "Ada B"}}
	var players []world.PlayerID
	for i := range options {
		options[i].Home = t.TempDir()
		joined := r.joinWith(options[i])
		players = append(players, joined.ID())
		joined.Close()
	}
	r.runCommand(classrules.Command{Action: classrules.Merge, People: players})
	if id := r.joinWith(options[1]).ID(); id != players[0] || len(r.Class().ListPeople()) != 1 {
		t.Errorf("the second name admits player %d of %+v, expected %d", id, r.Class().ListPeople(), players[0])
	}
}

func TestDeleteScrubsFormerNameFromBackups(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	const typedName = "Zenobia"
	joined := r.joinWith(client.Options{Link: r.Invite(), Name: typedName})
	joined.Close()
	takeBackup(r.fixture)
	choice := classrules.Choice{Kind: classrules.ChooseSame, Player: joined.ID()}
	student := classrules.Enrollment{ID: "7", Name: typedName + " King", Choice: choice}
	r.runCommand(classrules.Command{Action: classrules.Enroll, Students: []classrules.Enrollment{student}})
	r.runCommand(classrules.Command{Action: classrules.Delete, People: []world.PlayerID{joined.ID()}})
	assertNoTraces(r.fixture, r.config.World, typedName)
}
