package bot

import (
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"gatecraft/client/bot/route"
	"gatecraft/client/bot/trace"
	"gatecraft/server"
	"gatecraft/terrain"
	"gatecraft/world"
)

func getSpawnDistance(b *Bot) float64 { return route.Distance(b.Feet(), b.Spawn) }

func countEvents(t *trace.Trace, matches func(trace.Event) bool) (n int) {
	for bot := range t.Bots() {
		for _, e := range t.Events(bot) {
			if matches(e) {
				n++
			}
		}
	}
	return n
}

func hasKey(key world.Keys) func(trace.Event) bool {
	return func(e trace.Event) bool { return e.Controls.Keys&key != 0 }
}

func TestIdleModelSeesOtherBots(t *testing.T) {
	r := newFixture(t, server.Config{})
	s := r.startSwarm(Options{Count: 3, Model: "idle"})
	r.waitForEachBot(s, "the others", func(b *Bot) bool { return len(b.Client.Players()) == 2 })
	s.Reset()
	report := r.waitUntil(
		s,
		"samples",
		func(r Report) bool { return r.PositionErrorNear.Count >= 20 && r.InputTicks >= 20 },
	)
	if report.WalkedBlocks != 0 || report.Edits != 0 || report.MeanInView != 2 || report.PositionErrorNear.Max > 0.05 ||
		report.PositionErrorFar.Count != 0 {
		t.Errorf("%+v", report)
	}
}

func TestWalkModelStaysInArea(t *testing.T) {
	r := newFixture(t, server.Config{})
	s := r.startSwarm(Options{Count: 6, Area: 8})
	r.waitUntil(s, "many trips", func(report Report) bool {
		for _, b := range s.listBots() {
			if off := b.Feet().Sub(b.Spawn); max(math.Abs(off.X), math.Abs(off.Z)) > 4.3 {
				t.Fatalf("a bot is %v from the spawn point", off)
			}
		}
		return report.WalkedBlocks > 100
	})
}

func TestWalkModelCrossesHills(t *testing.T) {
	r := newFixture(t, server.Config{Terrain: "hills"})
	// So wide an area scatters them far from the clearing, and keeps each on one trip.
	s, stop := r.startRecording(Options{Link: r.TeacherLink(), Count: 8, Area: 2000, Scatter: true, Radius: 1})
	starts := map[*Bot]world.Vec{}
	r.waitForEachBot(s, "a long way", func(b *Bot) bool {
		if _, ok := starts[b]; !ok && getSpawnDistance(b) > 1 {
			starts[b] = b.Feet()
		}
		start, scattered := starts[b]
		return scattered && route.Distance(start, b.Feet()) > 30
	})
	if recorded := stop(); countEvents(recorded, hasKey(world.KeyJump)) == 0 ||
		countEvents(recorded, hasKey(world.KeyFly)) > 0 {
		t.Errorf(
			"they jumped %d times and flew %d",
			countEvents(recorded, hasKey(world.KeyJump)),
			countEvents(recorded, hasKey(world.KeyFly)),
		)
	}
}

func TestExplorerModelSpreadsPastWall(t *testing.T) {
	r := newFixture(t, server.Config{})
	var ring world.BatchBuilder
	for i := range int32(9 * 3) {
		along, y := i%9-4, 64+i/9
		for _, pos := range []world.Pos{
			{X: along, Y: y, Z: -4},
			{X: along, Y: y, Z: 4},
			{X: -4, Y: y, Z: along},
			{X: 4, Y: y, Z: along},
		} {
			ring.Set(pos, world.Block{Kind: world.Stone})
		}
	}
	r.must(r.joinTool().Apply(ring.Batch()).Wait(r.ctx))
	s := r.startSwarm(Options{Count: 4, Model: "explorer", Area: 4, Radius: 1})
	r.waitForEachBot(s, "new terrain", func(b *Bot) bool { return getSpawnDistance(b) > 32 })
	bots := s.listBots()
	for i, b := range bots {
		for _, other := range bots[:i] {
			if route.Distance(b.Feet(), other.Feet()) < 16 {
				t.Errorf("two went the same way: %v and %v", b.Feet(), other.Feet())
			}
		}
	}
}

func TestYardstickModelPreservesCircuits(t *testing.T) {
	r := newFixture(t, server.Config{Terrain: "busy-circuits", CircuitArea: terrain.Area{X: 2, Z: 2}, CircuitLayers: 8})
	before := r.exportBlocks()
	s, stop := r.startRecording(Options{Count: 20, Model: "yardstick", Area: 16, Probe: true, Radius: 1})
	report := r.waitUntil(
		s,
		"building",
		func(r Report) bool { return r.Edits >= 40 && r.FlipDelayMS.Count >= 2 && r.WalkedBlocks > 100 },
	)
	built := countEvents(stop(), func(e trace.Event) bool { return e.Block.Kind == world.Wood })
	if built == 0 || report.EditDelayMS.Count < report.Edits {
		t.Errorf("%d blocks were built: %+v", built, report)
	}
	if after := r.exportBlocks(); !maps.Equal(before, after) {
		t.Errorf("the world had %d blocks, and now has %d or other ones", len(before), len(after))
	}
}

func TestBuilderModelChecksLampsAndCleansUp(t *testing.T) {
	r := newFixture(t, server.Config{})
	before := r.exportBlocks()
	s := r.startSwarm(Options{Count: 12, Model: "builder", Area: 48})
	report := r.waitUntil(s, "lamps", func(r Report) bool { return r.LampChecks >= 36 })
	s.Stop()
	if after := r.exportBlocks(); report.LampErrors != 0 || report.Flips == 0 || !maps.Equal(before, after) {
		t.Errorf("%d blocks were left: %+v", len(after)-len(before), report)
	}
}

func TestCheckGateCountsLampError(t *testing.T) {
	r := newFixture(t, server.Config{})
	// Of the rows 00, 01, 11 and 10, an OR differs from an XOR in the third, where its lamp does not change.
	s := r.startSwarm(Options{Count: 1, Custom: func(b *Bot) {
		b.buildTemporarily(
			newGateDesign(world.Or),
			groundHeights,
			func(site []placement) { b.checkGate(world.Xor, site[0].pos, site[3:]) },
		)
	}})
	r.waitUntilFinished(s)
	if report := s.Report(); report.LampChecks != 4 || report.LampErrors != 1 {
		t.Errorf("%+v", report)
	}
}

func TestTeleportRequiresTeacherLink(t *testing.T) {
	r := newFixture(t, server.Config{})
	teleports := func(e trace.Event) bool { return e.Verb == trace.Teleport }
	guests, stopGuests := r.startRecording(Options{Count: 8, Model: "waypoint", Area: 16, Scatter: true})
	teachers, stopTeachers := r.startRecording(Options{Link: r.TeacherLink(), Count: 8, Model: "waypoint", Area: 16})
	walked := func(r Report) bool { return r.WalkedBlocks > 100 }
	notes := r.waitUntil(teachers, "trips", walked).Notes
	if len(notes) > 0 || countEvents(stopTeachers(), teleports) == 0 {
		t.Errorf("the teacher's bots took no portal: %q", notes)
	}
	guestNotes := strings.Join(r.waitUntil(guests, "trips", walked).Notes, "\n")
	if !strings.Contains(guestNotes, "walked all the way") ||
		!strings.Contains(guestNotes, "started at the spawn point") ||
		countEvents(stopGuests(), teleports) > 0 {
		t.Errorf("the invited bots teleported, or did not say why not: %q", guestNotes)
	}
}

func TestGatherModelConverges(t *testing.T) {
	r := newFixture(t, server.Config{})
	s, stop := r.startRecording(
		Options{Link: r.TeacherLink(), Count: 5, Model: "gather", Area: 20, Scatter: true, Seed: 3},
	)
	r.waitForEachBot(
		s,
		"the point",
		func(b *Bot) bool { return route.Distance(b.Feet(), b.pickPosition(b.newSharedRandom())) < 0.2 },
	)
	recorded := stop()
	starts := map[world.Point]bool{}
	for bot := range recorded.Bots() {
		starts[recorded.Events(bot)[0].Feet] = true
	}
	if len(starts) != 5 {
		t.Errorf("they started at %v", starts)
	}
}

func TestHotspotsModelReachesSharedHotspots(t *testing.T) {
	r := newFixture(t, server.Config{})
	s := r.startSwarm(Options{Count: 8, Model: "hotspots", Area: 64, Seed: 1})
	hotspots := generateHotspots(s.listBots()[0])
	r.waitForEachBot(s, "a hotspot", func(b *Bot) bool {
		if !slices.Equal(generateHotspots(b), hotspots) {
			t.Fatal("the bots disagree on where the hotspots are")
		}
		return getSpawnDistance(b) > 1 &&
			slices.ContainsFunc(hotspots, func(hotspot world.Vec) bool { return route.Distance(b.Feet(), hotspot) < 3 })
	})
}
