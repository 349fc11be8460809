package topdown

import (
	"image/color"
	"math"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

// drawConductor paints a conductor toward some sides. One that is on is thicker and has a white core, which blinks if
// it is active.
func (r *Renderer) drawConductor(
	p *part,
	faces world.Faces,
	level scene.Level,
	bus bool,
) (halfWidth float64, tint color.RGBA) {
	halfWidth = 0.05
	tint = atlas.WireColor(p.Color)
	if bus {
		halfWidth = 0.13
	}
	if bus && p.Color == world.Plain {
		tint = busColor
	}
	switch {
	case level != scene.Off:
		halfWidth += 0.035
	case p.Color == world.Plain && !bus:
		tint = wireOffColor
	default:
		tint.R /= 2
		tint.G /= 2
		tint.B /= 2
	}
	core := level == scene.On || level == scene.Active && int(math.Floor(r.Seconds*6)+float64(p.pos.X+p.pos.Z))&1 == 0
	for pass, c := range []color.RGBA{tint, ui.TextColor} {
		width := [2]float64{halfWidth, 0.02}[pass]
		if pass == 1 && (!core || r.Zoom < 20) {
			break
		}
		// A straight piece is one rectangle.
		for _, d := range sides {
			if straight := faces.Has(d.Opposite()); faces.Has(d) && straight && d&1 == 0 {
				r.drawStub(p.pos, d, -0.5, width, c)
			} else if faces.Has(d) && !straight {
				r.drawStub(p.pos, d, -width, width, c)
			}
		}
	}
	return halfWidth, tint
}

func (r *Renderer) drawWire(p *part) {
	halfWidth, tint := r.drawConductor(p, p.joins, p.level(world.East), p.Kind == world.Bus)
	connectionCount := 0
	for _, d := range sides {
		if p.joins.Has(d) {
			connectionCount++
		}
	}
	if connectionCount != 2 {
		r.drawSquare(p.pos, halfWidth+0.07, tint)
	}
}

func (r *Renderer) drawBridge(p *part) {
	for _, d := range [2]world.Dir{world.East, world.South} {
		bus := false
		if p.chunk != nil {
			_, bus = p.chunk.Layout.Number(p.pos.Cell(), d)
		}
		if d == world.South {
			r.drawSquare(p.pos, 0.24, backgroundColor)
		}
		r.drawConductor(p, d.Face()|d.Opposite().Face(), p.level(d), bus)
	}
}
