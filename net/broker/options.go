package broker

import (
	"cmp"
	"crypto/tls"
	"errors"
	"fmt"
	"net"
	"net/url"
	"strconv"
	"time"

	natsd "github.com/nats-io/nats-server/v2/server"

	"gatecraft/net/transport"
)

const (
	// handshakeSeconds allows for a machine that is busy starting many programs.
	handshakeSeconds = 10
	// clientPingInterval is the time between pings to a client. One that misses three is dropped, so that a frozen
	// worker gets no more requests.
	clientPingInterval = 5 * time.Second
	// routePingInterval is the time between pings to another broker.
	routePingInterval = 2 * time.Second
	clusterName       = "gatecraft"
)

func (c Config) buildOptions(key Key) (*natsd.Options, error) {
	o := &natsd.Options{
		NoSigs: true, Authorization: key.Secret("client"),
		AuthTimeout: handshakeSeconds, TLSTimeout: handshakeSeconds, PingInterval: clientPingInterval,
		JetStream: true, StoreDir: c.Dir, SyncAlways: true, DisableJetStreamBanner: true,
	}
	var err error
	if o.Host, o.Port, err = parseListenAddress(cmp.Or(c.Listen, fmt.Sprint("127.0.0.1:", DefaultPort))); err != nil {
		return nil, err
	}
	if o.TLSConfig, err = key.ServerTLS(c.CertFile, c.KeyFile); err != nil {
		return nil, err
	}
	if c.Cluster.Name == "" && c.Cluster.Listen == "" && len(c.Cluster.Routes) == 0 {
		return o, nil
	}
	return o, c.Cluster.configureRoutes(o, key)
}

func (c Cluster) configureRoutes(o *natsd.Options, key Key) (err error) {
	if c.Name == "" || c.Listen == "" || len(c.Routes) == 0 {
		return errors.New("a broker in a cluster needs all of a name, an address for the other brokers, and their addresses")
	}
	o.ServerName = c.Name
	o.Cluster = natsd.ClusterOpts{
		Name: clusterName, Username: "route", Password: key.Secret("route"),
		AuthTimeout: handshakeSeconds, TLSTimeout: handshakeSeconds, PingInterval: routePingInterval,
	}
	if o.Cluster.Host, o.Cluster.Port, err = parseListenAddress(c.Listen); err != nil {
		return err
	}
	for _, route := range c.Routes {
		if host, port, err := parseListenAddress(route); err != nil || host == "0.0.0.0" || port == natsd.RANDOM_PORT {
			return fmt.Errorf("the route %q is not another broker's HOST:PORT", route)
		}
		o.Routes = append(
			o.Routes,
			&url.URL{Scheme: "nats", User: url.UserPassword(o.Cluster.Username, o.Cluster.Password), Host: route},
		)
	}
	o.Cluster.TLSConfig, err = newRouteTLS(key)
	return err
}

// newRouteTLS makes each end of a route prove that it holds key, which a client's link does not reveal.
func newRouteTLS(key Key) (*tls.Config, error) {
	own, err := key.TLS()
	if err != nil {
		return nil, err
	}
	config, err := transport.PinnedTLS(key.Fingerprint())
	if err != nil {
		return nil, err
	}
	verify := config.VerifyConnection
	config.VerifyConnection = func(state tls.ConnectionState) error {
		if verify(state) != nil {
			return fmt.Errorf("the other broker has another key: give every broker of a cluster a copy of one %s", KeyFile)
		}
		return nil
	}
	config.Certificates = own.Certificates
	config.ClientAuth = tls.RequireAnyClientCert
	config.SessionTicketsDisabled = true
	return config, nil
}

// parseListenAddress parses HOST:PORT into the host and the port of the NATS server's options.
func parseListenAddress(address string) (string, int, error) {
	host, text, _ := net.SplitHostPort(address)
	port, err := strconv.ParseUint(text, 10, 16)
	if err != nil {
		return "", 0, fmt.Errorf("%q is not HOST:PORT, with a port from 0 to 65535", address)
	}
	return cmp.Or(host, "0.0.0.0"), cmp.Or(int(port), natsd.RANDOM_PORT), nil
}
