package admin

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/world/classrules"
)

// lessonHandlers executes the commands of a lesson in progress: hands, plot sharing, freezing and chat.
type lessonHandlers struct {
	class    *classroom.Class
	sessions *session.Registry
}

// raiseHand notifies the staff, unless the sender's hand is raised already.
func (h lessonHandlers) raiseHand(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("Your hand is raised.", func() error {
		before := h.class.GetStatus(c.sender.Player)
		question := c.Text
		if before.Muted {
			question = ""
		}
		if err := h.class.RaiseHand(c.sender.Player, question, time.Now()); err != nil || before.HandRaised {
			return err
		}
		h.notifyStaff(strings.TrimSpace(getName(h.class, c.sender.Player) + " asks for help. " + question))
		return nil
	})
}

func (h lessonHandlers) notifyStaff(text string) {
	notice := replication.NewMessage(&protocol.Chat{Text: text})
	for _, s := range h.sessions.List() {
		if s.Author.Role.IsStaff() {
			s.SendChat(notice)
		}
	}
}

func (h lessonHandlers) lowerOwnHand(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("Your hand is down.", func() error { return h.class.LowerHand(c.sender.Player) })
}

func (h lessonHandlers) lowerTargetHand(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText(c.target.Name+" has been helped.", func() error { return h.class.LowerHand(c.target.Player) })
}

func (h lessonHandlers) showPlot(_ context.Context, c command) (classrules.Outcome, error) {
	text := "Everyone can now look at your plot, but not inside its chips."
	return c.commitText(text, func() error { return h.class.Show(c.sender.Player) })
}

func (h lessonHandlers) sharePlot(_ context.Context, c command) (classrules.Outcome, error) {
	text := cmp.Or(c.target.Name, "Everyone") + " can now use your plot."
	return c.commitText(text, func() error { return h.class.Share(c.sender.Player, c.target.Player) })
}

func (h lessonHandlers) unsharePlot(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("Your plot is private.", func() error { return h.class.Unshare(c.sender.Player) })
}

func (h lessonHandlers) freezeClass(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("The class is frozen.", func() error { return h.class.Freeze(true) })
}

func (h lessonHandlers) unfreezeClass(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("The class is thawed.", func() error { return h.class.Freeze(false) })
}

func (h lessonHandlers) disableChat(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("Chat is off.", func() error { return h.class.SetChatOff(true) })
}

func (h lessonHandlers) enableChat(_ context.Context, c command) (classrules.Outcome, error) {
	return c.commitText("Chat is on.", func() error { return h.class.SetChatOff(false) })
}

func (h lessonHandlers) announceText(_ context.Context, c command) (classrules.Outcome, error) {
	if c.Text == "" {
		return classrules.Outcome{}, errors.New("the announcement is empty")
	}
	h.sessions.Broadcast(protocol.Chat{From: getName(h.class, c.sender.Player), Text: c.Text, Announced: true})
	return classrules.Outcome{Text: "It has been announced."}, nil
}
