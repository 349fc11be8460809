package report

import (
	"math"
	"slices"

	"gatecraft/experiments/table"
)

// Goal is a figure that a point is meant to reach in every repeat.
type Goal struct {
	Point string
	// Column may be [table.Supported], which needs no bound.
	Column table.Column
	// Bound is the most that the figure may be, or with AtLeast the least.
	Bound   float64
	AtLeast bool
	// ShareOf, if set, names the point whose figure this one is taken as a share of.
	ShareOf string
}

// verdict is a goal as the report shows it.
type verdict struct {
	Point, Figure, Goal, Measured string
	Met                           bool
}

func findPoint(points []table.Group, name string) table.Group {
	if i := slices.IndexFunc(points, func(g table.Group) bool { return g.Name == name }); i >= 0 {
		return points[i]
	}
	return table.Group{}
}

// evaluate takes the worst repeat. A goal is not met if any repeat lacks its figure.
func (g Goal) evaluate(points []table.Group) verdict {
	point := findPoint(points, g.Point)
	v := verdict{Point: g.Point, Figure: g.Column.Label, Goal: "at most " + formatNumber(g.Bound)}
	if g.Column == table.Supported {
		v.Goal = "in every repeat"
		v.Measured = formatSupport(point)
		v.Met = point.Supported() == len(point.Rows)
		return v
	}
	x := point.Summary(g.Column)
	whole := table.Summary{Min: 1, Max: 1}
	if g.ShareOf != "" {
		whole = findPoint(points, g.ShareOf).Summary(g.Column)
		v.Figure += ", as a share of “" + g.ShareOf + "”"
	}
	worst := x.Max / whole.Min
	v.Met = worst <= g.Bound
	if g.AtLeast {
		worst = x.Min / whole.Max
		v.Goal = "at least " + formatNumber(g.Bound)
		v.Met = worst >= g.Bound
	}
	v.Measured = formatNumber(worst)
	v.Met = v.Met && !slices.ContainsFunc(point.Rows, func(row table.Row) bool { return math.IsNaN(row.Number(g.Column)) })
	return v
}
