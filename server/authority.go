package server

import (
	"context"
	"maps"
	"net/http"

	"gatecraft/net/protocol"
	"gatecraft/server/admin"
	"gatecraft/server/admin/export"
	"gatecraft/server/admin/livehistory"
	"gatecraft/server/admin/notify"
	"gatecraft/server/admin/teleport"
	"gatecraft/server/backup"
	"gatecraft/server/classroom"
	"gatecraft/server/console"
	"gatecraft/server/grading"
	"gatecraft/server/grading/catalog"
	"gatecraft/server/history"
	"gatecraft/server/login"
	"gatecraft/server/session"
	"gatecraft/server/worlddir"
	"gatecraft/world"
)

// Authority is the services that decide for a whole world: login, the class, grading, history and the console.
// A single server and a cluster's owner have one, and a follower has none.
type Authority struct {
	components *Components
	class      *classroom.Class
	history    *history.History
	login      *login.Service
	grading    *grading.Service
	commands   *admin.Executor
	exporter   export.Exporter
	monitor    monitor
	// scrubber is set by start, before any command runs.
	scrubber *backup.Scrubber
}

// OpenAuthority reads the class from the world of c, and connects the services to c. It writes nothing.
func OpenAuthority(
	ctx context.Context, c *Components, labs *catalog.Catalog, placement login.Placement, hooks login.Hooks,
) (*Authority, error) {
	file := c.World.Store
	class, err := classroom.Open(ctx, file, c.World.Generator.Plots())
	if err != nil {
		return nil, err
	}
	notifier := notify.New(class)
	planner := teleport.NewPlanner(class, c.World.Generator)
	a := &Authority{
		components: c,
		class:      class,
		history:    livehistory.New(file, c.World.Generator, c.Loop),
		monitor:    monitor{components: c, getCapacity: placement.GetCapacity},
	}
	a.grading = grading.New(c.lifetime, grading.Config{
		Labs:              grading.NewLabs(labs, class, file),
		Loop:              c.Loop,
		ReadChunk:         c.World.ReadChunk,
		Authorship:        a.history,
		Sessions:          c.Sessions,
		NotifyLabsChanged: notifier.NotifyLabsChanged,
		WorkerCount:       c.Config.Workers,
		Log:               c.Config.Log,
	})
	a.commands = admin.New(c.lifetime, admin.Config{
		Class:          class,
		Store:          file,
		History:        a.history,
		Sessions:       c.Sessions,
		Labs:           a.grading,
		PublishChanges: notifier.PublishChanges,
		Planner:        planner,
		ListOnline:     a.monitor.ListOnline,
		Teleport:       c.Loop.Teleport,
		Directory:      c.Config.World,
		ScrubCopies:    func(ctx context.Context) (bool, error) { return a.scrubber.ScrubCopies(ctx) },
		WorkerCount:    c.Config.Workers,
		Log:            c.Config.Log,
	})
	a.exporter = export.Exporter{
		Class:       class,
		Store:       file,
		History:     a.history,
		GetCourse:   a.grading.Course,
		ReadRegions: c.Loop.ReadRegions,
		ReadChunk:   c.World.ReadChunk,
	}
	a.login = login.New(login.Config{
		Store:         file,
		Class:         class,
		Sessions:      c.Sessions,
		Placement:     placement,
		Runner:        c.NewRunner(hooks),
		Dispatcher:    a.newDispatcher(),
		IsPrivate:     c.Config.Private,
		LogicInterval: c.Config.getActiveLogicInterval(),
		GetHomeBody:   func(player world.PlayerID) world.Body { return planner.PlanHome(player).ToBody() },
		Subscribe:     notifier.Subscribe,
		OnAttach:      a.grading.PlaceCurrentLab,
	})
	return a, nil
}

// newDispatcher returns the handlers of all verbs and of chat.
func (a *Authority) newDispatcher() session.Dispatcher {
	c := a.components
	handlers := session.NewWorldHandlers(c.World.ReadChunk, c.Loop.RunInBackground)
	maps.Copy(handlers, a.grading.Handlers())
	handlers[protocol.ClassCommand] = a.commands.HandleRequest
	chat := session.ChatRoom{Sessions: c.Sessions, GetStatus: a.class.GetStatus, OnBroadcast: c.Visitors.forwardChat}
	return session.Dispatcher{Handlers: handlers, HandleChat: chat.HandleChat}
}

// migrateStoredData brings what an earlier release has stored up to date. It logs its failures.
func (a *Authority) migrateStoredData(ctx context.Context) {
	c := a.components
	a.grading.RegradeUnpinned(ctx, c.Config.Workers, c.Config.Log)
	if err := worlddir.RecordLegacyRevocations(c.lifetime, c.World.Store, c.Config.World); err != nil {
		c.Config.Log.Error("the deletions of an earlier release could not be listed", "reason", err)
	}
}

// startServices starts the background work of the services in group.
func (a *Authority) startServices(group *taskGroup, scrubber *backup.Scrubber) {
	a.scrubber = scrubber
	group.Go(func() {
		a.commands.FinishDeletions()
		livehistory.RunIndexer(a.components.lifetime, a.history)
	})
	group.Go(func() { a.commands.ExpireOutcomes(group.ctx) })
}

// Serve authenticates the new session s, and handles its requests until it ends or ctx ends.
func (a *Authority) Serve(ctx context.Context, s *session.Session) { a.login.Serve(ctx, s) }

// NewConsole returns the handler of a console whose login tickets are signed with secret.
func (a *Authority) NewConsole(secret string) http.Handler {
	c := a.components
	services := console.Services{
		Class:       a.class,
		Commands:    a.commands,
		History:     a.history,
		Exporter:    a.exporter,
		PresenceKey: c.Visitors.Key,
		Monitor:     a.monitor,
		Labs:        a.grading,
		Backups:     c.Backups,
	}
	return console.New(services, console.Config{
		World:       c.Config.World,
		Secret:      secret,
		Invite:      c.Links.Invite,
		TeacherCode: c.Links.Teacher.Code,
		Stopped:     c.lifetime.Done(),
	})
}
