package presence_test

import (
	"encoding/json"
	"fmt"
	"strings"
	"testing"

	"github.com/coder/websocket"
	"github.com/coder/websocket/wsjson"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/presence"
	"gatecraft/server/servertest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// fixture is a real server of a flat world.
type fixture struct {
	*servertest.Fixture
	options websocket.DialOptions
	// url is the address of the WebSocket.
	url string
}

func newFixture(base *servertest.Fixture) *fixture {
	return &fixture{Fixture: base, url: base.BaseURL + presence.Path}
}

func startServer(t *testing.T) *fixture { return startServerAt(t, t.TempDir(), servertest.Loopback) }

func startServerAt(t *testing.T, directory, httpAddress string) *fixture {
	return newFixture(servertest.Start(t, server.Config{World: directory, HTTP: httpAddress, Terrain: "flat"}))
}

// executeAction executes action as the teacher, and returns once a tick has seen it.
func (f *fixture) executeAction(action classrules.Action) {
	f.Execute(classrules.Command{Action: action})
	for range 2 {
		_, err := f.Within(f.Ctx, world.Box{})
		f.Must(err)
	}
}

func (f *fixture) joinPlayer(name string) *client.Client {
	player, err := client.Join(f.Ctx, client.Options{Link: f.Invite(), Name: name, Radius: 2})
	f.Must(err)
	f.Cleanup(player.Close)
	return player
}

type avatar struct {
	ID           world.PlayerID
	Kind, Name   string
	X, Y, Z, Yaw float64
	Data         json.RawMessage
}

type message struct {
	Type, Text      string
	Ref             int
	You             avatar
	Avatars, Update []avatar
	Remove          []world.PlayerID
	From            world.PlayerID
	Data            json.RawMessage
}

// program keeps the lists that it is sent changes to, by their type.
type program struct {
	*fixture
	conn  *websocket.Conn
	self  avatar
	lists map[string]map[world.PlayerID]avatar
}

func (f *fixture) dial() *program {
	f.Helper()
	conn, _, err := websocket.Dial(f.Ctx, f.url, &f.options) //nolint:bodyclose // The library closes it.
	f.Must(err)
	f.Cleanup(func() { _ = conn.CloseNow() })
	conn.SetReadLimit(1 << 20)
	return &program{fixture: f, conn: conn, lists: map[string]map[world.PlayerID]avatar{"neighbours": {}, "inside": {}}}
}

// sendHello sends the key and some more fields, each of which starts with a comma.
func (f *fixture) sendHello(fields string) *program {
	f.Helper()
	return f.dial().send(fmt.Sprintf(`{"type":"hello","key":%q%s}`, f.Presence().Key, fields))
}

func (f *fixture) joinVisitor(name, fields string) *program {
	f.Helper()
	program := f.sendHello(fmt.Sprintf(`,"name":%q%s`, name, fields))
	program.self = program.expectMessage("welcome").You
	return program
}

func (p *program) send(text string) *program {
	p.Helper()
	p.Must(p.conn.Write(p.Ctx, websocket.MessageText, []byte(text)))
	return p
}

func (p *program) read() (message message) {
	p.Helper()
	p.Must(wsjson.Read(p.Ctx, p.conn, &message))
	for _, avatar := range message.Update {
		p.lists[message.Type][avatar.ID] = avatar
	}
	for _, player := range message.Remove {
		delete(p.lists[message.Type], player)
	}
	return message
}

// expectMessage requires the type of the next message that is no change to a list.
func (p *program) expectMessage(kind string) message {
	p.Helper()
	for {
		if message := p.read(); message.Type == kind {
			return message
		} else if p.lists[message.Type] == nil {
			p.Fatalf("in place of a %s came %+v", kind, message)
		}
	}
}

func (p *program) expectText(kind, text string) {
	p.Helper()
	if message := p.expectMessage(kind); !strings.Contains(message.Text, text) {
		p.Errorf("the %s is %q, without %q", kind, message.Text, text)
	}
}

// readUntil reads until an avatar in a list passes a test. One that is not there is the zero avatar.
func (p *program) readUntil(list string, player world.PlayerID, condition func(avatar) bool) avatar {
	p.Helper()
	for !condition(p.lists[list][player]) {
		p.read()
	}
	return p.lists[list][player]
}

func isPresent(avatar avatar) bool { return avatar.ID != 0 }
func isAbsent(avatar avatar) bool  { return avatar.ID == 0 }
