package wiring_test

import (
	"maps"
	"slices"
	"testing"
	"time"

	"gatecraft/client/desktop/scene"
	"gatecraft/client/desktop/scene/scenetest"
	"gatecraft/client/desktop/wiring"
	"gatecraft/logic/layout"
	"gatecraft/world"
)

func TestTraceFindsNetAndDrivers(t *testing.T) {
	for shift := range int32(5) {
		w := newEmptyWorld()
		origin := middle.Sub(world.Pos{X: shift, Z: shift})
		at := func(x, z int32) world.Pos { return origin.Add(world.Pos{X: x, Z: z}) }
		buildFromRows(w, origin,
			"S S",
			"u -",
			"==#=8",
			"4 L")
		bus := map[world.Pos]world.Faces{
			at(0, 2): world.AllFaces,
			at(1, 2): world.AllFaces,
			at(2, 2): world.East.Face() | world.West.Face(),
			at(3, 2): world.AllFaces,
		}
		wire := map[world.Pos]world.Faces{at(2, 1): world.AllFaces, at(2, 2): world.North.Face() | world.South.Face()}
		for _, c := range []struct {
			from    world.Pos
			face    world.Dir
			pieces  map[world.Pos]world.Faces
			drivers []world.Pos
		}{
			{at(1, 2), world.Up, bus, []world.Pos{at(0, 3), at(0, 0)}},
			{at(4, 2), world.West, bus, []world.Pos{at(0, 3), at(0, 0)}},
			{at(2, 2), world.North, wire, []world.Pos{at(2, 0)}},
			{at(4, 2), world.East, nil, nil},
			{at(1, 0), world.East, nil, nil},
		} {
			net := newAnalyzer(w).Trace(c.from, c.face)
			pieces := map[world.Pos]world.Faces{}
			for _, p := range net.Conductors {
				pieces[p.Pos] ^= p.Faces
			}
			if !maps.Equal(pieces, c.pieces) || !slices.Equal(net.Drivers, c.drivers) || net.Partial {
				t.Errorf("from %v of %v, with the origin at %v: got %+v", c.face, c.from, origin, net)
			}
		}
	}
}

func TestOscillationRequiresUnclockedGate(t *testing.T) {
	for name, c := range map[string]struct {
		rows     []string
		expected bool
	}{
		"its own output":               {[]string{"--", "N-", "--"}, true},
		"a clock that drives another":  {[]string{"-- N", "N- C", "--"}, true},
		"a clock":                      {[]string{"", "N", "C"}, false},
		"a clock through other things": {[]string{"", "N", "N", "t", "===", "  t", "  -", "  -"}, false},
	} {
		w := newEmptyWorld()
		gate := middle.Step(world.South)
		buildFromRows(w, middle, c.rows...)
		if len(c.rows) > 3 {
			// The clock is at the far end of a wire, well beyond the parts that are examined.
			w.Set(middle.Add(world.Pos{X: 2, Z: 5}), world.Block{Kind: world.Tap, Facing: world.South, Bit: 2, Width: 1})
			for z := int32(8); z < 30; z++ {
				w.Set(middle.Add(world.Pos{X: 2, Z: z}), legend['-'])
			}
			w.Set(middle.Add(world.Pos{X: 2, Z: 30}), legend['C'])
		}
		actual := slices.ContainsFunc(
			newAnalyzer(w).Analyze(middle, gate).Marks,
			func(m wiring.Mark) bool { return m.Faces[wiring.OscillatingGate] != 0 },
		)
		if actual != c.expected {
			t.Errorf("a toggling gate with %s is marked: %v", name, actual)
		}
	}
}

func TestWatcherMarksOscillation(t *testing.T) {
	w := newEmptyWorld()
	buildFromRows(w, middle, "--", "N- xyz", "-- S 4")
	gate := middle.Step(world.South)
	chip := middle.Add(world.Pos{X: 3, Z: 1})
	// Analyses run on another goroutine, so they get their own copies of the chunks.
	still := newEmptyWorld()
	buildFromRows(still, middle, "--", "N- xyz", "-- S 4")
	watcher := wiring.NewWatcher(func(pos world.ChunkPos) (*world.Chunk, *layout.Layout) {
		return still.Chunk(pos).Blocks, still.Chunk(pos).Layout
	})
	s := scene.New(w)
	defer s.Close()
	now := time.Now()
	for _, c := range []struct {
		gate, chip scene.Level
		marked     bool
	}{{scene.Active, scene.On, true}, {scene.On, scene.Off, false}} {
		w.SetLevel(gate, world.East, c.gate)
		w.SetLevel(chip, world.East, c.chip)
		scenetest.WaitForMeshes(s)
		for deadline := time.Now().Add(time.Minute); ; time.Sleep(time.Millisecond) {
			now = now.Add(time.Second)
			watcher.Update(middle, 1, now)
			watcher.SampleSignals(s, now)
			if (watcher.MarkAt(gate).Faces[wiring.OscillatingGate] != 0) == c.marked &&
				(watcher.MarkAt(chip).Faces[wiring.OscillatingChip] != 0) == c.marked {
				break
			} else if time.Now().
				After(deadline) {
				t.Fatalf("with %+v the marks stay %v", c, watcher.Marks())
			}
		}
	}
}
