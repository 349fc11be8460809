package avatarsync

import (
	"cmp"
	"maps"
	"slices"

	"gatecraft/ecs"
	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
)

// engineUpdates has the latest change to each remote player that the engine has not received yet. It omits visitors,
// which obstruct no block.
type engineUpdates struct {
	byPlayer map[world.PlayerID]engine.RemoteAvatarUpdate
}

func (u *engineUpdates) setMotion(id world.PlayerID, motion protocol.Motion) {
	linear := ecs.LinearMotion{Tick: motion.Tick, Feet: motion.Feet, Velocity: motion.Velocity, Look: motion.Look}
	u.addUpdate(engine.RemoteAvatarUpdate{Player: id, Motion: linear})
}

func (u *engineUpdates) removeAvatar(id world.PlayerID) {
	u.addUpdate(engine.RemoteAvatarUpdate{Player: id, Removed: true})
}

func (u *engineUpdates) addUpdate(update engine.RemoteAvatarUpdate) {
	if update.Player >= replication.FirstVisitor {
		return
	}
	if u.byPlayer == nil {
		u.byPlayer = map[world.PlayerID]engine.RemoteAvatarUpdate{}
	}
	u.byPlayer[update.Player] = update
}

// TakeEngineUpdates returns the [engine.Inputs.RemoteAvatarUpdates] of the next step, in order of player ID.
// It applies the other nodes' messages in place of the next [Synchronizer.Step], so that the engine knows every motion
// that clients are sent. Call it at most once before each Step, on the same goroutine.
func (c *Synchronizer) TakeEngineUpdates() []engine.RemoteAvatarUpdate {
	c.receiveMessages(c.tick + 1)
	updates := slices.SortedFunc(maps.Values(c.remote.engineUpdates.byPlayer), func(a, b engine.RemoteAvatarUpdate) int {
		return cmp.Compare(a.Player, b.Player)
	})
	clear(c.remote.engineUpdates.byPlayer)
	return updates
}
