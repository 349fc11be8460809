// Package grading serves labs to students: it lists them, places their templates on plots, checks the work
// against their tests and records the submissions.
//
// [Service.Handlers] answers the lab requests of sessions. Tests run on background goroutines, never on the tick.
package grading

import (
	"context"
	"log/slog"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/classroom"
	"gatecraft/server/session"
	"gatecraft/world"
)

// Loop is the part of the tick loop that grading uses.
type Loop interface {
	ReadRegions(ctx context.Context, boxes ...world.Box) ([]*engine.RegionSnapshot, error)
	ApplyEdit(ctx context.Context, edit engine.Edit) error
	RunInBackground(run func())
}

// AuthorshipLog knows who placed each part. The world's history implements it.
type AuthorshipLog interface {
	FindForeignPart(ctx context.Context, work *world.Batch, builders []world.PlayerID) (world.Pos, bool, error)
}

// Config holds the dependencies of a [Service].
type Config struct {
	Labs *Labs
	Loop Loop
	// ReadChunk supplies the chunks of a region that are not in memory.
	ReadChunk  engine.ChunkSource
	Authorship AuthorshipLog
	Sessions   *session.Registry
	// NotifyLabsChanged makes the client of a session fetch the list of labs again.
	NotifyLabsChanged func(*session.Session)
	// WorkerCount is the number of cores. Tests use at most half of them, which leaves the rest to the tick.
	WorkerCount int
	Log         *slog.Logger
}

// Service is the grading of one world. It is safe for concurrent use.
type Service struct {
	*Labs
	checker   *checker
	rechecker *rechecker
	placer    *templatePlacer
}

// New returns a service. lifetime must end when the server starts to shut down.
func New(lifetime context.Context, config Config) *Service {
	testSlots := make(semaphore, max(config.WorkerCount/2, 1))
	return &Service{
		Labs:      config.Labs,
		checker:   newChecker(lifetime, config, testSlots),
		rechecker: &rechecker{config: config, testSlots: testSlots},
		placer:    &templatePlacer{config: config},
	}
}

// Handlers returns the handlers of the lab verbs.
func (s *Service) Handlers() session.Handlers {
	return session.Handlers{
		protocol.Labs:      s.handleList,
		protocol.StartLab:  s.handleStart,
		protocol.CheckLab:  s.checker.handleCheck,
		protocol.SubmitLab: s.checker.handleSubmit,
	}
}

// PlaceCurrentLab places the template of the current assignment on the plot of a student who has just joined,
// unless it is there already. It blocks until that edit is durable.
func (s *Service) PlaceCurrentLab(ctx context.Context, student *session.Session) {
	s.placer.refreshJoined(ctx, student)
}

// RefreshSessions places the current assignment for every student who is online, and makes all clients fetch
// the list of labs again. It ignores the cancellation of ctx.
func (s *Service) RefreshSessions(ctx context.Context) {
	s.placer.refreshAll(context.WithoutCancel(ctx))
}

// ListWorkingLabs returns the labs that passed their latest check, were not submitted, and pass as they are now built.
// It tests a box again only if one of its chunks or the lab's tests have changed.
func (s *Service) ListWorkingLabs(ctx context.Context) (map[classroom.StudentLab]bool, error) {
	return s.rechecker.listWorkingLabs(ctx)
}

// semaphore holds one element for each test that is running.
type semaphore chan struct{}

func (s semaphore) acquire() (release func()) {
	s <- struct{}{}
	return func() { <-s }
}
