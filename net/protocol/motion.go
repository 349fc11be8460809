package protocol

import (
	"encoding/binary"
	"time"

	"gatecraft/world"
	"gatecraft/world/codec"
)

// Motion is an avatar's position and velocity at one tick. Until the next Motion, the server and its clients all
// extrapolate it linearly.
type Motion struct {
	Tick uint32
	Feet world.Point
	// Velocity is in units a tick.
	Velocity world.Point
	Look     world.Look
}

// positionQuantum is the resolution of a position on the wire, in units. Velocities are exact, since a rounded one
// would drift and have to be sent again.
const positionQuantum = 16

// MaxAvatarRecord is the longest record of an avatar that moves less than 1,000 blocks a tick.
const MaxAvatarRecord = 23

// GetExtrapolationTime returns how far ahead to extrapolate a motion that has crossed a connection with the round-trip
// time rtt. It is capped, since longer extrapolation adds more error at each turn than it removes between turns.
func GetExtrapolationTime(rtt time.Duration) time.Duration { return min(rtt/2, 150*time.Millisecond) }

// Rounded returns the motion as a client will get it.
func (m Motion) Rounded() Motion {
	round := func(v int32) int32 { return (v + positionQuantum/2) &^ (positionQuantum - 1) }
	return Motion{
		m.Tick,
		world.Point{X: round(m.Feet.X), Y: round(m.Feet.Y), Z: round(m.Feet.Z)},
		m.Velocity,
		world.Look{Yaw: (m.Look.Yaw + 128) &^ 255, Pitch: m.Look.Pitch &^ 255},
	}
}

// At returns m extrapolated to tick.
func (m Motion) At(tick uint32) Motion {
	n := int32(tick - m.Tick)
	m.Tick = tick
	m.Feet = world.Point{X: m.Feet.X + n*m.Velocity.X, Y: m.Feet.Y + n*m.Velocity.Y, Z: m.Feet.Z + n*m.Velocity.Z}
	return m
}

// appendMotion appends a motion as of a header's tick, within 500 blocks of its origin.
//
//	x, y, z     2 bytes each, in 64ths of a block; x and z from the origin's corner
//	yaw, pitch  the high byte of each
//	velocity    a signed varint for each axis, in units a tick, only if moving
func appendMotion(b []byte, h Header, m Motion, moving bool) []byte {
	m = m.At(h.Tick).Rounded()
	origin := h.Origin.Chunk(0).Origin()
	for _, v := range [3]int32{m.Feet.X - origin.X*world.Unit, m.Feet.Y, m.Feet.Z - origin.Z*world.Unit} {
		b = binary.LittleEndian.AppendUint16(b, uint16(v/positionQuantum))
	}
	b = append(b, byte(m.Look.Yaw>>8), byte(m.Look.Pitch>>8))
	if moving {
		b = codec.AppendInts(b, m.Velocity.X, m.Velocity.Y, m.Velocity.Z)
	}
	return b
}

func readMotion(r *codec.Reader, h Header, moving bool) Motion {
	readCoordinate := func() int32 { return int32(int16(r.Uint16())) * positionQuantum }
	origin := h.Origin.Chunk(0).Origin()
	m := Motion{
		Tick: h.Tick,
		Feet: world.Point{
			X: origin.X*world.Unit + readCoordinate(),
			Y: readCoordinate(),
			Z: origin.Z*world.Unit + readCoordinate(),
		},
		Look: world.Look{Yaw: uint16(r.Byte()) << 8, Pitch: int16(r.Byte()) << 8},
	}
	if moving {
		m.Velocity = world.Point{X: r.Int32(), Y: r.Int32(), Z: r.Int32()}
	}
	return m
}
