package console_test

import (
	"fmt"
	"path/filepath"
	"slices"
	"testing"

	"gatecraft/server"
	"gatecraft/world"
)

func TestPersonPagePairsAndUnpairsWithoutPlots(t *testing.T) {
	f := startServerWith(
		t,
		server.Config{World: filepath.Join(t.TempDir(), "class-a"), HTTP: "127.0.0.1:0", Terrain: "flat"},
	)
	cards := f.enroll("Ada", "Bo")
	ada := cards[0].Player
	player := cards[1].Player
	browser := f.startBrowser()
	browser.openPage(fmt.Sprintf("person?id=%d", ada))
	browser.waitForText(".settings", "Work with")
	browser.checkPage("unpaired")

	browser.setValue("#partner", fmt.Sprint(player))
	browser.click("button[value=pair]")
	browser.waitForText(".settings", "With Bo")
	browser.checkPage("paired")
	if partners := f.Class().ListPartners(player); !slices.Equal(partners, []world.PlayerID{ada}) {
		t.Errorf("Bo has the partners %v, expected only %d", partners, ada)
	}

	browser.click("button[value=unpair]")
	browser.waitForText(".settings", "Work with")
	if partners := f.Class().ListPartners(player); len(partners) != 0 {
		t.Errorf("Bo has the partners %v, expected none", partners)
	}
}
