package history_test

import (
	"testing"

	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

func TestPreviewHasSceneForEveryChangedPlot(t *testing.T) {
	const plotCount = 40
	f := newInputFixture(t)
	f.applyEdit(ada, world.Place(getPlotPos(plotCount, 0, 1), switchOff))
	first := f.flip(ben, world.Flip{Pos: getPlotPos(plotCount, 0, 1), On: true})
	for plot := range classrules.PlotNumber(plotCount) {
		// This position is on the path beside the plot.
		f.applyEdit(ben, world.Place(getPlotPos(plot, -1, 1), wire))
	}
	f.must(f.store.Sync(t.Context()))
	preview, err := f.Preview(t.Context(), history.Target{Player: ben, Before: first})
	f.must(err)
	if len(preview.Scenes) != plotCount+1 || preview.Partial {
		t.Fatalf("the preview has %d scenes, expected %d", len(preview.Scenes), plotCount+1)
	}
	for i, scene := range preview.Scenes {
		pos := getPlotPos(classrules.PlotNumber(i), -1, 1)
		expected := [2]world.Block{wire, {}}
		if i == plotCount {
			pos = getPlotPos(plotCount, 0, 1)
			expected = [2]world.Block{switchOn, switchOff}
		}
		actual := [2]world.Block{scene.Before.At(pos), scene.After.At(pos)}
		if scene.Plot != classrules.PlotNumber(i) || len(scene.Columns) != 1 || actual != expected {
			t.Errorf("scene %d is of plot %d and shows %v, expected %v", i, scene.Plot, actual, expected)
		}
	}
}

func TestPreviewGroupsAreasInWorldWithoutPlots(t *testing.T) {
	f := newInputFixture(t)
	f.History = history.New(f.store, classrules.Grid{}, f)
	for _, pos := range []world.Pos{{X: -1, Y: 20, Z: -1}, {X: 1, Y: 20, Z: 1}, {X: 900, Y: 20}} {
		f.applyEdit(ben, world.Place(pos, wire))
	}
	f.must(f.store.Sync(t.Context()))
	preview, err := f.Preview(t.Context(), history.Target{Player: ben, Before: 1})
	f.must(err)
	if scenes := preview.Scenes; len(scenes) != 2 || scenes[0].Before.Size() != 2 || scenes[1].Before.Size() != 1 {
		t.Errorf("the scenes are %+v, expected one with 2 blocks and one with 1", scenes)
	}
}
