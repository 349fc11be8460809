package classrules

import "gatecraft/world"

// siteGap is the least number of free blocks around a site.
const siteGap = 2

// FindSite returns the corner, on the ground, of the free area of the given size that is nearest to the gate of the
// plot number. isOccupied reports whether a block stands on the ground at x and z.
func (g Grid) FindSite(
	number PlotNumber,
	size world.Pos,
	isOccupied func(x, z int32) bool,
) (corner world.Pos, found bool) {
	box := g.Box(number)
	gate := g.Gate(number)
	side := box.Max.X - box.Min.X + 1
	// sums counts the occupied positions north-west of each point.
	sums := make([]int32, (side+1)*(side+1))
	sum := func(x, z int32) *int32 { return &sums[min(max(z, 0), side)*(side+1)+min(max(x, 0), side)] }
	for z := range side {
		for x := range side {
			*sum(x+1, z+1) = *sum(x, z+1) + *sum(x+1, z) - *sum(x, z)
			if isOccupied(box.Min.X+x, box.Min.Z+z) {
				*sum(x+1, z+1)++
			}
		}
	}
	var bestCost int32
	for z := range side - size.Z + 1 {
		for x := range side - size.X + 1 {
			west := x - siteGap
			north := z - siteGap
			east := x + size.X + siteGap
			south := z + size.Z + siteGap
			candidate := world.Pos{X: box.Min.X + x, Y: g.Ground, Z: box.Min.Z + z}
			offsetX := candidate.X + (size.X-1)/2 - gate.X
			offsetZ := gate.Z - candidate.Z - size.Z
			// Rows fill from the gate's side, so that the rest of the plot stays in one piece.
			cost := offsetZ*side + max(offsetX, -offsetX)
			if (!found || cost < bestCost) && *sum(east, south)-*sum(west, south)-*sum(east, north)+*sum(west, north) == 0 {
				corner = candidate
				bestCost = cost
				found = true
			}
		}
	}
	return corner, found
}
