package session_test

import (
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/server/session"
	"gatecraft/world/classrules"
)

func mustRegister(t *testing.T, registry *session.Registry, s *session.Session) {
	t.Helper()
	if refusal := registry.Register(s, false); refusal != nil {
		t.Fatalf("register session %d: %v", s.Author.Session, refusal)
	}
}

func expectRefusal(t *testing.T, refusal *protocol.CloseError, expected protocol.CloseReason) {
	t.Helper()
	if refusal == nil || refusal.Reason != expected {
		t.Errorf("refusal = %#v, expected reason %d", refusal, expected)
	}
}

func TestRegistryReplacesEarlierSessionOfPlayer(t *testing.T) {
	t.Parallel()
	registry := session.NewRegistry(1)
	earlier, earlierPeer := newStudent(t, 1, 7)
	mustRegister(t, registry, earlier)
	later, _ := newStudent(t, 2, 7)
	expectRefusal(t, registry.Register(later, true), protocol.Replaced)

	result := make(chan *protocol.CloseError)
	go func() { result <- registry.Register(later, false) }()
	earlierPeer.ExpectClose(protocol.Replaced)
	if registry.FindPlayer(7) != earlier {
		t.Error("the later session was registered before the earlier one was unregistered")
	}
	registry.Unregister(earlier)
	if refusal := <-result; refusal != nil || registry.FindPlayer(7) != later {
		t.Errorf("refusal = %v, expected the later session to be registered", refusal)
	}
}

func TestRegistryRefusesSessionIDOfOtherPlayer(t *testing.T) {
	t.Parallel()
	registry := session.NewRegistry(2)
	first, _ := newStudent(t, 1, 1)
	mustRegister(t, registry, first)
	second, _ := newStudent(t, 1, 2)
	expectRefusal(t, registry.Register(second, false), protocol.ProtocolViolation)
}

func TestRegistryLimitsOnlyLocalStudents(t *testing.T) {
	t.Parallel()
	registry := session.NewRegistry(1)
	first, _ := newStudent(t, 1, 1)
	mustRegister(t, registry, first)
	second, _ := newStudent(t, 2, 2)
	expectRefusal(t, registry.Register(second, false), protocol.Full)

	remote, _ := newStudent(t, 3, 3)
	remote.Remote = recordingAvatar{}
	mustRegister(t, registry, remote)
	teacher, _ := newStudent(t, 4, 4)
	teacher.Author.Role = classrules.Teacher
	mustRegister(t, registry, teacher)

	registry.Unregister(first)
	registry.Unregister(teacher)
	mustRegister(t, registry, second)
}

func TestRegistryCloseAllRefusesLaterSessions(t *testing.T) {
	t.Parallel()
	registry := session.NewRegistry(2)
	first, firstPeer := newStudent(t, 1, 1)
	mustRegister(t, registry, first)
	registry.CloseAll(func(*session.Session) *protocol.CloseError {
		return &protocol.CloseError{Reason: protocol.Stopping}
	})
	firstPeer.ExpectClose(protocol.Stopping)
	second, _ := newStudent(t, 2, 2)
	expectRefusal(t, registry.Register(second, false), protocol.Stopping)
}
