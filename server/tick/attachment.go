package tick

import (
	"slices"
	"time"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/server/session"
	"gatecraft/world"
)

// Attach adds s to the world, and blocks until a tick has done so. A local avatar starts with s.SavedBody and sees
// viewRadius columns. The caller must call detach, which blocks until a tick has saved the body and removed s.
func (l *Loop) Attach(s *session.Session, viewRadius int) (detach func()) {
	a := &attachment{
		session:    s,
		viewRadius: viewRadius,
		activeAt:   time.Now(),
		attached:   make(chan struct{}),
		detached:   make(chan struct{}),
	}
	l.inbox.update(func(p *pendingInputs) { p.attaching = append(p.attaching, a) })
	<-a.attached
	return func() {
		l.inbox.update(func(p *pendingInputs) { p.detaching = append(p.detaching, a) })
		<-a.detached
	}
}

// attachment is the tick goroutine's state for one session.
type attachment struct {
	session    *session.Session
	viewRadius int
	// attached and detached are closed by the tick that adds the session and the one that removes it.
	attached, detached chan struct{}
	// viewer is nil unless the session has a local avatar.
	viewer *replication.Viewer
	// activeAt is the time of the last edit or flip, or of joining.
	activeAt time.Time
	slowdown slowdownTracker
}

// attachmentSet holds the sessions that are in the world. It belongs to the tick goroutine.
type attachmentSet struct {
	replicator *replication.Replicator
	// ordered is in order of attachment, which is the order in which the sessions' commands reach the engine.
	ordered []*attachment
	byID    map[engine.SessionID]*attachment
	// byPlayer has no entries for tools.
	byPlayer map[world.PlayerID]*attachment
}

func newAttachmentSet(replicator *replication.Replicator) *attachmentSet {
	return &attachmentSet{
		replicator: replicator,
		byID:       map[engine.SessionID]*attachment{},
		byPlayer:   map[world.PlayerID]*attachment{},
	}
}

func (set *attachmentSet) add(a *attachment, inputs *engine.Inputs) {
	s := a.session
	set.ordered = append(set.ordered, a)
	set.byID[s.Author.Session] = a
	if s.IsPlayer() {
		set.byPlayer[s.Author.Player] = a
	}
	if s.HasLocalAvatar() {
		join := engine.Join{Player: s.Author.Player, Body: *s.SavedBody(), Radius: a.viewRadius, Role: s.Author.Role}
		inputs.Joins = append(inputs.Joins, join)
		a.viewer = set.replicator.Add(join, s.Name, s.Sender())
	}
}

func (set *attachmentSet) removeAll(attachments []*attachment, inputs *engine.Inputs) {
	if len(attachments) == 0 {
		return
	}
	for _, a := range attachments {
		author := a.session.Author
		inputs.Leaves = append(inputs.Leaves, author)
		delete(set.byID, author.Session)
		delete(set.byPlayer, author.Player)
		if a.viewer != nil {
			set.replicator.Remove(a.viewer)
		}
	}
	set.ordered = slices.DeleteFunc(set.ordered, func(a *attachment) bool {
		return set.byID[a.session.Author.Session] != a
	})
}

// collectInputs moves each session's buffered input to inputs, and its acknowledgement to the replicator.
func (set *attachmentSet) collectInputs(inputs *engine.Inputs) {
	for _, a := range set.ordered {
		author := a.session.Author
		input := a.session.TakeInput()
		inputs.Commands = append(inputs.Commands, input.Commands...)
		if a.viewer == nil || !input.HasDatagram {
			continue
		}
		set.replicator.HandleAck(a.viewer, input.Ack)
		for i, controls := range input.Controls {
			input.Controls[i] = inputs.Rules.RestrictControls(author.Role, controls)
		}
		if len(input.Controls) > 0 {
			inputs.Moves = append(inputs.Moves, engine.Move{Player: author.Player, Controls: input.Controls})
		}
	}
}

func (set *attachmentSet) recordActivity(edits []engine.AcceptedEdit, now time.Time) {
	for _, edit := range edits {
		if a := set.byID[edit.Session]; a != nil {
			a.activeAt = now
		}
	}
}

// prepareFlush returns a function that wakes the writers of the current sessions. Any goroutine may call it.
func (set *attachmentSet) prepareFlush() func() {
	attachments := slices.Clone(set.ordered)
	return func() {
		for _, a := range attachments {
			a.session.Flush()
		}
	}
}

func (set *attachmentSet) broadcast(line protocol.Chat) {
	message := replication.NewMessage(&line)
	for _, a := range set.ordered {
		a.session.SendChat(message)
	}
}
