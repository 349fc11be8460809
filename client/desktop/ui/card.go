package ui

import "image/color"

// Span is an element of a line: text, a key cap, or a color swatch.
type Span struct {
	style spanStyle
	font  Font
	text  string
	color color.RGBA
}

type spanStyle uint8

const (
	textStyle spanStyle = iota
	keyStyle
	dotStyle
)

// TextSpan returns a span of text.
func TextSpan(f Font, textColor color.RGBA, text string) Span {
	return Span{textStyle, f, text, textColor}
}

// KeySpan returns a span that looks like a key with a name on it.
func KeySpan(name string) Span { return Span{keyStyle, Small, name, TextColor} }

// DotSpan returns a sample of a colour.
func DotSpan(c color.RGBA) Span { return Span{dotStyle, Small, "", c} }

// Line is spans side by side.
type Line []Span

const (
	spanGap  = 6
	keyInset = 5
	dotSize  = 12
)

func (c *Canvas) measureSpan(s Span) float64 {
	switch s.style {
	case keyStyle:
		return c.MeasureText(s.font, s.text) + 2*keyInset
	case dotStyle:
		return dotSize
	default:
		return c.MeasureText(s.font, s.text)
	}
}

// MeasureLine returns the size of l, in points.
func (c *Canvas) MeasureLine(l Line) (width, height float64) {
	for _, s := range l {
		width = width + c.measureSpan(s) + spanGap
		height = max(height, s.font.Height())
	}
	return max(width-spanGap, 0), height
}

// DrawLine draws a line with its top left corner at x, y.
func (c *Canvas) DrawLine(l Line, x, y float64) {
	_, height := c.MeasureLine(l)
	for _, s := range l {
		width := c.measureSpan(s)
		top := y + (height-s.font.Height())/2
		switch s.style {
		case keyStyle:
			c.DrawPanel(Rect{x, top, width, s.font.Height()}, ButtonColor)
			c.DrawText(s.font, s.text, x+keyInset, top, s.color)
		case dotStyle:
			c.DrawPanel(Rect{x, y + (height-dotSize)/2, dotSize, dotSize}, s.color)
		default:
			c.DrawText(s.font, s.text, x, top, s.color)
		}
		x += width + spanGap
	}
}

// Anchor is a point of a card, as fractions of its width and height.
type Anchor struct{ X, Y float64 }

// The anchors. Lines are aligned to the same side as their card.
var (
	TopLeft      = Anchor{0, 0}
	TopCenter    = Anchor{0.5, 0}
	TopRight     = Anchor{1, 0}
	Center       = Anchor{0.5, 0.5}
	BottomLeft   = Anchor{0, 1}
	BottomCenter = Anchor{0.5, 1}
)

// Card is lines of text on a panel.
type Card struct {
	Lines []Line
	// Anchor is the point of the card that is put at X, Y.
	Anchor Anchor
	X, Y   float64
	// Compact reduces the padding, for a tag that is anchored in the world.
	Compact bool
}

const lineGap = 3

func (card Card) margins() (x, y float64) {
	if card.Compact {
		return 5, 1
	}
	return 12, 7
}

// MeasureCard returns the area that card would cover.
func (c *Canvas) MeasureCard(card Card) Rect {
	width := 0.0
	height := -float64(lineGap)
	for _, l := range card.Lines {
		w, h := c.MeasureLine(l)
		width = max(width, w)
		height = height + h + lineGap
	}
	marginX, marginY := card.margins()
	width += 2 * marginX
	height += 2 * marginY
	return Rect{card.X - width*card.Anchor.X, card.Y - height*card.Anchor.Y, width, height}
}

// DrawCard draws a card, unless it has no line.
func (c *Canvas) DrawCard(card Card) {
	if len(card.Lines) == 0 {
		return
	}
	r := c.MeasureCard(card)
	c.DrawPanel(r, CardColor)
	marginX, marginY := card.margins()
	y := r.Y + marginY
	for _, l := range card.Lines {
		w, h := c.MeasureLine(l)
		c.DrawLine(l, r.X+marginX+(r.W-2*marginX-w)*card.Anchor.X, y)
		y += h + lineGap
	}
}

// WrapLines returns text as lines of at most the given width.
func (c *Canvas) WrapLines(f Font, textColor color.RGBA, text string, width float64) (lines []Line) {
	for _, part := range c.WrapText(f, text, width) {
		lines = append(lines, Line{TextSpan(f, textColor, part)})
	}
	return lines
}

// Overlaps reports whether two areas share any point.
func (r Rect) Overlaps(o Rect) bool {
	return r.X < o.X+o.W && o.X < r.X+r.W && r.Y < o.Y+o.H && o.Y < r.Y+r.H
}
