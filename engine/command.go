package engine

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// SessionID identifies one run of a client. The commands of a session execute in order.
type SessionID uint64

// Author is the sender of a command.
type Author struct {
	Session SessionID
	Player  world.PlayerID
	Role    classrules.Role
}

// Principal returns the author without the session.
func (a Author) Principal() classrules.Principal {
	return classrules.Principal{Player: a.Player, Role: a.Role}
}

// Command is one request to the engine. It ends as exactly one entry of [Changes.Accepted] or
// [Changes.Completions], unless its session leaves first.
type Command struct {
	Author
	Action Action
	// Token is returned with the outcome. It may be nil.
	Token Token
	// Internal marks a command of the server itself. It belongs to no session, so it waits behind no other command.
	Internal bool
	// Scene is set if the author's avatar is on another node.
	Scene *Scene
}

// Scene has the avatars around the author of a command, as the author's node saw them when it received the command.
type Scene struct {
	Self   world.Body
	Others []world.Body
}

// Action is what a command does: an [Edit], a [Read], a [Probe], an [Inspect] or a [Teleport].
type Action interface{ isAction() }

// Result is the outcome of an action: an [EditResult] for an [Edit], a [ReadResult] for a [Read], and so on.
type Result interface{ isResult() }

// Token is the completion token of a command: the continuation that receives its result, or else the reason for its
// refusal. The engine only returns the token. The caller of [Engine.Step] invokes it, and it must not block.
type Token func(result Result, err error)

// Complete invokes the token unless it is nil.
func (t Token) Complete(result Result, err error) {
	if t != nil {
		t(result, err)
	}
}

// Completion is the outcome of a command that needs no log entry. Result is nil if Err is set.
type Completion struct {
	Token  Token
	Result Result
	Err    error
}

// Edit applies a batch.
type Edit struct {
	// Batch has passed [world.Batch.Check].
	Batch *world.Batch
	// Packed is the encoded form of Batch and Seq the author's request number. Both are only for the log.
	Packed []byte
	Seq    uint32
	// Versions fails the edit with [ErrVersionConflict] if a patched chunk has another version than the one listed.
	Versions map[world.ChunkPos]uint32
	// BypassesBarrier exempts the edit from [Inputs.EditBarrier].
	BypassesBarrier bool
}

// EditResult is the result of an [Edit].
type EditResult struct {
	// Number is the sequence number of the batch in the world's log.
	Number uint64
}

// AcceptedEdit is an edit that was applied. The caller logs it, and completes Token once it is durable.
type AcceptedEdit struct {
	Number uint64
	Author
	Edit
	Token Token
}

// Read takes a snapshot of the blocks in each of Boxes, with their logic state.
type Read struct{ Boxes []world.Box }

// ReadResult is the result of a [Read].
type ReadResult struct {
	// Regions has an entry for each box.
	Regions []*RegionSnapshot
}

// Probe waits until the constructs that contain the Settle parts have settled, then reads the Read parts.
type Probe struct{ Settle, Read []world.Pos }

// ProbeResult is the result of a [Probe].
type ProbeResult struct {
	// Values has an entry for each part of [Probe.Read]. The value of a lamp is 0 or 1.
	Values []uint32
	// Oscillating is set if the circuit never settles. Values is then meaningless.
	Oscillating bool
}

// Inspect reads the signals at Points, and starts or continues the session's recording.
// An empty Points stops the recording.
type Inspect struct{ Points []world.ProbePoint }

// InspectResult is the result of an [Inspect].
type InspectResult struct {
	// Traces has an entry for each point.
	Traces []world.Trace
}

// Teleport moves the avatar of Player to Feet. If the command has a [Scene], the engine only validates it, and the
// caller forwards it to the avatar's node.
type Teleport struct {
	Player world.PlayerID
	Feet   world.Point
	// Look replaces the view direction unless it is nil.
	Look *world.Look
	// AvoidSolids raises the avatar above any solid blocks at Feet.
	AvoidSolids bool
}

// TeleportResult is the result of a [Teleport].
type TeleportResult struct{}

func (Edit) isAction()     {}
func (Read) isAction()     {}
func (Probe) isAction()    {}
func (Inspect) isAction()  {}
func (Teleport) isAction() {}

func (EditResult) isResult()     {}
func (ReadResult) isResult()     {}
func (ProbeResult) isResult()    {}
func (InspectResult) isResult()  {}
func (TeleportResult) isResult() {}
