package textshape_test

import (
	"bytes"
	"image"
	"os"
	"slices"
	"testing"
	"time"

	"gatecraft/client/desktop/textshape"
)

func paintGlyphs(glyphs ...textshape.PositionedGlyph) []byte {
	mask := image.NewAlpha(image.Rect(0, 0, 64, 64))
	for _, g := range glyphs {
		g.X = 0
		textshape.Paint(mask, 16, 44, 32, g)
	}
	return mask.Pix
}

func TestSymbolsUseBuiltInFont(t *testing.T) {
	// A letter that needs one is missing the first time that it is shaped.
	for _, weight := range []textshape.Weight{textshape.Medium, textshape.Bold} {
		for _, g := range textshape.NewShaper(weight).Shape([]rune("←↑→↓✓×…°“”≈éñøłßΩЖ")).Glyphs {
			if g.IsMissing() || !bytes.Contains(paintGlyphs(g), []byte{255}) {
				t.Errorf("%c does not show", g.Letter)
			}
		}
	}
}

// shapeText waits for the system's fonts.
func shapeText(t *testing.T, text string) textshape.Line {
	t.Helper()
	if _, err := os.Stat("/usr/share/fonts/truetype/wqy"); err != nil && os.Getenv("CI") != "true" {
		t.Skip("this test needs the fonts that .ci/run installs")
	}
	s := textshape.NewShaper(textshape.Medium)
	for deadline := time.Now().Add(2 * time.Minute); time.Now().Before(deadline); time.Sleep(10 * time.Millisecond) {
		if line := s.Shape([]rune(text)); !slices.ContainsFunc(line.Glyphs, textshape.PositionedGlyph.IsMissing) {
			return line
		}
	}
	t.Fatalf("no font was found for %q", text)
	return textshape.Line{}
}

func TestShapeOrdersBidirectionalText(t *testing.T) {
	for text, expected := range map[string]string{
		"李明": "李明", "さくら": "さくら", "민준": "민준", "สมชาย": "สมชาย", "अमर": "अमर",
		"שרה": "הרש", "عمر": "رمع", "Ada: שרה 12 לוי!": "Ada: יול 12 הרש!", "שרה Ada Byron": "Ada Byron הרש",
	} {
		var actual []rune
		for _, g := range shapeText(t, text).Glyphs {
			actual = append(actual, g.Letter)
		}
		if string(actual) != expected {
			t.Errorf("from the left, %+q shows as %+q", text, string(actual))
		}
	}
}

func TestShapeJoinsArabic(t *testing.T) {
	word := shapeText(t, "عمر")
	if bytes.Equal(paintGlyphs(word.Glyphs[2]), paintGlyphs(shapeText(t, "ع").Glyphs[0])) {
		t.Error("the first letter has the shape that it has alone")
	}
	if word.CaretX(0) != word.Width || word.CaretX(1) >= word.Width || word.CaretX(3) != 0 {
		t.Errorf("the caret goes from %v to %v in a width of %v", word.CaretX(0), word.CaretX(3), word.Width)
	}
}
