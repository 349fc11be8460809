package engine

import (
	"github.com/mlange-42/arche/generic"

	"gatecraft/ecs"
	"gatecraft/engine/movement"
	"gatecraft/world"
)

// movementSystem consumes each [ecs.MovementInput], and moves the player's [ecs.Body] and [ecs.View].
type movementSystem struct {
	world    *ecs.World
	filter   *generic.Filter3[ecs.Player, ecs.Body, ecs.MovementInput]
	step     *stepContext
	views    *viewTracker
	controls *controlsPool
	// moved is scratch memory for the entities of one query.
	moved []ecs.Entity
}

func newMovementSystem(w *ecs.World) *movementSystem {
	return &movementSystem{
		world:    w,
		filter:   generic.NewFilter3[ecs.Player, ecs.Body, ecs.MovementInput](),
		step:     ecs.GetResource[stepContext](w),
		views:    ecs.GetResource[viewTracker](w),
		controls: ecs.GetResource[controlsPool](w),
	}
}

// Update implements [ecs.System].
func (s *movementSystem) Update() {
	if len(s.step.inputs.Moves) == 0 {
		return
	}
	s.moved = s.moved[:0]
	query := s.filter.Query(s.world.Entities)
	for query.Next() {
		player, body, input := query.Get()
		s.applyControls(player, body, s.controls.Remove(input.Handle))
		s.moved = append(s.moved, query.Entity())
	}
	for _, entity := range s.moved {
		s.world.Players.MovementInput.Remove(entity)
		s.views.recenterView(entity)
	}
}

func (s *movementSystem) applyControls(player *ecs.Player, body *ecs.Body, sequence []world.Controls) {
	blocks := getVisibleBlocks(s.world, s.step.rules, player.Principal)
	previousFeet := body.Feet
	for _, controls := range sequence {
		previousFeet = body.Feet
		body.Body = movement.Step(body.Body, controls, blocks)
	}
	stride := world.Point(world.Pos(body.Feet).Sub(world.Pos(previousFeet)))
	avatar := Avatar{Player: player.Player, Body: body.Body, Steps: len(sequence), Stride: stride}
	s.step.changes.Avatars = append(s.step.changes.Avatars, avatar)
}
