package textshape

import (
	"cmp"
	"io"
	"log"
	"math"
	"os"
	"slices"
	"strings"
	"sync"
	"sync/atomic"

	"github.com/go-text/typesetting/font"
	"github.com/go-text/typesetting/font/opentype"
	"github.com/go-text/typesetting/fontscan"
)

// systemFonts finds and loads a fallback font in the background when a rune requires one.
type systemFonts struct {
	revision atomic.Int64

	mu sync.Mutex
	// found holds nil for a rune that is pending, or that no font has.
	found map[rune]*font.Font
	// pending is the queue of runes. One goroutine processes it while it is not empty.
	pending []rune
	loaded  []*font.Font
}

var system = systemFonts{found: map[rune]*font.Font{}}

// Revision changes when a font has been found for a letter that was missing.
func Revision() int64 { return system.revision.Load() }

func (s *systemFonts) findFont(letter rune) *font.Font {
	s.mu.Lock()
	defer s.mu.Unlock()
	f, known := s.found[letter]
	if !known {
		f = s.findLoadedFont(letter)
		s.found[letter] = f
		if f == nil {
			s.pending = append(s.pending, letter)
			if len(s.pending) == 1 {
				go s.loadPendingFonts()
			}
		}
	}
	return f
}

// findLoadedFont keeps the letters of a script in one font, without which they would not join. s.mu is held.
func (s *systemFonts) findLoadedFont(letter rune) *font.Font {
	for _, f := range s.loaded {
		if _, has := f.NominalGlyph(letter); has {
			return f
		}
	}
	return nil
}

func (s *systemFonts) loadPendingFonts() {
	s.mu.Lock()
	defer s.mu.Unlock()
	for ; len(s.pending) > 0; s.pending = s.pending[1:] {
		letter := s.pending[0]
		f := s.findLoadedFont(letter)
		if f == nil {
			s.mu.Unlock()
			f = loadFont(letter)
			s.mu.Lock()
			if f == nil {
				continue
			}
			s.loaded = append(s.loaded, f)
		}
		s.found[letter] = f
		s.revision.Add(1)
	}
}

// listInstalledFonts returns the system's fonts, lowest style penalty first.
var listInstalledFonts = sync.OnceValue(func() []fontscan.Footprint {
	// With an error there are none, and letters stay boxes.
	fonts, _ := fontscan.SystemFonts(log.New(io.Discard, "", 0), "")
	slices.SortStableFunc(
		fonts,
		func(a, b fontscan.Footprint) int { return cmp.Compare(computeStylePenalty(a), computeStylePenalty(b)) },
	)
	return fonts
})

func computeStylePenalty(f fontscan.Footprint) float64 {
	penalty := math.Abs(float64(f.Aspect.Weight-font.WeightNormal))/100 + math.Abs(
		float64(f.Aspect.Stretch-font.StretchNormal),
	)
	if f.Aspect.Style != font.StyleNormal {
		penalty += 10
	}
	for word, cost := range map[string]float64{
		"sans": -1, "noto": -0.5, "mono": 2, "serif": 1, "unifont": 20, "lastresort": 100,
	} {
		if strings.Contains(f.Family, word) {
			penalty += cost
		}
	}
	return penalty
}

// loadFont returns the first installed font that has an outline for letter, or nil.
func loadFont(letter rune) *font.Font {
	for _, f := range listInstalledFonts() {
		if !f.Runes.Contains(letter) {
			continue
		}
		if face := openFace(f.Location); face != nil {
			id, has := face.NominalGlyph(letter)
			if _, outlined := face.GlyphDataOutline(id); has && outlined {
				return face.Font
			}
		}
	}
	return nil
}

// openFace returns nil for a font that cannot be read.
func openFace(at fontscan.Location) *font.Face {
	file, err := os.Open(at.File)
	if err != nil {
		return nil
	}
	defer file.Close()
	loaders, err := opentype.NewLoaders(file)
	if err != nil || int(at.Index) >= len(loaders) {
		return nil
	}
	f, err := font.NewFont(loaders[at.Index])
	if err != nil {
		return nil
	}
	return font.NewFace(f)
}
