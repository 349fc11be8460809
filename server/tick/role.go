package tick

import (
	"time"

	"gatecraft/engine"
	"gatecraft/world"
)

// Role is all that differs between the ticks of a single server, of a cluster's owner and of a follower.
// Its methods are called on the tick goroutine, and must not block.
type Role interface {
	Storage
	// BeforeStep must set inputs.Rules, and may add or override any other input.
	BeforeStep(inputs *engine.Inputs)
	// AfterStep may add what another node has computed to changes, before they are replicated.
	AfterStep(changes *engine.Changes)
	// AfterReplication is called once changes are queued for the clients. It must not modify them.
	AfterReplication(changes *engine.Changes)
	// GetAccount returns the account to which the constructs of player are charged.
	GetAccount(player world.PlayerID) world.PlayerID
}

// Storage takes the state that must outlast the server. Its methods only queue writes.
type Storage interface {
	// WriteError returns why edits must be refused, or nil.
	WriteError() error
	// Append logs edit, and calls onSaved once it is durable.
	Append(edit engine.AcceptedEdit, acceptedAt time.Time, onSaved func())
	// SaveBody stores the body with which player next joins.
	SaveBody(player world.PlayerID, body world.Body)
	// BodySaveTicks returns the number of ticks between two saves of all bodies.
	BodySaveTicks() uint32
	// Checkpoint stores checkpoint, and calls onSaved once it is durable. A background goroutine calls it.
	Checkpoint(checkpoint *engine.Checkpoint, onSaved func())
}
