package broker

import (
	"crypto/tls"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"time"

	"github.com/nats-io/nats.go"
	"github.com/nats-io/nkeys"

	"gatecraft/net/transport"
)

const (
	reconnectWait = 100 * time.Millisecond
	// brokerPingInterval is the time between pings to the broker. After three without an answer, another broker is
	// tried.
	brokerPingInterval = 2 * time.Second
	// stallTimeout bounds a write to a broker that has stopped reading, and a handshake.
	stallTimeout = 5 * time.Second
)

// Connect dials the NATS servers that [Resolve] finds in text. Each URL is
//
//	nats://[TOKEN@ | USER:PASSWORD@]HOST[:PORT][/FINGERPRINT][?ca=FILE][&creds=FILE]
//
// or the same with tls://. The first one's credentials serve for all.
//
// A bad URL, a wrong secret and a wrong certificate are errors. A broker that is down is not: the connection keeps
// trying for ever, now and after any loss, and keeps its subscriptions. Meanwhile publishing fails at once, so nothing
// stale is sent later. No error or method of the connection gives away a secret. The options, such as [WithLogging],
// come last.
func Connect(text, name string, more ...nats.Option) (*nats.Conn, error) {
	urls, err := Resolve(text)
	if err != nil {
		return nil, err
	}
	servers, options, err := splitCredentials(urls)
	if err != nil {
		return nil, err
	}
	options = append(
		options,
		nats.Name(name),
		nats.MaxReconnects(-1),
		nats.IgnoreAuthErrorAbort(),
		nats.ReconnectBufSize(-1),
		nats.ReconnectWait(reconnectWait),
		nats.ReconnectJitter(reconnectWait, reconnectWait),
		nats.PingInterval(brokerPingInterval),
		nats.Timeout(stallTimeout),
		nats.FlusherTimeout(stallTimeout),
		nats.ReconnectOnFlusherError(),
		nats.ErrorHandler(func(*nats.Conn, *nats.Subscription, error) {}),
	)
	options = append(options, more...)
	conn, err := nats.Connect(servers, options...)
	if err == nil {
		return conn, nil
	}
	if err := explainPermanentError(err); err != nil {
		return nil, fmt.Errorf("%s: %w", servers, err)
	}
	return nats.Connect(servers, append(options, nats.RetryOnFailedConnect(true))...)
}

// splitCredentials returns the addresses of urls, which may be logged, and options with their credentials and TLS
// settings.
func splitCredentials(urls []*url.URL) (servers string, options []nats.Option, err error) {
	first := urls[0]
	var addresses []string
	for _, u := range urls {
		if u.Scheme != "nats" && u.Scheme != "tls" {
			return "", nil, errors.New("a broker's URL starts with nats:// or tls://")
		}
		if u.User != nil && u.User.String() != first.User.String() || len(u.Path) > 1 && u.Path != first.Path ||
			u.RawQuery != "" && u.RawQuery != first.RawQuery {
			return "", nil, errors.New("the brokers in a list share their credentials: give them in the first URL")
		}
		addresses = append(addresses, u.Scheme+"://"+u.Host)
	}
	if password, ok := first.User.Password(); ok {
		options = append(options, nats.UserInfo(first.User.Username(), password))
	} else if first.User != nil {
		options = append(options, nats.Token(first.User.Username()))
	}
	query := first.Query()
	for key := range query {
		if key != "ca" && key != "creds" {
			return "", nil, errors.New("after its ?, a broker's URL takes only link=FILE, ca=FILE and creds=FILE")
		}
	}
	if path := query.Get("creds"); path != "" {
		text, err := ReadLine(path)
		if err != nil {
			return "", nil, err
		}
		// Connecting would take a missing key for a broker that is down, and try for ever.
		if _, err := nkeys.ParseDecoratedUserNKey([]byte(text + "\n")); err != nil {
			return "", nil, fmt.Errorf("%s is not a NATS .creds file, with a user's JWT and seed: %w", path, err)
		}
		options = append(options, nats.UserCredentials(path))
	}
	tlsConfig, err := ClientTLS(strings.Trim(first.Path, "/"), query.Get("ca"))
	if tlsConfig != nil {
		options = append(options, nats.Secure(tlsConfig))
	}
	return strings.Join(addresses, ","), options, err
}

// explainPermanentError adds advice to an error that no retry can fix, and returns nil for any other err.
func explainPermanentError(err error) error {
	_, untrusted := errors.AsType[*tls.CertificateVerificationError](err)
	switch {
	case errors.Is(err, transport.ErrWrongServer):
		return fmt.Errorf("%w: copy its %s again", transport.ErrWrongServer, LinkFile)
	case untrusted:
		return fmt.Errorf(
			"the broker's certificate is not trusted: in place of the URL give the file %s from its folder, or add ?ca=FILE",
			LinkFile,
		)
	case errors.Is(err, nats.ErrSecureConnWanted):
		return errors.New("the broker does not speak TLS, which its URL asks for")
	case errors.Is(err, nats.ErrAuthorization), errors.Is(err, nats.ErrAuthExpired), errors.Is(err, nats.ErrAuthRevoked):
		return fmt.Errorf("the broker refused the credentials: give the right ones, or the file %s from its folder", LinkFile)
	}
	return nil
}
