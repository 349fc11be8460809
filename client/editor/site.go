package editor

import (
	"math"

	"gatecraft/world"
)

const (
	// maxSiteDistance is the maximum distance from the player to the center of a new site, in blocks.
	maxSiteDistance = 36
	// siteMargin is the free border around a site, and headroom the number of layers that must be free above it.
	siteMargin, headroom = 2, 4
	// elevationCost is the cost, in blocks of distance, of each layer between a site and its lowest ground.
	elevationCost = 6
)

// FindClearGround returns the corner of an empty box of size close to near: on level ground if there is any, and
// otherwise just above the highest block. found is false if the chunks around near are not loaded.
func (v *View) FindClearGround(near, size world.Pos) (corner world.Pos, found bool) {
	heights := map[[2]int32]int32{}
	// getHeight returns the lowest y from which the column at x, z is empty, or world.Height if it is not loaded.
	getHeight := func(x, z int32) int32 {
		y, known := heights[[2]int32{x, z}]
		if known {
			return y
		}
		p := world.Pos{X: x, Y: min(near.Y+world.Reach/4, world.Height-1), Z: z}
		for v.getChunk(p).Blocks != nil && v.lastChunk.Blocks.Kind(p.Cell()) == world.Air {
			p.Y--
		}
		y = p.Y + 1
		if v.lastChunk.Blocks == nil {
			y = world.Height
		} else if v.lastChunk.Blocks.Kind(p.Cell()).Role() != world.RoleNone {
			// Keep extra clearance above a circuit.
			y += 2 * headroom
		} else if kind := v.lastChunk.Blocks.Kind(p.Cell()); kind == world.Stone && v.Block(p.Step(world.Down)).Kind != kind {
			// One layer of stone is the floor of someone's plot.
			y += 2 * headroom
		}
		heights[[2]int32{x, z}] = y
		return y
	}
	// A site must not enclose a player.
	playerPositions := []world.Pos{v.client.Body().Feet.Block()}
	for _, p := range v.client.Players() {
		playerPositions = append(playerPositions, p.Feet.Block())
	}
	for _, feet := range playerPositions {
		if y := getHeight(feet.X, feet.Z); feet.Y <= y+1 {
			heights[[2]int32{feet.X, feet.Z}] = y + headroom
		}
	}
	bestCost := math.Inf(1)
	searchRadius := max(min(maxSiteDistance, world.Reach-12-max(size.X, size.Z)*3/4), 0)
	for z := -searchRadius; z <= searchRadius; z += 3 {
		for x := -searchRadius; x <= searchRadius; x += 3 {
			candidateCorner := near.Add(world.Pos{X: x - size.X/2, Z: z - size.Z/2})
			distance := math.Hypot(float64(x), float64(z))
			low := int32(world.Height)
			high := int32(0)
			cost := distance
			for dz := int32(-siteMargin); dz < size.Z+siteMargin && cost < bestCost; dz++ {
				for dx := int32(-siteMargin); dx < size.X+siteMargin; dx++ {
					y := getHeight(candidateCorner.X+dx, candidateCorner.Z+dz)
					low = min(low, y)
					high = max(high, y)
				}
				cost = distance + elevationCost*float64(high-low)
			}
			if cost < bestCost && distance <= float64(searchRadius) && high+headroom < world.Height {
				bestCost = cost
				corner = world.Pos{X: candidateCorner.X, Y: high, Z: candidateCorner.Z}
				found = true
			}
		}
	}
	return corner, found
}
