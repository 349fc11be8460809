// Package plots describes the plots of a classroom world as one player sees them.
package plots

import (
	"fmt"
	"slices"

	"gatecraft/client/desktop/wording"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// Viewer is the player for whom plots are described. [client.Client] implements it.
type Viewer interface {
	Rules() *classrules.Rules
	Principal() classrules.Principal
}

// IsHidden reports whether pos is on a plot of which the server sends viewer only the terrain.
func IsHidden(viewer Viewer, pos world.Pos) bool {
	return viewer.Rules().GetVisibilityAt(viewer.Principal(), pos) == classrules.TerrainOnly
}

// IsUnshared reports whether only the owners of plot and staff have access to it.
func IsUnshared(plot *classrules.Plot) bool { return plot.IsPrivate() && len(plot.Guests) == 0 }

// FormatTitle returns the number and the name of plot.
func FormatTitle(plot *classrules.Plot) string {
	return fmt.Sprintf("Plot %d: %s", plot.Number, plot.Name)
}

// DescribeLocation names the plot at pos and the access that viewer has. It returns "" in a world without plots.
func DescribeLocation(viewer Viewer, pos world.Pos) string {
	rules := viewer.Rules()
	if !rules.Grid.Exists() {
		return ""
	}
	number := rules.Grid.At(pos)
	plot := rules.Plots[number]
	principal := viewer.Principal()
	visibility := rules.GetVisibility(principal, number)
	switch {
	case number == classrules.Commons:
		return "The commons"
	case plot == nil || plot.Name == "":
		return fmt.Sprintf("Plot %d: nobody's", number)
	case slices.Contains(plot.Owners, principal.Player):
		return FormatTitle(plot) + " (yours" + wording.TextIf(!IsUnshared(plot), ", shared") + ")"
	case slices.Contains(plot.Guests, principal.Player):
		return FormatTitle(plot) + " (you may build)"
	case visibility == classrules.TerrainOnly:
		return FormatTitle(plot) + " (private)"
	case visibility == classrules.SealedChips:
		return FormatTitle(plot) + " (you may look)"
	case plot.Public:
		return FormatTitle(plot) + " (you may try and copy)"
	default:
		return FormatTitle(plot)
	}
}

// DescribeSharing says who has access to plot, for its owner.
func DescribeSharing(plot *classrules.Plot) string {
	if IsUnshared(plot) {
		return "It is private: only its owners and staff can see what is built on it."
	}
	return wording.TextIf(plot.Public, "Everyone can try it and copy from it. ") +
		wording.TextIf(plot.Viewable, "Everyone can look at it, but not inside its chips. ") +
		wording.TextIf(len(plot.Guests) > 0, wording.FormatCount(len(plot.Guests), "classmate")+" can build on it.")
}

// SignRange is the distance from which the sign at a plot's entrance shows, in blocks.
const SignRange = 128

// ForEachSign calls visit with the text and the ground position of the sign of each owned plot near eye.
func ForEachSign(viewer Viewer, eye world.Vec, visit func(text string, position world.Vec)) {
	rules := viewer.Rules()
	for number, plot := range rules.Plots {
		entrance := rules.Grid.Gate(number)
		position := entrance.BottomCenter().Vec()
		if plot.Name != "" && position.Sub(eye).Length() < SignRange {
			visit(FormatTitle(plot)+wording.TextIf(IsHidden(viewer, entrance), " (private)"), position)
		}
	}
}
