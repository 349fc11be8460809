package admin

import (
	"context"
	"fmt"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/session"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// disconnectTimeout bounds the wait for a session to end. That session may itself be waiting for a command.
const disconnectTimeout = 5 * time.Second

// moderationHandlers executes the commands that restrict a person, and those that lift a restriction.
type moderationHandlers struct {
	class    *classroom.Class
	sessions *session.Registry
}

// protectStaff wraps next, and refuses a target who is a teacher, or who is staff while the sender is no teacher.
func (h moderationHandlers) protectStaff(next handler) handler {
	return func(ctx context.Context, c command) (classrules.Outcome, error) {
		s := h.sessions.FindPlayer(c.target.Player)
		isTeacher := s != nil && s.Author.Role == classrules.Teacher
		if isTeacher || c.target.Role.IsStaff() && c.sender.Role != classrules.Teacher {
			return classrules.Outcome{}, fmt.Errorf("%s is staff, so %s does not apply", c.target.Name, c.Action)
		}
		return next(ctx, c)
	}
}

func (h moderationHandlers) mutePerson(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText(c.target.Name+" is muted.", func() error { return h.class.Mute(c.target.Player, true) })
}

func (h moderationHandlers) unmutePerson(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText(c.target.Name+" can chat again.", func() error { return h.class.Mute(c.target.Player, false) })
}

func (h moderationHandlers) kickPerson(_ context.Context, c command) (classrules.Outcome, error) {
	text := appendReason("you were put out of the world by staff", c.Text)
	wasOnline := disconnectPlayer(h.sessions, c.target.Player, protocol.Kicked, text)
	if !wasOnline {
		return classrules.Outcome{}, fmt.Errorf("%s is not online", c.target.Name)
	}
	return classrules.Outcome{Text: c.target.Name + " has been put out."}, nil
}

func (h moderationHandlers) banPerson(_ context.Context, c command) (classrules.Outcome, error) {
	text := appendReason(classroom.ErrBanned.Error(), c.Text)
	defer disconnectPlayer(h.sessions, c.target.Player, protocol.Kicked, text)
	return c.commitText(c.target.Name+" is banned.", func() error { return h.class.Ban(c.target.Player, true) })
}

func (h moderationHandlers) unbanPerson(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText(c.target.Name+" can join again.", func() error { return h.class.Ban(c.target.Player, false) })
}

func (h moderationHandlers) setRole(_ context.Context, c command) (classrules.Outcome, error) {
	text := fmt.Sprintf("%s now has the role of %v.", c.target.Name, c.Role)
	outcome, err := c.commitText(text, func() error { return h.class.SetRole(c.target.Player, c.Role) })
	if err == nil {
		// A client reconnects after protocol.Failed, and is then admitted with the new role.
		disconnectPlayer(h.sessions, c.target.Player, protocol.Failed, "your role has changed")
	}
	return outcome, err
}

func appendReason(text, reason string) string {
	if reason == "" {
		return text
	}
	return text + ": " + reason
}

// disconnectPlayer closes the session of player with reason and text, and waits up to disconnectTimeout for its end.
// It reports false, and does nothing, if player has no session or is a teacher.
func disconnectPlayer(
	sessions *session.Registry, player world.PlayerID, reason protocol.CloseReason, text string,
) (wasOnline bool) {
	s := sessions.FindPlayer(player)
	if s == nil || s.Author.Role == classrules.Teacher {
		return false
	}
	s.Close(&protocol.CloseError{Reason: reason, Text: text})
	select {
	case <-s.Done():
	case <-time.After(disconnectTimeout):
	}
	return true
}
