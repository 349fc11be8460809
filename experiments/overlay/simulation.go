package overlay

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"gatecraft/world"
)

const (
	// firstID is the id of the first player. The ids below it are not for avatars.
	firstID = world.SystemPlayerID + 1
	// samplePeriod shares no factor with any system's periods, so samples fall on all their phases alike.
	samplePeriod = 503 * time.Millisecond
)

// system is a server under test.
type system interface {
	// join starts a client for a player, and its connection.
	join(*player) client
}

// client is one player's end of a system.
type client interface {
	// handleMove is called after each step of the player's movement model.
	handleMove()
	// listObserved appends the other players that the client shows now.
	listObserved([]observedPosition) []observedPosition
}

// observedPosition is where a client shows another player, in blocks.
type observedPosition struct {
	id world.PlayerID
	at world.Vec
}

// player is one stay of one person, from joining until a crash or the end.
type player struct {
	movementModel
	id      world.PlayerID
	client  client
	crashed bool
	// downloadBytes and uploadBytes count the bytes sent to and by the player since the last sample.
	downloadBytes, uploadBytes int
}

// simulation is one run.
type simulation struct {
	scenario Scenario
	network  *network
	system   system
	// random decides the workload alone, so that it is the same for every system.
	random *rand.Rand
	// activePlayers holds those who have not crashed.
	activePlayers []*player
	nextID        world.PlayerID
	meter         meter
}

func newSimulation(s Scenario, seed uint64) *simulation {
	return &simulation{
		scenario: s, nextID: firstID, random: rand.New(rand.NewPCG(seed, 0)),
		network: &network{loss: s.Loss, random: rand.New(rand.NewPCG(seed, 1))},
	}
}

func (sim *simulation) run(ctx context.Context) (Result, error) {
	s := sim.scenario
	clock := &sim.network.clock
	for i := range s.Players {
		clock.schedule(s.Joining/time.Duration(s.Players)*time.Duration(i), sim.join)
	}
	clock.schedule(s.measurementStart(), sim.startMeasuring)
	clock.scheduleRepeating(s.measurementStart()+samplePeriod, samplePeriod, func() bool {
		sim.meter.sample(sim.activePlayers, clock.now)
		return true
	})
	for clock.now < s.measurementEnd() {
		if err := ctx.Err(); err != nil {
			return Result{}, err
		}
		clock.runUntil(min(clock.now+time.Second, s.measurementEnd()))
		if sim.network.decodeErr != nil {
			return Result{}, sim.network.decodeErr
		}
	}
	return sim.meter.computeResult(), nil
}

func (sim *simulation) join() {
	clock := &sim.network.clock
	own := rand.New(rand.NewPCG(sim.random.Uint64(), 0))
	p := &player{id: sim.nextID, movementModel: newMovementModel(&sim.scenario, own, clock.now)}
	sim.nextID++
	sim.activePlayers = append(sim.activePlayers, p)
	p.client = sim.system.join(p)
	// No client's ticks keep step with the server's.
	clock.scheduleRepeating(time.Duration(own.Int64N(int64(world.Tick))), world.Tick, func() bool {
		if !p.crashed {
			p.step(clock.now)
			p.client.handleMove()
		}
		return !p.crashed
	})
	if mean := sim.scenario.Session; mean > 0 {
		clock.schedule(timeStep+time.Duration(own.ExpFloat64()*float64(mean)), func() {
			if !p.crashed {
				sim.crash(p)
				sim.join()
			}
		})
	}
}

func (sim *simulation) crash(p *player) {
	p.crashed = true
	sim.activePlayers = slices.DeleteFunc(sim.activePlayers, func(q *player) bool { return q == p })
}

func (sim *simulation) startMeasuring() {
	for _, p := range sim.activePlayers {
		p.downloadBytes = 0
		p.uploadBytes = 0
	}
	for range sim.scenario.MassCrash {
		sim.crash(sim.activePlayers[sim.random.IntN(len(sim.activePlayers))])
	}
	for range sim.scenario.MassJoin {
		sim.join()
	}
}
