package server

import (
	"context"
	"crypto/rand"
	"errors"
	"net/http"
	"sync"

	"gatecraft/net/transport"
	"gatecraft/server/backup"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/login"
	"gatecraft/server/worlddir"
)

// Start opens or creates a world and serves it until [Server.Close]. ctx bounds only the start.
func Start(ctx context.Context, config Config) (*Server, error) {
	config, err := config.WithDefaults()
	if err != nil {
		return nil, err
	}
	if err := worlddir.ApplyPendingRevocations(ctx, config.World, config.Log); err != nil {
		return nil, err
	}
	labs, err := catalog.Load(ctx, config.World)
	if err != nil {
		return nil, err
	}
	role := &standalone{SingleServer: login.SingleServer{MaxPlayers: config.MaxPlayers}, config: config, labs: labs}
	return StartWithRole(ctx, config, role)
}

// StartWithRole is [Start] for a node of a cluster. config must be a result of [Config.WithDefaults].
func StartWithRole(ctx context.Context, config Config, role Role) (*Server, error) {
	s := &Server{role: role}
	if err := s.prepare(ctx, config); err != nil {
		s.endLifetime()
		return nil, errors.Join(err, s.releaseResources())
	}
	s.startGoroutines(ctx)
	s.closeOnce = sync.OnceValue(s.shutDown)
	if err := s.serveHTTP(ctx); err != nil {
		return nil, errors.Join(err, s.Close())
	}
	return s, nil
}

// prepare opens the ports, the world and the role. The caller must call releaseResources even if it fails.
func (s *Server) prepare(ctx context.Context, config Config) (err error) {
	var lifetime context.Context
	lifetime, s.endLifetime = context.WithCancel(context.WithoutCancel(ctx))
	bindError := s.ports.bind(ctx, config)
	s.components, err = openComponents(ctx, lifetime, config, s.role, bindError)
	if err != nil {
		return err
	}
	c := s.components
	settings := c.World.Store.Settings()
	if err := s.ports.game.Open(settings.Identity); err != nil {
		return err
	}
	c.Links = s.ports.buildLinks(settings, config.Advertise)
	if err := worlddir.WriteTeacherLink(config.World, c.Links.Teacher); err != nil {
		return err
	}
	if err := c.Visitors.Key.Reload(ctx); err != nil {
		return err
	}
	s.Authority, err = s.role.Prepare(ctx, c)
	return err
}

// startGoroutines starts the services, the tick loop and the connections. ctx bounds only the start.
func (s *Server) startGoroutines(ctx context.Context) {
	c := s.components
	s.connections = newTaskGroup(ctx)
	s.services = newTaskGroup(ctx)
	s.ticks = newTaskGroup(ctx)

	if s.Authority != nil {
		s.migrateStoredData(ctx)
	}
	// Revocations must be observed before any command runs.
	scrubber := backup.NewScrubber(s.services.ctx, c.World.Store, c.Backups)
	s.services.Go(scrubber.WatchRevocations(s.services.ctx, c.Config.UserDirectory))
	if s.Authority != nil {
		s.startServices(s.services, scrubber)
	}
	s.ticks.Go(func() { c.Loop.Run(s.ticks.ctx, s.role) })
	s.role.Start(s.connections.ctx, &s.connections.WaitGroup)
	s.connections.Go(func() {
		s.ports.game.Serve(s.connections.ctx, func(conn transport.Conn) {
			s.role.HandleConnection(s.connections.ctx, conn)
		})
	})
	s.services.Go(func() {
		c.Backups.Run(s.services.ctx)
		if !s.role.HasSuccessor() {
			c.Backups.CreateFinalBackup(s.services.ctx)
		}
	})
}

func (s *Server) serveHTTP(ctx context.Context) error {
	if s.ports.http == nil {
		return nil
	}
	secret := rand.Text()
	mux := http.NewServeMux()
	s.components.Metrics.AddRoutes(mux)
	s.components.Visitors.addRoutes(mux)
	mux.Handle("/", s.role.NewConsole(secret))
	return s.ports.http.start(ctx, mux, secret, s.components.Config.Log)
}
