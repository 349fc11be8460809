package offload_test

import (
	"bytes"
	"crypto/x509"
	"encoding/pem"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/logic/speculation"
	"gatecraft/net/broker"
	"gatecraft/net/transport"
	"gatecraft/server/offload"
)

func startHTTPWorker(t *testing.T, site offload.HTTPConfig) string {
	site.Listen = "127.0.0.1:0"
	url, wait, err := newWorker(simulateFake).ListenHTTP(t.Context(), site)
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, wait()) })
	return url
}

func writeTempFile(t *testing.T, text []byte) string {
	path := filepath.Join(t.TempDir(), "file")
	requireNoError(t, os.WriteFile(path, text, 0o600))
	return path
}

func TestHTTPWorkerServesGeneratedLink(t *testing.T) {
	t.Parallel()
	directory := t.TempDir()
	requireAllSizesRoundTrip(
		t,
		dialWorkers(t, startHTTPWorker(t, offload.HTTPConfig{Dir: directory})),
		speculation.MaxRequestBytes,
	)

	link, err := broker.ReadLine(filepath.Join(directory, offload.LinkFile))
	requireNoError(t, err)
	address, _, _ := strings.Cut(link, "#")
	requireError(
		t,
		<-startCall(t.Context(), dialWorkers(t, address+"#"+transport.NewIdentity().Fingerprint())),
		"fingerprint",
	)
	requireError(t, <-startCall(t.Context(), dialWorkers(t, address)), "certificate")
	requireError(t, <-startCall(t.Context(), dialWorkers(t, strings.Replace(link, "://", "://x", 1))), "another token")
}

// newCertificateFiles returns the files of a certificate for loopback that is its own authority.
func newCertificateFiles(t *testing.T) (certFile, keyFile string) {
	certificateServer := httptest.NewTLSServer(nil)
	certificateServer.Close()
	key, err := x509.MarshalPKCS8PrivateKey(certificateServer.TLS.Certificates[0].PrivateKey)
	requireNoError(t, err)
	return writeTempFile(
			t,
			pem.EncodeToMemory(&pem.Block{Type: "CERTIFICATE", Bytes: certificateServer.Certificate().Raw}),
		),
		writeTempFile(
			t,
			pem.EncodeToMemory(&pem.Block{Type: "PRIVATE KEY", Bytes: key}),
		)
}

func TestHTTPWorkerUsesGivenCredentials(t *testing.T) {
	t.Setenv(offload.TokenVariable, token)
	cert, key := newCertificateFiles(t)
	requireRoundTrip(t, dialWorkers(t, startHTTPWorker(t, offload.HTTPConfig{Token: token})), 8, 8)
	requireRoundTrip(
		t,
		dialWorkers(
			t,
			startHTTPWorker(t, offload.HTTPConfig{Token: token, CertFile: cert, KeyFile: key})+"/any/path?ca="+cert,
		),
		8,
		8,
	)

	b, err := broker.Start(broker.Config{Dir: t.TempDir(), Listen: "127.0.0.1:0", CertFile: cert, KeyFile: key})
	requireNoError(t, err)
	t.Cleanup(func() { requireNoError(t, b.Close()) })
	startNATSWorker(t, b.URL()+"?ca="+cert, newWorker(simulateFake))
	requireRoundTrip(t, dialWorkers(t, b.PublicURL()+"&ca="+cert), 8, 8)
}

func TestHandlerRejectsInvalidRequests(t *testing.T) {
	handler := newWorker(simulateFake).Handler(token)
	huge := make([]byte, speculation.MaxRequestBytes+1)
	for _, c := range []struct {
		method, authorization string
		body                  io.Reader
		status                int
	}{
		{http.MethodPost, "bearer " + token, io.MultiReader(bytes.NewReader(newRequest(8, 8))), http.StatusOK},
		{http.MethodPost, "", nil, http.StatusUnauthorized},
		{http.MethodPost, "Bearer " + token[1:], nil, http.StatusUnauthorized},
		{http.MethodPost, "Basic " + token, nil, http.StatusUnauthorized},
		{http.MethodGet, "Bearer " + token, nil, http.StatusMethodNotAllowed},
		{http.MethodPost, "Bearer " + token, nil, http.StatusUnprocessableEntity},
		{http.MethodPost, "Bearer " + token, bytes.NewReader(huge), http.StatusRequestEntityTooLarge},
		{http.MethodPost, "Bearer " + token, io.MultiReader(bytes.NewReader(huge)), http.StatusRequestEntityTooLarge},
	} {
		r := httptest.NewRequestWithContext(t.Context(), c.method, "/", c.body)
		w := httptest.NewRecorder()
		r.Header.Set("Authorization", c.authorization)
		handler.ServeHTTP(w, r)
		if w.Code != c.status {
			t.Errorf("%s with %q: %d %s, expected %d", c.method, c.authorization, w.Code, w.Body, c.status)
		}
	}
}

func TestDialExplainsInvalidURLsAndTokens(t *testing.T) {
	t.Setenv(offload.TokenVariable, "")
	// Dialling an HTTP worker opens no connection.
	for url, expected := range map[string]string{
		"http://" + token + "@worker.invalid": "use https://",
		"https://127.0.0.1":                   offload.TokenVariable,
		"https://x@127.0.0.1?token=" + token:  "takes only",
		"ftp://" + token + "@127.0.0.1":       "starts with",
		"https://127.0.0.1,https://127.0.0.1": "one HTTP worker",
	} {
		_, err := offload.Dial(url, discardLogger)
		requireError(t, err, expected)
	}
	for _, text := range []string{"", "short", token + " " + token} {
		_, err := offload.LoadToken(writeTempFile(t, []byte(text)))
		requireError(t, err, "at least 16")
	}
	if actual, err := offload.LoadToken(writeTempFile(t, []byte("\ufeff"+token+"\r\n"))); err != nil || actual != token {
		t.Errorf("got %q, %v", actual, err)
	}
}
