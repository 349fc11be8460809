package admin_test

import (
	"log/slog"
	"reflect"
	"strings"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/admin"
	"gatecraft/server/admin/livehistory"
	"gatecraft/server/backup"
	"gatecraft/server/grading"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir/worldtest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	requireNoError = worldtest.RequireNoError
	teacher        = classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}
)

// fixture is a running world with the students Ada and Ben.
type fixture struct {
	*worldtest.Classroom
	loop     *tick.Loop
	sessions *session.Registry
	executor *admin.Executor
}

func newFixture(t *testing.T) *fixture {
	f := &fixture{Classroom: worldtest.OpenClassroom(t, "Ada", "Ben"), sessions: session.NewRegistry(2)}
	f.loop = f.StartLoop(t)
	files, err := catalog.Load(t.Context(), f.Directory)
	requireNoError(t, err)
	log := slog.New(slog.DiscardHandler)
	labs := grading.Config{Labs: grading.NewLabs(files, f.Class, f.Store), Sessions: f.sessions}
	f.executor = admin.New(t.Context(), admin.Config{
		Class:          f.Class,
		Store:          f.Store,
		History:        livehistory.New(f.Store, f.Generator, f.loop),
		Sessions:       f.sessions,
		Labs:           grading.New(t.Context(), labs),
		PublishChanges: func() {},
		Directory:      f.Directory,
		ScrubCopies:    backup.NewScrubber(t.Context(), f.Store, backup.NewScheduler(f.Directory, 0, log)).ScrubCopies,
		Log:            log,
	})
	return f
}

func TestExecuteRunsCommandOncePerID(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	replaceCode := func(id string) classrules.Outcome {
		command := classrules.Command{ID: id, Action: classrules.NewCodes, Name: "Ada"}
		outcome, err := f.executor.Execute(t.Context(), teacher, command)
		requireNoError(t, err)
		return outcome
	}
	first := replaceCode("0123456789abcdef0123456789")
	if repeated := replaceCode("0123456789abcdef0123456789"); !reflect.DeepEqual(repeated, first) {
		t.Errorf("repeated outcome = %+v, expected %+v", repeated, first)
	}
	if _, isValid := f.Class.FindByCode(first.Cards[0].Code); !isValid {
		t.Error("the repetition replaced the code")
	}
	replaceCode("1123456789abcdef0123456789")
	if _, isValid := f.Class.FindByCode(first.Cards[0].Code); isValid {
		t.Error("a command with another id did not replace the code")
	}
}

func TestModerationProtectsStaffFromAssistants(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	requireNoError(t, f.Class.SetRole(f.Players["Ben"], classrules.Assistant))
	assistant := classrules.Principal{Player: f.Players["Ada"], Role: classrules.Assistant}
	mute := classrules.Command{Action: classrules.Mute, Name: "Ben"}
	_, err := f.executor.Execute(t.Context(), assistant, mute)
	if err == nil || !strings.Contains(err.Error(), "Ben is staff") || f.Class.GetStatus(f.Players["Ben"]).Muted {
		t.Errorf("error = %v, expected a refusal that changes nothing", err)
	}
	_, err = f.executor.Execute(t.Context(), teacher, mute)
	if err != nil || !f.Class.GetStatus(f.Players["Ben"]).Muted {
		t.Errorf("error = %v, expected the teacher to mute Ben", err)
	}
}

func TestDeleteDisconnectsPersonAndClearsPlot(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	sessiontest.Connect(t, f.sessions, f.GetAuthor("Ada"), "Ada", nil)
	pos := f.GetPlotCorner("Ada")
	var builder world.BatchBuilder
	builder.Set(pos, world.Block{Kind: world.Stone})
	requireNoError(t, f.loop.ApplyEdit(t.Context(), engine.Edit{Batch: builder.Batch()}))

	_, err := f.executor.Execute(t.Context(), teacher, classrules.Command{Action: classrules.Delete, Name: "Ada"})
	requireNoError(t, err)
	if people := f.Class.ListPeople(); len(people) != 1 || f.sessions.FindPlayer(f.Players["Ada"]) != nil {
		t.Errorf("people = %+v, expected only Ben, and no session of Ada", people)
	}
	if kind := f.ReadBlock(t, f.loop, pos).Kind; kind != world.Air {
		t.Errorf("kind on the deleted plot = %v, expected air", kind)
	}
}

func TestHandleRequestAppliesSenderRole(t *testing.T) {
	t.Parallel()
	f := newFixture(t)
	handlers := session.Handlers{protocol.ClassCommand: f.executor.HandleRequest}
	ada := sessiontest.Connect(t, f.sessions, f.GetAuthor("Ada"), "Ada", handlers)
	for request, expected := range map[string]string{
		`{"Action":"freeze"}`:      "only staff",
		`{"Action":`:               "cannot be read",
		strings.Repeat(" ", 8<<10): "keep orders short",
	} {
		refusal := ada.SendRequest(protocol.ClassCommand, []byte(request)).Refusal
		if !strings.Contains(refusal, expected) {
			t.Errorf("refusal = %q, expected it to contain %q", refusal, expected)
		}
	}
	result := ada.SendRequest(protocol.ClassCommand, []byte(`{"Action":"help"}`))
	if result.Refusal != "" || !f.Class.GetStatus(f.Players["Ada"]).HandRaised {
		t.Errorf("refusal = %q, expected a raised hand", result.Refusal)
	}
}
