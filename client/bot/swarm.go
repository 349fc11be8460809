package bot

import (
	"context"
	"errors"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/world"
)

// Swarm is the bots of one run. Its methods are safe to call from any goroutine.
type Swarm struct {
	options Options
	// startTime is when the first bot started to join. Every bot's clock counts from it.
	startTime time.Time
	// runID is part of every bot's name, since a name belongs to the first key that used it.
	runID        string
	dialers      []transport.Dialer
	cache        *client.Cache
	window       atomic.Pointer[measurementWindow]
	reservations siteReservations
	// moveStarts is unbuffered, so a move is timed from its start or not at all.
	moveStarts chan moveStart

	// measuring ends before playing does, so that the probe's switches are removed by bots that are still there.
	measuring, playing         context.Context
	stopMeasuring, stopPlaying context.CancelFunc
	samplers, models, players  sync.WaitGroup
	finished                   chan struct{}
	stopOnce                   sync.Once

	mu sync.Mutex
	// bots is in order of joining, and is only appended to.
	bots         []*Bot
	byID         map[world.PlayerID]*Bot
	refusals     map[string]int
	joinDuration time.Duration
	notes        []string
	finalReport  *Report
}

// Start joins the bots, each of which starts its model as soon as it has joined. It returns when all have joined or
// been refused, and fails only if the first cannot join. ctx bounds only the joining: if it is canceled, the swarm
// consists of the bots that have joined so far. The caller must call [Swarm.Stop].
func Start(ctx context.Context, options Options) (*Swarm, error) {
	options, err := options.withDefaults()
	if err != nil {
		return nil, err
	}
	s := &Swarm{
		options: options, startTime: time.Now(), runID: newRunID(), cache: client.NewCache(), finished: make(chan struct{}),
		byID: map[world.PlayerID]*Bot{}, refusals: map[string]int{}, moveStarts: make(chan moveStart),
	}
	s.Reset()
	s.playing, s.stopPlaying = context.WithCancel(context.WithoutCancel(ctx))
	s.measuring, s.stopMeasuring = context.WithCancel(s.playing)
	err = s.openSockets()
	if err == nil {
		err = s.joinAll(ctx)
	}
	if err != nil {
		s.stopPlaying()
		return nil, errors.Join(err, s.closeSockets())
	}
	s.Reset()
	s.samplers.Go(s.samplePositions)
	if options.Probe {
		s.samplers.Go(s.runProbe)
		for range maxTimedMoveStarts {
			s.samplers.Go(s.measureMoveDelays)
		}
	}
	go func() {
		s.models.Wait()
		close(s.finished)
	}()
	return s, nil
}

// Finished is closed once every bot has been dropped or has come to the end of its model or trace.
// The built-in models have no end.
func (s *Swarm) Finished() <-chan struct{} { return s.finished }

// Stop makes the bots remove their blocks and leave. Afterward [Swarm.Report] returns the report from just before the
// call.
func (s *Swarm) Stop() {
	s.stopOnce.Do(func() {
		final := s.Report()
		s.mu.Lock()
		s.finalReport = &final
		s.mu.Unlock()

		s.stopMeasuring()
		s.samplers.Wait()
		s.stopPlaying()
		s.players.Wait()
		_ = s.closeSockets() // Every connection has ended, so nothing can be lost.
	})
}

// listBots returns the bots that have joined so far. The caller must not change the result.
func (s *Swarm) listBots() []*Bot {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.bots
}

// addNote adds text to [Report].Notes, unless it is there already.
func (s *Swarm) addNote(text string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if !slices.Contains(s.notes, text) {
		s.notes = append(s.notes, text)
	}
}

// runPeriodically calls f every interval until the swarm stops measuring.
func (s *Swarm) runPeriodically(interval time.Duration, f func()) {
	ticker := time.NewTicker(interval)
	defer ticker.Stop()
	for {
		select {
		case <-ticker.C:
			f()
		case <-s.measuring.Done():
			return
		}
	}
}
