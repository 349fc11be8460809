package render

import (
	"math"
	"testing"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/world"
)

func TestFogMatchesSky(t *testing.T) {
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	w := new(scenetest.World)
	s := scene.New(w)
	defer s.Close()
	camera := Camera{Eye: world.Vec{X: 8, Y: 1, Z: 40}, Look: world.LookAt(0, 0.3), FieldOfView: 0.5, Range: 30}
	const moments = 8
	at := func(moment int) []byte {
		return renderPixels(t, r, Frame{Camera: camera, Scene: s, Seconds: 40 * float64(moment)})
	}
	var skies [moments][]byte
	for moment := range skies {
		skies[moment] = at(moment)
	}

	// The wall is beyond the fog's end. A nearer block, out of view, keeps its chunk from being culled.
	for i := range int32(16 * 16) {
		w.Set(world.Pos{X: i % 16, Y: i / 16, Z: 5}, world.Block{Kind: world.Leaves})
	}
	w.Set(world.Pos{Z: 15}, world.Block{Kind: world.Stone})
	scenetest.WaitForMeshes(s)
	for moment, sky := range skies {
		for i, actual := range at(moment) {
			if math.Abs(float64(actual)-float64(sky[i])) > 2 {
				t.Fatalf("at moment %d, pixel %d has %d where the sky has %d", moment, i/4, actual, sky[i])
			}
		}
		if r.QuadCount() == 0 {
			t.Fatal("the wall was not drawn")
		}
	}
}
