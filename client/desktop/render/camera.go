package render

import (
	"image"
	"math"

	"gatecraft/world"
)

// Camera is a point of view.
type Camera struct {
	Eye  world.Vec
	Look world.Look
	// FieldOfView is the vertical angle of view, in radians.
	FieldOfView float64
	// Range is the distance along the ground at which fog hides everything, in blocks.
	Range float64
}

// nearPlane is the depth in front of which nothing is drawn, in blocks.
const nearPlane = 0.04

// vec is a point relative to the eye, or a direction. Keeping every coordinate relative to the
// eye is what lets 32 bits serve a world two million blocks wide.
type vec = [3]float32

func toVec(v world.Vec) vec { return vec{float32(v.X), float32(v.Y), float32(v.Z)} }

func dot(a, b vec) float32 { return a[0]*b[0] + a[1]*b[1] + a[2]*b[2] }

// computeBasis returns the unit vectors to the right of a look, above it and along it.
func computeBasis(look world.Look) (right, up, forward world.Vec) {
	yaw, pitch := look.Radians()
	sinYaw, cosYaw := math.Sincos(yaw)
	sinPitch, cosPitch := math.Sincos(pitch)
	return world.Vec{X: cosYaw, Z: sinYaw}, world.Vec{X: -sinYaw * sinPitch, Y: cosPitch, Z: cosYaw * sinPitch}, look.Vec()
}

// viewPoint is a point in view space: x/z and y/z are pixels from the center of the viewport, and z is the depth.
type viewPoint struct{ x, y, z float32 }

func (s viewPoint) addScaled(step viewPoint, times float32) viewPoint {
	return viewPoint{s.x + step.x*times, s.y + step.y*times, s.z + step.z*times}
}

// Projection maps world positions to a viewport of a given size.
type Projection struct {
	Camera
	// focalLength is the number of pixels that one block spans at a depth of one block.
	focalLength           float32
	halfWidth, halfHeight float32
	right, down, forward  vec
	// frustumNormals are the inward normals of the four side planes of the view frustum.
	frustumNormals [4]vec
}

// NewProjection returns the projection of c onto a viewport of size pixels.
func NewProjection(c Camera, size image.Point) Projection {
	right, up, forward := computeBasis(c.Look)
	halfWidth := float64(size.X) / 2
	halfHeight := float64(size.Y) / 2
	focal := halfHeight / math.Tan(c.FieldOfView/2)
	right = right.Scale(focal)
	down := up.Scale(-focal)
	wide := forward.Scale(halfWidth)
	tall := forward.Scale(halfHeight)
	return Projection{
		Camera: c, focalLength: float32(focal), halfWidth: float32(halfWidth), halfHeight: float32(halfHeight),
		right: toVec(right), down: toVec(down), forward: toVec(forward),
		frustumNormals: [4]vec{toVec(wide.Add(right)), toVec(wide.Sub(right)), toVec(tall.Add(down)), toVec(tall.Sub(down))},
	}
}

// Project returns the pixel at which p appears. visible is false if p is outside the frustum.
func (pr *Projection) Project(p world.Vec) (x, y float64, visible bool) {
	at := toVec(p.Sub(pr.Eye))
	if !pr.intersectsFrustum(at, at) {
		return 0, 0, false
	}
	s := pr.toViewSpace(at)
	return float64(pr.halfWidth + s.x/s.z), float64(pr.halfHeight + s.y/s.z), s.z > nearPlane
}

func (pr *Projection) toViewSpace(p vec) viewPoint {
	return viewPoint{dot(pr.right, p), dot(pr.down, p), dot(pr.forward, p)}
}

// intersectsFrustum conservatively reports whether the box from lo to hi is in the frustum and within Range.
func (pr *Projection) intersectsFrustum(lo, hi vec) bool {
	for i := range pr.frustumNormals {
		var reach float32
		for axis, n := range &pr.frustumNormals[i] {
			if n > 0 {
				reach += n * hi[axis]
			} else {
				reach += n * lo[axis]
			}
		}
		if reach < 0 {
			return false
		}
	}
	dx := max(lo[0], -hi[0], 0)
	dz := max(lo[2], -hi[2], 0)
	return float64(dx*dx+dz*dz) < pr.Range*pr.Range
}

// getEyeOffset returns the lowest corner of the block at p, relative to the eye.
func (pr *Projection) getEyeOffset(p world.Pos) vec {
	return toVec(world.Vec{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)}.Sub(pr.Eye))
}
