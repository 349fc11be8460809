package terrain

import (
	"math"

	"gatecraft/world"
)

// clearing is a disc where the ground is level and no tree grows. The zero clearing is none.
type clearing struct{ x, z, radius, blend int32 }

// clearingMargin keeps the rim level and open to the sky: it is more than the diagonal of a
// cell of the height lattice, and more than that of a tree's reach.
const clearingMargin = 6

func readClearing(t *table) clearing {
	return clearing{
		x:      t.readNumberOr("x", -world.Extent, world.Extent, 0),
		z:      t.readNumberOr("z", -world.Extent, world.Extent, 0),
		radius: t.readNumber("radius", 1, 4096),
		blend:  t.readNumberOr("blend", 1, 1024, 32),
	}
}

// computeBlendWeight returns 0 inside the clearing, and rises smoothly to fixedPointOne across the blend around it.
func (c clearing) computeBlendWeight(x, z int32) int32 {
	dx := int64(x - c.x)
	dz := int64(z - c.z)
	squared := dx*dx + dz*dz
	inner := int64(c.radius + clearingMargin)
	blend := int64(c.blend)
	if c.radius == 0 || squared >= (inner+blend)*(inner+blend) {
		return fixedPointOne
	}
	// A square root is exact on every processor.
	t := max(int64(math.Sqrt(float64(squared))*fixedPointOne)-inner*fixedPointOne, 0) / blend
	return int32(t * t * (3*fixedPointOne - 2*t) / (fixedPointOne * fixedPointOne))
}
