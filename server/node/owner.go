package node

import (
	"context"
	"fmt"
	"net/http"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/engine"
	"gatecraft/internal/syncutil"
	"gatecraft/net/transport"
	"gatecraft/server"
	"gatecraft/server/cluster"
	"gatecraft/server/httpserver"
	"gatecraft/server/session"
	"gatecraft/server/store"
	"gatecraft/server/tick"
	"gatecraft/server/tunnel"
	"gatecraft/server/worlddir"
)

// journalRetention is the minimum time for which the journal keeps an entry, and half the maximum.
const journalRetention = time.Minute

// owner is the role of the node that holds the lease. The players of other nodes have sessions here, but no avatars.
type owner struct {
	*roleBase
	tick.Primary
	appendEntry store.Journal

	// Prepare sets these.
	authority *server.Authority
	placement *placement
	feeds     *feedPublisher

	// lastSavedBatch is the number of the last edit that is durable.
	lastSavedBatch atomic.Uint64
	lastPublished  atomic.Pointer[publishedEntry]
}

// publishedEntry is an entry that the journal has, and that the owner must then write to its file.
type publishedEntry struct {
	seq         uint64
	publishedAt time.Time
}

// remoteAvatar is the [session.RemoteAvatar] of a player whom a follower relays.
type remoteAvatar struct {
	*tunnel.Conn
	node cluster.NodeID
}

// getAvatarNode returns the node to which the client of s is connected. self is this node.
func getAvatarNode(s *session.Session, self cluster.NodeID) cluster.NodeID {
	if avatar, isRemote := s.Remote.(remoteAvatar); isRemote {
		return avatar.node
	}
	return self
}

func newOwner(m *membership, appendEntry store.Journal) *owner {
	return &owner{roleBase: newRoleBase(m), appendEntry: appendEntry}
}

func (*owner) isOwner() bool  { return true }
func (*owner) canServe() bool { return true }

// OpenWorld reopens the file that the node has verified as a mirror.
func (o *owner) OpenWorld(
	ctx context.Context, _ func() (store.Settings, error), config engine.Config,
) (*worlddir.World, error) {
	return worlddir.Reopen(ctx, o.membership.config.GetWorldOptions(), config)
}

func (*owner) CloseWorld(opened *worlddir.World) error { return opened.Store.Close() }

// Prepare has the store write each transaction to the journal before the file.
func (o *owner) Prepare(ctx context.Context, components *server.Components) (*server.Authority, error) {
	o.components = components
	file := components.World.Store
	o.lastSavedBatch.Store(components.World.Engine.LastBatch())
	if err := file.StartLeading(ctx, o.publishEntry); err != nil {
		return nil, err
	}
	labs, err := openSharedLabs(ctx, o.membership, file)
	if err != nil {
		return nil, err
	}
	self := cluster.Member{
		ID:         o.membership.link.Self(),
		Address:    components.Links.Invite.Address,
		MaxPlayers: components.Config.MaxPlayers,
	}
	o.placement = newPlacement(self, o.membership.link.Peers, components.Sessions)
	o.feeds = &feedPublisher{loop: components.Loop, sessions: components.Sessions, file: file}
	o.authority, err = server.OpenAuthority(ctx, components, labs, o.placement, o)
	if err != nil {
		return nil, err
	}
	o.Primary = tick.NewPrimary(file, o.authority.Class())
	return o.authority, nil
}

// publishEntry appends entry to the journal. A failure ends the term.
func (o *owner) publishEntry(ctx context.Context, entry []byte) (store.Position, error) {
	position, err := o.appendEntry(ctx, entry)
	if err != nil {
		o.endTerm(err)
		return position, err
	}
	o.lastPublished.Store(&publishedEntry{seq: position.Seq, publishedAt: time.Now()})
	return position, nil
}

func (o *owner) Start(ctx context.Context, group *sync.WaitGroup) {
	link := o.membership.link
	o.startCommonServices(ctx, group, true, o.CheckAvailable)
	registerService(ctx, group, link, feedService, o.feeds.serveFeed)
	registerService(ctx, group, link, playerService, o.serveTunnel)
	consoles := httpserver.New(link.Listen(consoleService))
	consoles.Start(ctx, newProxiedConsoles(link.Peers, o.NewConsole), o.components.Config.Log)
	group.Go(func() {
		<-ctx.Done()
		_ = consoles.Close() // Its listener cannot fail.
	})
	group.Go(func() { o.trimJournal(ctx) })
}

// trimJournal deletes the entries that have been in the file for journalRetention, until ctx ends.
func (o *owner) trimJournal(ctx context.Context) {
	for {
		position := o.components.World.Store.Position()
		if !syncutil.Sleep(ctx, journalRetention) {
			return
		}
		_ = o.membership.journal.Trim(ctx, position.Seq) // After a failure, the next call deletes these entries too.
	}
}

func (o *owner) HandleConnection(ctx context.Context, conn transport.Conn) {
	o.authority.Serve(ctx, o.newSession(conn))
}

// serveTunnel serves the client that a follower relays through pipe.
func (o *owner) serveTunnel(ctx context.Context, pipe cluster.Pipe) {
	conn, err := tunnel.Accept(pipe, o.lastSavedBatch.Load)
	if err != nil {
		return
	}
	s := session.New(conn)
	s.Remote = remoteAvatar{Conn: conn, node: pipe.Peer}
	o.authority.Serve(ctx, s)
}

func (o *owner) NewConsole(secret string) http.Handler { return o.authority.NewConsole(secret) }

// OnWelcome also ends the player's reservation, since the registry now counts the player.
func (o *owner) OnWelcome(s *session.Session) {
	o.roleBase.OnWelcome(s)
	o.placement.releaseReservation(s.Author.Player)
}

// BeforeStep adds the avatars of other nodes, into which nobody may build.
func (o *owner) BeforeStep(inputs *engine.Inputs) {
	o.Primary.BeforeStep(inputs)
	inputs.RemoteAvatarUpdates = o.components.Visitors.TakeRemoteAvatarUpdates()
}

// AfterReplication sends the followers the signals in changes.
func (o *owner) AfterReplication(changes *engine.Changes) { o.feeds.publishChanges(changes) }

// Append updates lastSavedBatch before onSaved, so that a tunnel's acknowledgement waits for the edit's replication.
func (o *owner) Append(edit engine.AcceptedEdit, acceptedAt time.Time, onSaved func()) {
	o.Primary.Append(edit, acceptedAt, func() {
		o.lastSavedBatch.Store(edit.Number)
		onSaved()
	})
}

func (*owner) BodySaveTicks() uint32 { return bodySaveTicks }

// checkDisk returns an error if the file cannot be written, or if a write has stalled.
func (o *owner) checkDisk() error {
	file := o.components.World.Store
	if err := file.WriteError(); err != nil {
		return err
	}
	entry := o.lastPublished.Load()
	if entry == nil || file.Position().Seq >= entry.seq {
		return nil
	}
	elapsed := time.Since(entry.publishedAt)
	if limit := diskStallFactor * o.components.Config.StallTimeout; elapsed > limit {
		return fmt.Errorf("a write to the disk has run for %v, limit %v", elapsed.Round(time.Millisecond), limit)
	}
	return nil
}
