// Package lambdatest runs a program under AWS's Lambda runtime interface emulator, on loopback.
package lambdatest

import (
	"bytes"
	"encoding/base64"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/aws/aws-lambda-go/events"

	"gatecraft/net/broker/brokertest"
)

const (
	emulator = "aws-lambda-rie"
	// maxEvent is Lambda's limit on an event and on its response.
	maxEvent = 6 << 20
)

// FunctionURL runs the test's own program as a function, with some more environment variables, and returns its URL.
// The emulator takes only events, so a stand-in for the function URL turns HTTP into those and back.
func FunctionURL(t *testing.T, environment ...string) string {
	t.Helper()
	path, err := exec.LookPath(emulator)
	if err != nil && os.Getenv("CI") == "" {
		t.Skip(emulator + " is not installed: .ci/run shows how")
	}
	self, err2 := os.Executable()
	if err = errors.Join(err, err2); err != nil {
		t.Fatal(err)
	}
	addresses := brokertest.FreeAddresses(t, 2)
	cmd := exec.CommandContext(
		t.Context(),
		path,
		"--runtime-interface-emulator-address",
		addresses[0],
		"--runtime-api-address",
		addresses[1],
		self,
	)
	cmd.Env = append(os.Environ(), environment...)
	// Asked to stop, the emulator ends its function too.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	cmd.WaitDelay = 10 * time.Second
	var log bytes.Buffer
	cmd.Stdout = &log
	cmd.Stderr = &log
	if err := cmd.Start(); err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		_ = cmd.Wait()
		if t.Failed() {
			t.Log(&log)
		}
	})
	brokertest.WaitUntil(t, func() error {
		conn, err := new(net.Dialer).DialContext(t.Context(), "tcp", addresses[0])
		if err != nil {
			return err
		}
		return conn.Close()
	})

	var alone sync.Mutex // The emulator runs one event at a time.
	front := httptest.NewServer(http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		alone.Lock()
		defer alone.Unlock()
		if err := invoke("http://"+addresses[0]+"/2015-03-31/functions/function/invocations", w, r); err != nil {
			http.Error(w, err.Error(), http.StatusBadGateway)
		}
	}))
	t.Cleanup(front.Close)
	return front.URL
}

func invoke(function string, w http.ResponseWriter, r *http.Request) error {
	body, err := io.ReadAll(r.Body)
	if err != nil {
		return err
	}
	event := events.LambdaFunctionURLRequest{
		Version:         "2.0",
		RawPath:         r.URL.Path,
		Headers:         map[string]string{},
		Body:            base64.StdEncoding.EncodeToString(body),
		IsBase64Encoded: true,
	}
	event.RequestContext.HTTP.Method = r.Method
	for name := range r.Header {
		event.Headers[strings.ToLower(name)] = r.Header.Get(name)
	}
	text, err := json.Marshal(event)
	if err != nil {
		return err
	}
	if len(text) > maxEvent {
		http.Error(w, "the event is too large", http.StatusRequestEntityTooLarge)
		return nil
	}
	reply, err := http.Post(function, "application/json", bytes.NewReader(text))
	if err != nil {
		return err
	}
	defer func() { _ = reply.Body.Close() }()
	var response events.LambdaFunctionURLResponse
	text, err = io.ReadAll(reply.Body)
	if err != nil || len(text) > maxEvent || json.Unmarshal(text, &response) != nil || !response.IsBase64Encoded {
		return errors.Join(err, fmt.Errorf("the function gave %.300s", text))
	}
	for name, value := range response.Headers {
		w.Header().Set(name, value)
	}
	w.WriteHeader(response.StatusCode)
	_, err = io.Copy(w, base64.NewDecoder(base64.StdEncoding, strings.NewReader(response.Body)))
	return err
}
