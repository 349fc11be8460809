package session

import (
	"errors"
	"strings"

	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// ChatRoom broadcasts the lines of chat that the class rules and the rate limit allow.
type ChatRoom struct {
	Sessions *Registry
	// GetStatus returns whether player is muted, and whether chat is off.
	GetStatus func(player world.PlayerID) classrules.PlayerStatus
	// OnBroadcast is called with each line that was sent.
	OnBroadcast func(player world.PlayerID, text string)
}

// HandleChat sends text from sender to all players, or returns why it is refused.
func (c ChatRoom) HandleChat(sender *Session, text string) error {
	text = strings.TrimSpace(text)
	if err := world.CheckText("a line of chat", text, protocol.MaxChatBytes); err != nil || text == "" {
		return err
	}
	status := c.GetStatus(sender.Author.Player)
	switch {
	case status.Muted && sender.Author.Role != classrules.Teacher:
		return errors.New("that line was not sent: you are muted")
	case status.ChatOff && !sender.Author.Role.IsStaff():
		return errors.New("that line was not sent: chat is off")
	case !sender.AllowChat():
		return errors.New("that line was not sent: wait a moment between lines of chat")
	}
	c.Sessions.Broadcast(protocol.Chat{From: sender.Name, Text: text})
	c.OnBroadcast(sender.Author.Player, text)
	return nil
}
