package report

import (
	"image/color"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"

	"gatecraft/experiments/table"
)

const (
	// barShare is the part of a category's band that its bars fill.
	barShare = 0.76
	// barHeight is the room that a bar takes, and frameHeight that of the title and the axis, in points.
	barHeight, frameHeight = 13, 80
)

// Bars shows a figure for each value of Of, with a bar for each value of By and whiskers over the repeats.
type Bars struct {
	Of, By, Value table.Column
	// Limit, unless it is 0, is drawn across the chart.
	Limit float64
}

func (b Bars) draw(s *plotBuilder, rows []table.Row) {
	s.drawGrid(false)
	s.addLegendEntry(b.By.Label)
	categories := table.GroupBy(rows, b.Of)
	series := table.GroupBy(rows, b.By)
	thickness := barShare / float64(len(series))
	for i, category := range categories {
		for _, bar := range table.GroupBy(category.Rows, b.By) {
			if x := bar.Summary(b.Value); !x.Missing() {
				j := slices.IndexFunc(series, func(g table.Group) bool { return g.Name == bar.Name })
				y := -float64(i) + barShare/2 - (float64(j)+0.5)*thickness
				s.drawBar(bar.Name, getPaletteColor(j), 0, x.Value, y, thickness)
				s.drawLine(color.Black, 0.8, plotter.XY{X: x.Min, Y: y}, plotter.XY{X: x.Max, Y: y})
			}
		}
	}
	if b.Limit != 0 {
		s.drawLimit(b.Limit, plotter.XY{X: b.Limit, Y: 0.5}, plotter.XY{X: b.Limit, Y: 0.5 - float64(len(categories))})
	}
	s.fitBars(categories, len(series), b.Value.Label)
}

// Stack shows the parts of a whole for each point. The parts are the columns named Prefix, a part's name, and Suffix.
type Stack struct{ Prefix, Suffix, Label string }

func (k Stack) draw(s *plotBuilder, rows []table.Row) {
	s.drawGrid(false)
	points := table.GroupBy(rows, table.Point)
	parts := slices.DeleteFunc(table.Header(rows), func(name string) bool {
		return !strings.HasPrefix(name, k.Prefix) || !strings.HasSuffix(name, k.Suffix)
	})
	for i, point := range points {
		sum := 0.0
		for j, name := range parts {
			if x := point.Summary(table.Column{Name: name}); !x.Missing() {
				s.drawBar(
					strings.TrimSuffix(strings.TrimPrefix(name, k.Prefix), k.Suffix),
					getPaletteColor(j),
					sum,
					sum+x.Value,
					-float64(i),
					barShare,
				)
				sum += x.Value
			}
		}
	}
	s.fitBars(points, 1, k.Label)
}

func (s *plotBuilder) drawBar(name string, c color.Color, from, to, y, thickness float64) {
	low := y - thickness/2
	high := y + thickness/2
	bar := &plotter.Polygon{
		Color: c,
		XYs:   []plotter.XYs{{{X: from, Y: low}, {X: to, Y: low}, {X: to, Y: high}, {X: from, Y: high}}},
	}
	s.Add(bar)
	s.addLegendEntry(name, bar)
	s.drawn = true
}

// fitBars names the categories from the top down, and makes room for them.
func (s *plotBuilder) fitBars(categories []table.Group, barsEach int, label string) {
	var ticks plot.ConstantTicks
	for i, category := range categories {
		ticks = append(ticks, plot.Tick{Value: -float64(i), Label: category.Name})
	}
	s.Y.Tick.Marker = ticks
	s.Y.Tick.Length = 0
	s.Y.Min = 0.5 - float64(len(categories))
	s.Y.Max = 0.5
	s.height = max(chartHeight*0.75, vg.Length(frameHeight+barHeight*barsEach*len(categories)))
	fitAxis(&s.X, label, false)
}
