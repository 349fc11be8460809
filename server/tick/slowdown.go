package tick

import (
	"slices"

	"gatecraft/engine"
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
)

const (
	// slowdownGraceTicks is how long constructs must be slowed before a notice, so that one late tick causes none.
	slowdownGraceTicks = world.TickRate / 2
	// slowdownNoticeTicks is the minimum number of ticks between two notices to one session.
	slowdownNoticeTicks = 60 * world.TickRate

	slowdownNotice = "Your circuits need more than their share of the server's time, so they run slower. " +
		"Their results stay the same."
)

// slowdownTracker decides when to notify one builder that their constructs are slowed.
type slowdownTracker struct {
	// startTick is 0 while the constructs run at full speed.
	startTick, nextNoticeTick uint32
}

// recordTick reports whether a notice is due in tick.
func (t *slowdownTracker) recordTick(tick uint32, isSlowed bool) (isNoticeDue bool) {
	switch {
	case !isSlowed:
		t.startTick = 0
	case t.startTick == 0:
		t.startTick = tick
	case tick >= t.startTick+slowdownGraceTicks && tick >= t.nextNoticeTick:
		t.nextNoticeTick = tick + slowdownNoticeTicks
		return true
	}
	return false
}

func (set *attachmentSet) notifySlowedBuilders(
	changes *engine.Changes, getAccount func(world.PlayerID) world.PlayerID,
) {
	report := &changes.Logic
	if report.Ticks == 0 && report.Slowed == 0 {
		return
	}
	for _, a := range set.ordered {
		isSlowed := report.Slowed > 0 && slices.Contains(report.SlowedAccounts, getAccount(a.session.Author.Player))
		if a.slowdown.recordTick(changes.Tick, isSlowed) {
			a.session.Send(replication.NewMessage(&protocol.Chat{Text: slowdownNotice}))
		}
	}
}
