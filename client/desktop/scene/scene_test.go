package scene_test

import (
	"slices"
	"testing"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/world"
)

func newMeshedScene(t *testing.T, w *scenetest.World) *scene.Scene {
	t.Helper()
	s := scene.New(w)
	t.Cleanup(s.Close)
	scenetest.WaitForMeshes(s)
	return s
}

func TestSignalChangeBuildsNoMesh(t *testing.T) {
	w := new(scenetest.World)
	var parts []world.Pos
	for kind := range world.KindCount {
		if p := (world.Pos{X: int32(len(parts) % 8), Y: 5, Z: int32(len(parts) / 8)}); kind.Role() != world.RoleNone {
			w.Set(p, scenetest.NewSampleBlock(kind))
			parts = append(parts, p)
		}
	}
	s := newMeshedScene(t, w)
	c := s.Chunk(world.ChunkPos{})
	built := s.BuiltMeshCount()
	mesh := c.Mesh

	for _, level := range []scene.Level{scene.On, scene.Active, scene.Off} {
		for _, p := range parts {
			w.SetLevel(p, world.East, level)
		}
		scenetest.WaitForMeshes(s)
		shown := 0
		for i, probe := range mesh.Probes {
			if i > 0 && probe.Face == world.East && c.Levels(mesh)[i] == level {
				shown++
			}
		}
		if shown != len(parts) {
			t.Errorf("%d of %d parts show level %d", shown, len(parts), level)
		}
	}
	// A flip or a new value can also arrive as a new version of the chunk.
	switchPos := parts[slices.IndexFunc(parts, func(p world.Pos) bool { return w.Block(p).Kind == world.Switch })]
	w.Set(switchPos, world.Block{Kind: world.Switch, State: world.State{On: true}})
	number := parts[slices.IndexFunc(parts, func(p world.Pos) bool { return w.Block(p).Kind == world.Number })]
	w.Set(number, world.Block{Kind: world.Number, Width: world.BusBits, State: world.State{Value: 7}})
	scenetest.WaitForMeshes(s)

	if s.BuiltMeshCount() != built || c.Mesh != mesh {
		t.Errorf("signals built %d meshes", s.BuiltMeshCount()-built)
	}
}

func TestUpdateRemeshesEditAcrossBorder(t *testing.T) {
	w := new(scenetest.World)
	for x := range int32(40) {
		w.Load(world.ChunkPos{X: x - 1}, world.UniformChunk(world.Stone))
		w.Load(world.ChunkPos{X: x - 1, Y: 1}, world.UniformChunk(world.Air))
	}
	s := scene.New(w)
	defer s.Close()
	hole := world.Pos{X: 0, Y: 15, Z: 5}
	s.Update(hole.Center(), nil)

	// The workers still hold the chunks as they were; what they return must not undo the edit.
	w.Set(hole, world.Block{})
	s.Update(hole.Center(), []world.Pos{hole})
	for _, when := range []string{"at once", "later"} {
		for _, pos := range []world.ChunkPos{{X: -1}, {}} {
			if m := s.Chunk(pos).Mesh; m == nil || len(m.Quads) < 2 {
				t.Errorf("%s, chunk %v shows no wall of the hole", when, pos)
			}
		}
		scenetest.WaitForMeshes(s)
	}
}

func TestDroppedChunkIsNotDrawn(t *testing.T) {
	w := new(scenetest.World)
	for x := range int32(3) {
		w.Set(world.Pos{X: 16*x + 5, Y: 5, Z: 5}, world.Block{Kind: world.Stone})
	}
	s := newMeshedScene(t, w)
	w.Load(world.ChunkPos{X: 1}, nil)
	scenetest.WaitForMeshes(s)
	if drawn := s.MeshedChunks(); len(drawn) != 2 || drawn[0].Pos.X+drawn[1].Pos.X != 2 ||
		s.Chunk(world.ChunkPos{X: 1}) != nil {
		t.Errorf("%d chunks are drawn, expected the first and the last", len(drawn))
	}
}
