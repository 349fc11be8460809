package engine

import "gatecraft/ecs"

// remotePlayerSystem applies [Inputs.RemoteAvatarUpdates] to the [ecs.RemotePlayer] entities.
type remotePlayerSystem struct {
	players *ecs.PlayerStore
	step    *stepContext
}

func newRemotePlayerSystem(w *ecs.World) *remotePlayerSystem {
	return &remotePlayerSystem{players: w.Players, step: ecs.GetResource[stepContext](w)}
}

// Update implements [ecs.System].
func (s *remotePlayerSystem) Update() {
	for _, update := range s.step.inputs.RemoteAvatarUpdates {
		if update.Removed {
			s.players.RemoveRemote(update.Player)
		} else {
			s.players.SetRemote(update.Player, update.Motion)
		}
	}
}
