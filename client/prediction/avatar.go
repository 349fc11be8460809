// Package prediction moves the player's own avatar ahead of the server. It applies each input at once, corrects the
// result when the server disagrees, and replays the inputs that a lost connection dropped. It reads no clock.
package prediction

import (
	"slices"
	"time"

	"gatecraft/client/deadreckoning"
	"gatecraft/engine/movement"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// Avatar is the player's predicted body and its inputs. It is not safe for concurrent use.
type Avatar struct {
	blocks movement.Blocks
	body   world.Body
	// lastControls and lastDisplacement are those of the latest step.
	lastControls     world.Controls
	lastDisplacement world.Pos
	history          inputHistory
	// uplink holds the inputs that the current connection has not acknowledged.
	uplink deadreckoning.Uplink
	// missed is the inputs that are still to be replayed. isReplaying stays true until all are acknowledged.
	missed      []input
	isReplaying bool
}

// NewAvatar returns an avatar that collides with blocks. Call [Avatar.Reset] before any other method.
func NewAvatar(blocks movement.Blocks) *Avatar { return &Avatar{blocks: blocks} }

// Reset starts a new connection, on which the server has serverBody. If the avatar had that body earlier, the server
// has missed the inputs since then, and [Avatar.IsReplaying] is true until [Avatar.ReplayInputs] has repeated them.
func (a *Avatar) Reset(serverBody world.Body) {
	// The previous connection may have been lost during its own replay.
	missed := a.missed
	if a.body != serverBody {
		rewound := a.history.rewindTo(serverBody)
		if rewound == nil {
			missed = nil
		} else {
			missed = slices.Concat(rewound, missed)
		}
	}
	*a = Avatar{blocks: a.blocks, history: a.history, body: serverBody, missed: missed, isReplaying: len(missed) > 0}
}

// Body returns the predicted body.
func (a *Avatar) Body() world.Body { return a.body }

// Move predicts one tick under controls and queues them for the server. It does nothing during a replay, while the
// uplink is full, or if isBlocked, which may be nil, returns true for the eye positions before and after the step.
func (a *Avatar) Move(controls world.Controls, now time.Time, isBlocked func(from, to world.Vec) bool) {
	if !a.isReplaying && !a.uplink.IsFull() {
		a.applyInput(controls, now, isBlocked)
	}
}

func (a *Avatar) applyInput(controls world.Controls, now time.Time, isBlocked func(from, to world.Vec) bool) {
	next := movement.Step(a.body, controls, a.blocks)
	isAtRest := next == a.body && a.lastDisplacement == world.Pos{}
	if isAtRest || isBlocked != nil && isBlocked(a.body.Eye(), next.Eye()) {
		return
	}
	displacement := world.Pos(next.Feet).Sub(world.Pos(a.body.Feet))
	a.uplink.Add(controls, controls == a.lastControls && displacement == a.lastDisplacement, now)
	a.history.add(input{a.body, controls})
	a.body = next
	a.lastControls = controls
	a.lastDisplacement = displacement
}

// HandleUpdate processes the acknowledgement in update. If update corrects the body, the unacknowledged inputs are
// applied to the corrected body again. It returns false, and does nothing, if a newer update has already arrived.
func (a *Avatar) HandleUpdate(update *protocol.Update, now time.Time) (isNewest bool) {
	if !a.uplink.HandleUpdate(update, now) {
		return false
	}
	if update.Self != nil {
		a.body = *update.Self
		for _, controls := range a.uplink.Unacknowledged() {
			a.body = movement.Step(a.body, controls, a.blocks)
		}
	}
	return true
}

// IsReplaying reports whether the server has yet to acknowledge inputs that it missed.
func (a *Avatar) IsReplaying() bool { return a.isReplaying }

// ReplayInputs repeats up to limit missed inputs, as far as the terrain is loaded, and returns how many it repeated.
// Call it once a tick while [Avatar.IsReplaying].
func (a *Avatar) ReplayInputs(limit int, now time.Time) (count int) {
	for count < limit && len(a.missed) > 0 && !a.uplink.IsFull() && a.isTerrainLoaded() {
		a.applyInput(a.missed[0].controls, now, nil)
		a.missed = a.missed[1:]
		count++
	}
	if len(a.missed)+len(a.uplink.Unacknowledged()) == 0 {
		a.isReplaying = false
	}
	return count
}

// isTerrainLoaded reports whether all columns that the next step could touch are loaded.
func (a *Avatar) isTerrainLoaded() bool {
	center := a.body.Feet.Column()
	return !slices.ContainsFunc(world.GetColumnOffsets(1), func(offset world.ColumnPos) bool {
		column := center.Add(offset)
		return column.InBounds() && a.blocks.Chunk(column.Chunk(0)) == nil
	})
}

// NextSendTime returns when the next input datagram is due, or the zero time if none is.
func (a *Avatar) NextSendTime() time.Time { return a.uplink.Due() }

// AppendDueInput appends the encoded [protocol.Input] that is due at now, if there is one, to datagram.
func (a *Avatar) AppendDueInput(datagram []byte, now time.Time) []byte {
	return a.uplink.AppendDue(datagram, a.body, now)
}

// AckDelay returns how long the queued inputs have gone without any acknowledgement, or 0 if there are none.
func (a *Avatar) AckDelay(now time.Time) time.Duration { return a.uplink.AckDelay(now) }
