package notify_test

import (
	"slices"
	"testing"

	"gatecraft/net/protocol"
	"gatecraft/server/admin/notify"
	"gatecraft/server/session"
	"gatecraft/server/session/sessiontest"
	"gatecraft/server/worlddir/worldtest"
)

func requireMessage[M protocol.Message](t *testing.T, client *sessiontest.Client) M {
	t.Helper()
	message := client.ReadMessage()
	typed, ok := message.(M)
	if !ok {
		t.Fatalf("message = %#v, expected a %T", message, typed)
	}
	return typed
}

func TestNotifierSendsOnlyDifferences(t *testing.T) {
	t.Parallel()
	c := worldtest.OpenClassroom(t, "Ada", "Ben")
	notifier := notify.New(c.Class)
	ada := sessiontest.Connect(t, session.NewRegistry(1), c.GetAuthor("Ada"), "Ada", nil)
	defer notifier.Subscribe(ada.Session)()
	if plots := requireMessage[*protocol.Plots](t, ada).Plots; len(plots) != 2 {
		t.Errorf("a new subscriber got %d plots, expected 2", len(plots))
	}
	requireMessage[*protocol.PlayerStatus](t, ada)

	notifier.PublishChanges() // Nothing has changed, so the next message is that of the shared plot.
	worldtest.RequireNoError(t, c.Class.Share(c.Players["Ben"], c.Players["Ada"]))
	notifier.PublishChanges()
	plots := requireMessage[*protocol.Plots](t, ada).Plots
	if len(plots) != 1 || !slices.Contains(plots[0].Guests, c.Players["Ada"]) {
		t.Errorf("plots = %+v, expected only Ben's", plots)
	}

	notifier.NotifyLabsChanged(ada.Session)
	worldtest.RequireNoError(t, c.Class.Mute(c.Players["Ada"], true))
	notifier.PublishChanges()
	for _, expectedMuted := range []bool{false, true} {
		status := requireMessage[*protocol.PlayerStatus](t, ada)
		if status.LabRevision != 1 || status.Muted != expectedMuted {
			t.Errorf("status = %+v, expected lab revision 1 and Muted = %v", status, expectedMuted)
		}
	}
}
