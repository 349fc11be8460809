package world

import "math"

// Vec is a point or a direction, in blocks.
type Vec struct{ X, Y, Z float64 }

// Add returns v+other.
func (v Vec) Add(other Vec) Vec { return Vec{v.X + other.X, v.Y + other.Y, v.Z + other.Z} }

// Sub returns v-other.
func (v Vec) Sub(other Vec) Vec { return Vec{v.X - other.X, v.Y - other.Y, v.Z - other.Z} }

// Scale returns v multiplied by factor.
func (v Vec) Scale(factor float64) Vec { return Vec{v.X * factor, v.Y * factor, v.Z * factor} }

// Dot returns the dot product of v and other.
func (v Vec) Dot(other Vec) float64 { return v.X*other.X + v.Y*other.Y + v.Z*other.Z }

// Length returns the distance of v from the origin.
func (v Vec) Length() float64 { return math.Sqrt(v.Dot(v)) }

// Block returns the block that holds the point v.
func (v Vec) Block() Pos {
	return Pos{int32(math.Floor(v.X)), int32(math.Floor(v.Y)), int32(math.Floor(v.Z))}
}

// Center returns the middle of the block at p.
func (p Pos) Center() Vec { return Vec{float64(p.X) + 0.5, float64(p.Y) + 0.5, float64(p.Z) + 0.5} }

// Hit is where a ray enters a block.
type Hit struct {
	Pos Pos
	// Face is the face that the ray enters by: a block placed against it goes to Pos.Step(Face).
	Face     Dir
	Distance float64
}

// CastRay follows a ray from origin along the unit vector direction for at most maxDistance blocks, and returns the
// first block for which isObstacle is true. The block that contains origin is skipped.
func CastRay(origin, direction Vec, maxDistance float64, isObstacle func(Pos) bool) (Hit, bool) {
	pos := origin.Block()
	start := [3]float64{origin.X - float64(pos.X), origin.Y - float64(pos.Y), origin.Z - float64(pos.Z)}
	var next, stride [3]float64
	var heading [3]Dir
	for axis, component := range [3]float64{direction.X, direction.Y, direction.Z} {
		heading[axis] = Dir(2 * axis)
		stride[axis] = 1 / math.Abs(component)
		switch {
		case component > 0:
			next[axis] = (1 - start[axis]) * stride[axis]
		case component < 0:
			heading[axis]++
			next[axis] = start[axis] * stride[axis]
		default:
			next[axis] = math.Inf(1)
		}
	}
	for {
		axis := 0
		for candidate := 1; candidate < 3; candidate++ {
			if next[candidate] < next[axis] {
				axis = candidate
			}
		}
		if next[axis] > maxDistance {
			return Hit{}, false
		}
		pos = pos.Step(heading[axis])
		if isObstacle(pos) {
			return Hit{pos, heading[axis].Opposite(), next[axis]}, true
		}
		next[axis] += stride[axis]
	}
}
