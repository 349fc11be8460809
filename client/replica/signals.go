package replica

import (
	"gatecraft/logic/layout"
	"gatecraft/net/protocol"
	"gatecraft/world"
)

// chunkSignals holds the newest signal frame of one chunk, and decodes it on demand.
type chunkSignals struct {
	// frame was sent at the server tick tick. It may be for another version of the chunk than the confirmed one.
	frame protocol.Frame
	tick  uint32
	// view is the last result of decode, and encoding belongs to its layout.
	view     ChunkView
	encoding layout.SignalEncoding
	// isStale is true if frame or the blocks have changed since view was computed.
	isStale bool
}

func (s *chunkSignals) setFrame(frame protocol.Frame, tick uint32) {
	s.frame = frame
	s.tick = tick
	s.isStale = true
}

// decode returns confirmed with its signals. Until a frame for its version arrives, parts keep their previous levels.
func (s *chunkSignals) decode(confirmed *world.Chunk, isLogicDisabled bool) ChunkView {
	if s.view.Blocks != confirmed {
		s.view = ChunkView{Blocks: confirmed, Layout: layout.New(confirmed)}.withSignalsOf(s.view)
		s.isStale = true
		s.encoding = s.view.Layout.SignalEncoding()
		if isLogicDisabled {
			s.encoding = s.encoding.WithoutPropagation()
		}
	}
	if s.isStale && s.frame.Version == confirmed.Version {
		on, active := s.frame.Signals(len(s.encoding.Sent))
		s.view.On = s.encoding.Expand(on)
		s.view.Active = s.encoding.Expand(active)
		s.view.Slowed = s.frame.Slowed
	}
	s.isStale = false
	return s.view
}
