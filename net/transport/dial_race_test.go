package transport_test

import (
	"context"
	"errors"
	"testing"
	"testing/synctest"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/net/transport"
)

// fakeServer answers a dial after delay, even a cancelled one, with err or else with itself as the connection.
type fakeServer struct {
	transport.Conn
	delay    time.Duration
	err      error
	isClosed bool
}

func (s *fakeServer) Close(protocol.CloseReason, string, ...string) { s.isClosed = true }

// fakeDialer maps addresses to servers.
type fakeDialer map[string]*fakeServer

func (d fakeDialer) Dial(_ context.Context, link transport.Link) (transport.Conn, string, error) {
	server := d[link.Address]
	time.Sleep(server.delay)
	return server, "fingerprint of " + link.Address, server.err
}

func (fakeDialer) Close() error { return nil }

func TestDialAnyReturnsFastestAndClosesOthers(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		// The address "unused" has no server, so dialing it would panic.
		dialer := fakeDialer{"slow": {delay: 5 * time.Second}, "dead": {err: transport.ErrNoAnswer}, "fast": {}}
		addresses := []string{"slow", "dead", "fast", "unused"}
		result, err := transport.DialAny(t.Context(), dialer, transport.Link{}, addresses, time.Second)
		if err != nil || result.Address != "fast" || result.Fingerprint != "fingerprint of fast" {
			t.Errorf("result %+v and error %v, expected the fast server", result, err)
		}
		if !dialer["slow"].isClosed || dialer["fast"].isClosed {
			t.Errorf("slow is %+v and fast is %+v, expected only slow to be closed", dialer["slow"], dialer["fast"])
		}
	})
}

func TestDialAnyReportsWrongServerLast(t *testing.T) {
	dialer := fakeDialer{"wrong": {err: transport.ErrWrongServer}, "dead": {err: transport.ErrNoAnswer}}
	for expected, addresses := range map[error][]string{
		transport.ErrNoAnswer:    {"wrong", "dead", "wrong"},
		transport.ErrWrongServer: {"wrong", "wrong"},
	} {
		_, err := transport.DialAny(t.Context(), dialer, transport.Link{}, addresses, time.Hour)
		if !errors.Is(err, expected) {
			t.Errorf("addresses %q gave %v, expected %v", addresses, err, expected)
		}
	}
}
