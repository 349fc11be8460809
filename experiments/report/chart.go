package report

import (
	"bytes"
	"image/color"
	"math"
	"slices"
	"strings"

	"gonum.org/v1/plot"
	"gonum.org/v1/plot/font"
	"gonum.org/v1/plot/plotter"
	"gonum.org/v1/plot/vg"
	"gonum.org/v1/plot/vg/draw"
	"gonum.org/v1/plot/vg/vgsvg"

	"gatecraft/experiments/table"
)

// Sizes, in points.
const (
	chartWidth, chartHeight = 500, 270
	margin                  = 8
	textSize                = 10
)

// palette starts with the colours of Okabe and Ito, which the colour-blind can tell apart.
var palette = []color.RGBA{
	{0, 114, 178, 255}, {230, 159, 0, 255}, {0, 158, 115, 255}, {213, 94, 0, 255}, {204, 121, 167, 255},
	{86, 180, 233, 255}, {240, 228, 66, 255}, {60, 60, 60, 255}, {170, 170, 170, 255}, {120, 70, 30, 255},
}

func getPaletteColor(i int) color.Color { return palette[i%len(palette)] }

// Chart is one figure of an experiment.
type Chart struct {
	// Name ends the name of its file.
	Name, Title string
	Drawing     Drawing
}

// Drawing is a kind of chart: [Lines], [Bars], [Stack] or [Front].
type Drawing interface {
	// draw leaves the plot blank if the rows lack its figures.
	draw(s *plotBuilder, rows []table.Row)
}

// plotBuilder accumulates one plot. Its legend is drawn beside the plot, where it hides nothing.
type plotBuilder struct {
	*plot.Plot
	height      vg.Length
	legend      plot.Legend
	legendWidth vg.Length
	legendNames []string
	drawn       bool
}

func newSansFont(size vg.Length) font.Font {
	return font.Font{Typeface: "Liberation", Variant: "Sans", Size: size}
}

func newPlotBuilder(title string) *plotBuilder {
	s := &plotBuilder{Plot: plot.New(), height: chartHeight, legend: plot.NewLegend()}
	s.Title.Text = title
	s.Title.TextStyle.Font = newSansFont(textSize + 2)
	s.Title.Padding = margin
	s.legend.TextStyle.Font = newSansFont(textSize)
	s.legend.Top = true
	s.legend.Left = true
	s.legend.Padding = 4
	for _, axis := range []*plot.Axis{&s.X, &s.Y} {
		axis.Label.TextStyle.Font, axis.Tick.Label.Font = newSansFont(textSize), newSansFont(textSize-1)
		axis.Label.Padding = 4
		axis.Tick.Marker = plot.TickerFunc(computeLinearTicks)
	}
	return s
}

func (s *plotBuilder) drawGrid(horizontal bool) {
	grid := plotter.NewGrid()
	grid.Vertical.Color, grid.Horizontal.Color = color.Gray{Y: 210}, nil
	if horizontal {
		grid.Horizontal.Color = grid.Vertical.Color
	}
	s.Add(grid)
}

// addLegendEntry adds an entry to the legend, unless it is there.
func (s *plotBuilder) addLegendEntry(text string, thumbnails ...plot.Thumbnailer) {
	if text == "" || slices.Contains(s.legendNames, text) {
		return
	}
	s.legendNames = append(s.legendNames, text)
	s.legend.Add(text, thumbnails...)
	s.legendWidth = max(s.legendWidth, s.legend.TextStyle.Width(text)+s.legend.ThumbnailWidth+2*margin)
}

func (s *plotBuilder) drawLine(c color.Color, width vg.Length, points ...plotter.XY) *plotter.Line {
	line := &plotter.Line{XYs: points, LineStyle: draw.LineStyle{Color: c, Width: width}}
	s.Add(line)
	return line
}

func (s *plotBuilder) drawScatter(c color.Color, shape draw.GlyphDrawer, points ...plotter.XY) *plotter.Scatter {
	marks := &plotter.Scatter{XYs: points, GlyphStyle: draw.GlyphStyle{Color: c, Radius: 3, Shape: shape}}
	s.Add(marks)
	s.drawn = true
	return marks
}

// drawLimit draws the bound that a figure must keep to.
func (s *plotBuilder) drawLimit(value float64, from, to plotter.XY) {
	line := s.drawLine(color.Gray{Y: 90}, 1, from, to)
	line.Dashes = []vg.Length{4, 3}
	s.addLegendEntry("limit: "+formatNumber(value), line)
}

// fitAxis sets an axis's scale once all is drawn. A linear one starts at 0, so that differences are not magnified.
func fitAxis(axis *plot.Axis, label string, log bool) {
	axis.Label.Text = label
	switch {
	case log:
		axis.Label.Text += ", log scale"
		axis.Scale = plot.LogScale{}
		axis.Tick.Marker = plot.TickerFunc(computeLogTicks)
		axis.Min /= 1.5
		axis.Max *= 1.5
	case axis.Max > 0:
		axis.Min = 0
		axis.Max *= 1.05
	default:
		axis.Min = 0
		axis.Max = 1
	}
}

// computeLinearTicks marks at most seven multiples of 1, 2 or 5 times a power of ten, from 0.
func computeLinearTicks(_, maxValue float64) (ticks []plot.Tick) {
	step := math.Pow(10, math.Floor(math.Log10(maxValue/7)))
	for _, factor := range []float64{2, 2.5, 2} {
		if maxValue/step >= 7 {
			step *= factor
		}
	}
	for i := 0.0; i*step <= maxValue; i++ {
		ticks = append(ticks, plot.Tick{Value: i * step, Label: formatNumber(i * step)})
	}
	return ticks
}

// computeLogTicks names the powers of ten, and over a short range their doubles and halves too.
func computeLogTicks(minValue, maxValue float64) (ticks []plot.Tick) {
	for power := math.Floor(math.Log10(minValue)); power <= math.Log10(maxValue); power++ {
		for n := 1.0; n < 10; n++ {
			tick := plot.Tick{Value: n * math.Pow(10, power)}
			if n == 1 || maxValue/minValue < 100 && (n == 2 || n == 5) {
				tick.Label = formatNumber(tick.Value)
			}
			if tick.Value >= minValue && tick.Value <= maxValue {
				ticks = append(ticks, tick)
			}
		}
	}
	return ticks
}

// renderSVG returns the chart as an svg element, with all text escaped, or "" if there is nothing to show.
func (c Chart) renderSVG(rows []table.Row) (string, error) {
	s := newPlotBuilder(c.Title)
	c.Drawing.draw(s, rows)
	if !s.drawn {
		return "", nil
	}
	canvas := vgsvg.New(chartWidth, s.height)
	whole := draw.New(canvas)
	whole.SetColor(color.White)
	whole.Fill(whole.Path())
	left := vg.Length(margin)
	// The library would leave room for this label at the mean of a log axis's ends, which is near its top.
	if label := s.Y.Label; label.Text != "" {
		label.TextStyle.Rotation = math.Pi / 2
		label.TextStyle.YAlign = draw.YTop
		whole.FillText(label.TextStyle, vg.Point{X: margin, Y: s.height / 2}, label.Text)
		s.Y.Label.Text = ""
		left = 3 * margin
	}
	s.Draw(draw.Crop(whole, left, -margin-s.legendWidth, margin, -margin))
	s.legend.Draw(draw.Crop(whole, chartWidth-s.legendWidth, 0, 0, -3*margin))
	var text bytes.Buffer
	if _, err := canvas.WriteTo(&text); err != nil {
		return "", err
	}
	_, element, _ := strings.Cut(text.String(), "<svg")
	// Arial has the same widths, for readers who lack the font that the chart was laid out in.
	return "<svg" + strings.NewReplacer(
		"font-family:Liberation Sans", "font-family:Liberation Sans,Arial,sans-serif",
		"font-variant:normal;font-weight:normal;font-style:normal;", "",
	).Replace(element), nil
}
