package classroom_test

import (
	"errors"
	"testing"
	"time"

	"gatecraft/server/classroom"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestNewCodesReplacesCodeDurably(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada")
	cards, err := f.class.RegenerateCodes([]world.PlayerID{ada.Player, ada.Player}, false)
	f.must(err)
	assertEqual(t, "card count", len(cards), 1)
	for range 2 {
		_, isValid := f.class.FindByCode(ada.Code)
		assertEqual(t, "old code is valid", isValid, false)
		holder, _ := f.class.FindByCode(cards[0].Code)
		assertEqual(t, "holder of the new code", holder.Player, ada.Player)
		f.reopen()
	}
}

func TestAdmitRejectsBannedDevice(t *testing.T) {
	f := newFixture(t, plotGrid)
	attempt := classroom.LoginAttempt{Name: "Mallory", Key: []byte("device key"), Time: startTime}
	person, err := f.class.Admit(attempt)
	f.must(err)
	assertEqual(t, "plot name", f.class.GetPlot(person.Player).Name, "Mallory")
	f.must(f.class.Ban(person.Player, true))
	for _, name := range []string{"Mallory", "Another name"} {
		attempt.Name = name
		_, err = f.class.Admit(attempt)
		assertEqual(t, name+" is banned", errors.Is(err, classroom.ErrBanned), true)
	}
}

func TestAdmitMakesVisitorsAfterEnrollment(t *testing.T) {
	f := newFixture(t, plotGrid)
	f.enroll("Ada")
	person, err := f.class.Admit(classroom.LoginAttempt{Name: "Ben", Key: []byte("device key"), Time: startTime})
	f.must(err)
	assertEqual(t, "role", person.Role, classrules.Visitor)
	assertEqual(t, "visitor's plot", f.class.GetStatus(person.Player).Plot, classrules.Commons)
	f.must(f.class.SetRole(person.Player, classrules.Student))
	assertEqual(t, "student's plot", f.class.GetStatus(person.Player).Plot, 2)
}

func TestRaiseHandKeepsFirstTime(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada").Player
	f.must(f.class.RaiseHand(ada, "first", startTime))
	f.must(f.class.RaiseHand(ada, "second", startTime.Add(time.Minute)))
	person, err := f.class.GetPerson(ada)
	f.must(err)
	assertEqual(t, "time", person.Hand, startTime)
	assertEqual(t, "question", person.Question, "second")
}

func TestDisplayNamesFollowChanges(t *testing.T) {
	f := newFixture(t, plotGrid)
	cards, err := f.class.Enroll([]classrules.Enrollment{{ID: "1", Name: "Sam"}, {ID: "2", Name: "Sam"}}, false)
	f.must(err)
	assertEqual(t, "shared name", f.class.GetDisplayNames()[cards[0].Player], "Sam (1)")
	f.must(f.class.Delete(cards[1].Player))
	assertEqual(t, "unique name", f.class.GetDisplayNames()[cards[0].Player], "Sam")
}

func TestDeleteRemovesPersonFromEveryComponent(t *testing.T) {
	f := newFixture(t, plotGrid)
	ada := f.enroll("Ada")
	ben := f.enroll("Ben").Player
	f.must(f.class.Share(ben, ada.Player))
	version := f.loadLab("not")
	submission, err := f.submit(ada.Player, version, version.Solution(), startTime)
	f.must(err)
	f.must(f.class.Delete(ada.Player))
	for range 2 {
		_, isValid := f.class.FindByCode(ada.Code)
		assertEqual(t, "code is valid", isValid, false)
		assertEqual(t, "person count", len(f.class.ListPeople()), 1)
		assertEqual(t, "submission count", len(f.class.ListSubmissions(ada.Player, "")), 0)
		assertEqual(t, "owner count", len(f.class.Rules().Plots[1].Owners), 0)
		assertEqual(t, "guest count", len(f.class.GetPlot(ben).Guests), 0)
		f.reopen()
	}
	_, err = f.class.LoadWork(t.Context(), submission.Number)
	assertEqual(t, "work is readable", err == nil, false)
}

func TestMergeTransfersCodeAndSubmissions(t *testing.T) {
	f := newFixture(t, plotGrid)
	kept := f.enroll("Ada")
	removed := f.enroll("Countess Lovelace")
	version := f.loadLab("not")
	_, err := f.submit(removed.Player, version, version.Solution(), startTime)
	f.must(err)
	f.file.Atomically(func() { err = f.class.Merge(kept.Player, removed.Player) })
	f.must(err)
	for range 2 {
		holder, _ := f.class.FindByCode(removed.Code)
		assertEqual(t, "holder of the merged code", holder.Player, kept.Player)
		assertEqual(t, "person count", len(f.class.ListPeople()), 1)
		assertEqual(t, "submission count", len(f.class.ListSubmissions(kept.Player, "not")), 1)
		f.reopen()
	}
}
