// Package httpserver serves a handler over HTTP, and optionally over TLS on the same port, with a bounded shutdown.
//
// It knows no routes: the caller builds the handler.
package httpserver

import (
	"context"
	"crypto/tls"
	"log/slog"
	"net"
	"net/http"
	"sync"
	"time"

	"gatecraft/net/transport"
)

const (
	// readTimeout bounds the reading of a request, and the wait for the next one on a connection.
	readTimeout    = time.Minute
	maxHeaderBytes = 64 << 10
)

// Server serves HTTP on one listener.
type Server struct {
	listener net.Listener
	// requestLock is held for reading by each request, and for writing permanently once the server has stopped.
	requestLock sync.RWMutex
	stop        func() error
}

// New returns a server that owns listener. Connections wait in its backlog until [Server.Start].
func New(listener net.Listener) *Server {
	return &Server{listener: listener, stop: sync.OnceValue(listener.Close)}
}

// Listen is [New] for a TCP listener on address, which is HOST:PORT.
func Listen(ctx context.Context, address string) (*Server, error) {
	listener, err := new(net.ListenConfig).Listen(ctx, "tcp", address)
	if err != nil {
		return nil, err
	}
	return New(listener), nil
}

// Addr returns the address of the listener.
func (s *Server) Addr() net.Addr { return s.listener.Addr() }

// EnableTLS makes the server accept TLS with certificate, in addition to plain HTTP. Call it before [Server.Start].
func (s *Server) EnableTLS(certificate tls.Certificate) {
	s.listener = tlsDetectingListener{s.listener, &tls.Config{Certificates: []tls.Certificate{certificate}}}
}

// Start serves handler on background goroutines until [Server.Close]. Requests inherit only the values of ctx.
// A request that arrived over TLS has its TLS field set.
func (s *Server) Start(ctx context.Context, handler http.Handler, log *slog.Logger) {
	requestContext, cancelRequests := context.WithCancel(context.WithoutCancel(ctx))
	server := &http.Server{
		Handler:           s.trackRequests(handler),
		BaseContext:       func(net.Listener) context.Context { return requestContext },
		ConnContext:       attachConn,
		ReadHeaderTimeout: transport.HandshakeTimeout,
		ReadTimeout:       readTimeout,
		MaxHeaderBytes:    maxHeaderBytes,
		ErrorLog:          slog.NewLogLogger(log.Handler(), slog.LevelWarn),
	}
	var accepting sync.WaitGroup
	accepting.Go(func() { _ = server.Serve(s.listener) }) // It returns an error when server is closed.
	s.stop = sync.OnceValue(func() error {
		cancelRequests()
		err := server.Close()
		accepting.Wait()
		s.requestLock.Lock()
		return err
	})
}

// Close cancels the requests in progress, and returns once their handlers have. It is idempotent.
func (s *Server) Close() error { return s.stop() }

func (s *Server) trackRequests(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		if !s.requestLock.TryRLock() {
			http.Error(w, "the server has stopped", http.StatusServiceUnavailable)
			return
		}
		defer s.requestLock.RUnlock()
		next.ServeHTTP(w, attachTLSState(r))
	})
}
