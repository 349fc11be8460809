package protocol

import (
	"fmt"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// Update is a datagram from the server: a header, then records that each start with a tag. A client ignores an update
// that is older than its newest, so that update counts as lost.
type Update struct {
	Header
	// Self, if set, is the client's own body after the input Header.Input: its prediction was wrong.
	Self    *world.Body
	Avatars []Avatar
	// Gone lists the avatars that have left the client's view.
	Gone   []world.PlayerID
	Frames []Frame
}

// Header starts every update.
type Header struct {
	// Seq counts the connection's updates, from 1.
	Seq  uint32
	Tick uint32
	// Input is the number of the client's last input that the server has processed.
	Input uint32
	// Origin is the column that the positions of avatars are relative to.
	Origin world.ColumnPos
}

// Avatar is another player's motion.
type Avatar struct {
	Player world.PlayerID
	Motion Motion
}

// Tags from tagFrame up start a frame.
const (
	tagSelf = iota + 1
	tagStanding
	tagMoving
	tagGone
)

// Append appends the header's fields in order.
func (h Header) Append(b []byte) []byte {
	b = codec.AppendUint(codec.AppendUint(codec.AppendUint(b, h.Seq), h.Tick), h.Input)
	return codec.AppendInts(b, h.Origin.X, h.Origin.Z)
}

// AppendSelf appends the record that corrects a client's own body.
func AppendSelf(b []byte, body world.Body) []byte { return world.AppendBody(append(b, tagSelf), body) }

// AppendAvatar appends the record of another player: its id and its motion.
func AppendAvatar(b []byte, h Header, a Avatar) []byte {
	tag := byte(tagStanding)
	if a.Motion.Velocity != (world.Point{}) {
		tag = tagMoving
	}
	return appendMotion(codec.AppendUint(append(b, tag), a.Player), h, a.Motion, tag == tagMoving)
}

// AppendGone appends the record that takes a player out of view.
func AppendGone(b []byte, id world.PlayerID) []byte { return codec.AppendUint(append(b, tagGone), id) }

// Unpack reads a datagram into u, reusing its lists. Its frames keep the datagram.
func (u *Update) Unpack(datagram []byte) error {
	r := codec.NewReader(datagram)
	*u = Update{Header{r.Uint32(), r.Uint32(), r.Uint32(), readColumnPos(r)}, nil, u.Avatars[:0], u.Gone[:0], u.Frames[:0]}
	for r.Len() > 0 {
		switch tag := r.Byte(); {
		case tag >= tagFrame:
			u.Frames = append(u.Frames, readFrame(r, tag))
		case tag == tagSelf:
			u.Self = new(world.ReadBody(r))
		case tag == tagStanding || tag == tagMoving:
			u.Avatars = append(u.Avatars, Avatar{world.PlayerID(r.Uint32()), readMotion(r, u.Header, tag == tagMoving)})
		case tag == tagGone:
			u.Gone = append(u.Gone, world.PlayerID(r.Uint32()))
		default:
			r.Fail(fmt.Errorf("the tag %d is unknown", tag))
		}
	}
	return finishDecoding(r)
}
