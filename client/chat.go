package client

import (
	"errors"
	"sync"

	"gatecraft/net/protocol"
	"gatecraft/world"
)

// maxQueuedMessages is the number of messages that are kept for TakeMessages. Older ones are dropped.
const maxQueuedMessages = 200

// Message is a line of chat. From is empty for a notice, such as the reason why an edit was refused.
type Message struct {
	From, Text string
	// Announced is true for an announcement by staff.
	Announced bool
}

// Say sends text as a line of chat to everyone in the world, this player included. It fails without a connection.
func (c *Client) Say(text string) error {
	if err := world.CheckText("a line of chat", text, protocol.MaxChatBytes); err != nil {
		return err
	}
	isSent := c.connection.Send(protocol.Append(nil, &protocol.Chat{Text: text}))
	if !isSent {
		return errors.New("that line was not sent, since there is no connection")
	}
	return nil
}

// TakeMessages returns the messages that have arrived since the previous call.
func (c *Client) TakeMessages() []Message { return c.messages.drain() }

// messageLog holds the messages that have not been taken. It is safe for concurrent use.
type messageLog struct {
	mu       sync.Mutex
	messages []Message
}

func (l *messageLog) add(message Message) {
	l.mu.Lock()
	defer l.mu.Unlock()
	if len(l.messages) == maxQueuedMessages {
		l.messages = l.messages[1:]
	}
	l.messages = append(l.messages, message)
}

func (l *messageLog) drain() []Message {
	l.mu.Lock()
	defer l.mu.Unlock()
	messages := l.messages
	l.messages = nil
	return messages
}
