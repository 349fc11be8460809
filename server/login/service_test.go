package login_test

import (
	"context"
	"log/slog"
	"slices"
	"sync"
	"testing"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/login"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var homeBody = world.Body{Feet: world.Pos{X: 3, Y: 70}.BottomCenter()}

// fixture is a login service on a real world file, with room for one student.
type fixture struct {
	*testing.T
	settings store.Settings
	network  *sessiontest.Network
	service  *login.Service
	// lastSessionID numbers the clients.
	lastSessionID uint64
}

func startService(t *testing.T, placement login.Placement, hooks login.Hooks) *fixture {
	t.Helper()
	f := &fixture{T: t, network: sessiontest.NewNetwork(t)}
	options := worlddir.Options{Directory: t.TempDir(), Terrain: "flat"}
	file, _, err := store.Open(t.Context(), options.Directory, options.NewSettings)
	f.must(err)
	t.Cleanup(func() { f.must(file.Close()) })
	class, err := classroom.Open(t.Context(), file, classrules.Grid{})
	f.must(err)
	f.must(file.StartWriting(t.Context()))
	f.settings = file.Settings()
	attach := func(*session.Session, int) func() { return func() {} }
	f.service = login.New(login.Config{
		Store:       file,
		Class:       class,
		Sessions:    session.NewRegistry(1),
		Placement:   placement,
		Runner:      login.Runner{Attach: attach, Hooks: hooks, Log: slog.New(slog.DiscardHandler)},
		GetHomeBody: func(world.PlayerID) world.Body { return homeBody },
		Subscribe:   func(*session.Session) func() { return func() {} },
		OnAttach:    func(context.Context, *session.Session) {},
	})
	return f
}

func startSingleServer(t *testing.T) *fixture {
	single := login.SingleServer{MaxPlayers: 1}
	return startService(t, single, single)
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// newHello returns a valid hello with the invite, from a new client.
func (f *fixture) newHello(name string) *protocol.Hello {
	f.lastSessionID++
	return &protocol.Hello{Version: protocol.Version, Code: f.settings.JoinCode, Name: name, Session: f.lastSessionID}
}

func (f *fixture) sendHello(hello *protocol.Hello) *sessiontest.Peer {
	clientEnd, serverEnd := f.network.Connect()
	var serving sync.WaitGroup
	f.Cleanup(serving.Wait)
	serving.Go(func() { f.service.Serve(f.Context(), session.New(serverEnd)) })
	peer := sessiontest.NewPeer(f, clientEnd)
	peer.WriteMessage(hello)
	return peer
}

func TestServiceWelcomesNewPlayer(t *testing.T) {
	t.Parallel()
	f := startSingleServer(t)
	hello := f.newHello("  Ada   King ")
	hello.Radius = world.MaxViewRadius + 1
	welcome := sessiontest.ReadUntil[*protocol.Welcome](f.sendHello(hello))
	if welcome.Name != "Ada King" || welcome.Role.IsStaff() || welcome.Body != homeBody {
		t.Errorf("welcome = %+v, expected Ada King at home, without a staff role", welcome)
	}
	if welcome.Radius != world.MaxViewRadius {
		t.Errorf("radius = %d, expected %d", welcome.Radius, world.MaxViewRadius)
	}
}

func TestServiceRefusesInvalidHello(t *testing.T) {
	t.Parallel()
	f := startSingleServer(t)
	for name, test := range map[string]struct {
		modify   func(*protocol.Hello)
		expected protocol.CloseReason
	}{
		"version":          {func(h *protocol.Hello) { h.Version++ }, protocol.WrongVersion},
		"code":             {func(h *protocol.Hello) { h.Code = "wrong" }, protocol.WrongCode},
		"tool with invite": {func(h *protocol.Hello) { h.Name = "" }, protocol.WrongCode},
		"unprintable name": {func(h *protocol.Hello) { h.Name = "A\u200bda" }, protocol.BadName},
		"trial":            {func(h *protocol.Hello) { h.IsDryRun = true }, protocol.Left},
	} {
		t.Log(name)
		hello := f.newHello("Ada")
		test.modify(hello)
		f.sendHello(hello).ExpectClose(test.expected)
	}
}

func TestFullServerAdmitsOnlyStaff(t *testing.T) {
	t.Parallel()
	f := startSingleServer(t)
	sessiontest.ReadUntil[*protocol.Welcome](f.sendHello(f.newHello("Ada")))
	f.sendHello(f.newHello("Ben")).ExpectClose(protocol.Full)
	tool := f.newHello("")
	tool.Code = f.settings.TeacherCode
	welcome := sessiontest.ReadUntil[*protocol.Welcome](f.sendHello(tool))
	if welcome.Player != world.SystemPlayerID || welcome.Role != classrules.Teacher {
		t.Errorf("welcome = %+v, expected a tool with the Teacher role", welcome)
	}
}

// clusterStub redirects each player who has not been placed, and recalls one body for everyone.
type clusterStub struct {
	login.SingleServer
	recalled world.Body
}

func (clusterStub) Place(_ *session.Session, hello *protocol.Hello, _ world.Point) *protocol.CloseError {
	if hello.NoRedirect {
		return nil
	}
	return &protocol.CloseError{Reason: protocol.Moved, Nodes: []string{"other:7450"}}
}

func (c clusterStub) RecallBody(engine.Author) (world.Body, bool) { return c.recalled, true }

func TestServiceAppliesPlacementAndRecalledBody(t *testing.T) {
	t.Parallel()
	stub := clusterStub{recalled: world.Body{Feet: world.Pos{X: 90, Y: 70}.BottomCenter()}}
	f := startService(t, stub, stub)
	hello := f.newHello("Ada")
	if redirect := f.sendHello(hello).ExpectClose(protocol.Moved); !slices.Equal(redirect.Nodes, []string{"other:7450"}) {
		t.Errorf("nodes = %q, expected the placement's address", redirect.Nodes)
	}
	hello.NoRedirect = true
	if body := sessiontest.ReadUntil[*protocol.Welcome](f.sendHello(hello)).Body; body != homeBody {
		t.Errorf("body = %+v, expected %+v for a client that is not resuming", body, homeBody)
	}
	hello.Resuming = true
	if body := sessiontest.ReadUntil[*protocol.Welcome](f.sendHello(hello)).Body; body != stub.recalled {
		t.Errorf("body = %+v, expected the recalled %+v", body, stub.recalled)
	}
}
