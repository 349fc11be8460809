package render

import (
	"bytes"
	"testing"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/world"
)

// toGrayscale returns the brightness of each pixel, which is all that some people see.
func toGrayscale(pixels []byte) []byte {
	out := make([]byte, len(pixels)/4)
	for i := range out {
		out[i] = byte((3*int(pixels[4*i]) + 6*int(pixels[4*i+1]) + int(pixels[4*i+2])) / 10)
	}
	return out
}

func TestSignalLevelsDifferInLuminance(t *testing.T) {
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	at := world.Pos{X: 5, Y: 5, Z: 5}
	for kind := range world.KindCount {
		if role := kind.Role(); role == world.RoleNone || role == world.RoleSign || role == world.RoleDisplay ||
			role == world.RoleNumber ||
			role == world.RoleTap {
			continue
		}
		t.Run(kind.String(), func(t *testing.T) {
			w := new(scenetest.World)
			w.Set(at, scenetest.NewSampleBlock(kind))
			w.Set(at.Step(world.East), world.Block{Kind: world.Wire})
			s := scene.New(w)
			defer s.Close()
			camera := Camera{
				Eye:         at.Center().Add(world.Vec{Y: 1, Z: 1}),
				Look:        world.LookAt(0, -0.9),
				FieldOfView: 1,
				Range:       100,
			}
			show := func(level scene.Level, seconds float64) []byte {
				w.SetLevel(at, world.East, level)
				scenetest.WaitForMeshes(s)
				return toGrayscale(renderPixels(t, r, Frame{Camera: camera, Scene: s, Seconds: seconds}))
			}

			off := show(scene.Off, 0)
			on := show(scene.On, 0)
			clearly := 0
			for i := range off {
				if max(off[i], on[i])-min(off[i], on[i]) > 64 {
					clearly++
				}
			}
			if clearly < 40 {
				t.Errorf("only %d pixels are much brighter or darker when it is on", clearly)
			}
			if !bytes.Equal(on, show(scene.On, 0.2)) || bytes.Equal(show(scene.Active, 0), show(scene.Active, 0.2)) {
				t.Error("it should stand still while on, and move while active")
			}
			if s.BuiltMeshCount() != 1 {
				t.Errorf("%d meshes were built, expected 1", s.BuiltMeshCount())
			}
		})
	}
}
