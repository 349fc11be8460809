package overlay

import (
	"context"
	"errors"
	"math"
	"slices"
	"strings"
	"testing"
	"time"

	"gatecraft/net/transport"
	"gatecraft/world"
)

func quick(t *testing.T, name string) Scenario {
	t.Helper()
	all := Scenarios(true)
	i := slices.IndexFunc(all, func(s Scenario) bool { return s.Name == name })
	if i < 0 {
		t.Fatalf("there is no scenario %q", name)
	}
	return all[i]
}

// small is a scenario with few players and short times.
func small(t *testing.T, name string) Scenario {
	t.Helper()
	s := quick(t, name)
	s.Players = 60
	s.Joining = time.Second
	s.Settling = 2 * time.Second
	s.Measuring = 8 * time.Second
	s.MassJoin = min(s.MassJoin, 60)
	s.MassCrash = min(s.MassCrash, 30)
	s.Session /= 30
	return s
}

func run(t *testing.T, s Scenario, system string, seed uint64) Result {
	t.Helper()
	result, err := Run(t.Context(), s, system, seed)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func near(t *testing.T, what string, actual, expected, slack float64) {
	t.Helper()
	if !(math.Abs(actual-expected) <= slack) {
		t.Errorf("%s is %.4f, expected %v within %v", what, actual, expected, slack)
	}
}

func TestGatecraftMeetsBaselineTargets(t *testing.T) {
	if r := run(t, quick(t, "baseline"), Gatecraft, 1); r.Recall < 0.99 || r.PositionError > 1 || r.DownKBPerS > 1.2 {
		t.Errorf("got %+v, expected a recall of 0.99 or more, an error of at most 1 and at most 1.2 kB/s down", r)
	}
}

func TestClientServerMatchesPublishedFigures(t *testing.T) {
	r := run(t, quick(t, "baseline"), ClientServer, 1)
	near(t, "recall", r.Recall, 0.979, 0.006)
	near(t, "traffic down", r.DownKBPerS, 2.32, 0.2)
	near(t, "traffic up", r.UpKBPerS, 0.218, 0.005)
	near(t, "the fairness of the error", r.ErrorFairness, 0.956, 0.02)
	// A position waits half a period at each end and crosses twice: 0.3 s at 20 units a second.
	near(t, "the error", r.PositionError, 6, 0.35)
}

func TestScenariosAreDeterministic(t *testing.T) {
	for _, s := range Scenarios(true) {
		s = small(t, s.Name)
		for _, system := range []string{Gatecraft, ClientServer} {
			first := run(t, s, system, 1)
			if repeats := run(t, s, system, 1); repeats != first || first.Recall < 0.5 {
				t.Errorf("%s, %s: got %+v, then %+v", s.Name, system, first, repeats)
			}
			if run(t, s, system, 2) == first {
				t.Errorf("%s, %s: the seed changes nothing", s.Name, system)
			}
		}
	}
}

func TestCrashedPlayersRemainUntilIdleTimeout(t *testing.T) {
	for _, system := range []string{Gatecraft, ClientServer} {
		s := small(t, "mass-crash")
		s.Measuring = transport.IdleTimeout
		near(t, system+"'s precision until the timeout", run(t, s, system, 1).Precision, 0.5, 0.12)
		s.Measuring *= 4
		near(t, system+"'s precision over four times as long", run(t, s, system, 1).Precision, 0.875, 0.05)
	}
}

func TestOnePointScenarioGathersPlayers(t *testing.T) {
	s := small(t, "one-point")
	sim := newSimulation(s, 1)
	sim.system = newPlainServer(sim.network)
	sim.network.schedule(s.measurementStart()+s.Measuring/2, func() {
		for _, p := range sim.activePlayers {
			near(
				t,
				"the distance from the middle",
				p.getPosition(sim.network.now).Sub(world.Vec{X: sideBlocks / 2, Y: groundHeight, Z: sideBlocks / 2}).Length(),
				0,
				4,
			)
		}
	})
	if _, err := sim.run(t.Context()); err != nil {
		t.Fatal(err)
	}
	for _, p := range sim.activePlayers {
		near(t, "the distance from home", p.getPosition(sim.network.now).Sub(p.origin).Length(), 0, 4)
	}
}

// fakeClient is a client that shows what it is told to.
type fakeClient []observedPosition

func (fakeClient) handleMove() {}
func (s fakeClient) listObserved(list []observedPosition) []observedPosition {
	return append(list, s...)
}

func TestMeterMatchesWorkedExample(t *testing.T) {
	at := func(units float64) world.Vec { return world.Vec{X: units * blocksPerUnit} }
	// Players 0, 1 and 2 are in one another's radius, and 3 is alone. Player 9 has crashed.
	var players []*player
	for id, p := range []struct {
		x     float64
		shows fakeClient
	}{
		{0, fakeClient{{1, at(103)}, {2, at(200)}}},
		{100, fakeClient{{9, at(0)}}},
		{200, fakeClient{{1, at(99)}}},
		{1000, nil},
	} {
		players = append(
			players,
			&player{
				id:            world.PlayerID(id),
				client:        p.shows,
				movementModel: movementModel{body: world.Body{Feet: toPoint(at(p.x))}},
			},
		)
	}
	players[0].downloadBytes = 4 * int(samplePeriod.Milliseconds())
	var m meter
	m.sample(players, 0)
	r := m.computeResult()
	near(t, "recall", r.Recall, (1+0+0.5)/3, 1e-9)
	near(t, "precision", r.Precision, (1+0+1)/3.0, 1e-9)
	near(t, "the error", r.PositionError, (2+0)/2, 1e-9)
	near(t, "the error's p99", r.PositionErrorP99, 3, 0.01)
	near(t, "dispersion", r.Dispersion, math.Sqrt(2*2+2*2), 1e-9)
	near(t, "connectedness", r.Connectedness, 0.75, 1e-9)
	near(t, "traffic", r.DownKBPerS, 1, 1e-9)
	near(t, "the fairness of recall", r.RecallFairness, 1.5*1.5/(3*1.25), 1e-9)
	near(t, "the fairness of traffic", r.TrafficFairness, 0.25, 1e-9)
}

func TestRunRejectsInvalidArguments(t *testing.T) {
	for expected, spoil := range map[string]func(*Scenario){
		"2 players":  func(s *Scenario) { s.Players = 1 },
		"speed":      func(s *Scenario) { s.Speed = math.NaN() },
		"a second":   func(s *Scenario) { s.Measuring = 0 },
		"mass crash": func(s *Scenario) { s.MassCrash = s.Players },
		"loss":       func(s *Scenario) { s.Loss = 1 },
		"no system":  func(*Scenario) {},
	} {
		s := quick(t, "baseline")
		spoil(&s)
		if _, err := Run(t.Context(), s, "von", 1); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("got %v, expected an error that says %q", err, expected)
		}
	}
}

func TestRunStopsWhenCancelled(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Run(ctx, Scenarios(false)[0], Gatecraft, 1); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}
