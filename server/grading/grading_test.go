package grading_test

import (
	"encoding/json"
	"log/slog"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/grading"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

const labID = "not"

var requireNoError = worldtest.RequireNoError

// fixture is a running world with the students Ada and Ben, in which Ada is connected.
type fixture struct {
	*worldtest.Classroom
	t       *testing.T
	loop    *tick.Loop
	service *grading.Service
	ada     *sessiontest.Client
	// notificationCount counts the calls of NotifyLabsChanged.
	notificationCount int
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Classroom: worldtest.OpenClassroom(t, "Ada", "Ben"), t: t}
	f.loop = f.StartLoop(t)
	files, err := catalog.Load(t.Context(), f.Directory)
	requireNoError(t, err)
	sessions := session.NewRegistry(1)
	f.service = grading.New(t.Context(), grading.Config{
		Labs:              grading.NewLabs(files, f.Class, f.Store),
		Loop:              f.loop,
		ReadChunk:         f.ReadChunk,
		Sessions:          sessions,
		NotifyLabsChanged: func(*session.Session) { f.notificationCount++ },
		Log:               slog.New(slog.DiscardHandler),
	})
	f.ada = sessiontest.Connect(t, sessions, f.GetAuthor("Ada"), "Ada", f.service.Handlers())
	f.ada.Session.SetSavedBody(world.Body{Feet: f.GetPlotCorner("Ada").Add(world.Pos{Z: 4}).BottomCenter()})
	t.Cleanup(f.loop.Attach(f.ada.Session, 1))
	return f
}

// buildSolution places the lab's solution on the plot of the student called name, and returns its box.
func (f *fixture) buildSolution(name string) world.Box {
	var builder world.BatchBuilder
	builder.SetAll(f.service.Course().Find(labID).Solution(), f.GetPlotCorner(name))
	batch := builder.Batch()
	requireNoError(f.t, f.loop.ApplyEdit(f.t.Context(), engine.Edit{Batch: batch}))
	return batch.Bounds()
}

func (f *fixture) requestReport(verb protocol.Verb, box world.Box) (report labdata.Report) {
	f.t.Helper()
	result := f.ada.SendRequest(verb, protocol.PackLab(labID, box))
	if result.Refusal != "" {
		f.t.Fatalf("request refused: %s", result.Refusal)
	}
	requireNoError(f.t, json.Unmarshal(result.Data, &report))
	return report
}

func TestRefreshSessionsPlacesTemplateOnce(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	requireNoError(t, f.Class.Assign(classroom.Assignment{Lab: labID}, false))
	f.service.RefreshSessions(t.Context())
	first := f.Class.GetProgress(f.Players["Ada"], labID)
	f.service.RefreshSessions(t.Context())
	second := f.Class.GetProgress(f.Players["Ada"], labID)
	if !first.Started || second.Corner != first.Corner || f.notificationCount != 2 {
		t.Fatalf("progress = %+v and then %+v after %d notifications, expected one site and 2 notifications",
			first, second, f.notificationCount)
	}
	for offset, expected := range f.service.Course().Find(labID).StudentView().Start().Blocks {
		if expected.Label == "" {
			continue
		}
		if actual := f.ReadBlock(t, f.loop, first.Corner.Add(offset)); actual.Label != expected.Label {
			t.Errorf("block at offset %v = %+v, expected %+v", offset, actual, expected)
		}
	}
}

func TestListWorkingLabsFollowsEdits(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	requireNoError(t, f.Class.Assign(classroom.Assignment{Lab: labID}, false))
	box := f.buildSolution("Ada")
	refusal := f.ada.SendRequest(protocol.StartLab, protocol.PackLab(labID, box)).Refusal
	if refusal != "" {
		t.Fatal(refusal)
	}
	if report := f.requestReport(protocol.CheckLab, box); !report.Passed {
		t.Fatalf("report = %+v, expected a pass", report)
	}
	var removal world.BatchBuilder
	removal.Set(box.Min.Add(world.Pos{X: 2}), world.Block{})
	for _, expected := range []bool{true, false} {
		working, err := f.service.ListWorkingLabs(t.Context())
		requireNoError(t, err)
		if actual := working[classroom.StudentLab{Player: f.Players["Ada"], Lab: labID}]; actual != expected {
			t.Errorf("working = %v, expected %v", actual, expected)
		}
		if expected {
			requireNoError(t, f.loop.ApplyEdit(t.Context(), engine.Edit{Batch: removal.Batch()}))
		}
	}
}

func TestSubmitNeedsAssignmentAndOwnPlot(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	ownBox := f.buildSolution("Ada")
	refusal := f.ada.SendRequest(protocol.SubmitLab, protocol.PackLab(labID, ownBox)).Refusal
	if !strings.Contains(refusal, "not assigned") {
		t.Errorf("refusal = %q, expected that the lab is not assigned", refusal)
	}
	requireNoError(t, f.Class.Assign(classroom.Assignment{Lab: labID}, false))
	if f.ada.SendRequest(protocol.SubmitLab, protocol.PackLab(labID, f.buildSolution("Ben"))).Refusal == "" {
		t.Error("work on another student's plot was accepted")
	}
	report := f.requestReport(protocol.SubmitLab, ownBox)
	submissions := f.Class.ListSubmissions(f.Players["Ada"], labID)
	if !report.Passed || len(submissions) != 1 || report.Receipt.Code != submissions[0].Receipt {
		t.Errorf("report = %+v and submissions = %+v, expected one pass with its receipt", report, submissions)
	}
}
