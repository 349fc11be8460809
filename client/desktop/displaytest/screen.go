package displaytest

import (
	"encoding/binary"
	"image"
	"image/color"
	"os"
	"path/filepath"
	"testing"
)

// Screen is a display whose pixels a test can read.
type Screen struct {
	// Name is the value of DISPLAY.
	Name      string
	directory string
}

// StartScreen is [Start] for a Screen.
func StartScreen(t testing.TB) Screen {
	t.Helper()
	dir := t.TempDir()
	return Screen{Start(t, "-fbdir", dir), dir}
}

// CountPixels returns the number of pixels in an area that pass a test. Xvfb keeps them in a file of the XWD format.
func (s Screen) CountPixels(t testing.TB, area image.Rectangle, matches func(color.RGBA) bool) (n int) {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(s.directory, "Xvfb_screen0"))
	if err != nil {
		t.Fatal(err)
	}
	field := func(i int) int { return int(binary.BigEndian.Uint32(data[4*i:])) }
	const headerSize, bytesPerLine, colors, colorSize = 0, 12, 19, 12
	pixels := data[field(headerSize)+field(colors)*colorSize:]
	for y := area.Min.Y; y < area.Max.Y; y++ {
		for x := area.Min.X; x < area.Max.X; x++ {
			if p := pixels[y*field(bytesPerLine)+4*x:]; matches(color.RGBA{p[2], p[1], p[0], 255}) {
				n++
			}
		}
	}
	return n
}
