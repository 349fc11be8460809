// Package textshape shapes text in any script into glyphs, and rasterizes them. It uses the Go fonts, and falls back to
// the system's fonts. All lengths are in ems.
package textshape

import (
	"bytes"
	"slices"
	"sync"
	"unicode"

	"github.com/go-text/typesetting/di"
	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/shaping"
	"golang.org/x/image/font/gofont/gobold"
	"golang.org/x/image/font/gofont/gomedium"
	"golang.org/x/image/math/fixed"
	"golang.org/x/text/unicode/bidi"
)

// Weight is a font weight. It does not affect the system's fallback fonts.
type Weight uint8

// The weights.
const (
	Medium Weight = iota
	Bold
)

var goFonts = sync.OnceValue(func() (fonts [2]*font.Font) {
	for weight, file := range [...][]byte{Medium: gomedium.TTF, Bold: gobold.TTF} {
		face, err := font.ParseTTF(bytes.NewReader(file))
		if err != nil {
			panic(err)
		}
		fonts[weight] = face.Font
	}
	return fonts
})

// Glyph is one shape of a font. It belongs to the goroutine of its [Shaper].
type Glyph struct {
	// Letter is the first rune of the glyph's cluster.
	Letter rune
	face   *font.Face
	id     font.GID
}

// IsMissing reports whether it is the empty box of a letter that no font has, as far as is known.
func (g Glyph) IsMissing() bool { return g.id == 0 && g.Letter != checkMark }

// PositionedGlyph is a glyph in a line. X is rightward from the line's start, and Y downward from its baseline.
type PositionedGlyph struct {
	Glyph
	X, Y, Advance float32
	// Index is the index of Letter in the text.
	Index         int
	isRightToLeft bool
}

// Line is shaped text, with its glyphs from left to right.
type Line struct {
	Glyphs []PositionedGlyph
	Width  float32
}

// Shaper shapes text. It belongs to one goroutine.
type Shaper struct {
	faces     faceResolver
	segmenter shaping.Segmenter
	harfbuzz  shaping.HarfbuzzShaper
}

// NewShaper returns a shaper for the Go font of weight w.
func NewShaper(w Weight) *Shaper {
	s := &Shaper{faces: faceResolver{font.NewFace(goFonts()[w]), map[*font.Font]*font.Face{}}}
	s.harfbuzz.SetFontCacheSize(16)
	return s
}

type faceResolver struct {
	builtIn *font.Face
	system  map[*font.Font]*font.Face
}

func (f faceResolver) ResolveFace(letter rune) *font.Face {
	if _, has := f.builtIn.NominalGlyph(letter); has || letter == checkMark {
		return f.builtIn
	}
	found := system.findFont(letter)
	if found == nil {
		return f.builtIn
	}
	if f.system[found] == nil {
		f.system[found] = font.NewFace(found)
	}
	return f.system[found]
}

// Shape shapes one line. It never blocks on a font: shape the text again when [Revision] changes.
func (s *Shaper) Shape(text []rune) (l Line) {
	const em = fixed.Int26_6(1024 << 6)
	if len(text) == 0 {
		return l
	}
	in := shaping.Input{Text: text, RunEnd: len(text), Direction: detectDirection(text), Size: em}
	l.Glyphs = make([]PositionedGlyph, 0, len(text))
	for _, run := range reorderRuns(s.segmenter.Split(in, s.faces), in.Direction) {
		for _, g := range s.harfbuzz.Shape(run).Glyphs {
			p := PositionedGlyph{
				Glyph: Glyph{
					text[g.TextIndex()],
					run.Face,
					g.GlyphID,
				},
				Index:         g.TextIndex(),
				isRightToLeft: run.Direction == di.DirectionRTL,
				X: l.Width + float32(g.XOffset)/float32(
					em,
				),
				Y:       -float32(g.YOffset) / float32(em),
				Advance: float32(g.Advance) / float32(em),
			}
			l.Glyphs = append(l.Glyphs, p)
			l.Width += p.Advance
		}
	}
	return l
}

// detectDirection returns the direction of the first letter of text.
func detectDirection(text []rune) di.Direction {
	if i := slices.IndexFunc(text, unicode.IsLetter); i >= 0 {
		if p, _ := bidi.LookupRune(text[i]); p.Class() == bidi.R || p.Class() == bidi.AL {
			return di.DirectionRTL
		}
	}
	return di.DirectionLTR
}

// reorderRuns puts runs in visual order, from left to right.
func reorderRuns(runs []shaping.Input, line di.Direction) []shaping.Input {
	for start := 0; start < len(runs); start++ {
		if runs[start].Direction == line {
			continue
		}
		end := start + 1
		for i, r := range runs[end:] {
			// A number does not end a right-to-left sequence.
			number := line == di.DirectionLTR && !slices.ContainsFunc(r.Text[r.RunStart:r.RunEnd], unicode.IsLetter)
			if r.Direction != line {
				end = start + i + 2
			} else if !number {
				break
			}
		}
		slices.Reverse(runs[start:end])
		start = end
	}
	if line == di.DirectionRTL {
		slices.Reverse(runs)
	}
	return runs
}

// FindBreak returns the index of the first rune from start on that exceeds width, or else runeCount, the length of the
// text. It never separates combining marks, and at least one rune fits.
func (l Line) FindBreak(start, runeCount int, width float32) int {
	advances := make([]float32, runeCount)
	for _, g := range l.Glyphs {
		advances[g.Index] += g.Advance
	}
	for i, advance := range advances[start:] {
		width -= advance
		if width < 0 && i > 0 && advance > 0 {
			return start + i
		}
	}
	return runeCount
}

// CaretX returns the x coordinate of a caret after the first runeCount runes.
func (l Line) CaretX(runeCount int) (x float32) {
	last := -1
	left := float32(0)
	for _, g := range l.Glyphs {
		if g.Index < runeCount && (g.Index > last || g.Index == last && !g.isRightToLeft) {
			last, x = g.Index, left
			if !g.isRightToLeft {
				x += g.Advance
			}
		} else if runeCount == 0 && g.Index == 0 && g.isRightToLeft {
			x = left + g.Advance
		}
		left += g.Advance
	}
	return x
}
