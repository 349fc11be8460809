package login

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// playerOrderError is the number of a player's own edits that the client may show before the server confirms them.
const playerOrderError = 64

// Config holds what a [Service] needs.
type Config struct {
	Store     *store.Store
	Class     *classroom.Class
	Sessions  *session.Registry
	Placement Placement
	Runner    Runner
	// Dispatcher handles the requests of each admitted session.
	Dispatcher session.Dispatcher

	// IsPrivate lets any client with the invite use any name.
	IsPrivate bool
	// LogicInterval is 0 if logic is off.
	LogicInterval time.Duration
	// GetHomeBody returns the body with which player first joins.
	GetHomeBody func(player world.PlayerID) world.Body
	// Subscribe is called after the welcome of each session, and unsubscribe once that session has ended.
	Subscribe func(s *session.Session) (unsubscribe func())
	// OnAttach runs concurrently with each session, once it is in the world.
	OnAttach func(ctx context.Context, s *session.Session)
}

// Service admits clients to a world.
type Service struct {
	config      Config
	codeLimiter codeLimiter
	nameLimiter nameLimiter
}

// New returns a service that has seen no login attempt.
func New(config Config) *Service { return &Service{config: config} }

// Serve authenticates the new session s, and handles its requests until it ends or ctx ends.
func (l *Service) Serve(ctx context.Context, s *session.Session) {
	l.config.Runner.Serve(ctx, s, l.handleSession)
}

func (l *Service) handleSession(ctx context.Context, s *session.Session) *protocol.CloseError {
	hello, err := s.ReadHello()
	if err != nil {
		return newRefusal(protocol.ProtocolViolation, err)
	}
	person, refusal := l.authenticate(ctx, s, hello)
	if refusal == nil && s.IsPlayer() {
		refusal = l.config.Placement.Place(s, hello, l.getStartingBody(s.Author.Player).Feet)
	}
	if refusal == nil {
		refusal = l.config.Sessions.Register(s, hello.Resuming)
	}
	if refusal != nil {
		return refusal
	}
	defer l.config.Sessions.Unregister(s)
	if l.hasAccessChanged(s, person) {
		// The command that changed it found no session to close. The client retries, and gets the new result.
		return newRefusal(protocol.Failed, errors.New("your place in the class changed while you were joining: try again"))
	}
	welcome, err := l.buildWelcome(ctx, s, hello)
	if err != nil {
		return newRefusal(protocol.Failed, fmt.Errorf("the server cannot tell which of your edits it has: %w", err))
	}
	l.runSession(ctx, s, welcome, hello.Resuming)
	return nil
}

// hasAccessChanged reports whether the class record of s now grants other access than admitted does.
func (l *Service) hasAccessChanged(s *session.Session, admitted classroom.Person) bool {
	if !s.IsPlayer() || s.Author.Role == classrules.Teacher {
		return false
	}
	current, err := l.config.Class.GetPerson(s.Author.Player)
	return err != nil || !current.HasSameAccess(admitted)
}

func (l *Service) runSession(ctx context.Context, s *session.Session, welcome *protocol.Welcome, isResuming bool) {
	var lastAppliedSeq uint32
	if count := len(welcome.Applied); count > 0 {
		lastAppliedSeq = welcome.Applied[count-1]
	}
	l.config.Runner.SendWelcome(s, welcome, isResuming)
	unsubscribe := l.config.Subscribe(s)
	defer unsubscribe()
	readRequests := func(ctx context.Context) error { return l.config.Dispatcher.Serve(ctx, s, lastAppliedSeq) }
	notifyAttached := func(ctx context.Context) error {
		l.config.OnAttach(ctx, s)
		return nil
	}
	l.config.Runner.Run(ctx, s, welcome.Radius, readRequests, notifyAttached)
}

// buildWelcome returns the first message of s. Any earlier session of its client must have ended.
func (l *Service) buildWelcome(
	ctx context.Context, s *session.Session, hello *protocol.Hello,
) (welcome *protocol.Welcome, err error) {
	welcome = &protocol.Welcome{
		Player:        s.Author.Player,
		Name:          s.Name,
		Role:          s.Author.Role,
		Plots:         l.config.Class.Rules().Grid,
		LogicInterval: l.config.LogicInterval,
		OrderError:    protocol.MaxPendingRequests,
	}
	if s.IsPlayer() {
		welcome.OrderError = playerOrderError
		welcome.Body = l.getStartingBody(s.Author.Player)
		welcome.Radius = min(max(hello.Radius, 1), world.MaxViewRadius)
	}
	if hello.FirstPendingSeq != 0 {
		welcome.Applied, err = l.config.Store.ListAppliedSeqs(ctx, s.Author.Session, hello.FirstPendingSeq)
	}
	return welcome, err
}

func (l *Service) getStartingBody(player world.PlayerID) world.Body {
	if body, isSaved := l.config.Store.GetBody(player); isSaved {
		return body
	}
	return l.config.GetHomeBody(player)
}
