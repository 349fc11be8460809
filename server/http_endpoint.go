package server

import (
	"context"
	"encoding/json"
	"fmt"
	"log/slog"
	"net/http"
	"os"
	"path/filepath"

	"gatecraft/internal/fileutil"
	"gatecraft/net/transport"
	"gatecraft/server/console"
	"gatecraft/server/httpserver"
)

// These files are in the world's directory.
const (
	loginEndpointFile = "console.json"
	certificateFile   = "console.pem"
)

// httpEndpoint is the port of the metrics, the presence API and the console, with the files that describe it.
type httpEndpoint struct {
	server    *httpserver.Server
	directory string
	// consoleURL is set by start, and fingerprint too if the port accepts TLS.
	consoleURL, fingerprint string
	// loginPath is set while the file of the login endpoint exists.
	loginPath string
}

// start serves handler, with TLS unless the address is a loopback one. secret signs the console's login tickets.
func (e *httpEndpoint) start(ctx context.Context, handler http.Handler, secret string, log *slog.Logger) error {
	localAddress := formatAddress(e.server.Addr(), getLoopbackHost)
	login := console.LoginEndpoint{URL: "http://" + localAddress + "/", Secret: secret}
	if !console.IsLoopback(localAddress) {
		login.URL = "https://" + localAddress + "/"
	}
	e.consoleURL = login.URL
	if !console.IsLoopback(e.server.Addr().String()) {
		if err := e.enableTLS(); err != nil {
			return fmt.Errorf("cannot make the console's certificate: %w", err)
		}
	}
	if err := e.writeLoginEndpoint(login); err != nil {
		return fmt.Errorf("cannot write the console's address: %w", err)
	}
	e.server.Start(ctx, handler, log)
	return nil
}

func (e *httpEndpoint) enableTLS() error {
	address := formatAddress(e.server.Addr(), transport.FindNetworkHost)
	certificate, err := httpserver.LoadOrCreateCertificate(filepath.Join(e.directory, certificateFile), address)
	if err != nil {
		return err
	}
	e.server.EnableTLS(certificate)
	e.consoleURL = "https://" + address + "/"
	e.fingerprint = httpserver.ComputeFingerprint(certificate)
	return nil
}

// Close returns once every request has ended. It is idempotent, and does nothing if e is nil.
func (e *httpEndpoint) Close() error {
	if e == nil {
		return nil
	}
	err := e.server.Close()
	if e.loginPath != "" {
		_ = os.Remove(e.loginPath) // The secret in a stale file is accepted by no server.
		e.loginPath = ""
	}
	return err
}

func (e *httpEndpoint) writeLoginEndpoint(login console.LoginEndpoint) error {
	data, err := json.Marshal(login)
	if err != nil {
		return err
	}
	e.loginPath = filepath.Join(e.directory, loginEndpointFile)
	return fileutil.WriteSecret(e.loginPath, data)
}

// ReadLoginEndpoint reads the endpoint that the server of the world in directory has written there.
// After a crash the file is stale.
func ReadLoginEndpoint(directory string) (login console.LoginEndpoint, err error) {
	data, err := os.ReadFile(filepath.Join(directory, loginEndpointFile))
	if err == nil {
		err = json.Unmarshal(data, &login)
	}
	return login, err
}
