package console

import (
	"cmp"
	"fmt"
	"strings"

	"gatecraft/server/history"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// sceneView is the section of a rollback's preview for one plot or area.
type sceneView struct {
	history.Scene
	// Heading is as in "Plot 3", and Owners has the names of the plot's owners.
	Heading, Owners string
	// Marks is an SVG path that covers each column that changes.
	Marks    string
	Pictures []scenePicture
}

// scenePicture shows a scene before or after the rollback.
type scenePicture struct {
	picture
	Title string
}

func (c *console) buildSceneViews(scenes []history.Scene, rules *classrules.Rules) []sceneView {
	views := make([]sceneView, len(scenes))
	for i, scene := range scenes {
		view := sceneView{Scene: scene, Marks: buildMarksPath(scene.Columns), Pictures: []scenePicture{
			drawScene("Now", scene.Before, scene.Box),
			drawScene("Afterward", scene.After, scene.Box),
		}}
		switch {
		case !rules.Grid.Exists():
			middle := newRect(scene.Box).Middle()
			view.Heading = fmt.Sprintf("Around x %d, z %d", middle.X, middle.Y)
		case scene.Plot == classrules.Commons:
			view.Heading = "The commons"
		default:
			view.Heading = fmt.Sprint("Plot ", scene.Plot)
			plot := c.services.Class.GetDisplayNames().RenamePlot(rules.Plots[scene.Plot])
			view.Owners = cmp.Or(plot, &classrules.Plot{}).Name
		}
		views[i] = view
	}
	return views
}

// buildMarksPath returns an SVG path with a rectangle for each row of adjacent columns, which are sorted by Z and X.
func buildMarksPath(columns []world.Pos) string {
	var path strings.Builder
	for len(columns) > 0 {
		first := columns[0]
		length := 1
		for length < len(columns) && columns[length] == first.Add(world.Pos{X: int32(length)}) {
			length++
		}
		fmt.Fprintf(&path, "M%.1f %.1fh%dv1h-%[3]dz", float64(first.X)-.5, float64(first.Z)-.5, length)
		columns = columns[length:]
	}
	return path.String()
}

// drawScene returns the picture of box, in which inputs show their values. It has no parts if blocks is nil.
func drawScene(title string, blocks *world.Batch, box world.Box) scenePicture {
	const maxValueRunes = 4
	drawn := scenePicture{Title: title}
	if blocks != nil {
		drawn.picture = drawPicture(blocks)
	}
	drawn.View = newRect(box)
	for i := range drawn.Parts {
		part := &drawn.Parts[i]
		switch block := blocks.At(part.Pos); {
		case block.Kind == world.Number:
			part.Text = truncateText(fmt.Sprint(block.Value), maxValueRunes)
			part.Tooltip += fmt.Sprint(" = ", block.Value)
		case block.Kind == world.Switch && block.On:
			part.Text = "ON"
		case block.Kind == world.Switch:
			part.Text = "OFF"
		}
	}
	return drawn
}
