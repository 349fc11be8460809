package node

import (
	"context"
	"net/http"
	"sync"
	"time"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/net/protocol"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/classroom"
	"gatecraft/server/store"
	"gatecraft/server/worlddir"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// settingsPollInterval is the time between two reads of the presence key and the chat setting from the mirror's file.
const settingsPollInterval = time.Second

// follower is the role of a node that does not hold the lease. Its blocks come from the mirror and its signals from
// the feed, and it relays its clients' requests to the owner.
type follower struct {
	*roleBase
	followerStorage
	mirror    *mirror
	inbox     followerInbox
	feed      *feedClient
	snapshots *snapshotPublisher
	// relays is set by Prepare.
	relays relayService

	// Only the tick goroutine uses these. received is the input of the current tick.
	received      ownerState
	isDiskFailing bool
}

func newFollower(m *membership, replica *mirror) *follower {
	feed := newFeedClient()
	rules := &classrules.Rules{Grid: replica.world.Generator.Plots(), Plots: replica.plots}
	return &follower{
		roleBase:        newRoleBase(m),
		followerStorage: followerStorage{feed: feed},
		mirror:          replica,
		inbox:           followerInbox{state: ownerState{lastBatch: replica.lastBatch, rules: rules}},
		feed:            feed,
		snapshots:       newSnapshotPublisher(replica.lastBatch),
	}
}

func (*follower) isOwner() bool { return false }

// checkDisk returns nil, since a follower whose disk fails redirects its clients and keeps its role.
func (*follower) checkDisk() error { return nil }

func (f *follower) canServe() bool { return f.findFault() == nil }

// findFault returns why the follower's clients would see no edits, or nil.
func (f *follower) findFault() *protocol.CloseError {
	switch {
	case f.mirror.world.Store.WriteError() != nil:
		return errDiskFailing
	case f.components.CheckTick() != nil:
		return errMoved
	default:
		return nil
	}
}

// CheckAvailable also redirects clients while the follower has a fault.
func (f *follower) CheckAvailable() *protocol.CloseError {
	if redirect := f.roleBase.CheckAvailable(); redirect != nil {
		return redirect
	}
	if fault := f.findFault(); fault != nil {
		return f.membership.redirectToPeer(fault)
	}
	return nil
}

// OpenWorld returns the mirror's world with an engine that has no circuits.
func (f *follower) OpenWorld(
	_ context.Context, _ func() (store.Settings, error), config engine.Config,
) (_ *worlddir.World, err error) {
	opened := f.mirror.world
	opened.Engine, err = engine.Open(config, engine.RecoveryState{Versions: f.mirror.versions})
	return &opened, err
}

// CloseWorld leaves the mirror's file open for the node's next term.
func (*follower) CloseWorld(*worlddir.World) error { return nil }

func (f *follower) Prepare(ctx context.Context, components *server.Components) (*server.Authority, error) {
	f.components = components
	f.relays = relayService{
		membership: f.membership,
		sessions:   components.Sessions,
		loop:       components.Loop,
		runner:     components.NewRunner(f),
		snapshots:  f.snapshots,
	}
	return nil, f.reloadSettings(ctx)
}

func (f *follower) Start(ctx context.Context, group *sync.WaitGroup) {
	f.startCommonServices(ctx, group, false, f.CheckAvailable)
	group.Go(func() {
		err := f.mirror.follow(ctx, f.inbox.addMirrorUpdate)
		if ctx.Err() == nil {
			f.endTerm(err)
		}
	})
	group.Go(func() {
		for {
			pipe, err := f.membership.dialOwner(ctx, feedService)
			if err != nil {
				return
			}
			f.feed.run(ctx, pipe, f.inbox.addSignals)
		}
	})
	group.Go(func() { f.pollSettings(ctx) })
}

// pollSettings calls reloadSettings at intervals until ctx ends, and logs the first of each series of failures.
func (f *follower) pollSettings(ctx context.Context) {
	wasFailing := false
	for syncutil.Sleep(ctx, settingsPollInterval) {
		err := f.reloadSettings(ctx)
		if err != nil && !wasFailing && ctx.Err() == nil {
			f.components.Config.Log.Warn("cannot follow the presence key", "error", err)
		}
		wasFailing = err != nil
	}
}

// reloadSettings reads the settings that the presence API depends on from the mirror's file.
func (f *follower) reloadSettings(ctx context.Context) error {
	isChatOff, err := classroom.LoadChatOff(ctx, f.mirror.world.Store)
	if err != nil {
		return err
	}
	f.inbox.setChatOff(isChatOff)
	return f.components.Visitors.Key.Reload(ctx)
}

func (f *follower) HandleConnection(ctx context.Context, conn transport.Conn) {
	f.relays.serve(ctx, f.newSession(conn))
}

func (f *follower) NewConsole(secret string) http.Handler {
	return newConsoleProxy(f.membership, secret)
}

// BeforeStep adds the owner's edits and rules and the avatars of other nodes, and cancels the logic ticks.
func (f *follower) BeforeStep(inputs *engine.Inputs) {
	f.received = f.inbox.takeState()
	inputs.ReplicatedBatches = f.received.batches
	inputs.Rules = f.received.rules
	inputs.RemoteAvatarUpdates = f.components.Visitors.TakeRemoteAvatarUpdates()
	inputs.LogicTicks = 0
	inputs.LogicBudget = 0
	f.reportDiskState()
}

// AfterStep adds the owner's signals to changes.
func (f *follower) AfterStep(changes *engine.Changes) {
	changes.Signals = append(changes.Signals, f.received.signals...)
}

// AfterReplication publishes the result of the tick to the relays and the owner.
func (f *follower) AfterReplication(changes *engine.Changes) {
	f.snapshots.publishSnapshot(f.received.lastBatch, f.components.World.Engine.Bodies())
	f.feed.reportChanges(changes)
}

// GetAccount returns player. No construct runs on a follower, so none is ever slowed.
func (*follower) GetAccount(player world.PlayerID) world.PlayerID { return player }

// reportDiskState updates the log and the metrics when writes to the mirror's file start or stop failing.
func (f *follower) reportDiskState() {
	err := f.mirror.world.Store.WriteError()
	if (err != nil) == f.isDiskFailing {
		return
	}
	f.isDiskFailing = err != nil
	f.components.Metrics.SetDiskFailing(f.isDiskFailing)
	if f.isDiskFailing {
		f.components.Config.Log.Error("this node's copy of the world is falling behind", "reason", err)
	} else {
		f.components.Config.Log.Info("the disk has caught up, and edits are accepted again")
	}
}
