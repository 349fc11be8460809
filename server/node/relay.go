package node

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"errors"
	"slices"
	"sync/atomic"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/login"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/server/tick"
	"gatecraft/server/tunnel"
	"gatecraft/world"
)

// sceneRadius is the distance in blocks that includes every avatar into which a player could build.
const sceneRadius = world.Reach + 8

// relayService runs a follower's sessions. The owner authenticates each client and answers its requests, while the
// follower moves its avatar and replicates the world to it.
type relayService struct {
	membership *membership
	sessions   *session.Registry
	loop       *tick.Loop
	runner     login.Runner
	snapshots  *snapshotPublisher
}

// relay connects one session to its tunnel.
type relay struct {
	session   *session.Session
	upstream  tunnel.Upstream
	loop      *tick.Loop
	snapshots *snapshotPublisher
	// beforeTeleport is the last snapshot from before the avatar's latest teleport.
	beforeTeleport atomic.Pointer[tickSnapshot]
}

func (r relayService) serve(ctx context.Context, s *session.Session) {
	r.runner.Serve(ctx, s, r.handleSession)
}

func (r relayService) handleSession(ctx context.Context, s *session.Session) *protocol.CloseError {
	hello, err := s.ReadHello()
	if err != nil {
		return &protocol.CloseError{Reason: protocol.ProtocolViolation, Text: err.Error()}
	}
	pipe, err := r.membership.dialOwnerWithTimeout(ctx, playerService)
	if err != nil {
		return errOwnerLost
	}
	stopWatching := context.AfterFunc(ctx, func() { _ = pipe.Close() }) // It cannot fail.
	tunneled := &relay{session: s, upstream: tunnel.Open(pipe, s.Peer(), hello), loop: r.loop, snapshots: r.snapshots}
	defer func() { tunneled.upstream.Close(s.SavedBody()) }()
	welcome, following, refusal := tunneled.receiveWelcome(ctx)
	stopWatching()
	if refusal != nil {
		return refusal
	}
	s.Author = engine.Author{Session: engine.SessionID(hello.Session), Player: welcome.Player, Role: welcome.Role}
	s.Name = welcome.Name
	// The owner has already decided that s may replace any earlier session.
	if refusal := r.sessions.Register(s, false); refusal != nil {
		return refusal
	}
	defer r.sessions.Unregister(s)
	r.runner.SendWelcome(s, welcome, hello.Resuming)
	s.Send(replication.NewEncodedMessage(following))
	r.runner.Run(ctx, s, welcome.Radius, tunneled.forwardToOwner, tunneled.forwardToClient)
	return nil
}

// receiveWelcome returns the owner's first message, and the encoded messages that followed it in the same frame.
func (r *relay) receiveWelcome(ctx context.Context) (*protocol.Welcome, []byte, *protocol.CloseError) {
	frame, err := r.receiveFromOwner(ctx)
	if err != nil {
		refusal, _ := errors.AsType[*protocol.CloseError](err)
		return nil, nil, cmp.Or(refusal, errOwnerLost)
	}
	source := bytes.NewReader(frame.Messages)
	stream := bufio.NewReader(source)
	message, _ := protocol.Read(stream, protocol.MaxServerMessage)
	welcome, isWelcome := message.(*protocol.Welcome)
	if !isWelcome {
		return nil, nil, errOwnerLost
	}
	unreadBytes := source.Len() + stream.Buffered()
	return welcome, frame.Messages[len(frame.Messages)-unreadBytes:], nil
}

// receiveFromOwner returns the owner's next frame, once the edits that precede it are queued for the client.
func (r *relay) receiveFromOwner(ctx context.Context) (tunnel.OwnerMessage, error) {
	frame, err := r.upstream.Receive()
	if err != nil {
		closeError, _ := errors.AsType[*protocol.CloseError](err)
		return frame, cmp.Or(closeError, errOwnerLost)
	}
	_, err = r.snapshots.waitForSnapshot(ctx, func(latest *tickSnapshot) bool { return latest.lastBatch >= frame.After })
	return frame, err
}

// forwardToClient passes on the owner's frames, no faster than the client reads.
func (r *relay) forwardToClient(ctx context.Context) error {
	stopWatching := context.AfterFunc(ctx, r.upstream.Interrupt)
	defer stopWatching()
	for {
		frame, err := r.receiveFromOwner(ctx)
		if err != nil {
			return err
		}
		if frame.Teleport != nil {
			err = r.teleportAvatar(ctx, *frame.Teleport)
		} else {
			err = r.session.SendAndWait(ctx, frame.Messages)
		}
		if err != nil {
			return err
		}
	}
}

func (r *relay) teleportAvatar(ctx context.Context, teleport engine.Teleport) error {
	teleport.Player = r.session.Author.Player
	return r.loop.RunOnTick(ctx, func(inputs *engine.Inputs) {
		inputs.Commands = append(inputs.Commands, tick.NewInternalCommand(teleport, nil))
		r.beforeTeleport.Store(r.snapshots.latest.Load())
	})
}

// forwardToOwner passes on the client's stream, no faster than the owner reads.
func (r *relay) forwardToOwner(ctx context.Context) error {
	buffer := make([]byte, protocol.MaxClientMessage)
	for {
		byteCount, err := r.session.Stream().Read(buffer)
		if err != nil {
			return err
		}
		scene, err := r.buildScene(ctx)
		if err != nil {
			return err
		}
		if err := r.upstream.Send(buffer[:byteCount], scene); err != nil {
			// forwardToClient ends the session, with the owner's reason if there is one.
			<-ctx.Done()
			return ctx.Err()
		}
	}
}

// buildScene returns the player's body after all input that has arrived, and the nearby bodies. A tool has no scene.
func (r *relay) buildScene(ctx context.Context) (*engine.Scene, error) {
	if !r.session.IsPlayer() {
		return nil, nil
	}
	stale := r.beforeTeleport.Load()
	if r.session.HasPendingMovement() {
		stale = r.snapshots.latest.Load()
	}
	snapshot, err := r.snapshots.waitForSnapshot(ctx, func(latest *tickSnapshot) bool { return latest != stale })
	if err != nil {
		return nil, err
	}
	author := r.session.Author
	scene := &engine.Scene{Self: *r.session.SavedBody()}
	isSelf := func(avatar tunnel.PlayerPosition) bool { return avatar.Player == author.Player }
	if i := slices.IndexFunc(snapshot.avatars, isSelf); i >= 0 {
		scene.Self = snapshot.avatars[i].Body
	}
	if author.Role.IsStaff() {
		return scene, nil
	}
	for _, avatar := range snapshot.avatars {
		distance := avatar.Body.Feet.Vec().Sub(scene.Self.Feet.Vec()).Length()
		if !isSelf(avatar) && distance <= sceneRadius {
			scene.Others = append(scene.Others, avatar.Body)
		}
	}
	return scene, nil
}
