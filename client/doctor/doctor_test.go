package doctor_test

import (
	"bufio"
	"context"
	"errors"
	"io"
	"log"
	"net"
	"net/http"
	"net/http/httptest"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/client/doctor"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/world"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func startServer(t *testing.T, maxPlayers int) *server.Server {
	s, err := server.Start(
		t.Context(),
		server.Config{World: t.TempDir(), Listen: "127.0.0.1:0", Terrain: "flat", MaxPlayers: maxPlayers},
	)
	must(t, err)
	t.Cleanup(func() { must(t, s.Close()) })
	return s
}

func joinClient(t *testing.T, options client.Options) *client.Client {
	c, err := client.Join(t.Context(), options)
	must(t, err)
	t.Cleanup(c.Close)
	return c
}

// offlineResolver fails every lookup without using the network.
var offlineResolver = &net.Resolver{
	PreferGo: true,
	Dial:     func(context.Context, string, string) (net.Conn, error) { return nil, errors.New("offline") },
}

func expectProblem(t *testing.T, expected doctor.Problem, options doctor.Options) doctor.Report {
	t.Helper()
	options.Resolver = offlineResolver
	r, err := doctor.Examine(t.Context(), options)
	must(t, err)
	if r.Problem != expected || r.Advice == "" || len(r.Findings) == 0 {
		t.Errorf("%s: got %+v, expected %s", options.Link, r, expected)
	}
	return r
}

// listenWithoutUDPReply returns a TCP listener on a port at which UDP gets no answer.
func listenWithoutUDPReply(t *testing.T) net.Listener {
	for {
		tcp, err := new(net.ListenConfig).Listen(t.Context(), "tcp", "127.0.0.1:0")
		must(t, err)
		t.Cleanup(func() { _ = tcp.Close() })
		if udp, err := new(net.ListenConfig).ListenPacket(t.Context(), "udp", tcp.Addr().String()); err == nil {
			t.Cleanup(func() { must(t, udp.Close()) })
			return tcp
		}
	}
}

func TestExamineReportsInvalidLinks(t *testing.T) {
	for _, link := range []string{
		"",
		"https://127.0.0.1/A",
		"127.0.0.1:99999/A",
		"127.0.0.1:1/A/short",
		"127.0.0.1:1",
	} {
		expectProblem(t, doctor.BadLink, doctor.Options{Link: link})
	}
	expectProblem(t, doctor.UnknownName, doctor.Options{Link: "classroom.invalid/A"})
}

func TestExamineChecksRunningServer(t *testing.T) {
	s := startServer(t, 2)
	home := t.TempDir()
	invite := s.Invite()
	playing := joinClient(t, client.Options{Link: invite, Name: "a", Home: home, Radius: 1})
	if r := expectProblem(t, doctor.None, doctor.Options{Link: invite.String(), Home: home}); r.RoundTrip <= 0 {
		t.Errorf("no round-trip time in %+v", r)
	}
	expectProblem(t, doctor.None, doctor.Options{Link: invite.Address, Code: invite.Code})
	expectProblem(t, doctor.WrongCode, doctor.Options{Link: invite.String(), Code: "AAAAA-AAAAA"})
	other := invite
	other.Fingerprint = transport.NewIdentity().Fingerprint()
	expectProblem(t, doctor.OtherWorld, doctor.Options{Link: other.String()})

	if next := joinClient(t, client.Options{Link: invite, Name: "b", Radius: 1}); next.ID() != playing.ID()+1 {
		t.Errorf("a player was made between %d and %d", playing.ID(), next.ID())
	}
	expectProblem(t, doctor.Full, doctor.Options{Link: invite.String()})
	must(t, playing.Place(world.Pos{X: 3, Y: 70}, world.Block{Kind: world.Lamp}).Wait(t.Context()))
}

func TestExamineReportsChangedFingerprint(t *testing.T) {
	first := startServer(t, 1)
	home := t.TempDir()
	joinClient(t, client.Options{Link: first.Invite(), Name: "a", Home: home, Radius: 1}).Close()
	must(t, first.Close())
	second, err := server.Start(
		t.Context(),
		server.Config{World: t.TempDir(), Listen: first.Invite().Address, Terrain: "flat"},
	)
	must(t, err)
	expectProblem(
		t,
		doctor.OtherWorld,
		doctor.Options{Link: first.Invite().Address, Code: second.Invite().Code, Home: home},
	)
	must(t, second.Close())
}

func TestExamineReportsWrongVersion(t *testing.T) {
	l, err := transport.Bind(t.Context(), "127.0.0.1:0")
	must(t, err)
	t.Cleanup(func() { must(t, l.Close()) })
	must(t, l.Open(transport.NewIdentity()))
	go l.Serve(t.Context(), func(c transport.Conn) {
		_, _ = protocol.Read(bufio.NewReader(c), 1<<10)
		c.Close(protocol.WrongVersion, "version 99\x1b[2J")
	})
	r := expectProblem(t, doctor.WrongVersion, doctor.Options{Link: l.Addr().String() + "/A"})
	if text := strings.Join(r.Findings, " "); !strings.Contains(text, "version 99") || strings.Contains(text, "\x1b") {
		t.Errorf("the server's words came out as %q", text)
	}
}

// Each case waits for QUIC to give up, so all run at once, however few cores there are.
func TestExamineDiagnosesSilentUDP(t *testing.T) {
	invite := startServer(t, 1).Invite()
	proxy := listenWithoutUDPReply(t)
	go func() {
		for clientConn, err := proxy.Accept(); err == nil; clientConn, err = proxy.Accept() {
			if serverConn, err := new(net.Dialer).DialContext(t.Context(), "tcp", invite.Address); err == nil {
				go func() { _, _ = io.Copy(clientConn, serverConn); _ = clientConn.Close() }()
				go func() { _, _ = io.Copy(serverConn, clientConn); _ = serverConn.Close() }()
			}
		}
	}()
	startWebServer := func(start func(*httptest.Server)) net.Listener {
		s := &httptest.Server{
			Listener: listenWithoutUDPReply(t),
			Config:   &http.Server{Handler: http.NotFoundHandler(), ErrorLog: log.New(io.Discard, "", 0)},
		}
		start(s)
		t.Cleanup(s.Close)
		return s.Listener
	}
	plain := startWebServer((*httptest.Server).Start)
	secure := startWebServer((*httptest.Server).StartTLS)
	closed := listenWithoutUDPReply(t)
	must(t, closed.Close())
	cases := []struct {
		expected doctor.Problem
		at       net.Listener
		code     string
	}{
		{doctor.BlockedUDP, proxy, invite.Code}, {doctor.WrongCode, proxy, "AAAAA"},
		{doctor.NotGatecraft, plain, "A"}, {doctor.NotGatecraft, secure, "A"}, {doctor.NoServer, closed, "A"},
	}
	done := make(chan struct{})
	for _, c := range cases {
		go func() {
			defer func() { done <- struct{}{} }()
			link := transport.Link{Address: c.at.Addr().String(), Code: c.code, Fingerprint: invite.Fingerprint}
			r := expectProblem(t, c.expected, doctor.Options{Link: link.String()})
			if blocked := strings.Contains(r.Findings[0], "UDP is blocked"); blocked != (c.at == proxy) {
				t.Errorf("got %+v", r)
			}
			t.Log(r.Findings)
		}()
	}
	for range cases {
		<-done
	}
}
