package world

import (
	"math"
	"time"
)

const (
	// TickRate is the number of server ticks in a second.
	TickRate = 20
	// Tick is the time between server ticks.
	Tick = time.Second / TickRate

	// Unit is the number of steps that a block is divided into for movement. Whole numbers
	// let the server and every client get exactly the same result.
	Unit = 1024
	// BodyRadius is half the width of an avatar, in units.
	BodyRadius = 3 * Unit / 10
	// BodyHeight is the height of an avatar, in units.
	BodyHeight = 18 * Unit / 10
	// EyeHeight is the height of the eye above the feet, in units.
	EyeHeight = 162 * Unit / 100
	// Reach is how far from the eye a player can edit and copy, in blocks.
	Reach = 64
	//
	// ArmReach is how far one can point in first person.
	ArmReach = 8
)

// PlayerID names a player for the life of a world. No player has 0.
type PlayerID uint32

// SystemPlayerID is the author of whatever the teacher's commands do. It has no avatar.
const SystemPlayerID PlayerID = 1

// Point is a position or a speed in units.
type Point struct{ X, Y, Z int32 }

// Vec returns the point in blocks.
func (p Point) Vec() Vec { return Vec{float64(p.X) / Unit, float64(p.Y) / Unit, float64(p.Z) / Unit} }

// Block returns the block that holds the point.
func (p Point) Block() Pos { return Pos{p.X >> 10, p.Y >> 10, p.Z >> 10} }

// Column returns the column that holds the point.
func (p Point) Column() ColumnPos { return p.Block().Chunk().Column() }

// BottomCenter returns the point in the middle of the bottom of the block at p.
func (p Pos) BottomCenter() Point { return Point{p.X*Unit + Unit/2, p.Y * Unit, p.Z*Unit + Unit/2} }

// Look is the direction of a player's view, in 65,536ths of a turn.
type Look struct {
	// Yaw is 0 toward north and grows toward east.
	Yaw uint16
	// Pitch is 0 toward the horizon and a quarter turn straight up.
	Pitch int16
}

const radiansPerStep = 2 * math.Pi / 65536

// LookAt returns the look for two angles in radians.
func LookAt(yaw, pitch float64) Look {
	return Look{uint16(int64(math.Round(yaw / radiansPerStep))), int16(math.Round(pitch / radiansPerStep))}
}

// LookAlong returns the look in the direction of vector.
func LookAlong(vector Vec) Look {
	return LookAt(math.Atan2(vector.X, -vector.Z), math.Atan2(vector.Y, math.Hypot(vector.X, vector.Z)))
}

// Radians returns the look's two angles.
func (l Look) Radians() (yaw, pitch float64) {
	return float64(l.Yaw) * radiansPerStep, float64(l.Pitch) * radiansPerStep
}

// Vec returns the unit vector along the look.
func (l Look) Vec() Vec {
	yaw, pitch := l.Radians()
	flat := math.Cos(pitch)
	return Vec{math.Sin(yaw) * flat, math.Sin(pitch), -math.Cos(yaw) * flat}
}

// Heading returns the horizontal direction nearest to the look.
func (l Look) Heading() Dir { return [4]Dir{North, East, South, West}[(l.Yaw+1<<13)>>14] }

// Keys is the set of movement keys that a player holds.
type Keys uint8

// The movement keys. KeyJump also rises in flight; KeyFly is held for as long as the player flies.
const (
	KeyForward Keys = 1 << iota
	KeyBack
	KeyLeft
	KeyRight
	KeyJump
	KeySink
	KeyFly
)

// Controls is what a player asks of their avatar for one tick.
type Controls struct {
	Keys Keys
	Look Look
}

// Body is the whole state of an avatar.
type Body struct {
	// Feet is the middle of the avatar's base.
	Feet Point
	// Rise is the vertical speed, in units a tick.
	Rise     int32
	Look     Look
	OnGround bool
	Flying   bool
	// TeleportCount is the number of times that the server has teleported the avatar, modulo 65,536. A client
	// detects a teleport by a change of it, and never mistakes the result for a body that it had earlier.
	TeleportCount uint16
}

// Eye returns the point that the player sees from.
func (b Body) Eye() Vec { return Point{b.Feet.X, b.Feet.Y + EyeHeight, b.Feet.Z}.Vec() }

// Box returns the blocks that the avatar overlaps.
func (b Body) Box() Box {
	feet := b.Feet
	return Box{
		Point{feet.X - BodyRadius, feet.Y, feet.Z - BodyRadius}.Block(),
		Point{feet.X + BodyRadius - 1, feet.Y + BodyHeight - 1, feet.Z + BodyRadius - 1}.Block(),
	}
}
