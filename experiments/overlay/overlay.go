// Package overlay runs Lehn's benchmark of interest management in virtual time: players roam a
// square, and what each one's client shows is compared with where everyone really is. It measures
// Gatecraft's own replication and, as a control, the plain client/server scheme of the benchmark's paper.
//
// Distances are in the paper's units. Its radius of interest, 200 units, is a view radius of 4 chunks.
package overlay

import (
	"context"
	"fmt"
)

// The systems that can be measured.
const (
	Gatecraft    = "gatecraft"
	ClientServer = "client-server"
)

// Result is the measures of one run. Each mean is over the players and the samples.
type Result struct {
	// Recall is the share of those in a player's radius whom the client shows, and
	// Precision the share of those shown who are in the radius.
	Recall, Precision float64
	// PositionError is the mean distance from where a player is to where the others show
	// that player. The percentile and maximum are over single pairs of players.
	PositionError, PositionErrorP99, PositionErrorMax float64
	// Dispersion is the standard deviation of the positions at which the others show a player.
	Dispersion float64
	// Connectedness is the share of players in the largest group that is joined by one showing another.
	Connectedness float64
	// DownKBPerS and UpKBPerS are one player's traffic, with all headers from IP up, in thousands of bytes a second.
	DownKBPerS, UpKBPerS float64
	// The fairnesses are Jain's index over the players' own means: 1 if all fare alike. Traffic is that down.
	RecallFairness, ErrorFairness, TrafficFairness float64
}

// Run measures a system in a scenario. The same arguments give the same result,
// and with one seed the players move alike under both systems.
func Run(ctx context.Context, s Scenario, system string, seed uint64) (Result, error) {
	if err := s.check(); err != nil {
		return Result{}, fmt.Errorf("the scenario %q %w", s.Name, err)
	}
	sim := newSimulation(s, seed)
	switch system {
	case Gatecraft:
		sim.system = newGameServer(sim.network)
	case ClientServer:
		sim.system = newPlainServer(sim.network)
	default:
		return Result{}, fmt.Errorf("there is no system %q: choose %q or %q", system, Gatecraft, ClientServer)
	}
	return sim.run(ctx)
}
