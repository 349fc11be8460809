package editor

import (
	"gatecraft/world"
	"gatecraft/world/classrules"
	"gatecraft/world/labdata"
)

// CheckPermission returns an error if the class rules forbid operation on box. A client holds all that it can see, so
// code that copies blocks from a [View] must call it first.
func (e *Editor) CheckPermission(operation classrules.Operation, box world.Box) error {
	return e.client.Rules().CheckBox(e.client.Principal(), operation, box)
}

func (e *Editor) checkEditPermission(batch *world.Batch) error {
	return e.client.Rules().CheckBatch(e.client.Principal(), batch)
}

// FindPlotSite is like [View.FindClearGround] on plot n. It returns the site nearest to the gate that is loaded and
// within reach.
func (v *View) FindPlotSite(n classrules.PlotNumber, size world.Pos) (corner world.Pos, found bool) {
	const reachMargin = 8
	grid := v.client.Rules().Grid
	hasUnlimitedReach := v.client.Teacher()
	corner, found = grid.FindSite(n, size, func(x, z int32) bool {
		for height := range max(size.Y, headroom) + 1 {
			p := world.Pos{X: x, Y: grid.Ground + height, Z: z}
			if c := v.getChunk(p); c.Blocks == nil || labdata.IsObstacle(c.Blocks.Kind(p.Cell()), height) {
				return true
			}
		}
		distance := world.Pos{X: x, Y: grid.Ground, Z: z}.Center().Sub(v.eye).Length()
		return !hasUnlimitedReach && distance > world.Reach-reachMargin
	})
	return corner.Step(world.Up), found
}
