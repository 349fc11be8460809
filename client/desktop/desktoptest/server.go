// Package desktoptest provides the fixtures that the tests of the window's packages share. None needs a display.
package desktoptest

import (
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/world"
)

// timeout limits each wait. Only a failing test reaches it.
const timeout = 2 * time.Minute

// StartServer runs a server with the terrain preset until the test ends.
func StartServer(t testing.TB, preset string) *server.Server {
	t.Helper()
	return StartServerWithConfig(t, server.Config{Terrain: preset})
}

// StartServerWithConfig runs a server on the loopback interface, with a temporary world, until the test ends.
func StartServerWithConfig(t testing.TB, config server.Config) *server.Server {
	t.Helper()
	config.World = t.TempDir()
	config.Listen = "127.0.0.1:0"
	s, err := server.Start(t.Context(), config)
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(func() {
		if err := s.Close(); err != nil {
			t.Error(err)
		}
	})
	return s
}

// JoinServer returns a client that has received all the terrain within radius.
func JoinServer(t testing.TB, s *server.Server, name string, radius int) *client.Client {
	t.Helper()
	c, err := client.Join(t.Context(), client.Options{Link: s.Invite(), Name: name, Radius: radius})
	if err != nil {
		t.Fatal(err)
	}
	t.Cleanup(c.Close)
	for _, offset := range world.GetColumnOffsets(radius) {
		WaitUntil(t, "terrain", func() bool { return c.Blocks(c.Body().Feet.Column().Add(offset).Chunk(0)) != nil })
	}
	return c
}

// WaitUntil polls condition until it is true. On a timeout it fails the test, and names description.
func WaitUntil(t testing.TB, description string, condition func() bool) {
	t.Helper()
	for deadline := time.Now().Add(timeout); !condition(); time.Sleep(10 * time.Millisecond) {
		if time.Now().After(deadline) {
			t.Fatalf("timed out after %v waiting for %s", timeout, description)
		}
	}
}
