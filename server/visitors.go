package server

import (
	"cmp"
	"context"
	"net/http"

	"gatecraft/engine"
	"gatecraft/server/avatarsync"
	"gatecraft/server/console"
	"gatecraft/server/metrics"
	"gatecraft/server/presence"
	"gatecraft/server/presencekey"
	"gatecraft/server/replication"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Visitors connects a server to the avatars that have no session on it: those of other nodes, and those of programs
// that use the presence API.
type Visitors struct {
	// Key holds the settings of the presence API.
	Key *presencekey.Manager

	avatars *avatarsync.Synchronizer
	api     *presence.API
	world   *worlddir.World
	// getRules returns the rules of the last tick, or nil before the first.
	getRules func() *classrules.Rules
}

func newVisitors(
	config Config, opened *worlddir.World, replicator *replication.Replicator, m *metrics.Metrics,
	getRules func() *classrules.Rules,
) (*Visitors, error) {
	var link avatarsync.Link
	if config.Link != nil {
		link = config.Link
	}
	avatars, err := avatarsync.New(replicator, link, m.Registerer())
	if err != nil {
		return nil, err
	}
	v := &Visitors{avatars: avatars, world: opened, getRules: getRules}
	spawn, _ := opened.Generator.Spawn()
	v.api = presence.New(presence.World{
		Avatars: avatars,
		Spawn:   spawn,
		Rules:   func() *classrules.Rules { return cmp.Or(getRules(), &classrules.Rules{}) },
		Column:  v.readColumn,
	})
	v.Key = presencekey.New(opened.Store, config.World, v.api)
	return v, nil
}

func (v *Visitors) addRoutes(mux *http.ServeMux) {
	mux.Handle("GET "+presence.Path, console.RequireSecureTransport(v.api))
	mux.Handle("GET "+presence.ExamplePath, console.RequireSecureTransport(http.HandlerFunc(presence.ServeExample)))
}

// Within implements [Server.Within].
func (v *Visitors) Within(ctx context.Context, box world.Box) ([]avatarsync.AvatarInfo, error) {
	return v.avatars.Within(ctx, box)
}

// forwardChat passes a line from player to the programs whose avatars are near, if the presence settings allow it.
func (v *Visitors) forwardChat(player world.PlayerID, text string) {
	if v.api.Access().Shared {
		v.avatars.SendChat(avatarsync.ChatMessage{From: player, Text: text})
	}
}

// readColumn returns the column at pos as a visitor sees it. The presence API reports the heights of the avatars that
// stand on it, which must not reveal a private plot.
func (v *Visitors) readColumn(pos world.ColumnPos) (*world.Column, error) {
	column, err := v.world.ReadColumn(pos)
	if err != nil {
		return nil, err
	}
	rules := v.getRules()
	visitor := classrules.Principal{Role: classrules.Visitor}
	if rules != nil && rules.GetVisibilityAt(visitor, pos.Chunk(0).Origin()) != classrules.TerrainOnly {
		return column, nil
	}
	return cmp.Or(v.world.GetBareTerrain(pos, column), column), nil
}

// TakeRemoteAvatarUpdates returns the changes to other nodes' players since the previous call.
// Only the tick goroutine may call it.
func (v *Visitors) TakeRemoteAvatarUpdates() []engine.RemoteAvatarUpdate {
	return v.avatars.TakeEngineUpdates()
}
