package presencekey_test

import (
	"os"
	"path/filepath"
	"testing"

	"gatecraft/server/presence"
	"gatecraft/server/presencekey"
	"gatecraft/server/worlddir/worldtest"
)

// recordingGate keeps the access in force, and counts its changes. Each change disconnects all programs.
type recordingGate struct {
	access      presence.Access
	changeCount int
}

func (g *recordingGate) Access() presence.Access { return g.access }

func (g *recordingGate) SetAccess(access presence.Access) {
	g.access = access
	g.changeCount++
}

func TestManagerFollowsStoredSettings(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t)
	keyPath := filepath.Join(c.Directory, presence.KeyFile)
	gate := &recordingGate{}
	manager := presencekey.New(c.Store, c.Directory, gate)
	for range 2 {
		worldtest.RequireNoError(t, manager.Reload(t.Context()))
	}
	firstKey := manager.GetAccess().Key
	if text, _ := os.ReadFile(keyPath); firstKey == "" || string(text) != firstKey+"\n" || gate.changeCount != 1 {
		t.Fatalf("key = %q, file = %q, changes = %d, expected one key", firstKey, text, gate.changeCount)
	}

	worldtest.RequireNoError(t, presencekey.Rotate(t.Context(), c.Store))
	worldtest.RequireNoError(t, c.Store.Sync(t.Context()))
	worldtest.RequireNoError(t, manager.Reload(t.Context()))
	if key := manager.GetAccess().Key; key == firstKey || key == "" {
		t.Errorf("key after a rotation = %q, expected a new one", key)
	}

	worldtest.RequireNoError(t, manager.Update(t.Context(), func(s *presence.Settings) { s.Withdrawn = true }))
	if _, err := os.Stat(keyPath); err == nil || manager.GetAccess().Key != "" {
		t.Error("the withdrawn key is still in force or in its file")
	}
	restarted := presencekey.New(c.Store, c.Directory, &recordingGate{})
	worldtest.RequireNoError(t, restarted.Reload(t.Context()))
	if key := restarted.GetAccess().Key; key != "" {
		t.Errorf("key after a restart = %q, expected none", key)
	}
}
