package engine

import (
	"cmp"
	"errors"
	"fmt"

	"gatecraft/ecs"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

var (
	errTeacherOnly = errors.New(
		"only the teacher's link may do that: it is in the file teacher.link in the world's folder")
	errNoAvatar   = errors.New("only a player in the world can do that")
	errNotBuilder = errors.New(
		"only its builder can pause a circuit or change its speed: copy it, and the copy is yours")
)

// authorizer decides whether the author of a command may execute it. Every command passes through it.
type authorizer struct {
	players   *ecs.PlayerStore
	config    *Config
	step      *stepContext
	simulator *simulator
	placement *placementChecker
}

func newAuthorizer(w *ecs.World) *authorizer {
	return &authorizer{
		players:   w.Players,
		config:    ecs.GetResource[Config](w),
		step:      ecs.GetResource[stepContext](w),
		simulator: ecs.GetResource[simulator](w),
		placement: newPlacementChecker(w),
	}
}

// authorizeCommand returns the reason for refusing command, nil, or errRetryNextStep if it cannot tell yet.
func (a *authorizer) authorizeCommand(command Command) error {
	if edit, isEdit := command.Action.(Edit); isEdit {
		rulesErr := a.step.rules.CheckBatch(command.Principal(), edit.Batch)
		if err := cmp.Or(a.step.inputs.ReadOnly, checkFloorIntact(edit.Batch), rulesErr); err != nil {
			return err
		}
	}
	if command.Role.IsStaff() {
		return nil
	}
	switch action := command.Action.(type) {
	case Edit:
		return a.authorizeEdit(command, action.Batch)
	case Read:
		return a.authorizeRead(command, action.Boxes)
	case Inspect:
		return a.authorizeInspect(command, action.Points)
	default:
		return errTeacherOnly
	}
}

func (a *authorizer) authorizeEdit(command Command, batch *world.Batch) error {
	reach, err := a.getReach(command)
	if err != nil {
		return err
	}
	if err := reach.checkBatch(batch); err != nil {
		return err
	}
	return cmp.Or(a.placement.checkPlacement(batch, command.Scene), a.checkOwnership(command.Player, batch))
}

func (a *authorizer) authorizeRead(command Command, boxes []world.Box) error {
	reach, err := a.getReach(command)
	if err != nil {
		return err
	}
	for _, box := range boxes {
		if err := reach.checkBox(box); err != nil {
			return err
		}
		if err := a.step.rules.CheckBox(command.Principal(), classrules.Copy, box); err != nil {
			return err
		}
	}
	return nil
}

func (a *authorizer) authorizeInspect(command Command, points []world.ProbePoint) error {
	reach, err := a.getReach(command)
	if err != nil {
		return err
	}
	for _, point := range points {
		if err := reach.checkPosition(point.Pos); err != nil {
			return err
		}
	}
	return a.step.rules.CheckProbePoints(command.Principal(), points)
}

// getReach returns the range of the avatar of command's author, which may be on another node.
func (a *authorizer) getReach(command Command) (reachSphere, error) {
	if command.Scene != nil {
		return reachSphere{command.Scene.Self.Eye()}, nil
	}
	entity, found := a.players.Find(command.Player)
	if !found {
		return reachSphere{}, errNoAvatar
	}
	return reachSphere{a.players.Body.Get(entity).Eye()}, nil
}

// checkOwnership refuses a speed change to a construct that player has not built, in a world without plots.
func (a *authorizer) checkOwnership(player world.PlayerID, batch *world.Batch) error {
	if a.config.Plots.Exists() {
		return nil
	}
	for _, change := range batch.SpeedChanges {
		a.simulator.flushEdits()
		if a.simulator.isPartLocked(change.Pos) {
			return errRetryNextStep
		}
		builder, found := a.simulator.Builder(change.Pos)
		if found && builder != player {
			return errNotBuilder
		}
	}
	return nil
}

// checkFloorIntact refuses a batch that puts any block but the floor at y = 0.
func checkFloorIntact(batch *world.Batch) error {
	for _, patch := range batch.Patches {
		for _, edit := range patch.Edits {
			if patch.Chunk.Y > 0 || edit.Cell >= world.LayerCells {
				break
			}
			if batch.Palette[edit.Block].Kind != world.Floor {
				return fmt.Errorf("%v is the floor of the world, which cannot be changed: build at y = 1 or above",
					patch.Chunk.At(edit.Cell))
			}
		}
	}
	return nil
}
