package scope

import (
	"fmt"
	"slices"

	"gatecraft/client/desktop/input"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// The dimensions of the panel, in points.
const (
	minPanelWidth    = 440
	maxPanelWidth    = 720
	rowHeight        = 20
	nameColumnWidth  = 110
	valueColumnWidth = 56
)

// LayOut lays out the speed controls and the timing diagram above bottom. It returns the y coordinate above them.
func (s *Scope) LayOut(bottom float64) (top float64) {
	if !s.isVisible() {
		return bottom
	}
	width := max(min(maxPanelWidth, s.UI.Width-2*(ui.SidePanelWidth+2*ui.ScreenMargin)), minPanelWidth)
	window := ui.Window{ID: "scope", Anchor: ui.BottomCenter, X: s.UI.Width / 2, Y: bottom, Width: width}
	area := s.UI.LayOutWindow(window, func(c *ui.Column) {
		s.layOutButtons(c)
		s.layOutProbeRows(c)
	})
	return area.Y - ui.PanelGap
}

func (s *Scope) layOutButtons(c *ui.Column) {
	buttons := s.Commands.NewButtons(input.Pause, input.Step, input.Slower, input.Faster)
	if s.speed.current == world.Paused {
		buttons[0].Label = "Run"
	}
	buttons = append(buttons, ui.Button{Label: s.speed.current.String(), Highlighted: true})
	if len(s.probes) > 0 {
		buttons = append(buttons, s.diagram.newButtons(s.probes, c.ContentWidth-nameColumnWidth-valueColumnWidth)...)
	}
	c.AddButtons(buttons...)
}

func (s *Scope) layOutProbeRows(c *ui.Column) {
	probes := s.probes
	if s.diagram.heldProbes != nil {
		probes = s.diagram.heldProbes
	}
	for i, probe := range probes {
		row := c.AddRow(rowHeight)
		if c.AddButtonAt(ui.Rect{X: row.X, Y: row.Y, W: rowHeight, H: rowHeight}, ui.Button{Label: "×"}) {
			// A held row can outlive its probe, so the probe is found by position.
			s.probes = slices.DeleteFunc(s.probes, func(p *Probe) bool { return p.point.Pos == probe.point.Pos })
			s.diagram.heldProbes = nil
			return
		}
		name := c.TruncateText(ui.Small, fmt.Sprint(i+1, " ", probe.Name), nameColumnWidth-rowHeight-8)
		c.DrawText(ui.Small, name, row.X+rowHeight+4, row.Y+2, ui.TextColor)
		value := c.TruncateText(ui.Small, fmt.Sprint(probe.Now), valueColumnWidth)
		c.DrawText(ui.Small, value, row.X+row.W-valueColumnWidth+8, row.Y+2, ui.AccentColor)
		row.X += nameColumnWidth
		row.W -= nameColumnWidth + valueColumnWidth
		s.diagram.drawWaveform(c.Canvas, probe, row)
	}
}
