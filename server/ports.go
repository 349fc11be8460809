package server

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net"
	"sync"

	"gatecraft/net/transport"
	"gatecraft/server/httpserver"
	"gatecraft/server/store"
)

// Links holds the addresses at which a server is reached.
type Links struct {
	Invite, Teacher transport.Link
	// MetricsURL is empty without [Config.HTTP].
	MetricsURL string
}

// ports holds a server's listeners. Connections wait there until the server accepts them.
type ports struct {
	// game is nil if it could not be bound, and http also without [Config.HTTP].
	game *transport.Listener
	http *httpEndpoint

	closeGameOnce  sync.Once
	closeGameError error
}

// bind takes the addresses in config. The caller must call close even if it fails.
func (p *ports) bind(ctx context.Context, config Config) (err error) {
	if config.Socket != nil {
		p.game = transport.NewListenerOnSocket(config.Socket)
	} else {
		p.game, err = transport.Bind(ctx, config.Listen)
	}
	if err != nil {
		return fmt.Errorf("cannot listen for players: %w: choose another address with --listen", err)
	}
	if config.HTTP == "" {
		return nil
	}
	server, err := httpserver.Listen(ctx, config.HTTP)
	if err != nil {
		return fmt.Errorf("cannot serve metrics and the console: %w: choose another address with --http", err)
	}
	p.http = &httpEndpoint{server: server, directory: config.World}
	return nil
}

// buildLinks returns the links of a world with settings. advertised, if set, replaces the invite's address.
func (p *ports) buildLinks(settings store.Settings, advertised string) Links {
	fingerprint := settings.Identity.Fingerprint()
	publicAddress := cmp.Or(advertised, formatAddress(p.game.Addr(), transport.FindNetworkHost))
	localAddress := formatAddress(p.game.Addr(), getLoopbackHost)
	links := Links{
		Invite:  transport.Link{Address: publicAddress, Code: settings.JoinCode, Fingerprint: fingerprint},
		Teacher: transport.Link{Address: localAddress, Code: settings.TeacherCode, Fingerprint: fingerprint},
	}
	if p.http != nil {
		links.MetricsURL = "http://" + formatAddress(p.http.server.Addr(), getLoopbackHost) + "/metrics"
	}
	return links
}

// closeGame closes the game's listener. It is idempotent.
func (p *ports) closeGame() error {
	if p.game != nil {
		p.closeGameOnce.Do(func() { p.closeGameError = p.game.Close() })
	}
	return p.closeGameError
}

// close closes all listeners. It is idempotent.
func (p *ports) close() error { return errors.Join(p.closeGame(), p.http.Close()) }

// formatAddress returns address as HOST:PORT, with the result of getDefaultHost in place of an unspecified host.
func formatAddress(address net.Addr, getDefaultHost func() string) string {
	host, port, _ := net.SplitHostPort(address.String())
	if net.ParseIP(host).IsUnspecified() {
		host = getDefaultHost()
	}
	return net.JoinHostPort(host, port)
}

// replacePort returns the host of hostPort with the port of bound.
func replacePort(hostPort string, bound net.Addr) string {
	host, _, _ := net.SplitHostPort(hostPort)
	_, port, _ := net.SplitHostPort(bound.String())
	return net.JoinHostPort(host, port)
}

func getLoopbackHost() string { return "127.0.0.1" }
