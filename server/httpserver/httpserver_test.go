package httpserver_test

import (
	"crypto/tls"
	"crypto/x509"
	"fmt"
	"io"
	"log/slog"
	"net/http"
	"path/filepath"
	"sync/atomic"
	"testing"

	"gatecraft/server/httpserver"
)

func requireNoError(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func listenOnLoopback(t *testing.T) *httpserver.Server {
	server, err := httpserver.Listen(t.Context(), "127.0.0.1:0")
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, server.Close()) })
	return server
}

func fetchBody(client *http.Client, url string) (string, error) {
	response, err := client.Get(url)
	if err != nil {
		return "", err
	}
	defer func() { _ = response.Body.Close() }()
	body, err := io.ReadAll(response.Body)
	return string(body), err
}

func TestServerAcceptsTLSAndPlainHTTPOnOnePort(t *testing.T) {
	t.Parallel()
	server := listenOnLoopback(t)
	path := filepath.Join(t.TempDir(), "console.pem")
	created, err := httpserver.LoadOrCreateCertificate(path, server.Addr().String())
	requireNoError(t, err)
	loaded, err := httpserver.LoadOrCreateCertificate(path, server.Addr().String())
	requireNoError(t, err)
	if httpserver.ComputeFingerprint(loaded) != httpserver.ComputeFingerprint(created) {
		t.Error("the stored certificate was replaced")
	}
	server.EnableTLS(created)
	handler := func(w http.ResponseWriter, r *http.Request) { _, _ = fmt.Fprint(w, r.TLS != nil) }
	server.Start(t.Context(), http.HandlerFunc(handler), slog.New(slog.DiscardHandler))

	roots := x509.NewCertPool()
	roots.AddCert(loaded.Leaf)
	client := &http.Client{Transport: &http.Transport{TLSClientConfig: &tls.Config{RootCAs: roots}}}
	for scheme, expected := range map[string]string{"https://": "true", "http://": "false"} {
		actual, err := fetchBody(client, scheme+server.Addr().String())
		if err != nil || actual != expected {
			t.Errorf("%s: TLS = %q, error = %v, expected %s", scheme, actual, err, expected)
		}
	}
}

func TestCloseCancelsAndWaitsForRequests(t *testing.T) {
	t.Parallel()
	server := listenOnLoopback(t)
	started := make(chan struct{})
	var hasReturned atomic.Bool
	server.Start(t.Context(), http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		close(started)
		<-r.Context().Done()
		hasReturned.Store(true)
	}), slog.New(slog.DiscardHandler))
	go func() { _, _ = fetchBody(http.DefaultClient, "http://"+server.Addr().String()) }()
	<-started
	requireNoError(t, server.Close())
	if !hasReturned.Load() {
		t.Error("Close returned before the handler")
	}
}
