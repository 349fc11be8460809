package render

import (
	"bytes"
	"math"
	"testing"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/terrain"
	"gatecraft/world"
)

var fullDetailRanges = detailRanges{math.MaxFloat32, math.MaxFloat32}

// buildCircuitColumn returns a scene of one column of busy circuits, on ground whose top is at y = 64.
func buildCircuitColumn(t *testing.T) (*scenetest.World, *scene.Scene) {
	t.Helper()
	preset, err := terrain.LoadPreset("busy-circuits")
	if err != nil {
		t.Fatal(err)
	}
	generator, err := terrain.New(terrain.Settings{Preset: preset, Seed: 7, CircuitLayers: 4})
	if err != nil {
		t.Fatal(err)
	}
	w := new(scenetest.World)
	for y, c := range generator.Column(world.ColumnPos{}) {
		w.Load(world.ColumnPos{}.Chunk(y), c)
	}
	s := scene.New(w)
	t.Cleanup(s.Close)
	scenetest.WaitForMeshes(s)
	return w, s
}

// newDistantFrame looks down at the column from a distance, zoomed so that it fills the picture.
func newDistantFrame(s *scene.Scene, distance float64) Frame {
	middle := world.Vec{X: 8, Y: 67, Z: 8}
	eye := middle.Add(world.Vec{X: 0.36, Y: 0.8, Z: 0.48}.Scale(distance))
	return Frame{
		Scene:  s,
		Camera: Camera{Eye: eye, Look: world.LookAlong(middle.Sub(eye)), FieldOfView: 16 / distance, Range: 1000},
	}
}

func TestDetailReducesDistantQuads(t *testing.T) {
	_, s := buildCircuitColumn(t)
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	for _, c := range []struct{ distance, mostQuads float64 }{{16, 1}, {40, 0.6}, {80, 0.35}} {
		r.ranges = fullDetailRanges
		full := renderPixels(t, r, newDistantFrame(s, c.distance))
		fullQuads := r.QuadCount()
		r.ranges = defaultRanges
		actual := renderPixels(t, r, newDistantFrame(s, c.distance))
		if fraction := float64(r.QuadCount()) / float64(fullQuads); fraction > c.mostQuads || fraction < 0.1 {
			t.Errorf("at %v blocks, %d of %d quads are drawn", c.distance, r.QuadCount(), fullQuads)
		}
		if c.mostQuads == 1 && !bytes.Equal(actual, full) {
			t.Errorf("at %v blocks the picture differs", c.distance)
		}
	}
}

func TestDetailKeepsSignalLevels(t *testing.T) {
	r, err := New()
	if err != nil {
		t.Fatal(err)
	}
	for _, distance := range []float64{40, 80} {
		for _, kind := range []world.Kind{world.Wire, world.Switch, world.Not} {
			w, s := buildCircuitColumn(t)
			built := s.BuiltMeshCount()
			off := renderPixels(t, r, newDistantFrame(s, distance))
			chunk := world.ChunkPos{Y: 4}
			for cell := range world.Cell(world.ChunkCells) {
				if w.Block(chunk.At(cell)).Kind == kind {
					w.SetLevel(chunk.At(cell), world.East, scene.On)
				}
			}
			scenetest.WaitForMeshes(s)
			if same := bytes.Equal(off, renderPixels(t, r, newDistantFrame(s, distance))); same || s.BuiltMeshCount() != built {
				t.Errorf(
					"%v at %v blocks: looks the same when on: %v; new meshes: %d",
					kind,
					distance,
					same,
					s.BuiltMeshCount()-built,
				)
			}
		}
	}
}
