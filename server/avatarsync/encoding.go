package avatarsync

import (
	"gatecraft/net/protocol"
	"gatecraft/server/replication"
	"gatecraft/world"
	"gatecraft/world/codec"
)

// The kinds of message. A report or a leave goes to all nodes. An update goes to one node: it has the tick of the
// previous update, or 0 if it is a full state, and then records that each start with a tag.
const (
	kindReport = iota
	kindUpdate
	kindLeave
	kindCount
)

// The tags of records, with what follows each.
const (
	tagProfile = iota // A profile and a motion.
	tagMotion         // An id and a motion.
	tagGone           // An id.
	tagChat           // The speaker, the listener or 0, the text, the data and whether it is aside.
	tagQuery          // A query's number, its box, and whether it stands.
	tagAnswer         // A query's number, and a list of profiles with bodies.
	tagCount
)

// header starts every message.
type header struct {
	kind  uint64
	epoch uint64
	tick  uint32
}

// beginMessage returns c.buffer, reset to the header of a message of kind.
func (c *Synchronizer) beginMessage(kind byte) []byte {
	return codec.AppendUint(codec.AppendUint(append(c.buffer[:0], kind), c.epoch), c.tick)
}

func readHeader(data []byte) (header, *codec.Reader) {
	r := codec.NewReader(data)
	return header{r.UintBelow(kindCount), r.Uint64(), r.Uint32()}, r
}

func appendProfile(b []byte, p *replication.Profile) []byte {
	b = codec.AppendBytes(codec.AppendUint(b, p.Player), p.Name)
	return codec.AppendBytes(codec.AppendBool(codec.AppendUint(b, p.Radius), p.Staff), p.Data)
}

func readProfile(r *codec.Reader) replication.Profile {
	return replication.Profile{Player: readID(r), Name: r.Text(), Radius: readRadius(r), Staff: r.Bool(), Data: r.Text()}
}

func readID(r *codec.Reader) world.PlayerID { return world.PlayerID(r.Uint32()) }

func readRadius(r *codec.Reader) int { return int(r.UintBelow(world.MaxViewRadius + 1)) }

// appendMotion leaves out the tick, which is that of the message.
func appendMotion(b []byte, m protocol.Motion) []byte {
	return world.AppendLook(
		codec.AppendInts(b, m.Feet.X, m.Feet.Y, m.Feet.Z, m.Velocity.X, m.Velocity.Y, m.Velocity.Z),
		m.Look,
	)
}

func readMotion(r *codec.Reader, tick uint32) protocol.Motion {
	return protocol.Motion{
		Tick:     tick,
		Feet:     world.Point(world.ReadPos(r)),
		Velocity: world.Point(world.ReadPos(r)),
		Look:     world.ReadLook(r),
	}
}

func appendBox(b []byte, box world.Box) []byte {
	return world.AppendPos(world.AppendPos(b, box.Min), box.Max)
}

func readBox(r *codec.Reader) world.Box {
	return world.Box{Min: world.ReadPos(r), Max: world.ReadPos(r)}
}
