package bot

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"gatecraft/client"
	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
)

const (
	// maxConcurrentJoins is the maximum number of handshakes in flight. A thousand at once would time out while they
	// wait for this process's own cores.
	maxConcurrentJoins = 64
	// botsPerSocket keeps one tick's datagrams within a socket's default receive buffer.
	botsPerSocket = 64
)

func newRunID() string { return strings.ToLower(rand.Text()[:6]) }

func (s *Swarm) openSockets() error {
	if s.options.Dialer != nil {
		s.dialers = []transport.Dialer{s.options.Dialer}
		return nil
	}
	for len(s.dialers)*botsPerSocket < s.options.Count {
		dialer, err := transport.NewDialer(s.options.Link.Address)
		if err != nil {
			return err
		}
		s.dialers = append(s.dialers, dialer)
	}
	return nil
}

func (s *Swarm) closeSockets() (err error) {
	if s.options.Dialer == nil {
		for _, dialer := range s.dialers {
			err = errors.Join(err, dialer.Close())
		}
	}
	return err
}

// joinAll joins every bot. It returns an error only if the first is refused, since a bad link fails for all.
func (s *Swarm) joinAll(ctx context.Context) error {
	if err := s.joinBot(ctx, 0); err != nil {
		return err
	}
	var joins errgroup.Group
	joins.SetLimit(maxConcurrentJoins)
	for i := 1; i < s.options.Count && ctx.Err() == nil; i++ {
		if i%s.options.Batch == 0 {
			batchTime := s.startTime.Add(time.Duration(i/s.options.Batch) * s.options.BatchEvery)
			if !syncutil.Sleep(ctx, time.Until(batchTime)) {
				break
			}
		}
		joins.Go(func() error {
			err := s.joinBot(ctx, i)
			if err != nil && ctx.Err() == nil {
				s.mu.Lock()
				s.refusals[err.Error()]++
				s.mu.Unlock()
			}
			return nil
		})
	}
	return joins.Wait()
}

// joinBot connects the bot with index and starts its goroutine.
func (s *Swarm) joinBot(ctx context.Context, index int) error {
	b := newBot(s, index)
	c, err := client.Join(ctx, client.Options{
		Link: s.options.Link, Name: fmt.Sprintf("bot-%s-%d", s.runID, index+1), Radius: s.options.Radius,
		Dialer: s.dialers[index%len(s.dialers)], Cache: s.cache, OnBlock: b.expectedEdits.handleBlock,
	})
	if err != nil {
		return err
	}
	b.attachClient(c)

	s.mu.Lock()
	defer s.mu.Unlock()
	s.bots = append(s.bots, b)
	s.byID[b.id] = b
	s.joinDuration = time.Since(s.startTime)
	s.models.Add(1)
	s.players.Go(b.run)
	return nil
}
