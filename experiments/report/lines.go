package report

import (
	"cmp"
	"math"
	"slices"

	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg/draw"

	"gatecraft/experiments/table"
)

var shapes = []draw.GlyphDrawer{
	draw.CircleGlyph{},
	draw.BoxGlyph{},
	draw.PyramidGlyph{},
	draw.CrossGlyph{},
	draw.PlusGlyph{},
}

// Lines plots one figure against another, with a line for each value of By and whiskers over the repeats.
type Lines struct {
	X, Y, By   table.Column
	LogX, LogY bool
	// Limit, unless it is 0, is drawn across the chart.
	Limit float64
}

func isPlottable(x float64, log bool) bool { return x > 0 || x == 0 && !log }

func compareX(a, b plotter.XY) int { return cmp.Compare(a.X, b.X) }

func (l Lines) draw(s *plotBuilder, rows []table.Row) {
	s.drawGrid(true)
	s.addLegendEntry(l.By.Label)
	for i, series := range table.GroupBy(rows, l.By) {
		var points plotter.XYs
		for _, point := range table.GroupBy(series.Rows, table.Point) {
			x := point.Summary(l.X).Value
			y := point.Summary(l.Y)
			if isPlottable(x, l.LogX) && isPlottable(y.Min, l.LogY) {
				points = append(points, plotter.XY{X: x, Y: y.Value})
				s.drawLine(getPaletteColor(i), 0.6, plotter.XY{X: x, Y: y.Min}, plotter.XY{X: x, Y: y.Max})
			}
		}
		slices.SortFunc(points, compareX)
		if len(points) > 0 {
			s.addLegendEntry(
				series.Name,
				s.drawLine(getPaletteColor(i), 1.3, points...),
				s.drawScatter(getPaletteColor(i), shapes[i%len(shapes)], points...),
			)
		}
	}
	fitAxis(&s.X, l.X.Label, l.LogX)
	if l.Limit != 0 {
		s.drawLimit(l.Limit, plotter.XY{X: s.X.Min, Y: l.Limit}, plotter.XY{X: s.X.Max, Y: l.Limit})
	}
	fitAxis(&s.Y, l.Y.Label, l.LogY)
}

// Front marks which pairs of two loads were supported in every repeat, and joins those that no other one beats on both.
type Front struct{ X, Y table.Column }

func (f Front) draw(s *plotBuilder, rows []table.Row) {
	s.drawGrid(true)
	var always, sometimes, never plotter.XYs
	for _, point := range table.GroupBy(rows, table.Point) {
		at := plotter.XY{X: point.Summary(f.X).Value, Y: point.Summary(f.Y).Value}
		switch n := point.Supported(); {
		case !isPlottable(at.X, false) || !isPlottable(at.Y, true):
		case n == len(point.Rows):
			always = append(always, at)
		case n > 0:
			sometimes = append(sometimes, at)
		default:
			never = append(never, at)
		}
	}
	if len(always) > 0 {
		// Steps claim nothing about the loads between two points.
		best := computeParetoFront(always)
		lowest := slices.MinFunc(always, func(a, b plotter.XY) int { return cmp.Compare(a.Y, b.Y) })
		line := s.drawLine(
			getPaletteColor(0),
			1.3,
			slices.Concat(plotter.XYs{{Y: best[0].Y}}, best, plotter.XYs{{X: best[len(best)-1].X, Y: lowest.Y}})...)
		line.StepStyle = plotter.PreStep
		s.addLegendEntry("front", line)
		s.addLegendEntry("supported", s.drawScatter(getPaletteColor(0), draw.CircleGlyph{}, always...))
	}
	if len(sometimes) > 0 {
		s.addLegendEntry("in some repeats", s.drawScatter(getPaletteColor(1), draw.RingGlyph{}, sometimes...))
	}
	if len(never) > 0 {
		s.addLegendEntry("not supported", s.drawScatter(getPaletteColor(3), draw.CrossGlyph{}, never...))
	}
	fitAxis(&s.X, f.X.Label, false)
	fitAxis(&s.Y, f.Y.Label, true)
}

// computeParetoFront returns, from left to right, the points that no other equals or beats on both axes.
func computeParetoFront(points plotter.XYs) (best plotter.XYs) {
	highest := math.Inf(-1)
	for _, p := range slices.SortedFunc(slices.Values(points), func(a, b plotter.XY) int {
		return cmp.Or(compareX(b, a), cmp.Compare(b.Y, a.Y))
	}) {
		if p.Y > highest {
			best = append(best, p)
			highest = p.Y
		}
	}
	slices.Reverse(best)
	return best
}
