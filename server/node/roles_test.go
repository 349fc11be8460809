package node_test

import (
	"testing"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestFollowerRelaysEditsAndTakesOver(t *testing.T) {
	t.Parallel()
	f := startCluster(t)
	if !f.owner.HoldsLease() || f.follower.HoldsLease() || f.follower.Server().Authority != nil {
		t.Fatal("expected only the first node to hold the lease and have an authority")
	}
	ownerPlayer, followerPlayer := f.joinPlayers()
	position := followerPlayer.Body().Feet.Block().Add(world.Pos{X: 3})
	f.waitUntil("terrain", func() bool { return followerPlayer.Loaded(position) })
	f.must(followerPlayer.Place(position, world.Block{Kind: world.Lamp}).Wait(f.ctx))
	f.waitUntil("the lamp on the owner", func() bool { return ownerPlayer.Block(position).Kind == world.Lamp })

	f.must(f.owner.Close())
	f.waitUntil("the takeover", func() bool { return f.follower.Server().Authority != nil })
	f.must(ownerPlayer.Place(position, world.Block{}).Wait(f.ctx))
	f.waitUntil("the removal of the lamp", func() bool { return followerPlayer.Block(position).Kind == world.Air })
}

func TestFollowerTracksFrozenFlag(t *testing.T) {
	t.Parallel()
	f := startCluster(t)
	teacher := classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}
	for _, action := range []classrules.Action{classrules.Freeze, classrules.Unfreeze} {
		_, err := f.owner.Server().Do(f.ctx, teacher, classrules.Command{Action: action})
		f.must(err)
		f.waitUntil("the follower's rules after "+string(action), func() bool {
			rules := f.follower.GetTickRules()
			return rules != nil && rules.Frozen == (action == classrules.Freeze)
		})
	}
}
