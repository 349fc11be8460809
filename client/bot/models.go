package bot

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"gatecraft/client/bot/route"
	"gatecraft/world"
)

// Model is a bot's behavior. It is called once for each bot, on that bot's goroutine, and must return when
// [Bot.Playing] is false. It may block only in the bot's methods, which keep sending input. If it returns early, the
// bot stands still.
type Model func(b *Bot)

var builtInModels = []struct {
	name  string
	model Model
}{
	{"walk", runWalk}, {"yardstick", runYardstick}, {"explorer", runExplorer}, {"builder", runBuilder},
	{"waypoint", runWaypoint}, {"gather", runGather}, {"hotspots", runHotspots}, {"idle", runIdle},
}

// Models returns the names of the built-in models.
func Models() (names []string) {
	for _, m := range builtInModels {
		names = append(names, m.name)
	}
	return names
}

func findModel(name string) Model {
	for _, m := range builtInModels {
		if m.name == name {
			return m.model
		}
	}
	return nil
}

// The random streams that are not a bot's index.
const (
	sharedStream = math.MaxUint64 - iota
	probeStream
)

const (
	// shortTripRadius is the maximum length of a short trip, in blocks.
	shortTripRadius = 16
	// One in buildOdds of the yardstick model's tasks is building, and one in teleportOdds of the waypoint model's
	// trips is a teleport.
	buildOdds    = 10
	teleportOdds = 4
	// explorerSegmentLength is the distance between an explorer's goals, in blocks.
	explorerSegmentLength = 64
	// goldenAngle spreads any number of directions evenly.
	goldenAngle  = 2 * math.Pi / (math.Phi * math.Phi)
	hotspotCount = 8
	// hotspotRadius is the longest move that stays at a hotspot, in blocks.
	hotspotRadius = 8
)

// newSharedRandom returns a generator whose sequence is the same for every bot of the swarm.
func (b *Bot) newSharedRandom() *rand.Rand {
	return rand.New(rand.NewPCG(b.swarm.options.Seed, sharedStream))
}

func (b *Bot) pickDuration(minimum, maximum time.Duration) time.Duration {
	return minimum + time.Duration(b.Random.Int64N(int64(maximum-minimum)))
}

func (b *Bot) waitRandomly(minimum, maximum time.Duration) { b.Wait(b.pickDuration(minimum, maximum)) }

// pickNearbyPosition returns a random position in the area within radius of center.
func (b *Bot) pickNearbyPosition(center world.Vec, radius float64) world.Vec {
	return b.clampToArea(center.Add(vectorFromYaw(2*math.Pi*b.Random.Float64(), radius*math.Sqrt(b.Random.Float64()))))
}

func runIdle(b *Bot) {
	for b.Playing() {
		b.Wait(time.Second)
	}
}

func runWalk(b *Bot) {
	for b.Playing() {
		b.WalkTo(b.RandomPlace())
	}
}

// runYardstick chooses short or long trips with equal probability, and keeps that choice for one to three minutes.
func runYardstick(b *Bot) {
	for b.Playing() {
		origin := b.Feet()
		short := b.Random.IntN(2) == 0
		lastStep := b.stepCount + int(b.pickDuration(time.Minute, 3*time.Minute)/world.Tick)
		for b.stepCount < lastStep && b.Playing() {
			switch {
			case b.Random.IntN(buildOdds) == 0:
				buildBeam(b)
			case short:
				b.WalkTo(b.pickNearbyPosition(origin, shortTripRadius))
			default:
				b.WalkTo(b.RandomPlace())
			}
			b.waitRandomly(0, time.Second)
		}
	}
}

// runExplorer ignores the area, and turns back only at the edge of the world.
func runExplorer(b *Bot) {
	segment := vectorFromYaw(2*math.Pi*b.newSharedRandom().Float64()+goldenAngle*float64(b.Index), explorerSegmentLength)
	for goal := b.Feet(); b.Playing(); {
		if next := goal.Add(segment); max(math.Abs(next.X), math.Abs(next.Z)) >= world.Extent {
			segment = segment.Scale(-1)
		}
		goal = goal.Add(segment)
		b.WalkTo(goal)
	}
}

func runWaypoint(b *Bot) {
	if !b.Client.Teacher() {
		b.swarm.addNote("portals take the teacher's link, so the bots walked all the way")
	}
	for b.Playing() {
		position := b.RandomPlace()
		hasTeleported := b.Random.IntN(teleportOdds) == 0 && b.Teleport(position)
		if !hasTeleported {
			b.WalkTo(position)
		}
	}
}

func runGather(b *Bot) {
	point := b.pickPosition(b.newSharedRandom())
	for b.Playing() && !b.WalkTo(point) {
		b.Wait(time.Second)
	}
	runIdle(b)
}

// sampleLevyLength returns the length of a Lévy flight. The probability of exceeding n*minimum is n^-1.5.
func sampleLevyLength(random *rand.Rand, minimum float64) float64 {
	return minimum * math.Pow(1-random.Float64(), -1/1.5)
}

// generateHotspots positions the hotspots by a Lévy flight that wraps around the area, so that they form clusters.
func generateHotspots(b *Bot) []world.Vec {
	random := b.newSharedRandom()
	area := float64(b.swarm.options.Area)
	hotspots := make([]world.Vec, hotspotCount)
	offset := world.Vec{}
	for i := range hotspots {
		offset = offset.Add(vectorFromYaw(2*math.Pi*random.Float64(), sampleLevyLength(random, area/8)))
		offset = world.Vec{X: math.Remainder(offset.X, area), Z: math.Remainder(offset.Z, area)}
		hotspots[i] = b.clampToArea(b.Spawn.Add(offset))
	}
	return hotspots
}

// runHotspots makes Lévy flights around one hotspot. A flight longer than hotspotRadius leads to the other hotspot
// whose distance matches it best.
func runHotspots(b *Bot) {
	hotspots := generateHotspots(b)
	hotspot := hotspots[b.Random.IntN(len(hotspots))]
	for b.Playing() {
		length := sampleLevyLength(b.Random, 2)
		if length > hotspotRadius {
			from := hotspot
			flight := length / hotspotRadius * float64(b.swarm.options.Area) / 8
			distanceError := func(to world.Vec) float64 {
				if to == from {
					return math.Inf(1)
				}
				return math.Abs(route.Distance(from, to) - flight)
			}
			hotspot = slices.MinFunc(
				hotspots,
				func(p, q world.Vec) int { return cmp.Compare(distanceError(p), distanceError(q)) },
			)
		}
		b.WalkTo(b.pickNearbyPosition(hotspot, min(length, hotspotRadius)))
		b.waitRandomly(0, 2*time.Second)
	}
}
