package overlay

import (
	"errors"
	"fmt"
	"time"

	"gatecraft/world"
)

const (
	// worldSide and radius are the paper's, in its units.
	worldSide = 1200
	radius    = 200
	// viewRadius is the same radius in chunks.
	viewRadius    = 4
	blocksPerUnit = float64(viewRadius*world.ChunkSize) / radius
)

// Scenario is a workload. Players join one by one for the time Joining, move about
// for the time Settling, and are then measured for the time Measuring.
type Scenario struct {
	Name    string
	Players int
	// Speed is that at which players go from one random waypoint to the next, in units a second.
	Speed                        float64
	Joining, Settling, Measuring time.Duration

	// Portals is the chance that a player who reaches a waypoint teleports to a random position.
	Portals float64
	// OnePoint replaces the waypoints: all meet in the middle halfway through the measuring, and go back.
	OnePoint bool
	// Session, if not zero, is the mean time until a player crashes and a new one joins.
	Session time.Duration
	// MassJoin is how many more players join, and MassCrash how many crash, as the measuring starts.
	MassJoin, MassCrash int
	// Loss is the chance that a packet is lost, in either direction.
	Loss float64
}

// Scenarios returns the benchmark's scenarios, "baseline" first. The quick ones differ only in their times.
func Scenarios(quick bool) []Scenario {
	baseline := Scenario{
		Name: "baseline", Players: 250, Speed: 20,
		Joining: 8 * time.Minute, Settling: 2 * time.Minute, Measuring: 20 * time.Minute,
	}
	// A shock is measured over a short time, or the steady state after it would hide it.
	cycle := 10 * time.Minute
	shock := 30 * time.Second
	if quick {
		baseline.Joining = 10 * time.Second
		baseline.Settling = 50 * time.Second
		baseline.Measuring = time.Minute
		cycle = time.Minute
	}
	all := []Scenario{baseline}
	vary := func(name string, change func(*Scenario)) {
		s := baseline
		s.Name = name
		change(&s)
		all = append(all, s)
	}
	for _, players := range []int{500, 1000} {
		vary(fmt.Sprint("players-", players), func(s *Scenario) {
			s.Players = players
			s.Measuring /= 4
		})
	}
	for _, speed := range []float64{100, 250} {
		vary(fmt.Sprint("speed-", speed), func(s *Scenario) { s.Speed = speed })
	}
	vary("churn", func(s *Scenario) { s.Session = 10 * time.Minute })
	vary("portals", func(s *Scenario) { s.Portals = 0.5 })
	vary("one-point", func(s *Scenario) {
		s.OnePoint = true
		s.Measuring = cycle
	})
	vary("mass-join", func(s *Scenario) {
		s.MassJoin = s.Players
		s.Measuring = shock
	})
	vary("mass-crash", func(s *Scenario) {
		s.MassCrash = s.Players / 2
		s.Measuring = shock
	})
	for _, percent := range []float64{5, 10, 25} {
		vary(fmt.Sprint("loss-", percent), func(s *Scenario) { s.Loss = percent / 100 })
	}
	return all
}

// measurementStart and measurementEnd bound the measurement. The run ends with it.
func (s Scenario) measurementStart() time.Duration { return s.Joining + s.Settling }
func (s Scenario) measurementEnd() time.Duration   { return s.measurementStart() + s.Measuring }

func (s Scenario) check() error {
	switch {
	case s.Players < 2:
		return errors.New("needs at least 2 players")
	case !(s.Speed > 0 && s.Speed <= worldSide):
		return fmt.Errorf("needs a speed above 0 and at most %d units a second", worldSide)
	case s.Joining < 0 || s.Settling < 0 || s.Session < 0:
		return errors.New("has a negative time")
	case s.Measuring < time.Second:
		return errors.New("must be measured for at least a second")
	case s.MassJoin < 0 || s.MassCrash < 0 || s.MassCrash >= s.Players:
		return errors.New("needs a mass join of 0 or more, and a mass crash of 0 or more that leaves someone")
	case !(s.Portals >= 0 && s.Portals <= 1):
		return errors.New("needs a chance of portals from 0 to 1")
	case !(s.Loss >= 0 && s.Loss < 1):
		return errors.New("needs a loss of at least 0 and less than 1")
	}
	return nil
}
