// Package servertest runs a real server for the tests of the packages that a server embeds, such as the console.
package servertest

import (
	"context"
	"strings"
	"testing"
	"time"

	"gatecraft/internal/syncutil"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// Timeout is far longer than any test takes. It only turns a hang into a failure.
	Timeout = 3 * time.Minute
	// Loopback is the address of a free port on this machine.
	Loopback = "127.0.0.1:0"

	pollInterval = 10 * time.Millisecond
)

// Fixture is a running server and the test that uses it. Its methods fail that test on an error.
type Fixture struct {
	*testing.T
	*server.Server
	// Ctx is canceled after [Timeout], or when the test ends.
	Ctx context.Context
	// Directory is the world directory.
	Directory string
	// BaseURL is the address of the HTTP listener, without a path.
	BaseURL string
}

// Start starts a server with config, with its game port on [Loopback], and closes it when the test ends.
func Start(t *testing.T, config server.Config) *Fixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	config.Listen = Loopback
	running, err := server.Start(ctx, config)
	if err != nil {
		t.Fatal(err)
	}
	f := Wrap(t, running, config.World)
	t.Cleanup(func() { f.Must(running.Close()) })
	return f
}

// Wrap returns a fixture for running, whose world is in directory. The caller closes running.
func Wrap(t *testing.T, running *server.Server, directory string) *Fixture {
	ctx, cancel := context.WithTimeout(t.Context(), Timeout)
	t.Cleanup(cancel)
	baseURL := strings.TrimSuffix(running.MetricsURL(), "/metrics")
	return &Fixture{T: t, Server: running, Ctx: ctx, Directory: directory, BaseURL: baseURL}
}

// Must fails the test unless err is nil.
func (f *Fixture) Must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// WaitUntil polls condition until it is true. description names it in the failure after [Timeout].
func (f *Fixture) WaitUntil(description string, condition func() bool) {
	f.Helper()
	for !condition() {
		if !syncutil.Sleep(f.Ctx, pollInterval) {
			f.Fatal("timed out waiting for", description)
		}
	}
}

// Execute executes command with the teacher's rights, and returns its outcome.
func (f *Fixture) Execute(command classrules.Command) classrules.Outcome {
	f.Helper()
	outcome, err := f.Do(f.Ctx, classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}, command)
	f.Must(err)
	return outcome
}
