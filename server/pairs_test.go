package server_test

import (
	"testing"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestRemainingOwnerKeepsPlotLabs(t *testing.T) {
	t.Parallel()
	peopleByAction := map[classrules.Action][]string{
		classrules.Unpair: {"Ada"},
		classrules.Pair:   {"Cy", "Ada"},
		classrules.Delete: {"Ada"},
	}
	for action, people := range peopleByAction {
		t.Run(string(action), func(t *testing.T) {
			t.Parallel()
			students := makeEnrollments("Ada", "Bo", "Cy")
			if action == classrules.Unpair { // Bo stays only if he has no plot to return to.
				students[0].Pair = "x"
				students[1].Pair = "x"
			}
			r := startClass(t, students...)
			r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
			box, _ := solveNotLab(r, r.joinStudent("Ada"), world.Block{Kind: world.Not, Facing: world.East})
			if action != classrules.Unpair {
				r.runCommand(r.makeCommand(classrules.Pair, "Ada", "Bo"))
			}
			r.runCommand(r.makeCommand(action, people...))
			if b := r.waitForLabTemplate(r.joinStudent("Bo"), "not"); b.Progress.Corner != box.Min {
				t.Errorf("the work is at %v, and Bo's lab at %v", box.Min, b.Progress.Corner)
			}
		})
	}
}

func TestRestartedLabMovesForPartners(t *testing.T) {
	t.Parallel()
	r := startClass(
		t,
		classrules.Enrollment{ID: "1", Name: "Ada", Pair: "x"},
		classrules.Enrollment{ID: "2", Name: "Bo", Pair: "x"},
	)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	ada := r.joinStudent("1")
	corner := r.waitForLabTemplate(ada, "not").Progress.Corner.Add(world.Pos{Z: -20})
	r.must(r.joinStudent("2").StartLab(r.ctx, "not", corner))
	if actual := r.waitForLabTemplate(ada, "not").Progress.Corner; actual != corner {
		t.Errorf("one partner's lab is at %v, and the other's at %v", actual, corner)
	}
}

func TestLateEnrollmentPairsWithinItsRoster(t *testing.T) {
	t.Parallel()
	r := startClass(t, classrules.Enrollment{ID: "1", Name: "Ada", Pair: "a"}, classrules.Enrollment{ID: "2", Name: "Bo"})
	cards := r.runCommand(classrules.Command{Action: classrules.Enroll, Students: []classrules.Enrollment{
		{ID: "3", Name: "Cy", Pair: "b"}, {ID: "2", Name: "Bo", Pair: "b"}, {ID: "4", Name: "Di", Pair: "a"},
	}}).Cards
	for i, expected := range []string{"Bo and Cy", "Bo and Cy", "Di"} {
		if actual := r.Class().GetPlot(cards[i].Player).Name; actual != expected {
			t.Errorf("%s is on the plot of %s, not of %s", cards[i].Name, actual, expected)
		}
	}
}

func TestRosterPairsStudentsWhoJoinedByInvite(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	var students []classrules.Enrollment
	var players []world.PlayerID
	for _, name := range []string{"Ada", "Bo"} {
		player := r.join(name).ID()
		choice := classrules.Choice{Kind: classrules.ChooseSame, Player: player}
		students = append(students, classrules.Enrollment{ID: "id-" + name, Name: name, Pair: "x", Choice: choice})
		players = append(players, player)
	}
	formerPlot := r.Class().GetPlot(players[1]).Number
	r.runCommand(classrules.Command{Action: classrules.Enroll, Students: students})
	if name := r.Class().GetPlot(players[1]).Name; name != "Ada and Bo" {
		t.Fatalf("Bo is on the plot of %q, expected that of Ada and Bo", name)
	}
	r.runCommand(classrules.Command{Action: classrules.Unpair, People: players[1:]})
	r.runCommand(classrules.Command{Action: classrules.Enroll, Students: students})
	if actualPlot := r.Class().GetPlot(players[1]).Number; actualPlot != formerPlot {
		t.Errorf("after Unpair and a second import Bo has plot %d, expected %d", actualPlot, formerPlot)
	}
}
