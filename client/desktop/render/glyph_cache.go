package render

import (
	"strings"

	"github.com/hajimehoshi/ebiten/v2"

	"gatecraft/client/desktop/atlas"
	"gatecraft/client/desktop/shape"
	"gatecraft/client/desktop/textshape"
	"gatecraft/world"
)

const (
	// maxTextLayouts limits the cached layouts. Beyond it, the cache is cleared.
	maxTextLayouts = 4096
	// lineHeight is in ems.
	lineHeight = 1.15
	// capitalCenter is the height of the center of a capital letter above the baseline, in ems.
	capitalCenter = 0.355
	// minLineScale is the smallest fraction of its caption's height that a line shrinks to. A longer line is truncated.
	minLineScale = 0.3
)

// glyphCache lays out text, and rasterizes each glyph into the atlas when it is first drawn.
type glyphCache struct {
	shaper *textshape.Shaper
	// revision is the [textshape.Revision] with which the layouts were made.
	revision   int64
	atlasImage *ebiten.Image
	tiles      map[textshape.Glyph]atlas.Tile
	// digits holds the shaped glyphs that numbers consist of.
	digits  map[rune]digitGlyph
	layouts map[textLayoutKey]*textLayout
	// scratch is the layout of a number, which changes too often to be cached.
	scratch textLayout
}

type textLayoutKey struct {
	text          string
	port          *world.Port
	width, height float32
}

// textLayout is text centered on the origin. size is the font size, in grid steps.
type textLayout struct {
	size   float32
	glyphs []positionedGlyph
}

// positionedGlyph is a glyph with the position of its center, in ems, with y downward.
type positionedGlyph struct {
	textshape.Glyph
	x, y float32
}

type digitGlyph struct {
	positionedGlyph
	advance float32
}

func positionGlyph(g textshape.PositionedGlyph) positionedGlyph {
	x, y := g.Center()
	return positionedGlyph{g.Glyph, g.X + x, g.Y + y + capitalCenter}
}

func newGlyphCache(atlasImage *ebiten.Image) glyphCache {
	l := glyphCache{
		shaper: textshape.NewShaper(textshape.Bold), atlasImage: atlasImage,
		tiles: map[textshape.Glyph]atlas.Tile{}, digits: map[rune]digitGlyph{}, layouts: map[textLayoutKey]*textLayout{},
	}
	for _, glyph := range "0123456789~≈" {
		line := l.shaper.Shape([]rune{glyph})
		l.digits[glyph] = digitGlyph{positionGlyph(line.Glyphs[0]), line.Width}
	}
	return l
}

// advanceFrame clears the caches that are full. Call it only while no quad is queued.
func (gc *glyphCache) advanceFrame() {
	if len(gc.tiles) == atlas.LetterTiles {
		clear(gc.tiles)
	}
	if revision := textshape.Revision(); len(gc.layouts) > maxTextLayouts || revision != gc.revision {
		gc.revision = revision
		clear(gc.layouts)
	}
}

// getTile returns the tile of letter, or [atlas.Hidden] if one frame needs more than [atlas.LetterTiles] glyphs.
func (gc *glyphCache) getTile(glyph textshape.Glyph) atlas.Tile {
	tile, painted := gc.tiles[glyph]
	if !painted && len(gc.tiles) < atlas.LetterTiles {
		tile = atlas.Get().FirstLetter + atlas.Tile(len(gc.tiles))
		gc.tiles[glyph] = tile
		for at, level := range tile.MipLevels(atlas.PaintLetter(glyph)) {
			gc.atlasImage.SubImage(at).(*ebiten.Image).WritePixels(level.Pix)
		}
	}
	return tile
}

// fitLines lays out lines, each centered, at the largest size that fits c.
func (gc *glyphCache) fitLines(c *shape.Caption, lines ...[]rune) *textLayout {
	s := &textLayout{size: c.Height / (1 + lineHeight*float32(len(lines)-1))}
	for i, text := range lines {
		line := gc.shaper.Shape(text)
		s.size = min(s.size, c.Width/line.Width)
		for _, g := range line.Glyphs {
			g.X -= line.Width / 2
			g.Y += lineHeight * (float32(i) - float32(len(lines)-1)/2)
			if g.Letter != ' ' {
				s.glyphs = append(s.glyphs, positionGlyph(g))
			}
		}
	}
	return s
}

// layOutNumber lays out on in decimal. With active bits it is marked as approximate, or replaced by tildes.
func (gc *glyphCache) layOutNumber(c *shape.Caption, on, active uint32) *textLayout {
	line := [...]rune{8: '~', '~', '~'}
	first := 8
	if active <= on {
		for first = len(line); first == len(line) || on > 0; on /= 10 {
			first--
			line[first] = '0' + rune(on%10)
		}
		if active != 0 {
			first--
			line[first] = '≈'
		}
	}
	s := &gc.scratch
	width := float32(0)
	s.glyphs = s.glyphs[:0]
	for _, glyph := range line[first:] {
		f := gc.digits[glyph]
		s.glyphs = append(s.glyphs, positionedGlyph{f.Glyph, width + f.x, f.y})
		width += f.advance
	}
	for i := range s.glyphs {
		s.glyphs[i].x -= width / 2
	}
	s.size = min(c.Height, c.Width/width)
	return s
}

// layOutText returns the cached layout of the line or the paragraph in c.
func (gc *glyphCache) layOutText(c *shape.Caption) *textLayout {
	key := textLayoutKey{c.Text, c.Port, c.Width, c.Height}
	s := gc.layouts[key]
	if s != nil {
		return s
	}
	switch {
	case c.Content == shape.Paragraph:
		s = gc.fitLines(c, gc.wrapParagraph(c)...)
	case c.Port != nil:
		s = gc.fitLines(c, gc.truncateLine(c, c.Port.Title()))
	default:
		s = gc.fitLines(c, gc.truncateLine(c, c.Text))
	}
	gc.layouts[key] = s
	return s
}

func (gc *glyphCache) truncateLine(c *shape.Caption, text string) []rune {
	line := []rune(text)
	if n := gc.shaper.Shape(line).FindBreak(0, len(line), c.Width/(c.Height*minLineScale)); n < len(line) {
		return append(line[:n], '…')
	}
	return line
}

// wrapParagraph breaks a caption's text into the lines that let it be largest. Only a very long word is broken.
func (gc *glyphCache) wrapParagraph(c *shape.Caption) (lines [][]rune) {
	const longestWord = 12
	words := strings.Fields(c.Text)
	width := 2 * c.Width / c.Height
	for _, word := range words {
		width = max(width, min(gc.shaper.Shape([]rune(word)).Width, longestWord)+0.01)
	}
	text := []rune(strings.Join(words, " "))
	// Shaping is slow, so it is done once for all the widths that are tried.
	whole := gc.shaper.Shape(text)
	for ; ; width *= 1.08 {
		lines = lines[:0]
		for start := 0; start < len(text); {
			n := whole.FindBreak(start, len(text), width)
			end, next := n, n
			for i := start + 1; i <= n && n < len(text); i++ {
				if text[i] == ' ' {
					end, next = i, i+1
				}
			}
			lines = append(lines, text[start:end])
			start = next
		}
		if lineHeight*float32(len(lines))*c.Width/width <= c.Height {
			return lines
		}
	}
}
