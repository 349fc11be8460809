package server

import (
	"context"
	"errors"
	"fmt"
	"time"

	"gatecraft/engine"
	"gatecraft/server/backup"
	"gatecraft/server/login"
	"gatecraft/server/metrics"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir"
)

// Components is the parts that a server has in every [Role]. They do not change once the role has them.
type Components struct {
	Config   Config
	World    *worlddir.World
	Links    Links
	Sessions *session.Registry
	Loop     *tick.Loop
	// Replicator belongs to the tick goroutine.
	Replicator *replication.Replicator
	Visitors   *Visitors
	Metrics    *metrics.Metrics
	Backups    *backup.Scheduler

	// lifetime ends when the server starts to shut down.
	lifetime context.Context
}

// openComponents opens the world through role, and connects the parts around it. It starts no tick.
// bindError is the result of binding the ports.
func openComponents(ctx, lifetime context.Context, config Config, role Role, bindError error) (*Components, error) {
	c := &Components{
		Config:     config,
		Sessions:   session.NewRegistry(config.MaxPlayers),
		Replicator: replication.New(config.Conits),
		Backups:    backup.NewScheduler(config.World, config.BackupEvery, config.Log),
		lifetime:   lifetime,
	}
	c.Metrics = metrics.New(c.Sessions.SumTraffic)
	timer := tick.NewTimer(c.Metrics)
	var err error
	c.World, err = openWorld(ctx, config, role, timer, bindError)
	if err != nil {
		return nil, err
	}
	c.Loop = tick.New(lifetime, tick.Config{
		World:         c.World,
		Timer:         timer,
		Replicator:    c.Replicator,
		Replicate:     func(changes *engine.Changes) { c.Visitors.avatars.Step(changes) },
		Metrics:       c.Metrics,
		Log:           config.Log,
		WorkerCount:   config.Workers,
		LogicInterval: config.getActiveLogicInterval(),
		Offload:       config.Offload,
	})
	c.Visitors, err = newVisitors(config, c.World, c.Replicator, c.Metrics, c.Loop.Rules)
	if err != nil {
		return nil, errors.Join(err, role.CloseWorld(c.World))
	}
	return c, nil
}

// NewRunner returns the runner that attaches sessions to Loop, with hooks.
func (c *Components) NewRunner(hooks login.Hooks) login.Runner {
	return login.Runner{Attach: c.Loop.Attach, Hooks: hooks, Log: c.Config.Log}
}

// CheckTick returns an error if the current tick has run for longer than [Config.StallTimeout].
func (c *Components) CheckTick() error {
	if elapsed := c.Loop.GetTickElapsed(); elapsed > c.Config.StallTimeout {
		return fmt.Errorf("a tick has run for %v, limit %v", elapsed.Round(time.Millisecond), c.Config.StallTimeout)
	}
	return nil
}

// openWorld fails with bindError, if that is set, without creating a world. It still tries to open an existing world
// first, since a world that is in use is the better explanation of a port that is in use.
func openWorld(
	ctx context.Context, config Config, role Role, timer *tick.Timer, bindError error,
) (*worlddir.World, error) {
	newSettings := config.GetWorldOptions().NewSettings
	if bindError != nil {
		newSettings = func() (store.Settings, error) { return store.Settings{}, bindError }
	}
	opened, err := role.OpenWorld(ctx, newSettings, timer.Instrument(config.getEngineConfig()))
	if err == nil && bindError != nil {
		return nil, errors.Join(bindError, role.CloseWorld(opened))
	}
	return opened, err
}
