package server_test

import (
	"database/sql"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	"gatecraft/assets"
	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/classroom"
	"gatecraft/server/grading"
	"gatecraft/server/store"
	"gatecraft/world/classrules"
)

// writeNotLab writes the built-in lab "not" to worldDirectory's labs, with pairs of old and new text replaced.
func writeNotLab(t testing.TB, worldDirectory string, replacements ...string) (path string) {
	t.Helper()
	text, err := fs.ReadFile(assets.Labs(), "01-not.toml")
	if err != nil {
		t.Fatal(err)
	}
	changed, _, _ := strings.Cut(strings.NewReplacer(replacements...).Replace(string(text)), "[[wrong]]")
	path = filepath.Join(worldDirectory, "labs", "not.toml")
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		t.Fatal(err)
	}
	if err := os.WriteFile(path, []byte(changed), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

// invertedTests are the replacements for writeNotLab that make a NOT gate fail.
var invertedTests = []string{"0,1\n1,0", "0,0\n1,1", "+  n>", "n> n>"}

// submitNotGate hands in a NOT gate for student, and returns whether it passed.
func (r *classFixture) submitNotGate(student *client.Client) bool {
	r.Helper()
	box, _ := solveNotLab(r, student, notGate)
	report, err := student.SubmitLab(r.ctx, "not", box)
	r.must(err)
	return report.Passed
}

func (r *classFixture) checkStatus(expected classroom.Status, ids ...string) {
	r.Helper()
	assignment, _ := r.Class().GetAssignment("not")
	for _, id := range ids {
		if status, _ := r.Class().FindBestSubmission(r.cards[id].Player, assignment); status != expected {
			r.Errorf("%s has the status %q, expected %q", id, status, expected)
		}
	}
}

func TestChangedTestsTakeEffectOnlyByRegrade(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo", "Cy", "Di")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Ada"))
	writeNotLab(t, r.config.World, invertedTests...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Bo"))
	r.must(r.Close())
	r.startServer()
	r.submitNotGate(r.joinStudent("Cy"))
	r.checkStatus(classroom.Passed, "Ada", "Bo", "Cy")

	text := r.runCommand(classrules.Command{Action: classrules.Regrade}).Text
	if !strings.Contains(text, "Bo (Bo) went from passed to failed in NOT.") || strings.Contains(text, "Di") {
		t.Error(text)
	}
	r.must(os.RemoveAll(filepath.Join(r.config.World, "labs")))
	r.must(r.Close())
	r.startServer()
	r.submitNotGate(r.joinStudent("Di"))
	r.checkStatus(classroom.Failed, "Ada", "Bo", "Cy", "Di")

	r.runCommand(r.makeCommand(classrules.Delete, "Bo"))
	if _, changes := r.Class().ListMarkChanges("not"); len(changes) != 2 {
		t.Errorf("after a deletion the changes are %+v", changes)
	}
}

func TestChangedTitleNeedsNoRegrade(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Ada"))
	writeNotLab(t, r.config.World, `title = "NOT"`, `title = "Inverter"`)
	course, err := r.ReloadLabs(r.ctx)
	r.must(err)
	if title := course.Find("not").StudentView().Title; title != "Inverter" {
		t.Errorf("the title is %q", title)
	}
}

func TestRegradeNamesSkippedLab(t *testing.T) {
	t.Parallel()
	r := startClass(t)
	path := writeNotLab(t, r.config.World, `id = "not"`, `id = "exam"`)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "exam"})
	r.must(os.Remove(path))
	text := r.runCommand(classrules.Command{Action: classrules.Regrade}).Text
	if !strings.Contains(text, `"exam" was skipped`) {
		t.Error(text)
	}
}

func TestInterruptedRegradeKeepsOneVersion(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Ada"))
	writeNotLab(t, r.config.World, invertedTests...)
	_, err := r.ReloadLabs(r.ctx)
	r.must(err)
	regrade := r.Class().NewRegrade(r.LabFiles())
	r.must(regrade.Grade(r.ctx, 1))
	r.submitNotGate(r.joinStudent("Bo"))
	_, err = regrade.Apply(time.Now())
	r.expectErrorContaining(err, classroom.ErrVersionConflict.Error())
	r.must(r.Close())
	r.startServer()
	r.checkStatus(classroom.Passed, "Ada", "Bo")
}

func TestSubmissionsDuringRegradesShareOneVersion(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo", "Cy")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	var submitters sync.WaitGroup
	defer submitters.Wait()
	for id := range r.cards {
		student := r.joinStudent(id)
		box, _ := solveNotLab(r, student, notGate)
		submitters.Go(func() {
			for range grading.CheckBurst {
				if _, err := student.SubmitLab(r.ctx, "not", box); err != nil {
					t.Error(err)
				}
			}
		})
	}
	for round := range 12 {
		expectedPass := round%2 == 1
		if expectedPass {
			writeNotLab(t, r.config.World)
		} else {
			writeNotLab(t, r.config.World, invertedTests...)
		}
		r.runCommand(classrules.Command{Action: classrules.Regrade})
		for _, card := range r.cards {
			for _, s := range r.Class().ListSubmissions(card.Player, "not") {
				if s.Report.Passed != expectedPass {
					t.Fatalf("after regrade %d, submission %d has the report %+v", round, s.Number, s.Report)
				}
			}
		}
	}
}

// deletePins makes a closed world like one of the release that stored no lab versions.
func (r *classFixture) deletePins() {
	r.Helper()
	db, err := sql.Open("sqlite", filepath.Join(r.config.World, store.FileName))
	r.must(err)
	_, err = db.ExecContext(r.ctx, "DELETE FROM records WHERE kind = 'lab-pin'")
	r.must(err)
	r.must(db.Close())
}

func TestUnversionedSubmissionsAreRegradedAtStart(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada", "Bo")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Ada"))
	r.must(r.Close())
	r.deletePins()
	writeNotLab(t, r.config.World, invertedTests...)
	r.startServer()
	if _, changes := r.Class().ListMarkChanges("not"); len(changes) != 1 || changes[0].Player != r.cards["Ada"].Player {
		t.Errorf("the changes are %+v", changes)
	}
	r.submitNotGate(r.joinStudent("Bo"))
	r.checkStatus(classroom.Failed, "Ada", "Bo")

	const notice = "Some marks in <bdi>NOT</bdi> have changed"
	r.must(r.Close())
	r.startServer()
	if !strings.Contains(r.fetchClassPage(), notice) {
		t.Errorf("after a restart the Class page lacks %q", notice)
	}
	writeNotLab(t, r.config.World)
	r.runCommand(classrules.Command{Action: classrules.Regrade})
	r.checkStatus(classroom.Passed, "Ada", "Bo")
	if strings.Contains(r.fetchClassPage(), notice) {
		t.Errorf("after a regrade the Class page still has %q", notice)
	}
}

func TestUnversionedSubmissionsAreRegradedWhenTheirFileReturns(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	path := writeNotLab(t, r.config.World, `id = "not"`, `id = "exam"`)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	box, _ := solveNotLab(r, r.joinStudent("Ada"), notGate)
	submit := func() {
		r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "exam"})
		_, err := r.joinStudent("Ada").SubmitLab(r.ctx, "exam", box)
		r.must(err)
	}
	submit()
	r.must(r.Close())
	r.deletePins()
	r.must(os.Remove(path))
	r.startServer()
	writeNotLab(t, r.config.World, append([]string{`id = "not"`, `id = "exam"`}, invertedTests...)...)
	submit()
	submissions := r.Class().ListSubmissions(r.cards["Ada"].Player, "exam")
	if len(submissions) != 2 || submissions[0].Report.Passed || submissions[1].Report.Passed {
		t.Errorf("the submissions are %+v", submissions)
	}
}

func TestFailoverKeepsLabVersion(t *testing.T) {
	t.Parallel()
	cluster := startCluster(t, 2, server.Config{Terrain: "classroom"})
	r := &classFixture{cluster.getNodeFixture(cluster.waitForOwner()), map[string]classrules.Card{}}
	for _, card := range r.runCommand(newEnrollCommand("Ada", "Bo")).Cards {
		r.cards[card.ID] = card
	}
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.submitNotGate(r.joinStudent("Ada"))
	writeNotLab(t, cluster.nodes[1].dir, invertedTests...)
	cluster.removeNode(cluster.nodes[0])
	r.fixture = cluster.getNodeFixture(cluster.waitForOwner())
	r.submitNotGate(r.joinStudent("Bo"))
	r.checkStatus(classroom.Passed, "Ada", "Bo")
	r.runCommand(classrules.Command{Action: classrules.Regrade})
	r.checkStatus(classroom.Failed, "Ada", "Bo")
}

func TestReassignedLabKeepsDeadline(t *testing.T) {
	t.Parallel()
	r := startClass(t, makeEnrollments("Ada")...)
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not", Deadline: time.Now().Add(-time.Hour)})
	r.submitNotGate(r.joinStudent("Ada"))
	r.runCommand(classrules.Command{Action: classrules.Unassign, Lab: "not"})
	r.must(r.Close())
	r.startServer()
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not"})
	r.checkStatus(classroom.PassedLate, "Ada")
	r.runCommand(classrules.Command{Action: classrules.Unassign, Lab: "not"})
	r.runCommand(classrules.Command{Action: classrules.Assign, Lab: "not", NoDeadline: true})
	r.checkStatus(classroom.Passed, "Ada")
}
