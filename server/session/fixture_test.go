package session_test

import (
	"context"
	"sync"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// testTimeout only turns a hang into a failure.
const testTimeout = time.Minute

// newStudent returns an unregistered session of player, with the client's end of its connection.
func newStudent(t *testing.T, sessionID engine.SessionID, player world.PlayerID) (*session.Session, *sessiontest.Peer) {
	t.Helper()
	clientEnd, serverEnd := sessiontest.NewNetwork(t).Connect()
	s := session.New(serverEnd)
	s.Author = engine.Author{Session: sessionID, Player: player, Role: classrules.Student}
	s.Name = "student"
	return s, sessiontest.NewPeer(t, clientEnd)
}

// runSession runs s with dispatcher until the test ends. Its requests must be numbered above lastSeq.
func runSession(t *testing.T, s *session.Session, dispatcher session.Dispatcher, lastSeq uint32) {
	var running sync.WaitGroup
	t.Cleanup(running.Wait)
	running.Go(func() {
		// The tests observe the cause at the client's end.
		_ = s.Run(t.Context(), func(ctx context.Context) error { return dispatcher.Serve(ctx, s, lastSeq) })
	})
}

func waitUntil(t *testing.T, description string, condition func() bool) {
	t.Helper()
	deadline := time.Now().Add(testTimeout)
	for !condition() {
		if time.Now().After(deadline) {
			t.Fatalf("timeout while waiting for %s", description)
		}
		time.Sleep(time.Millisecond)
	}
}
