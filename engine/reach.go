package engine

import (
	"fmt"

	"gatecraft/world"
)

// reachTolerance, in blocks, allows for a block's size, and for an edit that arrives before earlier controls.
const reachTolerance = 2.5

// reachSphere is the range in which a player who is not staff may act.
type reachSphere struct{ eye world.Vec }

func (r reachSphere) checkPosition(pos world.Pos) error {
	if pos.Center().Sub(r.eye).Length() > world.Reach+reachTolerance {
		return fmt.Errorf("%v is out of reach: a player can work %d blocks away, and only the teacher's link farther",
			pos, world.Reach)
	}
	return nil
}

// checkBox checks the eight corners of box.
func (r reachSphere) checkBox(box world.Box) error {
	bounds := [2]world.Pos{box.Min, box.Max}
	for index := range 8 {
		corner := world.Pos{X: bounds[index&1].X, Y: bounds[index>>1&1].Y, Z: bounds[index>>2].Z}
		if err := r.checkPosition(corner); err != nil {
			return err
		}
	}
	return nil
}

// checkBatch checks every position that batch sets, flips or changes the speed of.
func (r reachSphere) checkBatch(batch *world.Batch) error {
	for _, patch := range batch.Patches {
		for _, edit := range patch.Edits {
			if err := r.checkPosition(patch.Chunk.At(edit.Cell)); err != nil {
				return err
			}
		}
	}
	for _, flip := range batch.Flips {
		if err := r.checkPosition(flip.Pos); err != nil {
			return err
		}
	}
	for _, change := range batch.SpeedChanges {
		if err := r.checkPosition(change.Pos); err != nil {
			return err
		}
	}
	return nil
}
