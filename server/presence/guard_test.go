package presence_test

import (
	"crypto/tls"
	"crypto/x509"
	"errors"
	"fmt"
	"io/fs"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/coder/websocket"

	"gatecraft/server/avatarsync"
	"gatecraft/server/presence"
)

func (f *fixture) tryKey(key string) *program {
	return f.dial().send(fmt.Sprintf(`{"type":"hello","key":%q}`, key))
}

func TestKeyAdmitsUntilWithdrawn(t *testing.T) {
	f := startServer(t)
	file := filepath.Join(f.Directory, presence.KeyFile)
	first, err := os.ReadFile(file)
	f.Must(err)
	inside := f.tryKey(strings.TrimSpace(string(first)))
	inside.expectMessage("welcome")
	for _, key := range []string{"", f.Invite().Code, f.TeacherLink().Code} {
		f.tryKey(key).expectText("goodbye", "not the presence key")
	}

	f.Must(f.SetPresence(f.Ctx, func(settings *presence.Settings) { settings.Withdrawn = true }))
	inside.expectText("goodbye", "withdrawn")
	f.Must(f.Close())
	f = startServerAt(t, f.Directory, "127.0.0.1:0")
	if _, err := os.Stat(file); !errors.Is(err, fs.ErrNotExist) {
		t.Errorf("the withdrawn key's file is there: %v", err)
	}
	f.tryKey("").expectText("goodbye", "not the presence key")

	f.Must(f.SetPresence(f.Ctx, func(settings *presence.Settings) { *settings = presence.Settings{Salt: "new"} }))
	f.tryKey(strings.TrimSpace(string(first))).expectText("goodbye", "not the presence key")
	inside = f.joinVisitor("Rover", "")
	f.Must(f.Close())
	inside.expectText("goodbye", "stopped")
}

func TestCloseReasonArrivesDuringWrites(t *testing.T) {
	f := startServer(t)
	for round := range 20 {
		var busy []*program
		for range 4 {
			program := f.tryKey(f.Presence().Key)
			program.expectMessage("welcome")
			busy = append(busy, program)
		}
		for _, program := range busy {
			for range 40 {
				program.send(`{"type":"nonsense"}`)
			}
		}
		f.Must(f.SetPresence(f.Ctx, func(settings *presence.Settings) { settings.Salt = fmt.Sprint(round) }))
		for _, program := range busy {
			message := program.read()
			for message.Type == "error" {
				message = program.read()
			}
			if message.Type != "goodbye" {
				t.Fatalf("the last message is %+v", message)
			}
		}
	}
}

func TestInvalidMessagesGetErrors(t *testing.T) {
	f := startServer(t)
	for fields, expected := range map[string]string{
		`,"name":"a\u202eb"`: "characters that show",
		`,"name":" "`:        "characters that show",
		`,"name":"` + strings.Repeat("é", 17) + `"`: "at most 32 bytes",
		`,"name":"a","range":257`:                   "from 1 to 256",
		`,"name":"a","x":1e9`:                       "outside the world",
		`,"nome":"a"`:                               "nome",
	} {
		f.sendHello(fields).expectText("goodbye", expected)
	}
	f.dial().send(`{"type":"move"}`).expectText("goodbye", "first message")

	program := f.joinVisitor("Rover", "")
	for text, expected := range map[string]string{
		``:                          "one JSON object",
		`[]`:                        "one JSON object",
		`{"type":"move"} {}`:        "one JSON object",
		`null`:                      `is no "type"`,
		`{"type":"hello"}`:          `is no "type"`,
		`{"type":"move","x":"1"}`:   `"x" cannot be`,
		`{"type":"move","x":1e999}`: `"x" cannot be`,
		`{"type":"move","y":-1}`:    "outside the world",
		`{"type":"move","z":-1e6}`:  "outside the world",
		`{"type":"move","data":"` + strings.Repeat("a", presence.MaxDataBytes) + `"}`:  "at most 512 bytes",
		`{"type":"say","text":"` + strings.Repeat("a", presence.MaxTextBytes+1) + `"}`: "at most 256 bytes",
		"{\"type\":\"say\",\"data\":\"\xff\"}":                                         "UTF-8",
		`{"type":"say","text":"a\nb"}`:                                                 "line breaks",
		`{"type":"say"}`:                                                               "nothing to say",
		`{"type":"query","min":[1,2],"max":[1,2,3]}`:                                   "a box needs",
		`{"type":"subscribe"}`:                                                         "a box needs",
	} {
		program.send(text).expectText("error", expected)
	}
	found, err := f.Within(f.Ctx, avatarsync.Everywhere)
	f.Must(err)
	if len(found) != 1 || found[0].Body.Feet.Vec().X != program.self.X || found[0].Data != "" {
		t.Errorf("after all that there is %+v", found)
	}
	for range 3 * presence.Burst {
		program.send(`{"type":"say","text":"a"}`)
	}
	program.expectText("error", "wait a moment")

	program = f.joinVisitor("Rover", "").send(strings.Repeat(" ", presence.MaxMessageBytes+1))
	for err == nil {
		_, _, err = program.conn.Read(f.Ctx)
	}
	if websocket.CloseStatus(err) != websocket.StatusMessageTooBig {
		t.Errorf("a long message gave %v", err)
	}
}

func TestProgramAndSubscriptionLimits(t *testing.T) {
	f := startServer(t)
	const subscribe = `{"type":"subscribe","min":[0,0],"max":[0,0]}`
	var all []*program
	for i := range presence.MaxPrograms {
		all = append(all, f.joinVisitor("", ""))
		if i < presence.MaxSubscriptions {
			all[i].send(subscribe)
		}
	}
	for _, program := range all[:presence.MaxSubscriptions] {
		program.expectMessage("inside")
	}
	f.sendHello("").expectText("goodbye", "128 programs")
	last := all[len(all)-1]
	last.send(subscribe).expectText("error", "32 subscriptions")
	f.Must(all[0].conn.CloseNow())
	f.WaitUntil("a place to be free", func() bool { return f.sendHello("").read().Type == "welcome" })
	last.send(subscribe).expectMessage("inside")
}

func TestStalledProgramBlocksNoOther(t *testing.T) {
	f := startServer(t)
	stalled := f.joinVisitor("Deaf", "")
	talker := f.joinVisitor("Talker", "")
	listener := f.joinVisitor("Listener", "")
	listener.readUntil("neighbours", stalled.self.ID, isPresent)
	for i := range avatarsync.MaxPendingChat + 10 {
		talker.send(fmt.Sprintf(`{"type":"say","data":"%0500d"}`, i))
		if message := listener.expectMessage("message"); string(message.Data) != fmt.Sprintf(`"%0500d"`, i) {
			t.Fatalf("message %d is %s", i, message.Data)
		}
	}
	f.Must(f.Close())
}

func TestOriginAndTLSPolicy(t *testing.T) {
	f := startServerAt(t, t.TempDir(), ":0")
	f.options.HTTPHeader = http.Header{"Origin": {"https://elsewhere.invalid"}}
	f.joinVisitor("Rover", "")

	f.options.Host = "laptop.school.invalid"
	_, response, err := websocket.Dial(f.Ctx, f.url, &f.options) //nolint:bodyclose // The library closes it.
	if err == nil || response.StatusCode != http.StatusMisdirectedRequest {
		t.Errorf("plain HTTP to a name that is not this machine's gave %v", err)
	}
	pem, err := os.ReadFile(filepath.Join(f.Directory, "console.pem"))
	f.Must(err)
	trusted := x509.NewCertPool()
	trusted.AppendCertsFromPEM(pem)
	f.options.HTTPClient = &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: trusted}}}
	f.url = strings.Replace(f.url, "http:", "https:", 1)
	f.joinVisitor("Rover", "")
}
