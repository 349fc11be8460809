package history

import (
	"cmp"
	"context"
	"maps"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// In a world without plots, a scene covers at most maxSceneSide blocks each way, and there are at most maxSceneCount.
	maxSceneSide  = 128
	maxSceneCount = 32
	// sceneMargin is the distance around the changed columns that a scene includes, in blocks.
	sceneMargin = 6
	// maxSceneBlocks bounds the blocks in one picture, and maxPreviewBlocks those in all pictures of a preview.
	maxSceneBlocks   = 10_000
	maxPreviewBlocks = 100_000
)

// Preview computes the rollback of target, and changes nothing.
type Preview struct {
	Effect
	// Scenes has one entry for each of [Effect.Plots] or, in a world without plots, for each area that changes.
	Scenes []Scene
	// Partial is set if a world without plots changes in more areas than Scenes has.
	Partial bool
}

// Scene is the part of a rollback that lies on one plot or in one area.
type Scene struct {
	// Plot is 0 for the commons, and in a world without plots.
	Plot classrules.PlotNumber
	// Columns lists the positions, with Y set to 0, above which a block or a value changes, sorted by Z and then X.
	Columns []world.Pos
	// Box surrounds Columns, at the world's full height.
	Box world.Box
	// Before and After have the blocks in Box, without the terrain. Both are nil if those are too many to draw.
	Before, After *world.Batch
}

// Preview works a rollback out, and changes nothing.
func (h *History) Preview(ctx context.Context, target Target) (preview Preview, err error) {
	h.mu.Lock()
	defer h.mu.Unlock()
	if err := h.updateIndex(ctx); err != nil {
		return preview, err
	}
	rollback, filter, err := h.index.resolveTarget(target)
	if err != nil {
		return preview, err
	}
	plan, err := h.planRollback(ctx, rollback, filter)
	if err != nil {
		return preview, err
	}
	preview.Effect = plan.computeEffect(ctx, rollback)
	if columns := listChangedColumns(preview.Change); h.grid.Exists() {
		preview.Scenes = groupByPlot(columns, h.grid)
	} else {
		preview.Scenes, preview.Partial = groupByArea(columns)
	}
	flips := map[world.Pos]world.Flip{}
	for _, flip := range plan.flips {
		flips[flip.Pos] = flip
	}
	budget := maxPreviewBlocks
	for i := range preview.Scenes {
		scene := &preview.Scenes[i]
		scene.Box = surroundColumns(scene.Columns)
		before, after := plan.collectBlocks(ctx, scene.Box, flips)
		if size := before.Size() + after.Size(); size <= budget && max(before.Size(), after.Size()) <= maxSceneBlocks {
			scene.Before = before
			scene.After = after
			budget -= size
		}
	}
	return preview, plan.err
}

// listChangedColumns returns the columns in which change sets a block or a value, as in [Scene.Columns].
func listChangedColumns(change *world.Batch) []world.Pos {
	columns := map[world.Pos]bool{}
	for pos := range change.Blocks {
		columns[world.Pos{X: pos.X, Z: pos.Z}] = true
	}
	for _, flip := range change.Flips {
		columns[world.Pos{X: flip.Pos.X, Z: flip.Pos.Z}] = true
	}
	return slices.SortedFunc(maps.Keys(columns), func(a, b world.Pos) int {
		return cmp.Or(cmp.Compare(a.Z, b.Z), cmp.Compare(a.X, b.X))
	})
}

func groupByPlot(columns []world.Pos, grid classrules.Grid) (scenes []Scene) {
	byPlot := map[classrules.PlotNumber][]world.Pos{}
	for _, column := range columns {
		plot := grid.At(column)
		byPlot[plot] = append(byPlot[plot], column)
	}
	for _, plot := range slices.Sorted(maps.Keys(byPlot)) {
		scenes = append(scenes, Scene{Plot: plot, Columns: byPlot[plot]})
	}
	return scenes
}

// groupByArea starts a scene at each column that no earlier one covers. partial is set if maxSceneCount is too few.
func groupByArea(columns []world.Pos) (scenes []Scene, partial bool) {
	for _, column := range columns {
		i := slices.IndexFunc(scenes, func(scene Scene) bool {
			offset := column.Sub(scene.Columns[0])
			return offset.Z < maxSceneSide && max(offset.X, -offset.X) < maxSceneSide/2
		})
		switch {
		case i >= 0:
			scenes[i].Columns = append(scenes[i].Columns, column)
		case len(scenes) < maxSceneCount:
			scenes = append(scenes, Scene{Columns: []world.Pos{column}})
		default:
			partial = true
		}
	}
	return scenes, partial
}

func surroundColumns(columns []world.Pos) world.Box {
	box := world.Box{Min: columns[0], Max: columns[0]}
	for _, column := range columns {
		box = box.Extend(column)
	}
	box.Min = box.Min.Sub(world.Pos{X: sceneMargin, Z: sceneMargin})
	box.Max = box.Max.Add(world.Pos{X: sceneMargin, Y: world.Height - 1, Z: sceneMargin})
	return box
}

// collectBlocks returns the built blocks in box before and after the plan, with the values of their inputs.
// flips has the plan's flips by position.
func (p *changePlan) collectBlocks(
	ctx context.Context,
	box world.Box,
	flips map[world.Pos]world.Flip,
) (_, _ *world.Batch) {
	var before, after world.BatchBuilder
	for _, chunk := range box.Chunks() {
		if p.history.index.writes[chunk] == nil {
			continue
		}
		state := p.loadChunk(ctx, chunk)
		events := p.listInputEvents(ctx, chunk)
		for cell, written := range state.lastWrites {
			pos := chunk.At(cell)
			if !box.Contains(pos) {
				continue
			}
			current := *written
			if events[cell] != nil {
				current = withValue(current, events[cell][0].value)
			}
			next := *cmp.Or(p.changes[pos], &current)
			if flip, ok := flips[pos]; ok {
				next = withValue(next, encodeValue(flip.On, flip.Value))
			}
			terrain := state.terrain.Block(cell)
			if current.Kind != world.Air && current != terrain {
				before.Set(pos, current)
			}
			if next.Kind != world.Air && next != terrain {
				after.Set(pos, next)
			}
		}
	}
	return before.Batch(), after.Batch()
}
