package server_test

import (
	"bufio"
	"context"
	"io"
	"net/http"
	"strconv"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// testTimeout is far more than anything takes; it only turns a hang into a failure.
const testTimeout = 60 * time.Second

// fixture is a real server on loopback, with flat terrain unless told otherwise.
type fixture struct {
	testing.TB
	*server.Server
	ctx    context.Context
	config server.Config
	home   string
}

func start(t testing.TB, config server.Config) *fixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	config.World = t.TempDir()
	config.Listen = "127.0.0.1:0"
	config.HTTP = "127.0.0.1:0"
	if config.Terrain == "" {
		config.Terrain = "flat"
	}
	r := &fixture{TB: t, ctx: ctx, config: config, home: t.TempDir()}
	r.startServer()
	return r
}

func (r *fixture) startServer() {
	r.Helper()
	s, err := server.Start(r.ctx, r.config)
	r.must(err)
	r.Server = s
	r.Cleanup(func() { r.must(s.Close()) })
}

func (r *fixture) must(err error) {
	r.Helper()
	if err != nil {
		r.Fatal(err)
	}
}

func (r *fixture) joinWith(options client.Options) *client.Client {
	r.Helper()
	c, err := client.Join(r.ctx, options)
	r.must(err)
	r.Cleanup(c.Close)
	return c
}

// join returns a player who has the terrain around the spawn point.
func (r *fixture) join(name string) *client.Client {
	r.Helper()
	c := r.joinWith(client.Options{Link: r.Invite(), Name: name, Home: r.home, Radius: 2})
	for _, offset := range world.GetColumnOffsets(2) {
		r.waitUntil(c, "terrain", func() bool { return c.Loaded(c.Body().Feet.Column().Add(offset).Chunk(0).Origin()) })
	}
	return c
}

func (r *fixture) joinAsTool() *client.Client {
	return r.joinWith(client.Options{Link: r.TeacherLink()})
}

// waitUntil polls, since some of what tests wait for changes with time alone.
func (r *fixture) waitUntil(c *client.Client, description string, condition func() bool) {
	r.Helper()
	for !condition() {
		if r.ctx.Err() != nil || c != nil && c.Err() != nil {
			r.Fatalf("gave up waiting for %s (%v)", description, r.ctx.Err())
		}
		time.Sleep(2 * time.Millisecond)
	}
}

func (r *fixture) waitForMessage(c *client.Client, text string) (found client.Message) {
	r.Helper()
	r.waitUntil(c, "the message "+text, func() bool {
		for _, m := range c.TakeMessages() {
			if strings.Contains(m.Text, text) {
				found = m
			}
		}
		return found.Text != ""
	})
	return found
}

func (r *fixture) parseBatch(text string, at world.Pos) *world.Batch {
	r.Helper()
	b, err := blueprint.Parse("test", []byte("gatecraft blueprint 1\n"+text))
	r.must(err)
	batch, err := b.Batch(at)
	r.must(err)
	return batch
}

func (r *fixture) paste(c *client.Client, text string, at world.Pos) {
	r.Helper()
	r.must(c.Apply(r.parseBatch(text, at)).Wait(r.ctx))
}

// fetchMetrics returns every sample, by its name and labels as they are served.
func (r *fixture) fetchMetrics() map[string]float64 {
	r.Helper()
	request, err := http.NewRequestWithContext(r.ctx, http.MethodGet, r.MetricsURL(), nil)
	r.must(err)
	response, err := http.DefaultClient.Do(request)
	r.must(err)
	text, err := io.ReadAll(response.Body)
	r.must(err)
	r.must(response.Body.Close())
	samples := map[string]float64{}
	for line := range strings.Lines(string(text)) {
		if name, value, _ := strings.Cut(strings.TrimSpace(line), " "); name != "#" {
			samples[name], _ = strconv.ParseFloat(value, 64)
		}
	}
	return samples
}

// rawConnection is a connection that says whatever a test wants.
type rawConnection struct {
	transport.Conn
	stream *bufio.Reader
}

func (r *fixture) dial() rawConnection {
	r.Helper()
	dialer, err := transport.NewDialer(r.Invite().Address)
	r.must(err)
	conn, _, err := dialer.Dial(r.ctx, r.Invite())
	r.must(err)
	r.Cleanup(func() {
		conn.Close(protocol.Left, "")
		r.must(dialer.Close())
	})
	return rawConnection{conn, bufio.NewReader(conn)}
}

func (r *fixture) dialAs(name string, session uint64) rawConnection {
	r.Helper()
	c := r.dial()
	c.send(&protocol.Hello{Version: protocol.Version, Code: r.Invite().Code, Name: name, Radius: 2, Session: session})
	_, err := protocol.Read(c.stream, protocol.MaxServerMessage)
	r.must(err)
	return c
}

// send ignores errors: a test that expects one finds it by reading.
func (c rawConnection) send(m protocol.Message) { _, _ = c.Write(protocol.Append(nil, m)) }

// readUntilClosed reads until the connection ends.
func (c rawConnection) readUntilClosed() error {
	_, err := io.Copy(io.Discard, c.stream)
	return err
}

func (c rawConnection) readResult() (*protocol.Result, error) {
	for {
		m, err := protocol.Read(c.stream, protocol.MaxServerMessage)
		if result, ok := m.(*protocol.Result); ok || err != nil {
			return result, err
		}
	}
}
