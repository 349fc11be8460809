package offload

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"net/url"
	"path/filepath"
	"time"

	"gatecraft/internal/fileutil"
	"gatecraft/net/broker"
	"gatecraft/net/transport"
)

const (
	// LinkFile holds an HTTP worker's URL with its token, in its directory. Only its owner can read it.
	LinkFile = "worker.link"
	keyFile  = "worker.key"

	headerTimeout  = 10 * time.Second
	maxHeaderBytes = 16 << 10
)

// HTTPConfig says where and how a worker answers HTTP. It speaks TLS, unless it is on loopback with a token and no
// certificate.
type HTTPConfig struct {
	Listen string
	// Host is this machine's name in the URL. By default it follows from Listen.
	Host string
	// Token and the certificate are generated if they are needed and not given. Dir then holds their key, and
	// [LinkFile].
	Token             Token
	CertFile, KeyFile string
	Dir               string
}

// ListenHTTP answers requests until ctx ends. It returns a URL for [Dial] that holds no secret, and a function that
// waits for the end.
func (w Worker) ListenHTTP(ctx context.Context, site HTTPConfig) (address string, wait func() error, err error) {
	socket, err := new(net.ListenConfig).Listen(ctx, "tcp", site.Listen)
	if err != nil {
		return "", nil, fmt.Errorf("cannot listen for HTTP: %w", err)
	}
	address, tlsConfig, err := site.prepareCredentials(socket.Addr())
	if err != nil {
		return "", nil, errors.Join(err, socket.Close())
	}
	if tlsConfig != nil {
		socket = tls.NewListener(socket, tlsConfig)
	}
	httpServer := &http.Server{
		Handler:           w.Handler(site.Token),
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(w.Log.Handler(), slog.LevelDebug),
		ReadHeaderTimeout: headerTimeout,
		ReadTimeout:       CallTimeout,
		WriteTimeout:      CallTimeout,
		IdleTimeout:       2 * idleTimeout,
	}
	context.AfterFunc(ctx, func() { _ = httpServer.Close() })
	ended := make(chan error, 1)
	go func() { ended <- httpServer.Serve(socket) }()
	return address, func() error {
		if err := <-ended; !errors.Is(err, http.ErrServerClosed) {
			return err
		}
		return nil
	}, nil
}

// prepareCredentials sets s.Token if it is empty, and returns the public address and the TLS configuration, which is
// nil for plain HTTP.
func (s *HTTPConfig) prepareCredentials(at net.Addr) (address string, tlsConfig *tls.Config, err error) {
	host, port, _ := net.SplitHostPort(at.String())
	link := url.URL{Scheme: "https", Host: net.JoinHostPort(cmp.Or(s.Host, transport.GetReachableHost(host)), port)}
	switch {
	case s.Token != "" && s.CertFile != "":
		tlsConfig, err = broker.Key{}.ServerTLS(s.CertFile, s.KeyFile)
		return link.String(), tlsConfig, err
	case s.Token != "" && transport.IsLoopback(host):
		return "http://" + at.String(), nil, nil
	}

	file, err := filepath.Abs(filepath.Join(s.Dir, LinkFile))
	if err = errors.Join(err, fileutil.MakePrivateDirectory(s.Dir)); err != nil {
		return "", nil, err
	}
	key, err := broker.LoadKey(filepath.Join(s.Dir, keyFile))
	if err != nil {
		return "", nil, err
	}
	if tlsConfig, err = key.ServerTLS(s.CertFile, s.KeyFile); err != nil {
		return "", nil, err
	}
	s.Token = cmp.Or(s.Token, Token(key.Secret("worker")))
	link.User = url.User(string(s.Token))
	if s.CertFile == "" {
		link.Fragment = key.Fingerprint()
	}
	return broker.FormatFileReference(link, file), tlsConfig, broker.WriteLink(file, link.String())
}
