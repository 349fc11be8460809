package render

import (
	"math"
	"sync"

	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// Prop is a shape that is not a block. Blocks occlude it exactly, and props occlude each other in the order of the
// distances of their positions from the eye.
type Prop struct {
	// Shape is cached for the lifetime of the renderer, so it should come from a small set.
	Shape *shape.Shape
	// Pivot is the point on the shape's grid that is moved to Position, and is the center of rotation.
	Pivot, Position world.Vec
	// Rotation is where the shape's north points.
	Rotation world.Look
	// Scale is 1 for a shape at its own size.
	Scale   float64
	Opacity float32
	// IsEmissive makes all faces equally bright.
	IsEmissive bool
}

// AppendAvatar appends the props that show a player.
func AppendAvatar(props []Prop, player world.PlayerID, feet world.Vec, look world.Look) []Prop {
	// Both positions are equally far from the neck, so the nearer one is the one that can occlude the other. The head's
	// pitch is reduced, so that it stays above the neck.
	const middle, apart = shape.Grid / 2, 9
	head := Prop{
		Shape: shape.Head(), Pivot: world.Vec{X: shape.HeadCenter, Y: shape.HeadCenter, Z: shape.HeadCenter},
		Position: feet.Add(world.Vec{Y: float64(shape.NeckHeight+apart) / shape.Grid}),
		Rotation: world.Look{Yaw: look.Yaw, Pitch: look.Pitch / 5}, Scale: 1, Opacity: 1,
	}
	body := Prop{
		Shape: shape.Body(player), Pivot: world.Vec{X: middle, Y: shape.NeckHeight - apart, Z: middle},
		Position: feet.Add(world.Vec{Y: float64(shape.NeckHeight-apart) / shape.Grid}),
		Rotation: world.Look{Yaw: look.Yaw}, Scale: 1, Opacity: 1,
	}
	return append(props, body, head)
}

// NewGhost returns a see-through copy of a block's shape.
func NewGhost(p world.Pos, s *shape.Shape, opacity float32) Prop {
	const middle = shape.Grid / 2
	return Prop{
		Shape:    s,
		Pivot:    world.Vec{X: middle, Y: middle, Z: middle},
		Position: p.Center(),
		Scale:    1,
		Opacity:  opacity,
	}
}

// NewPinMarker returns a [shape.Sign] by the pin on one face of the part b at p.
func NewPinMarker(p world.Pos, b world.Block, face world.Dir, sign *shape.Shape) Prop {
	// A sign stands at the edge of the cell, clear of a gate's symbol and of the next cell's sign.
	const half = shape.SignSize / 2
	const out = shape.Grid/2 - half
	o := face.Offset()
	shift := world.Vec{X: float64(o.X) * out, Y: 1, Z: float64(o.Z) * out}
	switch face {
	case world.Up:
		shift.Y = shape.Grid / 2
	case world.Down:
		// The pin itself is under the part, so the sign goes at its foot.
		shift = world.Vec{X: out, Y: -out, Z: out}
	default:
	}
	// A taller part would enclose the marker, or the marker would hide its captions.
	if role := b.Kind.Role(); role == world.RoleChip && face.Axis() == b.Facing.Axis() {
		const sideOffset, ahead = 11, out + shape.SignSize - 2
		along := b.RowDirection().Offset()
		shift = world.Vec{
			X: float64(o.X*ahead + along.X*sideOffset),
			Y: half + 2 - shape.Grid/2,
			Z: float64(o.Z*ahead + along.Z*sideOffset),
		}
	} else if role.IsModule() && role != world.RoleTap || shape.IsCube(b.Kind) {
		shift.Y = float64(shape.Of(b, 0).Max[1] - shape.Grid/2 + half + 1)
		if face.Axis() == 1 {
			shift.Y += shape.SignSize
		} else {
			shift.X = float64(o.X) * (out + shape.SignSize - 1)
			shift.Z = float64(o.Z) * (out + shape.SignSize - 1)
		}
	}
	return Prop{
		Shape: sign, Pivot: world.Vec{X: half, Y: half, Z: half}, Position: p.Center().Add(shift.Scale(1.0 / shape.Grid)),
		Scale: 1, Opacity: 1,
	}
}

// NewOutline returns a wireframe around s at p, whose thickness on screen is about constant with the distance from eye.
func NewOutline(p world.Pos, s *shape.Shape, eye world.Vec) Prop {
	// The frame has a grid of its own, this many times finer than that of shapes.
	const subdivisions = 8
	key := outlineKey{thickness: int16(min(math.Ceil(p.Center().Sub(eye).Length()*0.8), 2*subdivisions))}
	var pivot [3]float64
	for axis := range 3 {
		key.size[axis] = (s.Max[axis]-s.Min[axis])*subdivisions + 2*key.thickness
		pivot[axis] = float64((shape.Grid/2-s.Min[axis])*subdivisions + key.thickness)
	}
	return Prop{
		Shape: getOutlineShape(key), Pivot: world.Vec{X: pivot[0], Y: pivot[1], Z: pivot[2]}, Position: p.Center(),
		Scale: 1.0 / subdivisions, Opacity: 0.9, IsEmissive: true,
	}
}

type outlineKey struct {
	size      shape.Point
	thickness int16
}

var (
	outlineShapesMutex sync.Mutex
	outlineShapes      = map[outlineKey]*shape.Shape{}
)

func getOutlineShape(key outlineKey) *shape.Shape {
	outlineShapesMutex.Lock()
	defer outlineShapesMutex.Unlock()
	if outlineShapes[key] == nil {
		outlineShapes[key] = shape.NewWireframe(key.size, key.thickness)
	}
	return outlineShapes[key]
}

// axes returns where one step of the prop's grid leads along each of its axes.
func (p *Prop) axes() [3]world.Vec {
	right, up, forward := computeBasis(p.Rotation)
	step := p.Scale / shape.Grid
	return [3]world.Vec{right.Scale(step), up.Scale(step), forward.Scale(-step)}
}

// origin returns the world position of the prop's grid point 0,0,0.
func (p *Prop) origin(axes [3]world.Vec) world.Vec {
	return p.Position.Sub(axes[0].Scale(p.Pivot.X)).Sub(axes[1].Scale(p.Pivot.Y)).Sub(axes[2].Scale(p.Pivot.Z))
}
