package logic_test

import (
	"maps"
	"slices"
	"testing"

	"gatecraft/logic"
	"gatecraft/world"
)

var tickCounter = world.Block{Kind: world.Clock, Every: world.MaxEvery}

func (r *fixture) currentBlock(p world.Pos) world.Block {
	return r.CurrentChunk(p.Chunk(), r.chunks[p.Chunk()]).Block(p.Cell())
}

// elapsedTicks returns the ticks that the stopwatch at p has counted.
func (r *fixture) elapsedTicks(p world.Pos) int { return int(r.currentBlock(p).Elapsed) }

func (r *fixture) setSpeed(p world.Pos, speed world.Speed, steps uint8) {
	r.SetSpeed([]world.SpeedChange{{Pos: p, Speed: speed, Steps: steps}})
}

func TestSetSpeedPreservesStateSequence(t *testing.T) {
	const n = 4096
	watch := world.Pos{X: 15, Y: 20}
	start := func() *fixture {
		r := newFixture(2)
		// A clock counts a chip up, and the stopwatch joins them through a lamp.
		r.pasteBlueprint(t, "l = lamp\nk = clock every=3\nlayer 0\n. l k", watch)
		r.placeBlocks(map[world.Pos]world.Block{watch: tickCounter})
		r.applyBatch(world.Place(watch.Add(world.Pos{X: 3}), newCounterChip(t, 11).Block(world.East)))
		r.placeBlocks(map[world.Pos]world.Block{watch.Add(world.Pos{X: 4}): {Kind: world.Display, Width: 11}})
		return r
	}
	run := func(speeds ...world.Speed) *fixture {
		r := start()
		for i := 0; r.elapsedTicks(watch) < n; i++ {
			switch speed, left := speeds[i%len(speeds)], n-r.elapsedTicks(watch); {
			case speed == world.Paused || left < 300:
				r.setSpeed(watch, world.Paused, uint8(min(left, 7)))
			case speed == world.TopSpeed:
				r.setSpeed(watch, speed, 0)
				r.Run(1, 1000)
			default:
				r.setSpeed(watch, speed, 0)
				r.Run(4, logic.Unlimited)
			}
		}
		return r
	}
	expected := start()
	expected.Run(n, logic.Unlimited)
	if actual := expected.Value(expected.Signals(watch.Add(world.Pos{X: 4}))); actual != 683 {
		t.Fatalf("the counter has seen %d edges", actual)
	}
	speedSequences := [][]world.Speed{
		{world.Paused}, {0}, {-2}, {3}, {world.TopSpeed}, {0, world.TopSpeed, -1, world.Paused, 2},
	}
	isSameChunk := func(a, b *world.Chunk) bool { return slices.Equal(world.PackChunks(a), world.PackChunks(b)) }
	for _, speeds := range speedSequences {
		actual := run(speeds...).copyThroughChunks(1).chunks
		if !maps.EqualFunc(actual, expected.copyThroughChunks(1).chunks, isSameChunk) {
			t.Errorf("the speeds %v give another state", speeds)
		}
	}
}

func TestSpeedSurvivesEdits(t *testing.T) {
	a := world.Pos{X: 14}
	link := world.Pos{X: 15}
	b := world.Pos{X: 16}
	other := world.Pos{X: 16, Z: 2}
	r := newFixture(1)
	r.placeBlocks(map[world.Pos]world.Block{a: tickCounter, b: tickCounter, other: tickCounter})
	expect := func(when string, expected ...int) {
		t.Helper()
		actual := []int{-r.elapsedTicks(a), -r.elapsedTicks(b), -r.elapsedTicks(other)}
		for range 16 {
			r.Run(1, logic.Unlimited)
		}
		for i, p := range []world.Pos{a, b, other} {
			actual[i] += r.elapsedTicks(p)
		}
		if !slices.Equal(actual, expected) {
			t.Errorf("%s, 16 logic ticks give %v ticks, expected %v", when, actual, expected)
		}
	}
	r.setSpeed(a, 2, 0)
	r.setSpeed(b, -2, 0)
	expect("apart", 256, 1, 16)
	r = r.restart(t, 1)
	expect("after a restart", 256, 1, 16)
	r.placeBlocks(map[world.Pos]world.Block{link: {Kind: world.Wire}})
	expect("joined", 1, 1, 16)
	r.setSpeed(link, 1, 0)
	r.placeBlocks(map[world.Pos]world.Block{link.Step(world.Up): {Kind: world.Lamp}})
	expect("with a new part", 64, 64, 16)
	r.placeBlocks(map[world.Pos]world.Block{link: {}})
	expect("split", 64, 64, 16)
	r.setSpeed(a, world.Paused, 5)
	r.setSpeed(b, 0, 0)
	r = r.restart(t, 1)
	expect("paused", 0, 16, 16)

	r.setSpeed(a, world.TopSpeed, 0)
	before := []int{r.elapsedTicks(a), r.elapsedTicks(b)}
	report := r.Run(1, 100_000)
	if report.Slowed != 0 || r.elapsedTicks(a) < before[0]+1000 || r.elapsedTicks(b) != before[1]+1 {
		t.Errorf(
			"top speed gave %d ticks and its neighbour %d, with %+v",
			r.elapsedTicks(a)-before[0],
			r.elapsedTicks(b)-before[1],
			report,
		)
	}
}

func TestWatchShowsPausedLevels(t *testing.T) {
	r := newFixture(1)
	at := world.Pos{Y: 5}
	r.pasteBlueprint(t, "k = clock\nl = lamp\ns = switch\nlayer 0\nk l s", at)
	r.setSpeed(at, 2, 0)
	r.Run(1, logic.Unlimited)
	if r.refreshWatch(at.Chunk()).Fast[0] == 0 {
		t.Fatal("the clock does not show as active")
	}
	r.setSpeed(at, world.Paused, 4)
	r.setSwitch(at.Add(world.Pos{X: 2}), true)
	r.setSwitch(at.Add(world.Pos{X: 2}), false)
	if fast := r.refreshWatch(at.Chunk()).Fast[0]; fast != 0 {
		t.Errorf("the signals %b show as active", fast)
	}
}
