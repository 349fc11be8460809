package tick_test

import (
	"context"
	"log/slog"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"gatecraft/engine"
	"gatecraft/server/classroom"
	"gatecraft/server/metrics"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// testTimeout only turns a hang into a failure.
const testTimeout = time.Minute

var lampPosition = world.Pos{X: 5, Y: 100, Z: 5}

// fixture is a running loop on a real world file.
type fixture struct {
	*testing.T
	ctx   context.Context
	world *worlddir.World
	class *classroom.Class
	loop  *tick.Loop
	role  *recordingRole
	// endLifetime begins the shutdown, and stop ends the loop and waits for it.
	endLifetime, stop func()
}

// recordingRole is a [tick.Primary] that records the phases of each tick that has an edit, and can fail its writes.
type recordingRole struct {
	tick.Primary
	writeError atomic.Pointer[error]

	mu     sync.Mutex
	phases []string
}

func (r *recordingRole) recordPhase(name string, changes *engine.Changes) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if changes == nil || len(changes.Accepted) > 0 {
		r.phases = append(r.phases, name)
	}
}

func (r *recordingRole) AfterStep(changes *engine.Changes) { r.recordPhase("after step", changes) }

func (r *recordingRole) AfterReplication(changes *engine.Changes) {
	r.recordPhase("after replication", changes)
}

func (r *recordingRole) Append(edit engine.AcceptedEdit, acceptedAt time.Time, onSaved func()) {
	r.recordPhase("append", nil)
	r.Primary.Append(edit, acceptedAt, onSaved)
}

func (r *recordingRole) WriteError() error {
	if err := r.writeError.Load(); err != nil {
		return *err
	}
	return r.Primary.WriteError()
}

func startLoop(t *testing.T) *fixture {
	t.Helper()
	ctx, cancel := context.WithTimeout(t.Context(), testTimeout)
	t.Cleanup(cancel)
	f := &fixture{T: t, ctx: ctx}
	m := metrics.New(session.NewRegistry(0).SumTraffic)
	timer := tick.NewTimer(m)
	options := worlddir.Options{Directory: t.TempDir(), Terrain: "flat"}
	var err error
	f.world, err = worlddir.Open(ctx, options, options.NewSettings, timer.Instrument(engine.Config{Workers: 1}))
	f.must(err)
	t.Cleanup(func() { f.must(f.world.Store.Close()) })
	f.class, err = classroom.Open(ctx, f.world.Store, f.world.Generator.Plots())
	f.must(err)
	f.must(f.world.Store.StartWriting(ctx))
	f.role = &recordingRole{Primary: tick.NewPrimary(f.world.Store, f.class)}

	replicator := replication.New(replication.Config{})
	lifetime, endLifetime := context.WithCancel(ctx)
	f.endLifetime = endLifetime
	f.loop = tick.New(lifetime, tick.Config{
		World:      f.world,
		Timer:      timer,
		Replicator: replicator,
		Replicate: func(changes *engine.Changes) {
			f.role.recordPhase("replicate", changes)
			replicator.Step(changes)
		},
		Metrics:       m,
		Log:           slog.New(slog.DiscardHandler),
		WorkerCount:   1,
		LogicInterval: world.Tick,
	})
	runContext, cancelRun := context.WithCancel(context.WithoutCancel(ctx))
	var running sync.WaitGroup
	running.Go(func() { f.loop.Run(runContext, f.role) })
	f.stop = func() {
		cancelRun()
		running.Wait()
	}
	t.Cleanup(f.stop)
	return f
}

func (f *fixture) must(err error) {
	f.Helper()
	if err != nil {
		f.Fatal(err)
	}
}

// attachPlayer admits the first player, and attaches a running session whose avatar starts with body.
func (f *fixture) attachPlayer(body world.Body) (peer *sessiontest.Peer, detach func()) {
	person, err := f.class.Admit(classroom.LoginAttempt{Name: "student", Key: []byte("key"), Time: time.Now()})
	f.must(err)
	clientEnd, serverEnd := sessiontest.NewNetwork(f).Connect()
	s := session.New(serverEnd)
	s.Author = engine.Author{Session: 1, Player: person.Player, Role: classrules.Student}
	s.Name = person.Name
	s.SetSavedBody(body)
	detach = f.loop.Attach(s, 1)
	var running sync.WaitGroup
	f.Cleanup(running.Wait)
	running.Go(func() { _ = s.Run(f.ctx) }) // It ends with the test.
	return sessiontest.NewPeer(f, clientEnd), detach
}

func (f *fixture) placeLamp() error {
	return f.loop.ApplyEdit(f.ctx, engine.Edit{Batch: world.Place(lampPosition, world.Block{Kind: world.Lamp})})
}

func (f *fixture) readKind(pos world.Pos) world.Kind {
	f.Helper()
	regions, err := f.loop.ReadRegions(f.ctx, world.BoxOf(pos, pos))
	f.must(err)
	blocks, err := regions[0].Blocks(f.world.ReadChunk)
	f.must(err)
	return blocks.At(pos).Kind
}
