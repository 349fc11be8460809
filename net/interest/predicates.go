package interest

import (
	"math"
	"math/bits"
)

// site is a vertex of the triangulation. Its coordinates are whole numbers of at most
// 2⁴¹ either way, so their differences are exact and at most 2⁴².
//
// Both predicates first work in floating point. When the result is too near zero to trust, that
// also proves it small, so they work it out again in integers and let the high bits overflow.
type site struct{ x, z float64 }

func (a site) squareDistance(b site) float64 {
	dx, dz := a.x-b.x, a.z-b.z
	return dx*dx + dz*dz
}

// isClockwise reports whether a, b and c turn from the Z axis toward the X axis.
func isClockwise(a, b, c site) bool {
	ax := a.x - c.x
	az := a.z - c.z
	bx := b.x - c.x
	bz := b.z - c.z
	// The products are at most 2⁸⁴, so rounding moves the area by less than 2³⁴.
	if area := ax*bz - az*bx; math.Abs(area) > 1<<40 {
		return area < 0
	}
	return int64(ax)*int64(bz)-int64(az)*int64(bx) < 0
}

// isInCircle reports whether d is strictly inside the circle through a, b and c, which turn anticlockwise.
func isInCircle(a, b, c, d site) bool {
	ax := a.x - d.x
	az := a.z - d.z
	bx := b.x - d.x
	bz := b.z - d.z
	cx := c.x - d.x
	cz := c.z - d.z
	aa := ax*ax + az*az
	bb := bx*bx + bz*bz
	cc := cx*cx + cz*cz
	volume := aa*(bx*cz-bz*cx) + bb*(cx*az-cz*ax) + cc*(ax*bz-az*bx)
	// The sizes of the six terms add up to no more than this sum of products, which is below 2¹⁷².
	// Each term is rounded fewer than 16 times, by a part in 2⁵³. So a doubtful volume is below 2¹²⁴.
	if math.Abs(volume) > (aa*bb+bb*cc+cc*aa)*0x1p-49 {
		return volume > 0
	}
	return computeLiftedTerm(
		ax,
		az,
		bx,
		bz,
		cx,
		cz,
	).add(computeLiftedTerm(bx, bz, cx, cz, ax, az)).
		add(computeLiftedTerm(cx, cz, ax, az, bx, bz)).
		isPositive()
}

// computeLiftedTerm returns the squared length of a, times the cross product of b and c.
func computeLiftedTerm(ax, az, bx, bz, cx, cz float64) int128 {
	return multiplyExactly(ax, ax).add(multiplyExactly(az, az)).mul(multiplyExactly(bx, cz).add(multiplyExactly(-bz, cx)))
}

// int128 is a signed integer whose arithmetic wraps around.
type int128 struct{ high, low uint64 }

func multiplyExactly(a, b float64) int128 {
	x := int64(a)
	y := int64(b)
	return int128{uint64(x >> 63), uint64(x)}.mul(int128{uint64(y >> 63), uint64(y)})
}

func (a int128) add(b int128) int128 {
	low, carry := bits.Add64(a.low, b.low, 0)
	return int128{a.high + b.high + carry, low}
}

func (a int128) mul(b int128) int128 {
	high, low := bits.Mul64(a.low, b.low)
	return int128{high + a.high*b.low + a.low*b.high, low}
}

func (a int128) isPositive() bool { return int64(a.high) >= 0 && a != int128{} }
