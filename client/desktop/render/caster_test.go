package render

import (
	"math"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// rayCaster finds depths by following rays through blocks and into boxes. It knows nothing of
// quads, trees, order or projection.
type rayCaster struct {
	world *scenetest.World
	frame Frame
}

// depth returns the depth at a point of the picture, which is infinite for the sky.
func (c rayCaster) depth(x, y float64) float64 {
	camera := c.frame.Camera
	yaw, pitch := camera.Look.Radians()
	right := world.LookAt(yaw+math.Pi/2, 0).Vec()
	up := world.LookAt(yaw, pitch+math.Pi/2).Vec()
	perPixel := math.Tan(camera.FieldOfView/2) / (pictureHeight / 2)
	ray := camera.Look.Vec().
		Add(right.Scale((x - pictureWidth/2) * perPixel)).
		Add(up.Scale((pictureHeight/2 - y) * perPixel))

	nearest := math.Inf(1)
	world.CastRay(camera.Eye, ray.Scale(1/ray.Length()), camera.Range, func(p world.Pos) bool {
		chunk := c.world.Chunk(p.Chunk())
		if chunk.Blocks == nil || chunk.Blocks.Kind(p.Cell()) == world.Air {
			return chunk.Blocks == nil
		}
		from := camera.Eye.Sub(world.Vec{X: float64(p.X), Y: float64(p.Y), Z: float64(p.Z)})
		on := chunk.Level(p.Cell(), world.East) != scene.Off
		nearest = intersectShape(
			shape.At(p, c.world.Block(p), c.world.Block),
			on,
			from.Scale(shape.Grid),
			ray.Scale(shape.Grid),
		)
		return !math.IsInf(nearest, 1)
	})
	for _, p := range c.frame.Props {
		axes := p.axes()
		local := func(v world.Vec) world.Vec {
			return world.Vec{X: v.Dot(axes[0]), Y: v.Dot(axes[1]), Z: v.Dot(axes[2])}.Scale(1 / axes[0].Dot(axes[0]))
		}
		nearest = min(nearest, intersectShape(p.Shape, false, local(camera.Eye.Sub(p.origin(axes))), local(ray)))
	}
	return nearest
}

// intersectShape returns the ray parameter at which a ray first enters one of a shape's boxes.
func intersectShape(s *shape.Shape, on bool, from, along world.Vec) float64 {
	nearest := math.Inf(1)
	start := [3]float64{from.X, from.Y, from.Z}
	step := [3]float64{along.X, along.Y, along.Z}
	for _, box := range s.Boxes {
		if on && box.Skin.On == atlas.Hidden || !on && box.Skin.Off == atlas.Hidden {
			continue
		}
		in := 0.0
		out := math.Inf(1)
		for axis := range 3 {
			a := (float64(box.Min[axis]) - start[axis]) / step[axis]
			b := (float64(box.Max[axis]) - start[axis]) / step[axis]
			in = max(in, min(a, b))
			out = min(out, max(a, b))
		}
		if in < out {
			nearest = min(nearest, in)
		}
	}
	return nearest
}
