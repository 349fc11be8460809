package topdown

import (
	"image/color"

	"gatecraft/client/desktop/ui"
	"gatecraft/world"
)

const (
	// minSmallTextZoom is the smallest zoom at which small text is drawn, in points per block.
	minSmallTextZoom = 17
	// maxCaptions limits the captions of a frame. Any more are omitted.
	maxCaptions = 400
	tagWidth    = 200
)

type caption struct {
	text          string
	x, y          float64
	anchor        ui.Anchor
	font          ui.Font
	color         color.RGBA
	hasBackground bool
}

func (r *Renderer) addCaption(p world.Pos, x, z float64, c caption) {
	if len(r.captions) < maxCaptions && c.text != "" {
		c.x, c.y = r.Project(p.Center().Add(world.Vec{X: x, Z: z}))
		r.captions = append(r.captions, c)
	}
}

// addSmallText adds text at an offset of x, z blocks from the center of p.
func (r *Renderer) addSmallText(p world.Pos, x, z float64, anchor ui.Anchor, tint color.RGBA, text string) {
	if r.Zoom >= minSmallTextZoom {
		r.addCaption(p, x, z, caption{text: text, anchor: anchor, font: ui.Small, color: tint})
	}
}

// addTag adds a name, which shows at any zoom.
func (r *Renderer) addTag(p world.Pos, x, z float64, anchor ui.Anchor, text string) {
	r.addCaption(p, x, z, caption{text: text, anchor: anchor, font: ui.Small, color: ui.TextColor, hasBackground: true})
}

// addValue adds the value of a part. Text that is wider than the part gets a background.
func (r *Renderer) addValue(p world.Pos, text string) {
	const digitWidth = 9
	r.addCaption(
		p,
		0,
		0,
		caption{
			text:          text,
			anchor:        ui.Center,
			font:          ui.Strong,
			color:         ui.TextColor,
			hasBackground: float64(len(text)*digitWidth) > 0.8*r.Zoom,
		},
	)
}

func (r *Renderer) drawCaptions(canvas *ui.Canvas) {
	for _, c := range r.captions {
		if c.hasBackground {
			canvas.DrawCard(
				ui.Card{
					Lines:   canvas.WrapLines(c.font, c.color, c.text, tagWidth),
					Anchor:  c.anchor,
					X:       c.x,
					Y:       c.y,
					Compact: true,
				},
			)
		} else {
			canvas.DrawText(
				c.font,
				c.text,
				c.x-canvas.MeasureText(c.font, c.text)*c.anchor.X,
				c.y-c.font.Height()*c.anchor.Y,
				c.color,
			)
		}
	}
}
