package cluster

import (
	"fmt"
	"strings"
	"sync"

	"github.com/nats-io/nats.go"
)

const (
	// minMaxPayload is the lowest max_payload of a NATS server that a cluster works with.
	minMaxPayload = 4 << 10
	// maxMessageBytes is the length of the longest message for [Link.Send], whatever the server's max_payload.
	maxMessageBytes = 1 << 20
	// headerFragment is "MESSAGE_ID NUMBER/COUNT", with NUMBER from 1. A message that is sent whole does not have it.
	headerFragment = "Gatecraft-Fragment"
)

// getPartBytes returns the most data to put in one NATS message: preferredBytes, or less if the connected server's
// max_payload requires it. Half of that is left for headers, and for the base64 in which JetStream returns a message.
func (l *Link) getPartBytes(preferredBytes int) int {
	return min(preferredBytes, max(int(l.conn.MaxPayload()), minMaxPayload)/2)
}

// checkMaxPayload returns an error if the connected server's max_payload is below minMaxPayload.
func (l *Link) checkMaxPayload() error {
	if limit := l.conn.MaxPayload(); l.conn.IsConnected() && limit < minMaxPayload {
		return fmt.Errorf("the NATS server's max_payload is %d bytes, and a cluster needs at least %d: "+
			"raise it, or use \"gatecraft broker\"", limit, minMaxPayload)
	}
	return nil
}

// fragmenter publishes messages that exceed max_payload. It is safe for concurrent use.
type fragmenter struct {
	// mu keeps the fragments of two messages from interleaving.
	mu            sync.Mutex
	lastMessageID uint64
}

// publishFragments sends data to subject in fragments of at most fragmentBytes.
func (f *fragmenter) publishFragments(conn *nats.Conn, subject string, data []byte, fragmentBytes int) error {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.lastMessageID++
	for _, part := range splitPayload(data, fragmentBytes) {
		header := nats.Header{headerFragment: {fmt.Sprint(f.lastMessageID, " ", part.label)}}
		err := conn.PublishMsg(&nats.Msg{Subject: subject, Header: header, Data: part.data})
		if err != nil {
			return err
		}
	}
	return nil
}

// reassembler holds the incomplete message of each sender on one subscription.
type reassembler map[NodeID]partialMessage

type partialMessage struct {
	id        string
	assembler partAssembler
}

// addMessage returns the data of the message that received completes, if any. A message that lacks a fragment is lost.
func (r reassembler) addMessage(from NodeID, received *nats.Msg) (data []byte, complete bool) {
	header := received.Header.Get(headerFragment)
	if header == "" {
		return received.Data, true
	}
	id, label, _ := strings.Cut(header, " ")
	partial := r[from]
	delete(r, from)
	if id != partial.id {
		partial = partialMessage{id: id}
	}
	data, complete, err := partial.assembler.addPart(labelledPart{label, received.Data})
	if err == nil && !complete {
		r[from] = partial
	}
	return data, complete
}
