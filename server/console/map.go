package console

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"

	"gatecraft/server/avatarsync"
	"gatecraft/server/cluster"
	"gatecraft/world"
	"gatecraft/world/classrules"
)

// nodeColorCount is the number of classes for nodes in the style sheet.
const nodeColorCount = 6

// avatarMarker is an avatar on the map of who is where.
type avatarMarker struct {
	avatarsync.AvatarInfo
	At world.Pos
	// Colour is the colour of its node.
	Colour int
}

type nodeLegendEntry struct {
	ID            cluster.NodeID
	Colour, Count int
}

// viewLink is a link to another view.
type viewLink struct{ Label, View string }

func (r rect) toBox() world.Box {
	return world.Box{
		Min: world.Pos{X: r.X, Y: avatarsync.Everywhere.Min.Y, Z: r.Y},
		Max: world.Pos{X: r.X + r.W - 1, Y: avatarsync.Everywhere.Max.Y, Z: r.Y + r.H - 1},
	}
}

// formatView returns the query value for the square view with the centre x, z and the given side.
func formatView(x, z, side int32) string {
	clampCoordinate := func(coordinate int32) int32 { return min(max(coordinate, -world.Extent), world.Extent) }
	return fmt.Sprintf("%d,%d,%d", clampCoordinate(x), clampCoordinate(z), min(max(side, minViewSide/4), 2*world.Extent))
}

// ZoomView returns the view around an avatar.
func (m avatarMarker) ZoomView() string { return formatView(m.At.X, m.At.Z, minViewSide) }

func parseView(text string) (rect, error) {
	var x, z, side int32
	if _, err := fmt.Sscanf(text, "%d,%d,%d", &x, &z, &side); err != nil || text != formatView(x, z, side) {
		return rect{}, errors.New("that is no part of the world: open the map afresh")
	}
	return rect{x - side/2, z - side/2, side, side}, nil
}

type mapPageData struct {
	mapView
	Marks          []avatarMarker
	Nodes          []nodeLegendEntry
	ViewLinks      []viewLink
	Whole, Partial bool
}

func (mapPageData) getTemplateName() string { return "map" }

// serveMapPage shows the whole world's avatars, or asks only for those in a view.
func (c *console) serveMapPage(w http.ResponseWriter, r *http.Request) (err error) {
	page := mapPageData{Whole: r.FormValue("view") == ""}
	box := avatarsync.Everywhere
	if !page.Whole {
		if page.View, err = parseView(r.FormValue("view")); err != nil {
			return err
		}
		box = page.View.toBox()
	}
	found, err := c.services.Monitor.Within(r.Context(), box)
	page.Partial = errors.Is(err, avatarsync.ErrPartial)
	if err != nil && !page.Partial {
		return err
	}
	displayNames := c.services.Class.GetDisplayNames()
	page.Marks, page.Nodes = buildAvatarMarkers(found)
	for i, mark := range page.Marks {
		page.Marks[i].Name = cmp.Or(displayNames[mark.Player], mark.Name)
	}
	extent := page.addPlots(c.services.Class.Rules(), box)
	for i, mark := range page.Plots {
		page.Plots[i].Plot = displayNames.RenamePlot(mark.Plot)
	}
	if page.Whole {
		for _, sightingMark := range page.Marks {
			extent = append(extent, sightingMark.At)
		}
		page.View = computeSquareView(extent)
	}
	side := page.View.W
	middle := page.View.Middle()
	page.DotRadius = float64(side) / 110
	page.FontSize = float64(side) / 48
	page.Named = len(found) <= maxNamedPlayers
	page.ViewLinks = []viewLink{
		{"Zoom in", formatView(middle.X, middle.Y, side/2)}, {"Zoom out", formatView(middle.X, middle.Y, side*2)},
		{"West", formatView(middle.X-side/3, middle.Y, side)}, {"North", formatView(middle.X, middle.Y-side/3, side)},
		{"South", formatView(middle.X, middle.Y+side/3, side)}, {"East", formatView(middle.X+side/3, middle.Y, side)},
	}
	return c.renderPage(w, r, "Map", page)
}

// buildAvatarMarkers returns the avatars in order of their names and, in a cluster, their nodes.
func buildAvatarMarkers(found []avatarsync.AvatarInfo) (marks []avatarMarker, nodes []nodeLegendEntry) {
	counts := map[cluster.NodeID]int{}
	for _, avatar := range found {
		if avatar.Node != "" {
			counts[avatar.Node]++
		}
	}
	ids := slices.Sorted(maps.Keys(counts))
	for i, id := range ids {
		nodes = append(nodes, nodeLegendEntry{id, i % nodeColorCount, counts[id]})
	}
	for _, avatar := range found {
		marks = append(
			marks,
			avatarMarker{avatar, avatar.Body.Feet.Block(), max(slices.Index(ids, avatar.Node), 0) % nodeColorCount},
		)
	}
	slices.SortStableFunc(marks, func(a, b avatarMarker) int { return cmp.Compare(a.Name, b.Name) })
	return marks, nodes
}

// addPlots marks the commons and the plots that meet a box, and returns their corners.
func (m *mapView) addPlots(rules *classrules.Rules, box world.Box) (corners []world.Pos) {
	if !rules.Grid.Exists() {
		return nil
	}
	commons := rules.Grid.Box(classrules.Commons)
	m.Commons = new(newRect(commons))
	corners = []world.Pos{commons.Min, commons.Max}
	for _, number := range slices.Sorted(maps.Keys(rules.Plots)) {
		if plot := rules.Grid.Box(number); plot.Intersects(box) {
			m.Plots = append(m.Plots, plotMarker{rect: newRect(plot), Plot: rules.Plots[number]})
			corners = append(corners, plot.Min, plot.Max)
		}
	}
	return corners
}

// computeSquareView returns a view that contains positions, with a margin for names.
func computeSquareView(positions []world.Pos) rect {
	var bounds world.Box
	for i, pos := range positions {
		if i == 0 {
			bounds = world.Box{Min: pos, Max: pos}
		}
		bounds = bounds.Extend(pos)
	}
	ground := newRect(bounds)
	side := max(ground.W, ground.H, minViewSide) * 6 / 5
	middle := ground.Middle()
	return rect{middle.X - side/2, middle.Y - side/2, side, side}
}
