package login

import (
	"context"
	"log/slog"

	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
)

// Handler runs s until it ends and returns nil, or else returns why s is refused.
type Handler func(ctx context.Context, s *session.Session) *protocol.CloseError

// Runner does the steps of a session's lifetime that do not depend on who authenticates it.
type Runner struct {
	// Attach adds a session to the world, as the tick loop's method of that name does.
	Attach func(s *session.Session, viewRadius int) (detach func())
	Hooks  Hooks
	Log    *slog.Logger
}

// Serve calls handle for the new session s, and sends the client any refusal. It closes s when ctx ends.
func (r Runner) Serve(ctx context.Context, s *session.Session, handle Handler) {
	stopWatching := context.AfterFunc(ctx, func() { s.Close(r.Hooks.GetStopReason(s)) })
	defer stopWatching()
	refusal := r.Hooks.CheckAvailable()
	if refusal == nil {
		refusal = handle(ctx, s)
	}
	if refusal == nil {
		return
	}
	if refusal.Reason != protocol.Moved {
		r.Log.Info("refused a client", "reason", refusal)
	}
	s.Close(refusal)
}

// SendWelcome queues welcome as the first message of s, and sets the body with which its avatar starts.
// If the client is resuming, it may first replace welcome.Body with a newer one.
func (r Runner) SendWelcome(s *session.Session, welcome *protocol.Welcome, isResuming bool) {
	if s.IsPlayer() && isResuming {
		s.AllowInputReplay()
		if body, isKnown := r.Hooks.RecallBody(s.Author); isKnown {
			welcome.Body = body
		}
	}
	if s.IsPlayer() {
		s.SetSavedBody(welcome.Body)
	}
	s.Send(replication.NewMessage(welcome))
	r.Hooks.OnWelcome(s)
}

// Run attaches s to the world, runs it with tasks until it ends, and detaches it. It must follow
// [Runner.SendWelcome].
func (r Runner) Run(ctx context.Context, s *session.Session, viewRadius int, tasks ...session.Task) {
	detach := r.Attach(s, viewRadius)
	if s.IsPlayer() {
		r.Log.Info("joined", "name", s.Name)
	}
	cause := s.Run(ctx, tasks...)
	detach()
	r.Hooks.OnLeave(s)
	if s.IsPlayer() {
		r.Log.Info("left", "name", s.Name, "reason", cause)
	}
}
