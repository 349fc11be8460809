package bot

import (
	"cmp"
	"errors"
	"maps"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"gatecraft/client"
	"gatecraft/net/transport"
	"gatecraft/world"
)

// errConnectionLost is the drop reason of a disconnected client whose LastLoss is nil.
var errConnectionLost = errors.New("the connection was lost")

// silenceTimeout is how long the server may leave a bot's controls unacknowledged before the bot counts as dropped.
const silenceTimeout = 3 * time.Second

var errServerSilent = errors.New("the server has stopped answering")

// measurementWindow holds the measurements since the latest [Swarm.Reset].
type measurementWindow struct {
	startTime time.Time
	// baselines has each client's counters at startTime. It never changes.
	baselines map[*Bot]clientCounters

	ticks, lateTicks, terrainTicks atomic.Int64
	// walkedUnits is the distance walked, in units of 1/[world.Unit] blocks.
	walkedUnits                   atomic.Int64
	edits, flips, refused, unseen atomic.Int64
	lastRefusal                   atomic.Pointer[client.Refusal]
	lampChecks, lampErrors        atomic.Int64
	// viewSamples counts the samples of a bot's view, and playersInView the players in them.
	viewSamples, playersInView atomic.Int64

	editDelay, flipDelay, moveDelay, nearError, farError histogram

	mu sync.Mutex
	// pendingFlips is the flips that an observer is waiting for.
	pendingFlips []*trackedEdit
}

type clientCounters struct {
	traffic    transport.Traffic
	resumes    int
	sampleTime time.Time
}

// Reset starts a new measurement window, as after a warm-up. The first one starts when [Start] returns.
func (s *Swarm) Reset() {
	w := &measurementWindow{baselines: map[*Bot]clientCounters{}}
	for _, b := range s.listBots() {
		w.baselines[b] = clientCounters{b.Client.Traffic(), b.Client.Resumes(), time.Now()}
	}
	w.startTime = time.Now()
	s.window.Store(w)
}

// Report returns the measurements of the current window.
func (s *Swarm) Report() Report {
	s.mu.Lock()
	final, bots := s.finalReport, s.bots
	r := Report{
		Joined:      len(bots),
		Reasons:     maps.Clone(s.refusals),
		JoinSeconds: s.joinDuration.Seconds(),
		Notes:       slices.Clone(s.notes),
	}
	s.mu.Unlock()
	if final != nil {
		return *final
	}

	w := s.window.Load()
	now := time.Now()
	// Read the counters first: on a loaded machine the loop over the bots is slow, and they keep running meanwhile.
	r.Seconds = now.Sub(w.startTime).Seconds()
	r.InputTicks = int(w.ticks.Load())
	r.LateInputTicks = int(w.lateTicks.Load())
	r.TerrainWaitTicks = int(w.terrainTicks.Load())
	r.WalkedBlocks = int(w.walkedUnits.Load() / world.Unit)
	r.Edits = int(w.edits.Load())
	r.Flips = int(w.flips.Load())
	r.Refused = int(w.refused.Load())
	r.LampChecks = int(w.lampChecks.Load())
	r.LampErrors = int(w.lampErrors.Load())

	var lateEdits []float64
	for _, b := range bots {
		w.addConnection(&r, b)
		for _, wait := range b.expectedEdits.list() {
			if wait.window == w && wait.isOverdue(now) {
				lateEdits = append(lateEdits, toMilliseconds(now.Sub(wait.sentAt)))
			}
		}
	}
	lateFlips := w.listOverdueFlips(now)

	if refusal := w.lastRefusal.Load(); refusal != nil {
		r.LastRefusal = refusal.Error()
	}
	r.EditDelayMS = w.editDelay.summarize(lateEdits...)
	r.FlipDelayMS = w.flipDelay.summarize(lateFlips...)
	r.Unseen = int(w.unseen.Load()) + len(lateEdits) + len(lateFlips)
	r.MoveDelayMS = w.moveDelay.summarize()
	r.PositionErrorNear = w.nearError.summarize()
	r.PositionErrorFar = w.farError.summarize()
	r.MeanInView = float64(w.playersInView.Load()) / float64(max(w.viewSamples.Load(), 1))
	return r
}

func (w *measurementWindow) addConnection(r *Report, b *Bot) {
	c, before := b.Client, w.baselines[b]
	traffic := c.Traffic()
	// Each bot's bytes are sampled over a slightly different interval, so scale them to the window's.
	scale := 1.0
	if sampledSeconds := time.Since(before.sampleTime).Seconds(); !before.sampleTime.IsZero() && sampledSeconds > 0 {
		scale = r.Seconds / sampledSeconds
	}
	r.SentBytes += uint64(scale * float64(traffic.Sent-before.traffic.Sent))
	r.ReceivedBytes += uint64(scale * float64(traffic.Received-before.traffic.Received))
	if c.Resumes() > before.resumes {
		r.Resumed++
	}
	dropReason := c.Err()
	if dropReason == nil && !c.Connected() {
		dropReason = cmp.Or(c.LastLoss(), errConnectionLost)
	} else if dropReason == nil && c.Unheard() > silenceTimeout {
		dropReason = errServerSilent
	}
	if dropReason != nil {
		r.Dropped++
		r.Reasons[dropReason.Error()]++
	}
}

func (w *measurementWindow) addPendingFlip(flip *trackedEdit) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pendingFlips = append(w.pendingFlips, flip)
}

// completeFlip ends the wait for flip at the time at. If it was not seen, it is a sample only if it is overdue.
func (w *measurementWindow) completeFlip(flip *trackedEdit, seen bool, at time.Time) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.pendingFlips = slices.DeleteFunc(w.pendingFlips, func(e *trackedEdit) bool { return e == flip })
	if !seen && !flip.isOverdue(at) {
		return
	}
	w.flipDelay.add(toMilliseconds(at.Sub(flip.sentAt)))
	if !seen {
		w.unseen.Add(1)
	}
}

func (w *measurementWindow) listOverdueFlips(now time.Time) (delays []float64) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, flip := range w.pendingFlips {
		if flip.isOverdue(now) {
			delays = append(delays, toMilliseconds(now.Sub(flip.sentAt)))
		}
	}
	return delays
}
