package scope

import (
	"fmt"
	"image/color"
	"slices"

	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// tickWidths holds the width of a tick at each zoom level, in points.
var tickWidths = [...]float64{0.25, 1, 3, 6, 14, 30}

const (
	defaultZoomIndex = len(tickWidths) / 2
	// minGridTickWidth is the tick width from which grid lines are drawn.
	minGridTickWidth = 6
	strokeWidth      = 1.5
)

var (
	gridColor      = color.RGBA{26, 31, 42, 255}
	highLevelColor = color.RGBA{18, 52, 34, 255}
)

// diagram is the viewport of the timing diagram.
type diagram struct {
	// zoomOffset is added to defaultZoomIndex.
	zoomOffset int
	// heldProbes, unless it is nil, is a snapshot that shows in place of the live probes.
	heldProbes []*Probe
	// scrollTicks is how far the snapshot is scrolled back.
	scrollTicks float64
}

func (d *diagram) tickWidth() float64 { return tickWidths[defaultZoomIndex+d.zoomOffset] }

// holdProbes takes a snapshot of probes, unless there is one.
func (d *diagram) holdProbes(probes []*Probe) {
	if d.heldProbes != nil {
		return
	}
	for _, probe := range probes {
		snapshot := *probe
		snapshot.Spans = slices.Clone(probe.Spans)
		d.heldProbes = append(d.heldProbes, &snapshot)
	}
}

// newButtons returns the zoom, scroll and hold buttons of a diagram that is width points wide.
func (d *diagram) newButtons(probes []*Probe, width float64) []ui.Button {
	pageTicks := width / 2 / d.tickWidth()
	zoomIndex := defaultZoomIndex + d.zoomOffset
	return []ui.Button{
		{Label: "−", Disabled: zoomIndex == 0, OnClick: func() { d.zoomOffset-- }},
		{Label: "+", Disabled: zoomIndex == len(tickWidths)-1, OnClick: func() { d.zoomOffset++ }},
		{Label: "←", OnClick: func() {
			d.holdProbes(probes)
			d.scrollTicks += pageTicks
		}},
		{Label: "→", Disabled: d.scrollTicks == 0, OnClick: func() { d.scrollTicks = max(d.scrollTicks-pageTicks, 0) }},
		{Label: "Hold", Highlighted: d.heldProbes != nil, OnClick: func() { d.toggleHold(probes) }},
	}
}

func (d *diagram) toggleHold(probes []*Probe) {
	if d.heldProbes == nil {
		d.holdProbes(probes)
		return
	}
	d.heldProbes = nil
	d.scrollTicks = 0
}

// drawWaveform draws the history of probe in area, from right to left, starting with its current value.
func (d *diagram) drawWaveform(c *ui.Canvas, probe *Probe, area ui.Rect) {
	c.DrawPanel(area, ui.FieldColor)
	tickWidth := d.tickWidth()
	areaRight := area.X + area.W
	for x := areaRight; tickWidth >= minGridTickWidth && x > area.X; x -= tickWidth {
		c.DrawPanel(ui.Rect{X: x, Y: area.Y, W: 1, H: area.H}, gridColor)
	}
	right := areaRight
	lastEdgeX := areaRight + 1
	if d.heldProbes != nil {
		right += d.scrollTicks * tickWidth
	}
	for i := len(probe.Spans); i >= 0 && right > area.X; i-- {
		span := world.Span{Value: probe.Now, Ticks: 1}
		if i < len(probe.Spans) {
			span = probe.Spans[i]
		} else if i > 0 && probe.Spans[i-1].Value == probe.Now {
			i--
			span.Ticks += probe.Spans[i].Ticks
		}
		left := right - float64(span.Ticks)*tickWidth
		visibleLeft := max(left, area.X)
		if width := min(right, areaRight) - visibleLeft; width >= 1 {
			drawLevel(c, ui.Rect{X: visibleLeft, Y: area.Y + 2, W: width, H: area.H - 4}, span.Value, probe.isBus)
		}
		// Edges less than a point apart are drawn once.
		if i > 0 && left > area.X && left <= lastEdgeX-1 {
			c.DrawPanel(ui.Rect{X: left, Y: area.Y + 2, W: strokeWidth, H: area.H - 4}, ui.SuccessColor)
			lastEdgeX = left
		}
		right = left
	}
}

// drawLevel draws a span of constant value. A bus has both rails, and its value between them if that fits.
func drawLevel(c *ui.Canvas, area ui.Rect, value uint32, isBus bool) {
	const digitWidth = 7
	if isBus || value != 0 {
		c.DrawPanel(area, highLevelColor)
		c.DrawPanel(ui.Rect{X: area.X, Y: area.Y, W: area.W, H: strokeWidth}, ui.SuccessColor)
	}
	if isBus || value == 0 {
		c.DrawPanel(ui.Rect{X: area.X, Y: area.Y + area.H - strokeWidth, W: area.W, H: strokeWidth}, ui.SuccessColor)
	}
	if text := fmt.Sprint(value); isBus && float64(digitWidth*len(text)+4) < area.W {
		c.DrawText(ui.Small, text, area.X+(area.W-c.MeasureText(ui.Small, text))/2, area.Y, ui.TextColor)
	}
}
