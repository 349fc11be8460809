package engine

import (
	"slices"

	"gatecraft/ecs"
)

// sessionSystem creates and removes player entities, and queues what the sessions have sent: controls as
// [ecs.MovementInput], and commands in commandQueues.
type sessionSystem struct {
	players   *ecs.PlayerStore
	step      *stepContext
	views     *viewTracker
	controls  *controlsPool
	queues    *commandQueues
	simulator *simulator
}

func newSessionSystem(w *ecs.World) *sessionSystem {
	return &sessionSystem{
		players:   w.Players,
		step:      ecs.GetResource[stepContext](w),
		views:     ecs.GetResource[viewTracker](w),
		controls:  ecs.GetResource[controlsPool](w),
		queues:    ecs.GetResource[commandQueues](w),
		simulator: ecs.GetResource[simulator](w),
	}
}

// Update implements [ecs.System].
func (s *sessionSystem) Update() {
	inputs := s.step.inputs
	for _, author := range inputs.Leaves {
		s.endSession(author)
	}
	for _, join := range inputs.Joins {
		s.addPlayer(join)
	}
	for _, move := range inputs.Moves {
		s.addMovementInput(move)
	}
	for _, command := range inputs.Commands {
		s.queues.addCommand(command)
	}
}

func (s *sessionSystem) endSession(author Author) {
	s.queues.removeSession(author.Session, s.simulator)
	if entity, found := s.players.Find(author.Player); found {
		s.views.adjustViewerCounts(*s.players.View.Get(entity), -1)
		s.players.Remove(entity)
	}
}

func (s *sessionSystem) addPlayer(join Join) {
	view := ecs.View{Center: join.Body.Feet.Column(), Radius: join.Radius}
	s.players.Add(ecs.Player{Principal: join.Principal()}, ecs.Body{Body: join.Body}, view)
	s.views.adjustViewerCounts(view, +1)
	s.step.changes.Avatars = append(s.step.changes.Avatars, Avatar{Player: join.Player, Body: join.Body})
}

func (s *sessionSystem) addMovementInput(move Move) {
	entity, found := s.players.Find(move.Player)
	if !found {
		return
	}
	controls := move.Controls
	if earlier := s.players.MovementInput.Get(entity); earlier != nil {
		controls = slices.Concat(s.controls.Remove(earlier.Handle), controls)
	}
	s.players.MovementInput.Set(entity, ecs.MovementInput{Handle: s.controls.Add(controls)})
}
