package route_test

import (
	"math"
	"math/rand/v2"
	"testing"

	"gatecraft/client/bot/route"
	"gatecraft/engine/movement"
	"gatecraft/terrain"
	"gatecraft/world"
)

// avatar walks on generated terrain with no server and no clock.
type avatar struct {
	generator    *terrain.Generator
	columns      map[world.ColumnPos]*world.Column
	body         world.Body
	lastControls world.Controls
	// changes counts the ticks with other controls than the tick before.
	ticks, changes, flightTicks int
}

func newAvatar(t testing.TB, name string, seed int64) *avatar {
	t.Helper()
	preset, err := terrain.LoadPreset(name)
	if err != nil {
		t.Fatal(err)
	}
	generator, err := terrain.New(terrain.Settings{Preset: preset, Seed: seed})
	if err != nil {
		t.Fatal(err)
	}
	feet, look := generator.Spawn()
	return &avatar{
		generator: generator,
		columns:   map[world.ColumnPos]*world.Column{},
		body:      world.Body{Feet: feet.BottomCenter(), Look: look, OnGround: true},
	}
}

func (a *avatar) Chunk(pos world.ChunkPos) *world.Chunk {
	if !pos.InBounds() {
		return nil
	}
	if a.columns[pos.Column()] == nil {
		a.columns[pos.Column()] = new(*a.generator.Column(pos.Column()))
	}
	return a.columns[pos.Column()][pos.Y]
}

func (a *avatar) Body() world.Body { return a.body }

func (a *avatar) Step(c world.Controls) bool {
	a.ticks++
	if c != a.lastControls {
		a.changes++
	}
	if c.Keys&world.KeyFly != 0 {
		a.flightTicks++
	}
	a.body = movement.Step(a.body, c, a)
	a.lastControls = c
	return true
}

func (a *avatar) fillBox(from, to world.Pos, kind world.Kind) {
	box := world.BoxOf(from, to)
	for _, pos := range box.Chunks() {
		chunk := a.Chunk(pos).Clone()
		for cell := range world.Cell(world.ChunkCells) {
			if box.Contains(pos.At(cell)) {
				chunk.Set(cell, world.Block{Kind: kind})
			}
		}
		a.columns[pos.Column()][pos.Y] = chunk
	}
}

func newPos(x, y, z int32) world.Pos { return world.Pos{X: x, Y: y, Z: z} }

func TestWalkCrossesHillsAndTrees(t *testing.T) {
	const trips = 200
	for seed := range int64(4) {
		a := newAvatar(t, "hills", seed+1)
		random := rand.New(rand.NewPCG(uint64(seed), 0))
		arrived, straight := 0, 0.0
		for range trips {
			from := a.body.Feet.Vec()
			to := world.Vec{X: random.Float64()*400 - 200, Z: random.Float64()*400 - 200}
			if route.Walk(a, to) && route.Distance(a.body.Feet.Vec(), to) <= 3 {
				arrived++
			}
			straight += route.Distance(from, a.body.Feet.Vec())
		}
		speedRatio := straight * world.Unit / movement.Speed / float64(a.ticks)
		t.Logf(
			"seed %d: %d arrived, at %.2f of full speed, in %d ticks with %d changes and %d flown",
			seed+1,
			arrived,
			speedRatio,
			a.ticks,
			a.changes,
			a.flightTicks,
		)
		if arrived < trips*99/100 || speedRatio < 0.75 || a.flightTicks > a.ticks/1000 || a.changes > a.ticks/5 {
			t.Error("that is too few, too slow, too restless or not on foot")
		}
	}
}

func TestWalkHandlesObstacles(t *testing.T) {
	to := world.Vec{X: 20.5, Z: 0.5}
	for name, c := range map[string]struct {
		build          func(*avatar)
		arrives, flies bool
	}{
		"a step": {func(a *avatar) { a.fillBox(newPos(5, 64, -60), newPos(5, 64, 60), world.Stone) }, true, false},
		"a wall": {func(a *avatar) { a.fillBox(newPos(5, 64, -8), newPos(5, 66, 8), world.Stone) }, true, false},
		"a dead end": {func(a *avatar) {
			a.fillBox(newPos(2, 64, -3), newPos(10, 66, 3), world.Stone)
			a.fillBox(newPos(2, 64, -2), newPos(9, 66, 2), world.Air)
		}, true, false},
		"a narrow door": {func(a *avatar) {
			a.fillBox(newPos(5, 64, -60), newPos(5, 67, 60), world.Stone)
			a.fillBox(newPos(5, 64, 6), newPos(5, 65, 6), world.Air)
		}, true, false},
		"a pit":           {func(a *avatar) { a.fillBox(newPos(5, 58, -2), newPos(9, 63, 2), world.Air) }, true, true},
		"an endless wall": {func(a *avatar) { a.fillBox(newPos(5, 64, -60), newPos(5, 70, 60), world.Stone) }, true, true},
		"a closed room": {func(a *avatar) {
			a.fillBox(newPos(-3, 64, -3), newPos(3, 68, 3), world.Stone)
			a.fillBox(newPos(-2, 64, -2), newPos(2, 67, 2), world.Air)
		}, false, true},
	} {
		a := newAvatar(t, "flat", 1)
		c.build(a)
		result := route.Walk(a, to)
		remaining := route.Distance(a.body.Feet.Vec(), to)
		if result != c.arrives || remaining < 0.2 != c.arrives || a.flightTicks > 0 != c.flies || a.ticks > 400 {
			t.Errorf(
				"%s: said %v, %.1f blocks short, after %d ticks of which %d flown",
				name,
				result,
				remaining,
				a.ticks,
				a.flightTicks,
			)
		}
	}
}

func TestWalkChangesControlsOnceOnOpenGround(t *testing.T) {
	a := newAvatar(t, "flat", 1)
	if !route.Walk(a, world.Vec{X: 17, Z: -31}) || a.changes != 1 {
		t.Errorf("the walk ended at %v after %d changes", a.body.Feet.Vec(), a.changes)
	}
	if before := a.ticks; !route.Walk(a, a.body.Feet.Vec()) || a.ticks != before+1 {
		t.Errorf("a walk to where the avatar stands took %d ticks, not one", a.ticks-before)
	}
}

func BenchmarkWalkOnHills(b *testing.B) {
	a := newAvatar(b, "hills", 1)
	for _, offset := range world.GetColumnOffsets(11) {
		a.Chunk(offset.Chunk(0))
	}
	angle := 0.0
	for b.Loop() {
		angle += 2
		route.Walk(a, world.Vec{X: 150 * math.Sin(angle), Z: 150 * math.Cos(angle)})
	}
	b.ReportMetric(float64(b.Elapsed().Nanoseconds())/float64(a.ticks), "ns/tick")
}
