// Package start is the start screen, which opens and closes sessions in local and remote worlds.
package start

import (
	"context"
	"errors"

	"gatecraft/client"
	"gatecraft/net/transport"
)

// World is a local world for one player.
type World struct {
	// Dir is the world directory. If it is missing, it is created with Preset and Seed, which are optional.
	Dir    string
	Preset string
	Seed   *int64
}

// Host runs a private server for a world until stop is called, and returns its owner's link.
type Host func(context.Context, World) (link transport.Link, stop func() error, err error)

// Destination is the server at Link or, if that has no address, World.
type Destination struct {
	Link  transport.Link
	World World
}

func (d Destination) isLocal() bool { return d.Link.Address == "" }

// Session is a connection to a world, and the private server of a local one.
type Session struct {
	Client *client.Client
	// Radius is the view distance that was asked for.
	Radius      int
	destination Destination
	stop        func() error
}

func openSession(
	ctx context.Context,
	host Host,
	destination Destination,
	options client.Options,
) (s *Session, err error) {
	s = &Session{Radius: options.Radius, destination: destination, stop: func() error { return nil }}
	options.Link = destination.Link
	if destination.isLocal() {
		if options.Link, s.stop, err = host(ctx, destination.World); err != nil {
			return nil, err
		}
	}
	if s.Client, err = client.Join(ctx, options); err != nil {
		return nil, errors.Join(err, s.stop())
	}
	return s, nil
}

func (s *Session) close() error {
	s.Client.Close()
	return s.stop()
}

// joinAttempt is a join that goes on in the background.
type joinAttempt struct {
	destination Destination
	cancel      context.CancelFunc
	frameCount  int
	// done is closed once session or err is set.
	done    <-chan struct{}
	session *Session
	err     error
}

// enqueueJob runs job in the background after all earlier jobs, so that a world is closed before it is reopened.
func (s *Screen) enqueueJob(job func()) {
	before := s.queueDone
	done := make(chan struct{})
	s.queueDone = done
	go func() {
		defer close(done)
		if before != nil {
			<-before
		}
		job()
	}()
}

func (s *Screen) startJoin(destination Destination) {
	ctx, cancel := context.WithCancel(s.ctx)
	a := &joinAttempt{destination: destination, cancel: cancel}
	options := client.Options{Name: s.playerName(), Home: s.Home, Radius: s.Settings.Radius}
	if destination.Link.Personal() {
		options.Name = ""
	}
	s.enqueueJob(func() { a.session, a.err = openSession(ctx, s.Host, destination, options) })
	a.done = s.queueDone
	s.attempt = a
	s.joinError = ""
}

// Enter joins destination without showing the screen, and blocks until that succeeds or fails.
func (s *Screen) Enter(destination Destination) (*Session, error) {
	s.startJoin(destination)
	a := s.attempt
	<-a.done
	return s.finishJoin(), a.err
}

func (s *Screen) cancelJoin() {
	if a := s.attempt; a != nil {
		a.cancel()
		s.attempt = nil
		s.enqueueJob(func() { s.closeSession(a.session) })
	}
}

func (s *Screen) closeSession(session *Session) {
	if session == nil {
		return
	}
	if err := session.close(); err != nil {
		s.saveErr.Store(&err)
	}
}

// Leave ends a session in the background, and shows the first page.
func (s *Screen) Leave(session *Session) {
	s.enqueueJob(func() { s.closeSession(session) })
	s.showPage(frontPage)
}

// Rejoin calls Leave, and then joins the same destination.
func (s *Screen) Rejoin(session *Session) {
	s.Leave(session)
	s.startJoin(session.destination)
}

// Close waits for all sessions that were left to close. It returns the error of a world that could not be saved.
func (s *Screen) Close() error {
	s.cancelJoin()
	if s.queueDone != nil {
		<-s.queueDone
	}
	if err := s.saveErr.Load(); err != nil {
		return *err
	}
	return nil
}
