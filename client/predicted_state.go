package client

import (
	"sync"
	"time"

	"gatecraft/client/connection"
	"gatecraft/client/prediction"
	"gatecraft/client/replica"
	"gatecraft/client/request"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// predictedState is the state that runs ahead of the server. Its three parts share one lock because they depend on
// each other: pending requests show in the replica, the avatar collides with the replica, and the avatar and the
// requests each wait for the other. It is safe for concurrent use.
type predictedState struct {
	// sendTimer fires when the avatar's next input datagram is due.
	sendTimer *time.Timer

	mu       sync.Mutex
	replica  *replica.Replica
	requests *request.Queue
	avatar   *prediction.Avatar
	// welcome is that of the latest connection.
	welcome     *protocol.Welcome
	isConnected bool
	// scheduledSendTime is the time that sendTimer is set for.
	scheduledSendTime time.Time
}

func newPredictedState(cache *Cache) *predictedState {
	chunks := replica.New(cache)
	return &predictedState{
		sendTimer: time.NewTimer(time.Hour),
		replica:   chunks,
		requests:  request.NewQueue(chunks),
		avatar:    prediction.NewAvatar(chunks),
	}
}

// attach starts a connection. Pending requests are sent again at once, unless inputs have to be replayed first.
func (s *predictedState) attach(conn *connection.Conn, welcome *protocol.Welcome) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.welcome = welcome
	s.isConnected = true
	s.scheduledSendTime = time.Time{}
	s.replica.Reset(welcome.LogicInterval != 0)
	s.avatar.Reset(welcome.Body)
	s.requests.Reconcile(welcome.Applied)
	if !s.avatar.IsReplaying() {
		s.requests.Start(conn, welcome.OrderError)
	}
}

// detach stops the avatar until the next attach. New edits are still queued and predicted.
func (s *predictedState) detach() (firstPendingSeq uint32) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.isConnected = false
	return s.requests.FirstPendingSeq()
}

// withReplica calls access with the lock held.
func (s *predictedState) withReplica(access func(*replica.Replica)) {
	s.mu.Lock()
	defer s.mu.Unlock()
	access(s.replica)
}

func (s *predictedState) enqueue(r *request.Request) *Receipt {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests.Enqueue(r)
}

func (s *predictedState) isInFlight(seq uint32) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests.IsInFlight(seq)
}

func (s *predictedState) handleResult(result *protocol.Result) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests.HandleResult(result)
}

func (s *predictedState) countRequests() int {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests.Len()
}

func (s *predictedState) listUnpredicted() []*world.Batch {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.requests.ListUnpredicted()
}

// failRequests fails every pending and future request with err.
func (s *predictedState) failRequests(err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.requests.Close(err)
}

func (s *predictedState) getBody() world.Body {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.avatar.Body()
}

func (s *predictedState) getAckDelay() time.Duration {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.avatar.AckDelay(time.Now())
}

// moveAvatar predicts one tick. Without a connection it does nothing, since the server would undo the step.
func (s *predictedState) moveAvatar(controls world.Controls) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !s.isConnected {
		return
	}
	isBlocked := s.requests.LeavesEditBehind
	if s.welcome.Role.IsStaff() {
		isBlocked = nil // Staff may edit at any distance.
	}
	now := time.Now()
	s.avatar.Move(controls, now, isBlocked)
	s.scheduleSendLocked(now)
}

// handleUpdate applies the correction and the signals in update, unless a newer update has arrived.
func (s *predictedState) handleUpdate(update *protocol.Update, now time.Time) (isNewest bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	isNewest = s.avatar.HandleUpdate(update, now)
	if isNewest {
		for _, frame := range update.Frames {
			s.replica.ApplyFrame(frame, update.Tick)
		}
		s.scheduleSendLocked(now)
	}
	return isNewest
}
