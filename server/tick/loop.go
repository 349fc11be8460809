package tick

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/engine"
	"gatecraft/server/metrics"
	"gatecraft/server/replication"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Config holds the parts that a [Loop] drives, and its settings.
type Config struct {
	// World must have an engine that was opened with the hooks of Timer.
	World *worlddir.World
	Timer *Timer
	// Replicator holds the viewers. Replicate steps it, once in each tick.
	Replicator *replication.Replicator
	Replicate  func(*engine.Changes)
	Metrics    *metrics.Metrics
	Log        *slog.Logger

	// WorkerCount is the number of cores for logic and terrain.
	WorkerCount int
	// LogicInterval is the time between logic ticks, or 0 if logic is off.
	LogicInterval time.Duration
	// Offload, if set, sends a speculation request to a worker and returns its reply.
	Offload func(ctx context.Context, request []byte) ([]byte, error)
}

// Loop steps one world. Its exported methods are safe for concurrent use.
type Loop struct {
	config Config
	// lifetime ends when the server starts to shut down.
	lifetime   context.Context
	inbox      inbox
	background sync.WaitGroup
	speculator *speculator
	// rules is that of the last step, and nil before the first.
	rules atomic.Pointer[classrules.Rules]
	// tickTime runs during each tick.
	tickTime Stopwatch

	// Only the tick goroutine uses the rest. Run sets role, saver and loader.
	role        Role
	saver       *saver
	loader      *worlddir.Loader
	attachments *attachmentSet
	budget      logicBudget
	editBarrier func(author world.PlayerID, batch *world.Batch) bool
}

// New returns a loop that is not running yet. When lifetime ends, the calls that wait for a tick fail with
// [ErrStopped], but ticks continue until the context of [Loop.Run] ends, so that sessions can detach.
func New(lifetime context.Context, config Config) *Loop {
	return &Loop{
		config:      config,
		lifetime:    lifetime,
		speculator:  newSpeculator(config),
		attachments: newAttachmentSet(config.Replicator),
		budget:      newLogicBudget(config.LogicInterval, config.WorkerCount),
	}
}

// Run runs ticks until ctx ends. It then waits for the background work, and queues a final checkpoint.
// It must be called once.
func (l *Loop) Run(ctx context.Context, role Role) {
	l.role = role
	l.saver = newSaver(l.config, role, l.attachments)
	l.loader = worlddir.StartLoader(l.config.World, worlddir.LoaderOptions{
		WorkerCount: max(l.config.WorkerCount-1, 1), // One core is left for the tick.
		Log:         l.config.Log,
		OnLoaded:    l.inbox.addColumn,
		OnFailed:    l.inbox.addFailedColumn,
	})
	ticker := time.NewTicker(world.Tick)
	defer ticker.Stop()
	var inputs engine.Inputs
	for ctx.Err() == nil {
		inputs = engine.Inputs{Commands: inputs.Commands[:0], Moves: inputs.Moves[:0]}
		l.runMeasuredTick(&inputs)
		// The writers are woken only now, so that they do not compete with the tick for the cores.
		l.background.Go(l.attachments.prepareFlush())
		clear(inputs.Commands)
		select {
		case <-ticker.C:
		case <-ctx.Done():
		}
	}
	l.loader.Stop()
	l.background.Wait()
	if checkpoint := l.config.World.Engine.TakeCheckpoint(); checkpoint != nil {
		role.Checkpoint(checkpoint, func() {})
	}
}

// runMeasuredTick runs one tick, and adjusts the logic budget and the consistency bounds to its duration.
func (l *Loop) runMeasuredTick(inputs *engine.Inputs) {
	var logicWork int64
	l.tickTime.Start()
	duration := l.config.Metrics.MeasureTick(func() { logicWork = l.runTick(inputs).Logic.Work })
	l.tickTime.Stop()
	evaluationTime := l.config.Timer.takeEvaluationTime()
	l.budget.recordTick(duration, evaluationTime, logicWork)
	if duration-evaluationTime > slowTickThreshold {
		l.config.Replicator.RecordSlowTick()
	}
}

func (l *Loop) runTick(inputs *engine.Inputs) *engine.Changes {
	m := l.config.Metrics
	var detached []*attachment
	m.MeasureSystem("inbox", func() { detached = l.collectInputs(inputs) })
	changes := l.config.World.Engine.Step(inputs)
	l.role.AfterStep(changes)
	m.MeasureSystem("replication", func() {
		l.rules.Store(inputs.Rules)
		l.config.Replicate(changes)
	})
	// This follows replication, so that a client sees its edit before the acknowledgement.
	m.MeasureSystem("outbox", func() { l.dispatchChanges(changes) })
	for _, a := range detached {
		close(a.detached)
	}
	m.RecordChanges(changes, inputs.LogicTicks > 0, l.config.Replicator.Viewers())
	m.SetReplicationStats(l.config.Replicator.Stats())
	return changes
}

// collectInputs fills inputs, and returns the attachments that end with this step.
func (l *Loop) collectInputs(inputs *engine.Inputs) (detached []*attachment) {
	pending := l.inbox.takeAll()
	inputs.Columns = pending.columns
	inputs.FailedColumns = pending.failedColumns
	inputs.FinishedJobs = pending.finishedJobs
	inputs.SpeculationReplies = pending.speculationReplies
	inputs.SavedCheckpoint = pending.savedCheckpoint
	inputs.LogicTicks, inputs.LogicBudget = l.budget.allocateTick()
	l.saver.prepareStep(inputs)
	l.role.BeforeStep(inputs)

	for _, a := range pending.detaching {
		l.saver.saveFinalBody(a.session)
	}
	l.attachments.removeAll(pending.detaching, inputs)
	for _, a := range pending.attaching {
		l.attachments.add(a, inputs)
		l.saver.notifyOfWriteError(a.session)
		close(a.attached)
	}
	l.attachments.collectInputs(inputs)
	for _, call := range pending.calls {
		call(inputs)
	}
	inputs.EditBarrier = l.editBarrier
	return pending.detaching
}

// dispatchChanges saves changes, completes their commands, and starts the work that they request.
func (l *Loop) dispatchChanges(changes *engine.Changes) {
	now := time.Now()
	l.attachments.recordActivity(changes.Accepted, now)
	l.saver.saveChanges(changes, now)
	l.role.AfterReplication(changes)
	for _, completion := range changes.Completions {
		completion.Token.Complete(completion.Result, completion.Err)
	}
	l.startBackgroundWork(changes)
	l.loader.Update(changes)
	l.attachments.notifySlowedBuilders(changes, l.role.GetAccount)
}

// startBackgroundWork starts a goroutine for each request in changes. Each one puts its result in the inbox.
func (l *Loop) startBackgroundWork(changes *engine.Changes) {
	if checkpoint := changes.Checkpoint; checkpoint != nil {
		l.background.Go(func() {
			l.config.Metrics.Speculation.MeasureBackground(checkpoint.Signals.Finish)
			l.role.Checkpoint(checkpoint, func() { l.inbox.setSavedCheckpoint(checkpoint) })
		})
	}
	for _, job := range changes.Jobs {
		l.background.Go(func() {
			job.Run(l.config.World.ReadChunk, l.config.WorkerCount)
			l.inbox.addFinishedJob(job)
		})
	}
	for _, request := range changes.Logic.Requests {
		l.background.Go(func() { l.inbox.addSpeculationReply(l.speculator.simulate(l.lifetime, request)) })
	}
}

// RunInBackground calls run on a new goroutine, for which [Loop.Run] waits. Only the tick goroutine may call it,
// as it does in the completion token of a command other than an edit.
func (l *Loop) RunInBackground(run func()) { l.background.Go(run) }

// Rules returns the class rules of the last step, or nil before the first.
func (l *Loop) Rules() *classrules.Rules { return l.rules.Load() }

// GetTickElapsed returns how long the current tick has run, or 0 between ticks.
func (l *Loop) GetTickElapsed() time.Duration { return l.tickTime.GetElapsed() }
