package server

import (
	"context"
	"net/http"
	"sync"

	"gatecraft/engine"
	"gatecraft/net/transport"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/login"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/server/tick"
	"gatecraft/server/worlddir"
)

// standalone is the [Role] of a server that is in no cluster.
type standalone struct {
	tick.Primary
	login.SingleServer
	config    Config
	labs      *catalog.Catalog
	authority *Authority
}

func (r *standalone) OpenWorld(
	ctx context.Context, newSettings func() (store.Settings, error), config engine.Config,
) (*worlddir.World, error) {
	opened, err := worlddir.Open(ctx, r.config.GetWorldOptions(), newSettings, config)
	if err == nil && opened.IsNew {
		r.config.Log.Info("created a new world", "folder", r.config.World)
	}
	return opened, err
}

func (r *standalone) Prepare(ctx context.Context, components *Components) (_ *Authority, err error) {
	r.authority, err = OpenAuthority(ctx, components, r.labs, r.SingleServer, r.SingleServer)
	if err != nil {
		return nil, err
	}
	file := components.World.Store
	r.Primary = tick.NewPrimary(file, r.authority.Class())
	if file.Position() != (store.Position{}) {
		r.config.Log.Warn("this folder was a cluster's node, and is now served alone: it cannot join that cluster again")
	}
	return r.authority, file.StartWriting(ctx)
}

func (*standalone) Start(context.Context, *sync.WaitGroup) {}

func (*standalone) CloseWorld(opened *worlddir.World) error { return opened.Store.Close() }

func (r *standalone) HandleConnection(ctx context.Context, conn transport.Conn) {
	r.authority.Serve(ctx, session.New(conn))
}

func (r *standalone) NewConsole(secret string) http.Handler { return r.authority.NewConsole(secret) }

func (*standalone) HasSuccessor() bool { return false }
