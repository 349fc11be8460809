package session_test

import (
	"slices"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestSessionClosesOnBacklogOverflow(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	s.Send(replication.NewEncodedMessage(make([]byte, session.MaxBacklog+1)))
	runSession(t, s, session.Dispatcher{}, 0)
	peer.ExpectClose(protocol.Stalled)
}

func TestSessionDropsChatUnderBacklog(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	large := replication.NewMessage(&protocol.Chat{Text: "large"})
	large.Size = session.MaxBacklog / 2
	s.Send(large)
	s.SendChat(replication.NewMessage(&protocol.Chat{Text: "dropped"}))
	s.Send(replication.NewMessage(&protocol.Chat{Text: "last"}))
	runSession(t, s, session.Dispatcher{}, 0)
	for _, expected := range []string{"large", "last"} {
		if actual := sessiontest.ReadUntil[*protocol.Chat](peer).Text; actual != expected {
			t.Errorf("received %q, expected %q", actual, expected)
		}
	}
}

func TestSessionBuffersEachControlOnce(t *testing.T) {
	t.Parallel()
	s, peer := newStudent(t, 1, 1)
	runSession(t, s, session.Dispatcher{}, 0)
	sent := []world.Controls{{Keys: world.KeyLeft}, {}, {Keys: world.KeyForward}}
	// The datagrams overlap, and the third has been overtaken by the second.
	for _, count := range []int{1, 2, 1, 3} {
		input := protocol.Input{Last: uint32(count), Controls: sent[:count]}
		if err := peer.SendDatagram(input.Append(nil)); err != nil {
			t.Fatal(err)
		}
	}
	var received []world.Controls
	waitUntil(t, "the last datagram", func() bool {
		input := s.TakeInput()
		received = append(received, input.Controls...)
		return input.Ack.Input == 3
	})
	if !slices.Equal(received, sent) {
		t.Errorf("controls = %v, expected %v", received, sent)
	}
	if input := s.TakeInput(); input.HasDatagram || len(input.Controls) > 0 {
		t.Errorf("input = %+v, expected nothing new", input)
	}
}

func TestChatRoomAppliesClassRules(t *testing.T) {
	t.Parallel()
	for name, test := range map[string]struct {
		status    classrules.PlayerStatus
		role      classrules.Role
		isAllowed bool
	}{
		"student":               {role: classrules.Student, isAllowed: true},
		"muted student":         {status: classrules.PlayerStatus{Muted: true}, role: classrules.Student},
		"student with chat off": {status: classrules.PlayerStatus{ChatOff: true}, role: classrules.Student},
		"teacher with chat off": {status: classrules.PlayerStatus{ChatOff: true}, role: classrules.Teacher, isAllowed: true},
	} {
		s, _ := newStudent(t, 1, 1)
		s.Author.Role = test.role
		var broadcast string
		room := session.ChatRoom{
			Sessions:    session.NewRegistry(1),
			GetStatus:   func(world.PlayerID) classrules.PlayerStatus { return test.status },
			OnBroadcast: func(_ world.PlayerID, text string) { broadcast = text },
		}
		err := room.HandleChat(s, " hello ")
		if (err == nil) != test.isAllowed || (broadcast == "hello") != test.isAllowed {
			t.Errorf("%s: error %v and broadcast %q, expected allowed = %v", name, err, broadcast, test.isAllowed)
		}
	}
}
