package session

import (
	"fmt"
	"maps"
	"slices"
	"sync"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server/replication"
	"gatecraft/world"
)

var (
	errReplaced = &protocol.CloseError{
		Reason: protocol.Replaced,
		Text:   "you have joined this world again somewhere else",
	}
	errSessionIDInUse = &protocol.CloseError{Reason: protocol.ProtocolViolation, Text: "the session's number is in use"}
)

// Registry holds the authenticated sessions, at most one for each client and each player.
// It is safe for concurrent use.
type Registry struct {
	maxPlayers int

	mu       sync.Mutex
	byID     map[engine.SessionID]*Session
	byPlayer map[world.PlayerID]*Session
	// localAvatarCount is what maxPlayers limits. Other nodes limit their own avatars.
	localAvatarCount int
	// getCloseError is nil until CloseAll is called.
	getCloseError func(*Session) *protocol.CloseError
	// endedTraffic is the total of the sessions that have been unregistered.
	endedTraffic transport.Traffic
}

// NewRegistry returns an empty registry that admits maxPlayers local avatars, and any number of staff.
func NewRegistry(maxPlayers int) *Registry {
	return &Registry{
		maxPlayers: maxPlayers,
		byID:       map[engine.SessionID]*Session{},
		byPlayer:   map[world.PlayerID]*Session{},
	}
}

// Register adds s, or returns why it is refused. It first closes any earlier session of the same client or player,
// and waits until that is unregistered. If isResuming is set, s replaces only a session of its own client.
func (r *Registry) Register(s *Session, isResuming bool) *protocol.CloseError {
	for {
		earlier, refusal := r.tryRegister(s)
		if earlier == nil {
			return refusal
		}
		if isResuming && earlier.Author.Session != s.Author.Session {
			// An abandoned client that reconnects must not replace the client that the player now uses.
			return errReplaced
		}
		earlier.Close(errReplaced)
		<-earlier.unregistered
	}
}

func (r *Registry) tryRegister(s *Session) (earlier *Session, refusal *protocol.CloseError) {
	r.mu.Lock()
	defer r.mu.Unlock()
	sameClient := r.byID[s.Author.Session]
	samePlayer := r.byPlayer[s.Author.Player]
	switch {
	case r.getCloseError != nil:
		return nil, r.getCloseError(s)
	case sameClient != nil && sameClient.Author.Player != s.Author.Player:
		return nil, errSessionIDInUse
	case sameClient != nil:
		return sameClient, nil
	case samePlayer != nil:
		return samePlayer, nil
	case r.localAvatarCount >= r.maxPlayers && s.Remote == nil && !s.Author.Role.IsStaff():
		return nil, r.newFullError()
	}
	r.byID[s.Author.Session] = s
	if s.IsPlayer() {
		r.byPlayer[s.Author.Player] = s
	}
	if s.HasLocalAvatar() {
		r.localAvatarCount++
	}
	return nil, nil
}

// Unregister removes s, which must be registered.
func (r *Registry) Unregister(s *Session) {
	r.mu.Lock()
	defer r.mu.Unlock()
	delete(r.byID, s.Author.Session)
	delete(r.byPlayer, s.Author.Player)
	if s.HasLocalAvatar() {
		r.localAvatarCount--
	}
	r.endedTraffic = r.endedTraffic.Plus(s.conn.Traffic())
	close(s.unregistered)
}

// CheckCapacity returns the refusal that a new student would get now, or nil if there is room.
func (r *Registry) CheckCapacity() *protocol.CloseError {
	r.mu.Lock()
	defer r.mu.Unlock()
	if r.localAvatarCount < r.maxPlayers {
		return nil
	}
	return r.newFullError()
}

func (r *Registry) newFullError() *protocol.CloseError {
	text := fmt.Sprintf("the server is full: it admits %d players (--max-players)", r.maxPlayers)
	return &protocol.CloseError{Reason: protocol.Full, Text: text}
}

// List returns all sessions, in no particular order.
func (r *Registry) List() []*Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return slices.Collect(maps.Values(r.byID))
}

// FindPlayer returns the session of player, or nil.
func (r *Registry) FindPlayer(player world.PlayerID) *Session {
	r.mu.Lock()
	defer r.mu.Unlock()
	return r.byPlayer[player]
}

// Broadcast sends line to all players, as [Session.SendChat] does.
func (r *Registry) Broadcast(line protocol.Chat) {
	message := replication.NewMessage(&line)
	for _, s := range r.List() {
		s.SendChat(message)
	}
}

// CloseAll closes each session with the error that getCloseError returns for it, and refuses later sessions likewise.
func (r *Registry) CloseAll(getCloseError func(*Session) *protocol.CloseError) {
	r.mu.Lock()
	r.getCloseError = getCloseError
	r.mu.Unlock()
	var closing sync.WaitGroup
	for _, s := range r.List() {
		closing.Go(func() { s.Close(getCloseError(s)) })
	}
	closing.Wait()
}

// SumTraffic returns the total traffic of all current and ended sessions.
func (r *Registry) SumTraffic() transport.Traffic {
	r.mu.Lock()
	defer r.mu.Unlock()
	total := r.endedTraffic
	for _, s := range r.byID {
		total = total.Plus(s.conn.Traffic())
	}
	return total
}
