package replication

import (
	"hash/maphash"
	"math"
	"math/bits"
	"slices"

	"gatecraft/engine"
	"gatecraft/net/conit"
	"gatecraft/net/protocol"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// historyLength is the number of changes that a feed remembers: enough to tell what has
// flipped more than once while an update waited.
const historyLength = 16

// fullChangeWeight is the weight of a change to all of a chunk's signals, as an equivalent error in blocks.
const fullChangeWeight = 0.125

// signalFeed is the conit of one chunk's signals.
type signalFeed struct {
	pos      world.ChunkPos
	version  uint32
	on, fast []uint64
	slowed   bool
	// plainCount is the number of signals that can be shown as active.
	plainCount int

	// changedAt is the tick of the last update. Its weight follows the share of the signals that changed.
	changedAt uint32
	weight    float32

	// history is a ring of the last changes; each has a word of flips and one of fast per word of on.
	history     []uint64
	ticks       [historyLength]uint32
	changeCount int

	// encoded caches the frames of the tick encodedAt, by the number of changes that they cover.
	encoded   []encodedFrame
	encodedAt uint32
}

type encodedFrame struct {
	bytes       []byte
	hash        uint64
	changeCount int
	hasActive   bool
}

// signalSubscription is one viewer's subscription to a feed.
type signalSubscription struct {
	conit.Subscription
	feed *signalFeed
	// sentHash is the hash of the last frame sent, or 0 if that was lost.
	sentHash uint64
}

var frameSeed = maphash.MakeSeed()

func (r *Replicator) applySignals(watches []*engine.Watch) {
	for _, w := range watches {
		c := r.columns[w.Pos.Column()]
		if c == nil {
			continue // Only another node shows it.
		}
		f := c.feeds[w.Pos.Y]
		if f == nil {
			f = &signalFeed{pos: w.Pos}
			c.feeds[w.Pos.Y] = f
			for v, visibility := range c.holders {
				if visibility != classrules.TerrainOnly {
					v.signals = append(v.signals, signalSubscription{feed: f})
				}
			}
		}
		f.applyWatch(w, r.tick)
	}
}

func (f *signalFeed) applyWatch(w *engine.Watch, tick uint32) {
	f.changedAt = tick
	f.slowed = w.Slowed
	f.plainCount = w.PlainSignalCount
	// A cluster's new owner may use a version again, for other blocks.
	if f.on == nil || f.version != w.Version || len(f.on) != len(w.On) {
		f.version = w.Version
		f.weight = fullChangeWeight
		f.on = slices.Clone(w.On)
		f.fast = slices.Clone(w.Fast)
		f.history = nil
		f.changeCount = 0
		return
	}
	n := len(f.on)
	if f.history == nil {
		f.history = make([]uint64, historyLength*2*n)
	}
	at := f.changeCount % historyLength
	entry, flipped := f.history[at*2*n:], 0
	for i, on := range w.On {
		entry[2*i] = on ^ f.on[i]
		entry[2*i+1] = w.Fast[i]
		flipped += bits.OnesCount64(on ^ f.on[i])
		f.on[i] = on
		f.fast[i] = w.Fast[i]
	}
	f.ticks[at] = tick
	f.weight = fullChangeWeight * float32(flipped) / float32(max(w.SignalCount, 1))
	f.changeCount++
}

// recordFrame records that the viewer has, or is about to have, the frame e.
func (s *signalSubscription) recordFrame(e encodedFrame, tick uint32) {
	s.sentHash = e.hash
	if e.hasActive {
		// A frame with active signals needs a successor, which says whether they are still active.
		s.AddUpdate(tick+1, 0)
	}
}

// distanceToChunk returns the distance, in blocks, between the point from and the nearest block of chunk.
func distanceToChunk(from world.Vec, chunk world.ChunkPos) float32 {
	const half = world.ChunkSize / 2
	origin := chunk.Origin()
	gap := func(v float64, low int32) float64 { return max(math.Abs(v-float64(low+half))-half, 0) }
	return float32(world.Vec{X: gap(from.X, origin.X), Y: gap(from.Y, origin.Y), Z: gap(from.Z, origin.Z)}.Length())
}

// encodeFrame returns the frame of f for a viewer who has missed its changes from the tick since on. Viewers who have
// missed equally many share one encoding.
func (q *sendScheduler) encodeFrame(f *signalFeed, since uint32) encodedFrame {
	missed := 0
	for missed < min(f.changeCount, historyLength) && f.ticks[(f.changeCount-1-missed)%historyLength] >= since {
		missed++
	}
	if f.encodedAt != q.tick {
		f.encoded = f.encoded[:0]
		f.encodedAt = q.tick
	}
	for _, e := range f.encoded {
		if e.changeCount == missed {
			return e
		}
	}

	var stackWords [64]uint64
	words := slices.Grow(stackWords[:0], 2*len(f.on))[:2*len(f.on)]
	frame := protocol.Frame{Chunk: f.pos, Version: f.version, Slowed: f.slowed}
	levels := words[:len(f.on)]
	actives := words[len(f.on):]
	var anyActive uint64
	for i, on := range f.on {
		once := uint64(0)
		active := f.fast[i]
		for back := range missed {
			entry := f.history[((f.changeCount-1-back)%historyLength*len(f.on)+i)*2:]
			active |= once&entry[0] | entry[1]
			once |= entry[0]
		}
		active &= 1<<max(f.plainCount-64*i, 0) - 1
		levels[i] = on
		actives[i] = active
		anyActive |= active
	}
	start := len(q.frames)
	q.frames = frame.Append(q.frames, levels, actives)
	e := encodedFrame{q.frames[start:], maphash.Bytes(frameSeed, q.frames[start:]) | 1, missed, anyActive != 0}
	f.encoded = append(f.encoded, e)
	return e
}

func (q *sendScheduler) streamFrame(v *Viewer, s *signalSubscription, e encodedFrame) {
	q.enqueueNear(v, NewMessage(&protocol.Signals{Tick: q.tick, Frame: e.bytes}))
	s.MarkSent(0)
	s.recordFrame(e, q.tick)
}
