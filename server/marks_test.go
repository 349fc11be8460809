package server_test

import (
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/assets"
	"gatecraft/logic/circuit"
	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/classrules"
)

func TestSubmissionKeepsChipDesigns(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	chip := func(inside string) world.Block {
		b, err := blueprint.Parse(
			"flip",
			[]byte("gatecraft blueprint 1\nA = switch label=A\nn = not facing=east\nY = lamp label=Y\nlayer 0\n"+inside+"\n"),
		)
		r.must(err)
		plan, err := circuit.PlanOf(b, world.Pos{})
		r.must(err)
		return circuit.Harness(r.packDesign(plan), world.Pos{}).Blocks.At(world.Pos{X: 1})
	}
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	ada := r.joinStudent("Ada")
	box, at := solveNotLab(r, ada, chip("A n Y"))
	if report, err := ada.SubmitLab(r.ctx, "not", box); err != nil || !report.Passed {
		t.Fatalf("the report is %+v: %v", report, err)
	}
	r.must(ada.Place(at, chip("A n n Y")).Wait(r.ctx))
	if report, err := ada.CheckLab(r.ctx, "not", box); err != nil || len(report.Failures) == 0 {
		t.Fatalf("with the changed chip the report is %+v: %v", report, err)
	}
	r.must(r.Close())
	r.startServer()
	text := r.runCommand(classrules.Command{Action: classrules.Regrade}).Text
	if !strings.HasPrefix(text, "1 graded again, of which 0") {
		t.Error(text)
	}
}

func TestRoleChangeKeepsMarks(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	ada := r.joinStudent("Ada")
	box, _ := solveNotLab(r, ada, world.Block{Kind: world.Not, Facing: world.East})
	_, err := ada.SubmitLab(r.ctx, "not", box)
	r.must(err)
	for _, card := range r.cards {
		r.runCommand(
			classrules.Command{Action: classrules.SetRole, Role: classrules.Assistant, People: []world.PlayerID{card.Player}},
		)
	}
	var marks strings.Builder
	r.must(r.Class().WriteMarks(&marks))
	if !strings.Contains(marks.String(), "Ada,100,passed") || strings.Contains(marks.String(), "Bo") {
		t.Errorf("the marks are:\n%s", &marks)
	}
}

func TestCourseFitsOnOnePlot(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	course, err := r.ReloadLabs(r.ctx)
	r.must(err)
	for _, l := range course {
		// A new session has its own rate limit for class commands.
		ada := r.joinStudent("Ada")
		id := l.StudentView().ID
		r.runCommand(classrules.Command{Action: classrules.Assign, Lab: id})
		p := r.Class().GetProgress(ada.ID(), id)
		if !p.Started {
			t.Fatalf("%s was not laid out: %v", id, ada.TakeMessages())
		}
		_, err := ada.Do(r.ctx, classrules.Command{Action: classrules.Home, Lab: id})
		r.must(err)
		_, err = ada.Export(r.ctx, l.StudentView().Box(p.Corner))
		r.must(err)
		ada.Close()
	}
}

func TestRegradePersistsChangedMarks(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	ada := r.joinStudent("Ada")
	box, _ := solveNotLab(r, ada, world.Block{Kind: world.Not, Facing: world.East})
	_, err := ada.SubmitLab(r.ctx, "not", box)
	r.must(err)

	text, err := fs.ReadFile(assets.Labs(), "01-not.toml")
	r.must(err)
	opposite, _, _ := strings.Cut(
		strings.NewReplacer("0,1\n1,0", "0,0\n1,1", "+  n>", "n> n>").Replace(string(text)),
		"[[wrong]]",
	)
	directory := filepath.Join(r.config.World, "labs")
	r.must(os.MkdirAll(directory, 0o700))
	r.must(os.WriteFile(filepath.Join(directory, "not.toml"), []byte(opposite), 0o600))
	answer := r.runCommand(classrules.Command{Action: classrules.Regrade, Lab: "not"}).Text
	if !strings.HasPrefix(answer, "1 graded again, of which 1") {
		t.Error(answer)
	}
	r.must(r.Close())
	r.startServer()
	var marks strings.Builder
	r.must(r.Class().WriteMarks(&marks))
	if !strings.Contains(marks.String(), "Ada,0,failed,") {
		t.Errorf("the marks are:\n%s", &marks)
	}
}
