package server_test

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/net/protocol"
	"gatecraft/server"
	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// chipStateConversions pairs each legacy chip state in the goldens with the form in which a chip that has ticked now
// writes the same levels and words.
var chipStateConversions = strings.NewReplacer(
	// The clock is on and the count is 3: 01 07, and 03 07.
	"state=AQc=", "state=Awc=",
	// The clock is on and the ripple count is 1: 02 43 with the gates, and 01 03 without them.
	"state=AkM=", "state=AQM=",
	// The pins are 0xc87 and the words are 07 64 c8 21, which move from the bits to a page.
	"state=AYd8QIYcAg==", "state=AAMDhwwBAQAEB2TIIQ==",
	// The pins are 0xc8b and the words are 07 65 c9 22.
	"state=AYt8UJYsAg==", "state=AAMDiwwBAQAEB2XJIg==",
)

// convertGolden returns golden with Unix line endings, and with its chip states in their present forms.
func convertGolden(golden []byte) string {
	return chipStateConversions.Replace(strings.ReplaceAll(string(golden), "\r", ""))
}

// Each directory holds a world as a release saved it, with a checkpoint and later edits
// in its log, and what it then had around the spawn point. They must never be made anew.
func TestReleasedFormatsLoadCompletely(t *testing.T) {
	t.Parallel()
	directories, err := filepath.Glob("testdata/format-*")
	if err != nil || len(directories) == 0 {
		t.Fatal("there are no stored worlds", err)
	}
	for _, directory := range directories {
		r := &fixture{TB: t, ctx: t.Context(), config: server.Config{World: t.TempDir(), Listen: "127.0.0.1:0"}}
		r.must(os.CopyFS(r.config.World, os.DirFS(directory)))
		expected, err := os.ReadFile(filepath.Join(directory, "spawn.blueprint"))
		r.must(err)
		box := world.Box{Min: world.Pos{X: -20, Y: 72, Z: -20}, Max: world.Pos{X: 20, Y: 95, Z: 20}}
		var actual strings.Builder
		r.must(blueprint.Write(&actual, r.exportSaved(box), box))
		if actual.String() != convertGolden(expected) {
			t.Errorf("%s opens with other blocks or signals than it was saved with", directory)
		}

		r.startServer()
		_, err = client.Join(r.ctx, client.Options{Link: r.Invite(), Name: "bot-ohy3zg-1"})
		if !errors.As(err, new(*protocol.CloseError)) {
			t.Errorf("%s has forgotten its player: %v", directory, err)
		}
	}
}
