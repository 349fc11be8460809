package render

import (
	"bytes"
	"math"
	"strings"
	"testing"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/client/desktop/shape"
	"gatecraft/world"
)

// sceneFixture is a world with a renderer, seen from the south and above.
type sceneFixture struct {
	scenetest.World
	t        *testing.T
	scene    *scene.Scene
	renderer *Renderer
}

func newSceneFixture(t *testing.T) *sceneFixture {
	t.Helper()
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	s := &sceneFixture{t: t, renderer: r}
	s.scene = scene.New(s)
	t.Cleanup(s.scene.Close)
	return s
}

// look shows the block at p against the plain sky below the horizon.
func (s *sceneFixture) look(p world.Pos, distance float64) []byte {
	scenetest.WaitForMeshes(s.scene)
	eye := p.Center().Add(world.Vec{Y: distance, Z: distance})
	return renderPixels(
		s.t,
		s.renderer,
		Frame{Scene: s.scene, Camera: Camera{Eye: eye, Look: world.LookAt(0, -math.Pi/4), FieldOfView: 1, Range: 100}},
	)
}

func countDifferentPixels(a, b []byte) (pixels int) {
	a = toGrayscale(a)
	b = toGrayscale(b)
	for i := range a {
		if max(a[i], b[i])-min(a[i], b[i]) > 32 {
			pixels++
		}
	}
	return pixels
}

func TestCaptionValuesDifferWithoutRemesh(t *testing.T) {
	at := world.Pos{X: 5, Y: 5, Z: 5}
	for kind, values := range map[world.Kind][]uint32{
		world.Display:  {0, 1, 10, 1 << 31, math.MaxUint32},
		world.Number:   {0, 1, 10, 1 << 31, math.MaxUint32},
		world.Segments: {0, 1, 2, 4, 8, 16, 32, 64, 128},
		world.Bus:      {0, 1 << 31},
	} {
		s := newSceneFixture(t)
		seen := map[string]uint32{}
		s.Set(at, scenetest.NewSampleBlock(kind))
		for _, value := range values {
			s.SetNumber(at, world.East, value, 0)
			actual := string(s.look(at, 1))
			if other, same := seen[actual]; same {
				t.Errorf("a %v looks the same with %d and %d", kind, other, value)
			}
			seen[actual] = value
		}
		if s.scene.BuiltMeshCount() != 1 {
			t.Errorf("%v: %d meshes were built, expected 1", kind, s.scene.BuiltMeshCount())
		}
	}
}

func TestNumberLayoutMarksActiveBits(t *testing.T) {
	l := newGlyphCache(nil)
	for expected, bits := range map[string][2]uint32{
		"0": {}, "120": {120}, "4294967295": {math.MaxUint32}, "≈4294967294": {math.MaxUint32 - 1, 1}, "~~~": {1, 2},
	} {
		var actual []rune
		for _, s := range l.layOutNumber(&shape.Caption{Width: 27, Height: 24}, bits[0], bits[1]).glyphs {
			actual = append(actual, s.Letter)
		}
		if string(actual) != expected {
			t.Errorf("%v reads %q, expected %q", bits, string(actual), expected)
		}
	}
}

func TestSignLabelsChangeWithoutRemesh(t *testing.T) {
	s := newSceneFixture(t)
	at := world.Pos{X: 5, Y: 5, Z: 5}
	show := func(label string) []byte {
		s.Set(at, world.Block{Kind: world.Sign, Facing: world.North, Label: label})
		return s.look(at, 0.6)
	}
	blank := show(" ")
	first := show("Größe")
	// Together these have more letters than the atlas has room for.
	labels := []string{strings.Repeat("W", world.MaxLabelBytes), strings.Repeat("a b ", world.MaxLabelBytes/4), "全加器"}
	for glyph := 'Ā'; glyph < 'Ā'+200; glyph += 20 {
		var label []rune
		for i := range rune(20) {
			label = append(label, glyph+i)
		}
		labels = append(labels, string(label))
	}
	for _, label := range labels {
		if countDifferentPixels(blank, show(label)) == 0 {
			t.Errorf("%q does not show", label)
		}
	}
	if !bytes.Equal(first, show("Größe")) || s.scene.BuiltMeshCount() != 1 {
		t.Errorf("the first label looks different the second time, or %d meshes were built", s.scene.BuiltMeshCount())
	}
}

func TestChipRenderingIgnoresChunkBorder(t *testing.T) {
	show := func(middle world.Pos, facing world.Dir, mirrored bool) []byte {
		s := newSceneFixture(t)
		b := scenetest.NewSampleBlock(world.Chip)
		b.Facing = facing
		b.Mirrored = mirrored
		b.Piece = 1
		s.SetRow(middle, b)
		return s.look(middle, 1.3)
	}
	inside := world.Pos{X: 5, Y: 5, Z: 5}
	border := world.Pos{X: 16, Y: 5, Z: 5}
	for _, mirrored := range []bool{false, true} {
		if n := countDifferentPixels(show(inside, world.North, mirrored), show(border, world.North, mirrored)); n > 2 {
			t.Errorf("mirrored %v: %d pixels differ across a border", mirrored, n)
		}
	}
	// The name is the only white on the top, and it must read the same way from a chip that faces the reader.
	name := func(pixels []byte) []byte {
		out := make([]byte, len(pixels))
		for i := 0; i < len(pixels); i += 4 {
			if min(pixels[i], pixels[i+1], pixels[i+2]) > 240 {
				out[i+1] = 255
			}
		}
		return out
	}
	north := name(show(inside, world.North, false))
	white := countDifferentPixels(north, make([]byte, len(north)))
	n := countDifferentPixels(north, name(show(inside, world.South, false)))
	if white < 20 || n > white/10 {
		t.Errorf("%d of the name's %d pixels differ when the chip is turned round", n, white)
	}
}

func TestBridgeRowWidensAcrossChunks(t *testing.T) {
	s := newSceneFixture(t)
	far := world.Pos{X: 18, Y: 5, Z: 5}
	for x := int32(12); x <= far.X; x++ {
		s.Set(world.Pos{X: x, Y: 5, Z: 5}, world.Block{Kind: world.Bridge})
	}
	thin := s.look(far, 1)
	s.Set(world.Pos{X: 11, Y: 5, Z: 5}, world.Block{Kind: world.Bus})
	if countDifferentPixels(thin, s.look(far, 1)) < 100 {
		t.Error("the lane still looks like a wire")
	}
}
