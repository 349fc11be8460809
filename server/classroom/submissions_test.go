package classroom_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"gatecraft/logic/lab"
	"gatecraft/server/classroom"
)

func TestAssignRestoresDeadlineOfUnassignedLab(t *testing.T) {
	f := newFixture(t, plotGrid)
	f.must(f.class.Assign(classroom.Assignment{Lab: "and"}, false))
	f.must(f.class.Assign(classroom.Assignment{Lab: "not", Deadline: startTime}, true))
	f.must(f.class.Unassign("not"))
	f.reopen()
	_, current := f.class.ListAssignments()
	assertEqual(t, "current lab", current, "and")
	f.must(f.class.Assign(classroom.Assignment{Lab: "not"}, false))
	assignment, _ := f.class.GetAssignment("not")
	assertEqual(t, "deadline", assignment.Deadline, startTime)
}

func TestSubmitCountsOnceForEachPartner(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada").Player
	ben := f.enroll("Ben").Player
	f.must(f.class.Pair(ada, ben))
	version := f.loadLab("not")
	first, err := f.submit(ada, version, version.Solution(), startTime)
	f.must(err)
	f.reopen()
	repeated, isRepeated, err := f.class.Submit(ada, first.Request, version, time.Now(), version.Solution(), first.Report)
	f.must(err)
	assertEqual(t, "isRepeated", isRepeated, true)
	assertEqual(t, "player", repeated.Player, ada)
	assertEqual(t, "receipt", repeated.Receipt, first.Receipt)
	assertEqual(t, "partner's submission count", len(f.class.ListSubmissions(ben, "not")), 1)
}

func TestWriteMarksGivesStatusAndEscapesFormulas(t *testing.T) {
	f := newFixture(t, plotGrid)
	player := f.enroll("=Ada").Player
	f.enroll("Ben")
	f.must(f.class.Assign(classroom.Assignment{Lab: "not", Deadline: startTime}, true))
	version := f.loadLab("not")
	lateTime := startTime.Add(time.Second)
	_, err := f.submit(player, version, version.Solution(), lateTime)
	f.must(err)
	var actual strings.Builder
	f.must(f.class.WriteMarks(&actual))
	assertEqual(t, "marks", actual.String(), "\uFEFFid,name,not,not status,not time\n"+
		"id of =Ada,'=Ada,0,passed late,"+lateTime.Local().Format(time.RFC3339)+"\n"+
		"id of Ben,Ben,,not submitted,\n")
}

func TestRegradeReplacesPinnedVersion(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada").Player
	original := f.loadLab("not")
	edited, err := lab.Parse("not", []byte(strings.Replace(original.Source(), "0,1\n1,0", "0,0\n1,1", 1)))
	f.must(err)
	_, err = f.submit(ada, original, original.Solution(), startTime)
	f.must(err)
	_, err = f.submit(ada, edited, original.Solution(), startTime)
	assertEqual(t, "other version conflicts", errors.Is(err, classroom.ErrVersionConflict), true)
	assertEqual(t, "pinned version", f.class.ApplyPins(lab.Course{edited})[0].Version(), original.Version())

	regrade := f.class.NewRegrade(lab.Course{edited})
	_, err = regrade.Apply(startTime)
	assertEqual(t, "Apply before Grade conflicts", errors.Is(err, classroom.ErrVersionConflict), true)
	f.must(regrade.Grade(t.Context(), 1))
	result, err := regrade.Apply(startTime)
	f.must(err)
	assertEqual(t, "FlippedCount", result.FlippedCount, 1)
	for range 2 {
		status, _ := f.class.FindBestSubmission(ada, classroom.Assignment{Lab: "not"})
		assertEqual(t, "status", status, classroom.Failed)
		assertEqual(t, "pinned version", f.class.ApplyPins(lab.Course{original})[0].Version(), edited.Version())
		f.reopen()
	}
}
