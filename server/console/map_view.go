package console

import (
	"fmt"
	"slices"

	"gatecraft/world"
	"gatecraft/world/classrules"
)

const (
	// maxNamedPlots is the most plots, and maxNamedPlayers the most players, whose names fit on the map.
	maxNamedPlots, maxNamedPlayers = 48, 30
	// minViewSide is the side of the smallest map, in blocks.
	minViewSide = 96
	// maxPlotNameRunes is the most letters of a name that fit across a plot.
	maxPlotNameRunes = 9
)

// rect is a part of the ground, in blocks. North is up.
type rect struct{ X, Y, W, H int32 }

func newRect(box world.Box) rect {
	return rect{box.Min.X, box.Min.Z, box.Max.X - box.Min.X + 1, box.Max.Z - box.Min.Z + 1}
}

// Middle returns the centre of the rectangle, as the position of a label.
func (r rect) Middle() rect { return rect{X: r.X + r.W/2, Y: r.Y + r.H/2} }

// mapView is the live map.
type mapView struct {
	View    rect
	Commons *rect
	Plots   []plotMarker
	Players []playerMarker
	// DotRadius is a player's radius, and FontSize the size of the text.
	DotRadius, FontSize float64
	// Named is set if the plots have room for their names, and not only their numbers.
	Named bool
}

type plotMarker struct {
	rect
	*classrules.Plot
	State personState
	Label string
}

type playerMarker struct {
	personRow
	X, Y  int32
	Named bool
}

func buildMapView(overview classOverview) (chart mapView) {
	grid := overview.Rules.Grid
	markerIndexes := map[classrules.PlotNumber]int{}
	var bounds *world.Box
	include := func(box world.Box) {
		if bounds != nil {
			box = box.Extend(bounds.Min).Extend(bounds.Max)
		}
		bounds = &box
	}
	if grid.Exists() {
		chart.Commons = new(newRect(grid.Box(classrules.Commons)))
		include(grid.Box(classrules.Commons))
	}
	for _, row := range overview.Rows {
		if row.Plot == nil {
			continue
		}
		if i, ok := markerIndexes[row.Plot.Number]; !ok {
			markerIndexes[row.Plot.Number] = len(chart.Plots)
			chart.Plots = append(
				chart.Plots,
				plotMarker{
					rect:  newRect(grid.Box(row.Plot.Number)),
					Plot:  row.Plot,
					State: row.State,
					Label: truncateText(row.Plot.Name, maxPlotNameRunes),
				},
			)
			include(grid.Box(row.Plot.Number))
		} else if slices.Index(statesByUrgency, row.State) > slices.Index(statesByUrgency, chart.Plots[i].State) {
			chart.Plots[i].State = row.State
		}
	}
	for _, row := range overview.Rows {
		if row.Presence == nil {
			continue
		}
		pos := row.Presence.Body.Feet.Block()
		if !grid.Exists() {
			include(world.Box{Min: pos, Max: pos})
		}
		chart.Players = append(chart.Players, playerMarker{personRow: row, X: pos.X, Y: pos.Z})
	}
	if bounds == nil {
		bounds = &world.Box{}
	}
	chart.disambiguateLabels()
	chart.fitView(newRect(*bounds))
	return chart
}

// disambiguateLabels replaces each label that several plots have with the plot's number. An id does not fit.
func (m *mapView) disambiguateLabels() {
	labelCounts := map[string]int{}
	for _, plot := range m.Plots {
		labelCounts[plot.Label]++
	}
	for i, plot := range m.Plots {
		if labelCounts[plot.Label] > 1 {
			m.Plots[i].Label = fmt.Sprint("Plot ", plot.Number)
		}
	}
}

// fitView sets a square view around bounds, and scales the markers to it.
func (m *mapView) fitView(bounds rect) {
	side := max(bounds.W, bounds.H, minViewSide)
	middle := bounds.Middle()
	side += side / 25
	if m.Commons == nil {
		side += side / 4
	}
	m.View = rect{middle.X - side/2, middle.Y - side/2, side, side}
	m.DotRadius = float64(side) / float64(80+min(len(m.Plots), 70))
	m.FontSize = float64(side) / 32
	m.Named = len(m.Plots) <= maxNamedPlots
	if m.Commons != nil && m.Named {
		m.FontSize = min(m.FontSize, float64(m.Commons.W)/6)
	} else if m.Commons != nil {
		m.FontSize = float64(m.Commons.W) / 2.2
	}
	for i := range m.Players {
		// One who has wandered off the plots stays on the map's edge.
		playerMark := &m.Players[i]
		playerMark.X = min(max(playerMark.X, m.View.X), m.View.X+side)
		playerMark.Y = min(max(playerMark.Y, m.View.Y), m.View.Y+side)
		playerMark.Named = m.Commons == nil && len(m.Players) <= maxNamedPlayers
	}
}

func truncateText(text string, maxRunes int) string {
	if runes := []rune(text); len(runes) > maxRunes {
		return string(runes[:maxRunes-1]) + "…"
	}
	return text
}
