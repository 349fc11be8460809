package tick

import (
	"context"
	"errors"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/semaphore"

	"gatecraft/logic/speculation"
	"gatecraft/server/metrics"
)

// speculationTimeout limits one request. The construct runs on the tick goroutine meanwhile.
const speculationTimeout = 10 * time.Second

// speculator computes the trajectories that the engine requests, on this machine or on a worker.
// It is safe for concurrent use. The engine limits the number of outstanding requests.
type speculator struct {
	offload func(ctx context.Context, request []byte) ([]byte, error)
	metrics *metrics.Speculation
	log     *slog.Logger
	// localSlots limits the simulations that run on this machine at once.
	localSlots *semaphore.Weighted
	// isOffloadFailing is set from a worker's failure until the next success.
	isOffloadFailing atomic.Bool
	// rejectionLog and throttleLog log only the first failure of each kind. The metrics count all.
	rejectionLog, throttleLog sync.Once
}

func newSpeculator(config Config) *speculator {
	return &speculator{
		offload:    config.Offload,
		metrics:    config.Metrics.Speculation,
		log:        config.Log,
		localSlots: semaphore.NewWeighted(int64(config.WorkerCount+1) / 2),
	}
}

// simulate blocks until request is answered, speculationTimeout passes or ctx ends.
func (s *speculator) simulate(ctx context.Context, request *speculation.Request) speculation.Reply {
	ctx, cancel := context.WithTimeout(ctx, speculationTimeout)
	defer cancel()
	simulate := s.simulateLocal
	if request.Remote {
		simulate = s.simulateRemote
	}
	start := time.Now()
	trajectory, err := simulate(ctx, request)
	s.metrics.RecordRequest(request.Remote, time.Since(start), err)
	return speculation.Reply{Request: request, Trajectory: trajectory, Err: err}
}

func (s *speculator) simulateLocal(
	ctx context.Context, request *speculation.Request,
) (trajectory *speculation.Trajectory, err error) {
	if err := s.localSlots.Acquire(ctx, 1); err != nil {
		return nil, err
	}
	defer s.localSlots.Release(1)
	s.metrics.MeasureBackground(func() { trajectory, err = speculation.SimulateLocal(ctx, request) })
	return trajectory, err
}

func (s *speculator) simulateRemote(
	ctx context.Context, request *speculation.Request,
) (*speculation.Trajectory, error) {
	var waitTime time.Duration
	callWorker := func(ctx context.Context, payload []byte) ([]byte, error) {
		sentAt := time.Now()
		reply, err := s.offload(ctx, payload)
		waitTime += time.Since(sentAt)
		s.metrics.RecordTraffic(len(payload), len(reply))
		return reply, err
	}
	start := time.Now()
	trajectory, err := speculation.SimulateRemote(ctx, request, callWorker)
	s.metrics.AddBackgroundTime(time.Since(start) - waitTime)
	s.logOffloadResult(ctx, err)
	return trajectory, err
}

// logOffloadResult logs the first rejection, the first throttling, and each change of the workers' availability.
func (s *speculator) logOffloadResult(ctx context.Context, err error) {
	switch {
	case errors.Is(err, speculation.ErrRejected):
		s.rejectionLog.Do(func() {
			s.log.Warn("a worker rejected a circuit, so that circuit runs on this server", "reason", err)
		})
	case errors.Is(err, speculation.ErrThrottled):
		s.throttleLog.Do(func() {
			s.log.Warn("the workers are at their concurrency limit, so they get fewer requests", "reason", err)
		})
	case errors.Is(ctx.Err(), context.Canceled):
	default:
		wasFailing := s.isOffloadFailing.Swap(err != nil)
		if err != nil && !wasFailing {
			s.log.Warn("the workers do not answer, so circuits run on this server until they do", "reason", err)
		} else if err == nil && wasFailing {
			s.log.Info("the workers answer again")
		}
	}
}
