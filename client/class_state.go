package client

import (
	"maps"
	"sync/atomic"

	"gatecraft/net/protocol"
	"gatecraft/world/classrules"
)

// classState holds the player's identity and the class rules as an immutable snapshot. Any goroutine may call load.
// Only the dispatcher writes, and never from two goroutines at once.
type classState struct{ current atomic.Pointer[classSnapshot] }

type classSnapshot struct {
	// welcome has the player's identity, and the settings of the latest connection.
	welcome *protocol.Welcome
	rules   classrules.Rules
	status  classrules.PlayerStatus
}

func (s *classState) load() *classSnapshot { return s.current.Load() }

// reset discards the rules, which a new connection sends again. The status stays until the server replaces it.
func (s *classState) reset(welcome *protocol.Welcome) {
	next := classSnapshot{welcome: welcome, rules: classrules.Rules{Grid: welcome.Plots}}
	if previous := s.load(); previous != nil {
		next.status = previous.status
	}
	s.current.Store(&next)
}

// updatePlots adds plots to the rules, replacing those with the same numbers.
func (s *classState) updatePlots(plots []*classrules.Plot) {
	previous := s.load()
	next := *previous
	next.rules.Plots = make(map[classrules.PlotNumber]*classrules.Plot, len(previous.rules.Plots)+len(plots))
	maps.Copy(next.rules.Plots, previous.rules.Plots)
	for _, plot := range plots {
		next.rules.Plots[plot.Number] = plot
	}
	s.current.Store(&next)
}

func (s *classState) setStatus(status classrules.PlayerStatus) {
	next := *s.load()
	next.status = status
	next.rules.Frozen = status.Frozen
	next.rules.ChatOff = status.ChatOff
	s.current.Store(&next)
}
