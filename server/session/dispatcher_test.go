package session_test

import (
	"context"
	"errors"
	"strings"
	"sync/atomic"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func echoRequest(_ context.Context, request *session.Request) error {
	request.Respond(request.Data)
	return nil
}

func TestDispatcherRoutesByVerb(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	runSession(t, s, session.Dispatcher{Handlers: session.Handlers{
		protocol.Labs:     echoRequest,
		protocol.StartLab: func(context.Context, *session.Request) error { return errors.New("no such lab") },
	}}, 0)

	peer.WriteMessage(&protocol.Fragment{Data: []byte("first ")})
	peer.WriteMessage(&protocol.Request{Seq: 1, Verb: protocol.Labs, Data: []byte("second")})
	if result := sessiontest.ReadUntil[*protocol.Result](peer); result.Seq != 1 || string(result.Data) != "first second" {
		t.Errorf("result = %+v, expected the joined fragments of request 1", result)
	}
	peer.WriteMessage(&protocol.Request{Seq: 2, Verb: protocol.StartLab})
	if result := sessiontest.ReadUntil[*protocol.Result](peer); result.Refusal != "no such lab" {
		t.Errorf("result = %+v, expected the handler's error", result)
	}
	peer.WriteMessage(&protocol.Request{Seq: 3, Verb: protocol.Edit})
	if result := sessiontest.ReadUntil[*protocol.Result](peer); !strings.Contains(result.Refusal, "does not know") {
		t.Errorf("result = %+v, expected the refusal of a verb without a handler", result)
	}
}

func TestDispatcherClosesOnRepeatedSeq(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	runSession(t, s, session.Dispatcher{Handlers: session.Handlers{protocol.Labs: echoRequest}}, 7)
	peer.WriteMessage(&protocol.Request{Seq: 7, Verb: protocol.Labs})
	peer.ExpectClose(protocol.ProtocolViolation)
}

func TestDispatcherReleasesSlotsOfWrittenResults(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	var handledCount atomic.Uint32
	handler := func(ctx context.Context, request *session.Request) error {
		handledCount.Add(1)
		return echoRequest(ctx, request)
	}
	s.Author.Role = classrules.Teacher // Staff have no rate limit.
	runSession(t, s, session.Dispatcher{Handlers: session.Handlers{protocol.Labs: handler}}, 0)
	const requestCount = 2 * protocol.MaxPendingRequests
	for seq := uint32(1); seq <= requestCount; seq++ {
		peer.WriteMessage(&protocol.Request{Seq: seq, Verb: protocol.Labs})
		sessiontest.ReadUntil[*protocol.Result](peer)
	}
	if actual := handledCount.Load(); actual != requestCount {
		t.Errorf("handled %d requests, expected %d", actual, requestCount)
	}
}

// recordingAvatar is a [session.RemoteAvatar] that passes on its teleports.
type recordingAvatar struct {
	scene     *engine.Scene
	teleports chan engine.Teleport
}

func (a recordingAvatar) Scene() *engine.Scene              { return a.scene }
func (a recordingAvatar) Teleport(teleport engine.Teleport) { a.teleports <- teleport }
func (recordingAvatar) Last() *world.Body                   { return nil }

func TestTeleportHandlerForwardsBeforeResult(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 5)
	avatar := recordingAvatar{scene: &engine.Scene{}, teleports: make(chan engine.Teleport, 1)}
	s.Remote = avatar
	runSession(t, s, session.Dispatcher{Handlers: session.NewWorldHandlers(nil, nil)}, 0)
	feet := world.Pos{X: 3, Y: 70}.BottomCenter()
	peer.WriteMessage(&protocol.Request{Seq: 1, Verb: protocol.Teleport, Data: protocol.PackPoint(feet)})

	command := waitForCommand(t, s)
	expected := engine.Teleport{Player: 5, Feet: feet}
	if command.Author != s.Author || command.Scene != avatar.scene || command.Action != expected {
		t.Fatalf("command = %+v, expected %+v with the session's author and scene", command, expected)
	}
	command.Token.Complete(engine.TeleportResult{}, nil)
	sessiontest.ReadUntil[*protocol.Result](peer)
	if len(avatar.teleports) != 1 {
		t.Error("the result arrived before the teleport was forwarded")
	}
}

func TestEditHandlerReportsEngineRefusal(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	runSession(t, s, session.Dispatcher{Handlers: session.NewWorldHandlers(nil, nil)}, 0)
	batch := world.Place(world.Pos{Y: 70}, world.Block{Kind: world.Lamp})
	peer.WriteMessage(&protocol.Request{Seq: 4, Verb: protocol.Edit, Data: batch.Pack()})

	command := waitForCommand(t, s)
	if edit := command.Action.(engine.Edit); edit.Seq != 4 || edit.Batch.At(world.Pos{Y: 70}).Kind != world.Lamp {
		t.Errorf("edit = %+v, expected request 4 with the lamp", edit)
	}
	command.Token.Complete(nil, errors.New("out of reach"))
	if result := sessiontest.ReadUntil[*protocol.Result](peer); result.Seq != 4 || result.Refusal != "out of reach" {
		t.Errorf("result = %+v, expected the engine's refusal of request 4", result)
	}
}

func waitForCommand(t *testing.T, s *session.Session) engine.Command {
	t.Helper()
	var commands []engine.Command
	waitUntil(t, "a command", func() bool {
		commands = s.TakeInput().Commands
		return len(commands) > 0
	})
	return commands[0]
}
