package session

import (
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// Input is what a client has sent since the last call of [Session.TakeInput].
type Input struct {
	Commands []engine.Command
	Controls []world.Controls
	// Ack is from the latest datagram. It is new only if HasDatagram is set.
	Ack         replication.ClientAck
	HasDatagram bool
}

// inbox buffers input between the reading goroutines and the tick loop.
type inbox struct {
	mu      sync.Mutex
	pending Input
	// spareControls is the buffer that the last TakeInput returned, and that the next one reuses.
	spareControls []world.Controls
	// replayAllowance is the number of controls that are still exempt from controlsPerSecond.
	replayAllowance int
}

// TakeInput returns the buffered input and empties the buffer. The result's Controls are valid until the next call.
func (s *Session) TakeInput() Input {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	input := s.inbox.pending
	s.inbox.pending = Input{Controls: s.inbox.spareControls[:0], Ack: input.Ack}
	s.inbox.spareControls = input.Controls
	return input
}

// HasPendingMovement reports whether the buffered input has controls with a pressed key.
func (s *Session) HasPendingMovement() bool {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	return slices.ContainsFunc(s.inbox.pending.Controls, func(controls world.Controls) bool { return controls.Keys != 0 })
}

// AllowInputReplay exempts the next [protocol.MaxReplayedInputs] controls from the rate limit, so that a client that
// has resumed can repeat its steps since the saved body.
func (s *Session) AllowInputReplay() {
	s.inbox.mu.Lock()
	defer s.inbox.mu.Unlock()
	s.inbox.replayAllowance = protocol.MaxReplayedInputs
}

func (s *Session) readDatagrams(ctx context.Context) error {
	datagramLimiter := rate.NewLimiter(DatagramsPerSecond, DatagramBurst)
	controlsLimiter := rate.NewLimiter(controlsPerSecond, protocol.MaxInputs)
	var input protocol.Input
	for {
		datagram, err := s.conn.ReceiveDatagram(ctx)
		if err != nil {
			return err
		}
		now := time.Now()
		if !datagramLimiter.AllowN(now, 1) {
			text := fmt.Sprintf("the client sent more than %d datagrams a second", DatagramsPerSecond)
			return &protocol.CloseError{Reason: protocol.ProtocolViolation, Text: text}
		}
		if err := input.Unpack(datagram); err != nil {
			return err
		}
		s.inbox.addDatagram(&input, s.conn.RTT(), controlsLimiter, now)
	}
}

// addDatagram buffers the controls of input that are new and within limiter. It ignores a reordered datagram.
func (b *inbox) addDatagram(input *protocol.Input, rtt time.Duration, limiter *rate.Limiter, now time.Time) {
	b.mu.Lock()
	defer b.mu.Unlock()
	previous := b.pending.Ack
	if input.Last < previous.Input || input.Ack.Latest < previous.Ack.Latest {
		return
	}
	newCount := min(int(input.Last-previous.Input), len(input.Controls))
	for _, controls := range input.Controls[len(input.Controls)-newCount:] {
		if b.replayAllowance > 0 || limiter.AllowN(now, 1) {
			b.pending.Controls = append(b.pending.Controls, controls)
			b.replayAllowance = max(b.replayAllowance-1, 0)
		}
	}
	b.pending.Ack = replication.ClientAck{
		Ack:            input.Ack,
		Input:          input.Last,
		Checksum:       input.Checksum,
		Unacknowledged: len(input.Controls) > 0,
		RTT:            rtt,
	}
	b.pending.HasDatagram = true
}

func (b *inbox) addCommand(command engine.Command) {
	b.mu.Lock()
	defer b.mu.Unlock()
	b.pending.Commands = append(b.pending.Commands, command)
}
