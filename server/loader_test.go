package server_test

import (
	"database/sql"
	"path/filepath"
	"strings"
	"testing"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/server/store"
	"gatecraft/world"
)

func TestUnreadableColumnIsRetriedAndBlocksNoRequest(t *testing.T) {
	t.Parallel()
	f := start(t, server.Config{})
	stone := world.Block{Kind: world.Stone}
	stored := world.Pos{X: 20, Y: 70}
	generated := world.Pos{X: -20, Y: 70}
	f.must(f.joinAsTool().Place(stored, stone).Wait(f.ctx))
	f.must(f.Close())
	f.startServer()
	db, err := sql.Open("sqlite", filepath.Join(f.config.World, store.FileName)+"?_pragma=busy_timeout(60000)")
	f.must(err)
	defer func() { f.must(db.Close()) }()
	_, err = db.ExecContext(f.ctx, "ALTER TABLE chunks RENAME TO unreadable")
	f.must(err)

	player := f.joinWith(client.Options{Link: f.Invite(), Name: "player", Radius: 3})
	err = player.Place(stored.Step(world.Up), stone).Wait(f.ctx)
	if err == nil || !strings.Contains(err.Error(), "cannot read the blocks") {
		t.Fatalf("edit in the unreadable column: error = %v, expected a refusal", err)
	}
	f.must(player.Place(generated, stone).Wait(f.ctx))

	_, err = db.ExecContext(f.ctx, "ALTER TABLE unreadable RENAME TO chunks")
	f.must(err)
	f.waitUntil(player, "the stored block", func() bool { return player.Block(stored).Kind == world.Stone })
	f.must(player.Place(stored.Step(world.Up), stone).Wait(f.ctx))
}
