package engine

import (
	"cmp"

	"gatecraft/ecs"
	"gatecraft/engine/movement"
	"gatecraft/world"
)

// teleportHandler executes [Teleport].
type teleportHandler struct {
	world *ecs.World
	step  *stepContext
	views *viewTracker
}

func newTeleportHandler(w *ecs.World) *teleportHandler {
	return &teleportHandler{world: w, step: ecs.GetResource[stepContext](w), views: ecs.GetResource[viewTracker](w)}
}

// executeTeleport moves a local avatar. If isRemote is set, the player need not have one.
func (h *teleportHandler) executeTeleport(teleport Teleport, isRemote bool) (Result, error) {
	box := world.Body{Feet: teleport.Feet}.Box()
	// The head may be above the top of the world.
	farCorner := world.Pos{X: box.Max.X, Z: box.Max.Z}
	if err := cmp.Or(teleport.Feet.Block().Check(), box.Min.Check(), farCorner.Check()); err != nil {
		return nil, err
	}
	entity, found := h.world.Players.Find(teleport.Player)
	if found {
		h.moveAvatar(entity, teleport)
	} else if !isRemote {
		return nil, errNoAvatar
	}
	return TeleportResult{}, nil
}

func (h *teleportHandler) moveAvatar(entity ecs.Entity, teleport Teleport) {
	players := h.world.Players
	feet := teleport.Feet
	if teleport.AvoidSolids {
		blocks := getVisibleBlocks(h.world, h.step.rules, players.Player.Get(entity).Principal)
		for isSolid(blocks, feet.Block()) || isSolid(blocks, feet.Block().Step(world.Up)) {
			feet.Y += world.Unit
		}
	}
	previous := players.Body.Get(entity).Body
	body := world.Body{
		Feet:          feet,
		Look:          *cmp.Or(teleport.Look, &previous.Look),
		Flying:        previous.Flying,
		TeleportCount: previous.TeleportCount + 1,
	}
	players.Body.Set(entity, ecs.Body{Body: body})
	h.views.recenterView(entity)
	avatar := Avatar{Player: teleport.Player, Body: body}
	h.step.changes.Avatars = append(h.step.changes.Avatars, avatar)
}

// isSolid reports false for a position that is out of bounds or not loaded.
func isSolid(blocks movement.Blocks, pos world.Pos) bool {
	if !pos.InBounds() {
		return false
	}
	chunk := blocks.Chunk(pos.Chunk())
	return chunk != nil && chunk.Kind(pos.Cell()).Spec().Solid
}
