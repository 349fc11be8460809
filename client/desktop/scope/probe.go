package scope

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"

	"gatecraft/client/desktop/ui"
	"gatecraft/client/desktop/view"
	"gatecraft/client/desktop/wording"
	"gatecraft/world"
)

// MaxProbes is the most probes that a player can attach.
const MaxProbes = 8

// maxSpansPerProbe limits the history that the diagram can scroll back through.
const maxSpansPerProbe = 1 << 14

// Probe is one signal and its recorded history.
type Probe struct {
	world.Trace
	Name  string
	point world.ProbePoint
	isBus bool
}

func (p *Probe) appendTrace(trace world.Trace) {
	p.Now = trace.Now
	p.Speed = trace.Speed
	if trace.Gap {
		// The diagram requires consecutive ticks.
		p.Spans = nil
	}
	for _, span := range trace.Spans {
		p.Add(span, maxSpansPerProbe)
	}
}

// Probes returns the attached probes, oldest first. The caller must not modify them.
func (s *Scope) Probes() []*Probe { return s.probes }

// toggleProbe attaches a probe to the part under the pointer, or removes the one that is there.
func (s *Scope) toggleProbe() {
	pointer := s.View.Pointer
	index := slices.IndexFunc(s.probes, func(p *Probe) bool { return p.point.Pos == pointer.Pos })
	switch {
	case index >= 0:
		s.probes = slices.Delete(s.probes, index, index+1)
	case pointer.Block.Design != nil || pointer.Block.Kind == world.Sign:
		s.Notices.ShowNotice("Clip the probe to a wire at one of its pins.")
	case len(s.probes) == MaxProbes:
		s.Notices.ShowNotice(fmt.Sprintf("You have %d probes, and all are in use: take one off first.", MaxProbes))
	default:
		s.attachProbe(pointer)
	}
}

func (s *Scope) attachProbe(pointer view.Pointer) {
	point := world.ProbePoint{Pos: pointer.Pos, Face: pointer.WireEnd().Lane(), Record: true}
	_, isBus := s.Client.Chunk(point.Pos.Chunk()).Layout.Number(point.Pos.Cell(), point.Face)
	// Clearing the other histories keeps all traces aligned to the same ticks.
	for _, probe := range s.probes {
		probe.Spans = nil
		probe.Gap = false
	}
	s.probes = append(s.probes, &Probe{Name: s.chooseProbeName(pointer.Block), point: point, isBus: isBus})
	s.diagram.heldProbes = nil
	if s.speed.current == 0 {
		s.speed.parts = []world.Pos{point.Pos}
	}
}

// chooseProbeName names a probe on block after its label, or else after the part that drives its net.
func (s *Scope) chooseProbeName(block world.Block) string {
	drivers := s.GetNetDrivers()
	for _, pos := range drivers {
		if driver := s.Client.Block(pos); block.Label == "" && (driver.Label != "" || len(drivers) == 1) {
			block = driver
		}
	}
	if _, outputPort := block.Ports(); outputPort != nil {
		block.Label = outputPort.Name
	}
	return cmp.Or(block.Label, wording.FormatBlockName(block))
}

// DrawMarkers draws the number of each probe at its position. project maps a world position to points on canvas.
func (s *Scope) DrawMarkers(canvas *ui.Canvas, project func(world.Vec) (x, y float64, visible bool)) {
	for i, probe := range s.probes {
		if x, y, visible := project(probe.point.Pos.Center()); visible {
			canvas.DrawPanel(ui.Rect{X: x + 3, Y: y + 3, W: 16, H: 16}, ui.SuccessColor)
			canvas.DrawText(ui.Small, strconv.Itoa(i+1), x+8, y+3, ui.FieldColor)
		}
	}
}
