package tunnel

import (
	"cmp"
	"encoding/binary"
	"net"

	"gatecraft/engine"
	"gatecraft/logic"
	"gatecraft/logic/layout"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// Feed is either end of the pipe that each node keeps to the owner.
type Feed struct{ frames *framedPipe }

// NewFeed returns the feed on a pipe, which the caller closes.
func NewFeed(pipe net.Conn) Feed { return Feed{newFramedPipe(pipe)} }

// PlayerPosition is a player's body.
type PlayerPosition struct {
	Player world.PlayerID
	Body   world.Body
}

// Report is what a node tells the owner.
type Report struct {
	// Interests may repeat that a column is shown, which requests all of its signals again.
	Interests []engine.ColumnSubscription
	Players   []PlayerPosition
}

// SendReport sends report from a node to the owner.
func (f Feed) SendReport(report Report) error {
	b := codec.AppendUint(nil, len(report.Interests))
	for _, interest := range report.Interests {
		b = codec.AppendBool(codec.AppendInts(b, interest.Pos.X, interest.Pos.Z), interest.Subscribed)
	}
	for _, p := range report.Players {
		b = world.AppendBody(codec.AppendUint(b, p.Player), p.Body)
	}
	return f.frames.writeFrame(kindReport, b)
}

// ReceiveReport blocks, on the owner, for the node's next report.
func (f Feed) ReceiveReport() (report Report, err error) {
	k, r, err := f.frames.readFrame()
	if err != nil || k != kindReport {
		return report, cmp.Or(err, errUnexpectedFrame)
	}
	for range r.Count(3) {
		interest := engine.ColumnSubscription{Pos: world.ColumnPos{X: r.Int32(), Z: r.Int32()}, Subscribed: r.Bool()}
		if interest.Pos.InBounds() {
			report.Interests = append(report.Interests, interest)
		}
	}
	for r.Len() > 0 {
		report.Players = append(report.Players, PlayerPosition{world.PlayerID(r.Uint32()), world.ReadBody(r)})
	}
	return report, r.Close()
}

// AppendSignals appends a chunk's signals: its position and version, how many there are and how many of those
// are plain, whether they are slowed, and then the words of those that are on and of those that are fast.
func AppendSignals(b []byte, w *engine.Watch) []byte {
	b = codec.AppendUint(world.AppendPos(b, world.Pos(w.Pos)), w.Version)
	b = codec.AppendBool(codec.AppendUint(codec.AppendUint(b, w.SignalCount), w.PlainSignalCount), w.Slowed)
	for i, on := range w.On {
		b = codec.AppendUint(binary.LittleEndian.AppendUint64(b, on), w.Fast[i])
	}
	return b
}

// SendSignals sends, from the owner, whether the class is frozen, and chunks that [AppendSignals] has encoded.
func (f Feed) SendSignals(frozen bool, chunks [][]byte) error {
	return f.frames.writeFrame(kindSignals, append([][]byte{codec.AppendBool(nil, frozen)}, chunks...)...)
}

// ReceiveSignals blocks, on a node, for the owner's next call of [Feed.SendSignals].
func (f Feed) ReceiveSignals() (frozen bool, watches []*engine.Watch, err error) {
	k, r, err := f.frames.readFrame()
	if err != nil || k != kindSignals {
		return false, nil, cmp.Or(err, errUnexpectedFrame)
	}
	for frozen = r.Bool(); r.Len() > 0; {
		w := &engine.Watch{Watch: logic.Watch{Pos: world.ChunkPos(world.ReadPos(r))}, Version: r.Uint32()}
		w.SignalCount = int(r.UintBelow(uint64(8 * r.Len())))
		w.PlainSignalCount = int(r.UintBelow(uint64(w.SignalCount + 1)))
		w.Slowed = r.Bool()
		w.On, w.Fast = layout.NewBits(w.SignalCount), layout.NewBits(w.SignalCount)
		for i := range w.On {
			if word := r.Take(8); word != nil {
				w.On[i] = binary.LittleEndian.Uint64(word)
				w.Fast[i] = r.Uint64()
			}
		}
		r.Fail(w.Pos.Origin().Check())
		watches = append(watches, w)
	}
	return frozen, watches, r.Close()
}
