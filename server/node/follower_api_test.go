package node_test

import (
	"errors"
	"io"
	"testing"

	"gatecraft/server"
	"gatecraft/server/presence"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestFollowerReturnsErrNotOwner(t *testing.T) {
	t.Parallel()
	f := startCluster(t)
	follower := f.follower.Server()
	teacher := classrules.Principal{Player: world.SystemPlayerID, Role: classrules.Teacher}
	errorByMethod := map[string]error{
		"ExportPerson": follower.ExportPerson(f.ctx, io.Discard, 1),
		"SetPresence":  follower.SetPresence(f.ctx, func(*presence.Settings) {}),
	}
	_, errorByMethod["Do"] = follower.Do(f.ctx, teacher, classrules.Command{Action: classrules.Freeze})
	_, errorByMethod["ListOnline"] = follower.ListOnline(f.ctx)
	_, errorByMethod["ListLoads"] = follower.ListLoads(f.ctx)
	_, errorByMethod["ReloadLabs"] = follower.ReloadLabs(f.ctx)
	for method, err := range errorByMethod {
		if !errors.Is(err, server.ErrNotOwner) {
			t.Errorf("%s returned %v, expected ErrNotOwner", method, err)
		}
	}
	if follower.Class() != nil || follower.History() != nil || follower.Labs() != nil || follower.LabFiles() != nil {
		t.Error("expected a follower to have no class, history or labs")
	}
}

func TestFollowerReportsOwnHealth(t *testing.T) {
	t.Parallel()
	health := startCluster(t).follower.Server().Health()
	if health.Disk != nil || health.Memory == 0 || health.MaxPlayers != server.DefaultMaxPlayers {
		t.Errorf("health = %+v, expected no disk error, some memory and the node's own capacity", health)
	}
}
