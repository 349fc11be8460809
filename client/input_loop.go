package client

import (
	"context"
	"sync"
	"time"

	"gatecraft/client/connection"
	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// scheduleSendLocked sets s.sendTimer for the next input datagram. The caller holds s.mu.
func (s *predictedState) scheduleSendLocked(now time.Time) {
	if due := s.avatar.NextSendTime(); !due.IsZero() && !due.Equal(s.scheduledSendTime) {
		s.scheduledSendTime = due
		s.sendTimer.Reset(due.Sub(now))
	}
}

// sendInputs sends each input datagram on conn when it is due, until ctx is canceled or a write fails.
func (s *predictedState) sendInputs(ctx context.Context, conn *connection.Conn) error {
	ctx, cancel := context.WithCancel(ctx)
	var replay sync.WaitGroup
	defer replay.Wait()
	defer cancel()
	replay.Go(func() { s.replayInputs(ctx, conn) })

	var datagram []byte
	for {
		select {
		case <-s.sendTimer.C:
		case <-ctx.Done():
			return ctx.Err()
		}
		s.mu.Lock()
		now := time.Now()
		datagram = s.avatar.AppendDueInput(datagram[:0], now)
		s.scheduledSendTime = time.Time{}
		s.scheduleSendLocked(now)
		s.mu.Unlock()
		if len(datagram) > 0 {
			if err := conn.SendDatagram(datagram); err != nil {
				return err
			}
		}
	}
}

// replayInputs repeats the inputs that the server missed, at the rate that it allows: a burst, then one a tick.
// Only then does it start the requests, since they were made from the position that those inputs lead to.
func (s *predictedState) replayInputs(ctx context.Context, conn *connection.Conn) {
	for allowance := protocol.MaxReplayedInputs; ; allowance++ {
		s.mu.Lock()
		now := time.Now()
		allowance -= s.avatar.ReplayInputs(allowance, now)
		s.scheduleSendLocked(now)
		isDone := !s.avatar.IsReplaying()
		if isDone {
			s.requests.Start(conn, s.welcome.OrderError)
		}
		s.mu.Unlock()
		if isDone || !syncutil.Sleep(ctx, world.Tick) {
			return
		}
	}
}
