package ui

import (
	"image"
	"image/color"
	"math"
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/textshape"
)

// Font is a size and weight of text.
type Font uint8

// The fonts.
const (
	Body Font = iota
	Strong
	Small
	Title
)

var fontSpecs = [...]struct {
	weight textshape.Weight
	size   float64
}{
	Body: {textshape.Medium, 14}, Strong: {textshape.Bold, 15}, Small: {textshape.Medium, 12},
	Title: {textshape.Bold, 26},
}

// Height returns the height of a line, in points.
func (f Font) Height() float64 { return fontSpecs[f].size * 1.4 }

// cacheLifetimeFrames is the number of frames after its last use for which a line stays cached.
const cacheLifetimeFrames = 120

// textCache holds the shaped glyphs and the rasterized image of each line of text.
type textCache struct {
	shapers [2]*textshape.Shaper
	lines   map[lineKey]*shapedLine
	frame   int
	// revision is the [textshape.Revision] with which the lines were shaped.
	revision int64
}

type lineKey struct {
	font Font
	text string
}

type shapedLine struct {
	textshape.Line
	// image is made when the line is first drawn.
	image    *ebiten.Image
	lastUsed int
}

func newTextCache() textCache {
	return textCache{
		shapers: [...]*textshape.Shaper{textshape.NewShaper(textshape.Medium), textshape.NewShaper(textshape.Bold)},
		lines:   map[lineKey]*shapedLine{},
	}
}

func (t *textCache) evictAll() { t.evictUnusedSince(t.frame + 1) }

func (t *textCache) advanceFrame() {
	if revision := textshape.Revision(); revision != t.revision {
		t.revision = revision
		t.evictAll()
	}
	t.frame++
	if t.frame%cacheLifetimeFrames == 0 {
		t.evictUnusedSince(t.frame - cacheLifetimeFrames)
	}
}

// evictUnusedSince drops the lines that were last used before a frame.
func (t *textCache) evictUnusedSince(before int) {
	for key, l := range t.lines {
		if l.lastUsed < before {
			delete(t.lines, key)
			if l.image != nil {
				l.image.Deallocate()
			}
		}
	}
}

func (t *textCache) getLine(f Font, text string) *shapedLine {
	l := t.lines[lineKey{f, text}]
	if l == nil {
		l = &shapedLine{Line: t.shapers[fontSpecs[f].weight].Shape([]rune(text))}
		t.lines[lineKey{f, text}] = l
	}
	l.lastUsed = t.frame
	return l
}

// MeasureText returns the width of a line of text.
func (c *Canvas) MeasureText(f Font, text string) float64 {
	return c.ToPoints(c.measurePixels(f, c.textCache.getLine(f, text)))
}

func (c *Canvas) measurePixels(f Font, l *shapedLine) float64 {
	return math.Ceil(float64(l.Width) * fontSpecs[f].size * c.scale)
}

// DrawText draws one line, with the top left corner of its [Font.Height] at x, y.
func (c *Canvas) DrawText(f Font, text string, x, y float64, textColor color.RGBA) {
	l := c.textCache.getLine(f, text)
	width := c.measurePixels(f, l)
	if width == 0 {
		return
	}
	if c.dst == nil {
		c.drawList = append(
			c.drawList,
			drawCommand{area: Rect{x, y, c.ToPoints(width), f.Height()}, color: textColor, font: f, text: text},
		)
		return
	}
	// The accents of some scripts reach beyond the line.
	size := fontSpecs[f].size
	padding := c.toPixels(size / 4)
	if l.image == nil {
		// Text that is wider than the window is clipped, so that no image exceeds the maximum texture size.
		mask := image.NewAlpha(
			image.Rect(0, 0, int(min(width, c.toPixels(c.Width))+2*padding), int(c.toPixels(f.Height())+2*padding)),
		)
		textshape.Paint(mask, float32(padding), float32(padding+c.toPixels(size*1.06)), float32(size*c.scale), l.Glyphs...)
		l.image = ebiten.NewImageFromImage(mask)
	}
	var options ebiten.DrawImageOptions
	options.GeoM.Translate(c.toPixels(x)-padding, c.toPixels(y)-padding)
	options.ColorScale.Scale(
		float32(textColor.R)/255,
		float32(textColor.G)/255,
		float32(textColor.B)/255,
		float32(textColor.A)/255,
	)
	c.dst.DrawImage(l.image, &options)
}

// WrapText breaks text into lines of at most the given width, between words where it can.
func (c *Canvas) WrapText(f Font, text string, width float64) (lines []string) {
	for c.MeasureText(f, text) > width {
		runes := []rune(text)
		fitCount := c.textCache.getLine(f, text).FindBreak(0, len(runes), float32((width-c.ToPoints(1))/fontSpecs[f].size))
		if fitCount == len(runes) {
			break
		}
		text = string(runes) // Bytes that are no UTF-8 have changed length.
		end := len(string(runes[:fitCount]))
		if space := strings.LastIndexByte(text[:end+1], ' '); space > 0 {
			end = space
		}
		lines = append(lines, text[:end])
		text = strings.TrimLeft(text[end:], " ")
	}
	return append(lines, text)
}
