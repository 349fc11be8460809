package bot

import (
	"math/rand/v2"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/client"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// viewersPerEdit is the maximum number of bots at which one edit's delay is measured.
	viewersPerEdit = 16
	// overdueThreshold is the age from which an edit that has not arrived is a sample of the time waited so far.
	// Counting younger ones would make every edit in flight look fast.
	overdueThreshold = 250 * time.Millisecond
)

// trackedEdit is an edit that a bot has sent, and whose delay is measured.
type trackedEdit struct {
	pos world.Pos
	// block has no State, like those that clients show.
	block  world.Block
	sentAt time.Time
	// window is the measurement window in which the edit was sent, and in which it counts.
	window  *measurementWindow
	receipt *client.Receipt
	failed  atomic.Bool
}

func (s *Swarm) newEdit(pos world.Pos, block world.Block) *trackedEdit {
	block.State = world.State{}
	return &trackedEdit{pos: pos, block: block, sentAt: time.Now(), window: s.window.Load()}
}

// isMeasuredPair reports whether delays and errors between a and b are measured.
func (s *Swarm) isMeasuredPair(a, b *Bot) bool {
	return a != b && (!s.options.Across || a.Client.Address() != b.Client.Address())
}

// receivesEdits reports whether the server sends b the edits at pos, which it does not on another's private plot.
func (b *Bot) receivesEdits(pos world.Pos) bool {
	return b.Client.Rules().GetVisibilityAt(b.Client.Principal(), pos) != classrules.TerrainOnly
}

// chooseViewers makes up to viewersPerEdit bots expect e. It samples uniformly from those that have e.pos in view.
func (s *Swarm) chooseViewers(e *trackedEdit, author *Bot) {
	var chosen [viewersPerEdit]*Bot
	inRange := 0
	for _, b := range s.listBots() {
		if !b.isWithinRadius(e.pos, b.radius) || !s.isMeasuredPair(b, author) {
			continue
		}
		slot := inRange
		inRange++
		if slot >= len(chosen) {
			slot = rand.N(inRange)
		}
		if slot < len(chosen) {
			chosen[slot] = b
		}
	}
	for _, b := range chosen[:min(inRange, len(chosen))] {
		if b.Client.Err() == nil && b.Client.Loaded(e.pos) && b.receivesEdits(e.pos) {
			b.expectedEdits.add(expectedEdit{e, b.Client.Block(e.pos) != e.block})
		}
	}
}

// expectedEdit is one viewer's wait for one edit.
type expectedEdit struct {
	*trackedEdit
	// isChange is true if the viewer showed a different block when the edit was sent, so that showing this block proves
	// its arrival.
	isChange bool
}

// expectedEdits is the edits that one bot has yet to receive, oldest first. mu is locked under the client's lock, so
// its methods must not call the client.
type expectedEdits struct {
	mu      sync.Mutex
	entries []expectedEdit
}

func (a *expectedEdits) add(w expectedEdit) {
	a.mu.Lock()
	defer a.mu.Unlock()
	a.entries = append(a.entries, w)
}

func (a *expectedEdits) list() []expectedEdit {
	a.mu.Lock()
	defer a.mu.Unlock()
	return slices.Clone(a.entries)
}

// handleBlock records the delay of the edit that set pos to block, and of the earlier edits at pos that it supersedes.
func (a *expectedEdits) handleBlock(pos world.Pos, block world.Block) {
	block.State = world.State{}
	a.mu.Lock()
	defer a.mu.Unlock()
	last := slices.IndexFunc(
		a.entries,
		func(w expectedEdit) bool { return w.pos == pos && w.block == block && !w.failed.Load() },
	)
	if last < 0 {
		return
	}
	earlier := slices.DeleteFunc(a.entries[:last+1], func(w expectedEdit) bool {
		if w.pos == pos && !w.failed.Load() {
			w.window.editDelay.add(toMilliseconds(time.Since(w.sentAt)))
		}
		return w.pos == pos
	})
	a.entries = append(earlier, a.entries[last+1:]...)
}

// expire stops expecting w, and counts it as unseen if it is overdue at now.
func (a *expectedEdits) expire(w expectedEdit, now time.Time) {
	a.mu.Lock()
	defer a.mu.Unlock()
	if i := slices.Index(a.entries, w); i >= 0 {
		a.entries = slices.Delete(a.entries, i, i+1)
		if w.isOverdue(now) {
			w.window.editDelay.add(toMilliseconds(now.Sub(w.sentAt)))
			w.window.unseen.Add(1)
		}
	}
}

func (e *trackedEdit) isOverdue(now time.Time) bool {
	return !e.failed.Load() && now.Sub(e.sentAt) >= overdueThreshold
}

// sweepExpectedEdits completes or expires the expected edits for which no patch will arrive.
func (b *Bot) sweepExpectedEdits(now time.Time) {
	for _, w := range b.expectedEdits.list() {
		loaded := b.Client.Loaded(w.pos)
		switch {
		case loaded && w.isChange && !w.failed.Load() && b.Client.Block(w.pos) == w.block:
			// It came in a whole column, as after a backlog or a lost connection.
			b.expectedEdits.handleBlock(w.pos, w.block)
		case w.failed.Load(), !loaded && !b.isWithinRadius(w.pos, b.radius), now.Sub(w.sentAt) > responseTimeout:
			b.expectedEdits.expire(w, now)
		}
	}
}

func toMilliseconds(d time.Duration) float64 { return float64(d) / float64(time.Millisecond) }
