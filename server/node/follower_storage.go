package node

import (
	"time"

	"gatecraft/engine"
	"gatecraft/world"
)

// followerStorage is the [tick.Storage] of a follower. It sends bodies to the owner. It has nothing else to store,
// since edits and checkpoints reach the mirror's file through the journal.
type followerStorage struct{ feed *feedClient }

func (s followerStorage) SaveBody(player world.PlayerID, body world.Body) {
	s.feed.queueBody(player, body)
}

func (followerStorage) BodySaveTicks() uint32 { return bodySaveTicks }

// WriteError returns nil, since the owner decides whether edits are accepted.
func (followerStorage) WriteError() error { return nil }

func (followerStorage) Append(engine.AcceptedEdit, time.Time, func()) {
	panic("a follower's engine accepted an edit, but its sessions relay every request to the owner")
}

func (followerStorage) Checkpoint(_ *engine.Checkpoint, onSaved func()) { onSaved() }
