package presence_test

import (
	"strings"
	"testing"

	"github.com/coder/websocket"

	"gatecraft/server"
	"gatecraft/server/presence"
	"gatecraft/server/servertest"
)

// Whatever a program says after its hello, its next message is still answered.
func FuzzRequests(f *testing.F) {
	f.Add(`{"type":"move","x":1e3,"z":-4.5,"yaw":90,"data":{"a":[1]}}`, `{"type":"say","text":"hi","to":2,"data":null}`)
	f.Add(
		`{"type":"subscribe","ref":1,"min":[-9,-9],"max":[9,9]}`,
		`{"type":"query","min":[0,0,0],"max":[2147483647,99,1]}`,
	)
	f.Add(`{"type":"move","y":256}`, `{"type":"unsubscribe"}`)
	running, err := server.Start(
		f.Context(),
		server.Config{World: f.TempDir(), Listen: "127.0.0.1:0", HTTP: "127.0.0.1:0", Terrain: "flat"},
	)
	if err != nil {
		f.Fatal(err)
	}
	f.Cleanup(func() { _ = running.Close() })
	f.Fuzz(func(t *testing.T, first, second string) {
		if len(first+second) > presence.MaxMessageBytes {
			return
		}
		program := newFixture(servertest.Wrap(t, running, "")).joinVisitor("fuzz", "").
			send(first).
			send(second).
			send(`{"type":"last"}`)
		for message := program.read(); !strings.Contains(message.Text, `"last" is no "type"`); {
			message = program.read()
		}
		_ = program.conn.Close(websocket.StatusNormalClosure, "")
	})
}
