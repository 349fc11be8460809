package login

import (
	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/session"
	"gatecraft/world"
)

// Placement chooses the node of each player.
type Placement interface {
	// GetCapacity returns the number of players that all nodes together admit.
	GetCapacity() int
	// HasRoomOnAnyNode reports whether any node can take another player. It is called when this one is full.
	HasRoomOnAnyNode() bool
	// Place returns the redirect to a better node for the player of s, who starts at feet, or nil to keep the player.
	Place(s *session.Session, hello *protocol.Hello, feet world.Point) *protocol.CloseError
}

// Hooks lets a cluster's node take part in the lifetime of each session.
type Hooks interface {
	// CheckAvailable returns the refusal for every new connection while the server cannot serve, or else nil.
	CheckAvailable() *protocol.CloseError
	// GetStopReason returns the error with which s is closed when the server stops.
	GetStopReason(s *session.Session) *protocol.CloseError
	// RecallBody returns a body for a resuming client that is newer than the saved one, if there is such a body.
	RecallBody(author engine.Author) (body world.Body, isKnown bool)
	// OnWelcome is called once the welcome of s is queued.
	OnWelcome(s *session.Session)
	// OnLeave is called once s is detached and its final body is saved.
	OnLeave(s *session.Session)
}

// ErrServerStopped is the error with which a server that has no successor closes its sessions.
var ErrServerStopped = &protocol.CloseError{Reason: protocol.Stopping, Text: "the server has stopped"}

// SingleServer is the [Placement] and the [Hooks] of a server that is in no cluster.
type SingleServer struct{ MaxPlayers int }

// GetCapacity returns MaxPlayers.
func (p SingleServer) GetCapacity() int { return p.MaxPlayers }

// HasRoomOnAnyNode returns false.
func (SingleServer) HasRoomOnAnyNode() bool { return false }

// Place keeps every player.
func (SingleServer) Place(*session.Session, *protocol.Hello, world.Point) *protocol.CloseError {
	return nil
}

// CheckAvailable returns nil.
func (SingleServer) CheckAvailable() *protocol.CloseError { return nil }

// GetStopReason returns [ErrServerStopped].
func (SingleServer) GetStopReason(*session.Session) *protocol.CloseError { return ErrServerStopped }

// RecallBody knows no body, since the saved one is always the newest.
func (SingleServer) RecallBody(engine.Author) (world.Body, bool) { return world.Body{}, false }

// OnWelcome does nothing.
func (SingleServer) OnWelcome(*session.Session) {}

// OnLeave does nothing.
func (SingleServer) OnLeave(*session.Session) {}
