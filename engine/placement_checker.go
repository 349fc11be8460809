package engine

import (
	"fmt"
	"iter"
	"slices"

	"gatecraft/ecs"
	"gatecraft/world"
)

// placementChecker refuses the blocks that a player who is not staff may not place, even within reach.
type placementChecker struct {
	world *ecs.World
	step  *stepContext
}

func newPlacementChecker(w *ecs.World) *placementChecker {
	return &placementChecker{
		world: w,
		step:  ecs.GetResource[stepContext](w),
	}
}

// checkPlacement refuses batch if it has an unbreakable block, patches a chunk that is out of view, or puts a solid
// block into an avatar. scene is that of the command, and may be nil.
func (c *placementChecker) checkPlacement(batch *world.Batch, scene *Scene) error {
	hasSolid := false
	for _, block := range batch.Palette {
		hasSolid = hasSolid || block.Kind.Spec().Solid
		if block.Kind.Spec().Unbreakable {
			return fmt.Errorf("only the teacher may place %v", block.Kind)
		}
	}
	bodies := iter.Seq[world.Body](c.yieldBodies)
	if scene != nil {
		bodies = slices.Values(append(slices.Clip(scene.Others), scene.Self))
	} else if err := c.checkChunksLoaded(batch); err != nil {
		return err
	}
	if !hasSolid {
		return nil
	}
	return checkCollisions(batch, bodies)
}

// checkChunksLoaded returns errRetryNextStep while a chunk that batch patches is still loading.
func (c *placementChecker) checkChunksLoaded(batch *world.Batch) error {
	for _, patch := range batch.Patches {
		if c.world.Chunks.Chunk(patch.Chunk) != nil {
			continue
		}
		column, found := c.world.Columns.FindLocal(patch.Chunk.Column())
		switch {
		case !found:
			return fmt.Errorf("%v is out of sight: go nearer", patch.Chunk.Origin())
		case c.world.Columns.LoadFailed.Has(column):
			return fmt.Errorf("the server cannot read the blocks at %v from its disk: "+
				"try again in a moment, or tell the teacher", patch.Chunk.Origin())
		default:
			return errRetryNextStep
		}
	}
	return nil
}

// yieldBodies yields the body of every known player, on any node.
func (c *placementChecker) yieldBodies(yield func(world.Body) bool) {
	for _, body := range c.world.Players.ListBodies(c.step.tick) {
		if !yield(body) {
			return
		}
	}
}

func checkCollisions(batch *world.Batch, bodies iter.Seq[world.Body]) error {
	bounds := batch.Bounds()
	for body := range bodies {
		for pos := range body.Box().Intersect(bounds).Positions {
			if batch.At(pos).Kind.Spec().Solid {
				return fmt.Errorf("someone is standing at %v", pos)
			}
		}
	}
	return nil
}
