package builder

import (
	"math"

	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// Blocks returns the block at a position, which is air where nothing is loaded.
type Blocks func(world.Pos) world.Block

// Ray is a line of sight. Direction is a unit vector.
type Ray struct{ Origin, Direction world.Vec }

func (r Ray) pointAt(distance float64) world.Vec { return r.Origin.Add(r.Direction.Scale(distance)) }

// Reaches reports whether a player whose eye is at r.Origin may edit the block at p.
func (r Ray) Reaches(p world.Pos) bool {
	return p.InBounds() && p.Center().Sub(r.Origin).Length() <= world.ArmReach
}

// IntersectFloor returns the point at which r descends to the bottom of layer y, and whether it does.
func (r Ray) IntersectFloor(y int32) (world.Vec, bool) {
	distance := (float64(y) - r.Origin.Y) / r.Direction.Y
	point := r.pointAt(distance)
	point.Y = float64(y)
	return point, r.Direction.Y < 0 && distance > 0
}

// Target is the block that a player points at.
type Target struct {
	Pos   world.Pos
	Block world.Block
	Shape *shape.Shape
	// Placement is the position for a new block. It may be occupied or out of reach.
	Placement world.Pos
	// Point is the intersection of the ray with the block.
	Point world.Vec
}

// FindTarget returns the first block within reach along a ray. The ray passes over and beside a thin
// part, so the ground beyond a wire is as easy to point at as the wire.
func FindTarget(blocks Blocks, ray Ray) (t Target, found bool) {
	hit, found := world.CastRay(ray.Origin, ray.Direction, world.ArmReach, func(p world.Pos) bool {
		t = (Target{Pos: p, Block: blocks(p)})
		if t.Block.Kind == world.Air {
			return false
		}
		t.Shape = shape.At(p, t.Block, blocks)
		return shape.IsCube(t.Block.Kind) || t.intersectShape(ray)
	})
	if found && shape.IsCube(t.Block.Kind) {
		t.Placement = t.Pos.Step(hit.Face)
		t.Point = ray.pointAt(hit.Distance)
		// A hit on the ground under a part selects the part, so that a near miss does not break the ground.
		if part := blocks(t.Placement); hit.Face == world.Up && part.Kind != world.Air && !shape.IsCube(part.Kind) {
			t = Target{
				t.Placement,
				part,
				shape.At(t.Placement, part, blocks),
				findNearestNeighbor(t.Placement, t.Point),
				t.Point,
			}
		}
	}
	return t, found && ray.Reaches(t.Pos)
}

// intersectShape reports whether ray hits t.Shape within a tolerance, and sets t.Point and t.Placement.
func (t *Target) intersectShape(ray Ray) bool {
	const tolerance = 1.0 / shape.Grid
	from := toArray(ray.Origin.Sub(t.Pos.Center()))
	along := toArray(ray.Direction)
	in := 0.0
	out := math.Inf(1)
	face := world.Up
	for axis := range 3 {
		near := (float64(t.Shape.Min[axis])/shape.Grid - 0.5 - tolerance - from[axis]) / along[axis]
		far := (float64(t.Shape.Max[axis])/shape.Grid - 0.5 + tolerance - from[axis]) / along[axis]
		entry := world.Dir(2*axis + 1)
		if near > far {
			near, far = far, near
			entry = entry.Opposite()
		}
		out = min(out, far)
		if near > in {
			in, face = near, entry
		}
	}
	t.Placement = t.Pos.Step(face)
	// Most circuits are flat, and a part hides the ground beyond it. So only the middle of its top
	// leads upward, and the rest leads to the nearest side.
	const centerRadius = 0.16
	point := ray.pointAt(in)
	t.Point = point
	offset := point.Sub(t.Pos.Center())
	if face == world.Up && max(math.Abs(offset.X), math.Abs(offset.Z)) > centerRadius {
		t.Placement = findNearestNeighbor(t.Pos, point)
	}
	return in <= out
}

// findNearestNeighbor returns the neighbour in p's layer that is nearest to a point.
func findNearestNeighbor(p world.Pos, point world.Vec) world.Pos {
	return p.Step(world.LookAlong(point.Sub(p.Center())).Heading())
}

func toArray(v world.Vec) [3]float64 { return [3]float64{v.X, v.Y, v.Z} }
