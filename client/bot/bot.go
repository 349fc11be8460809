package bot

import (
	"math"
	"math/rand/v2"
	"sync/atomic"
	"time"

	"gatecraft/client"
	"gatecraft/client/bot/route"
	"gatecraft/client/bot/trace"
	"gatecraft/world"
)

// Bot is one headless player, as its [Model] sees it. Only the model's goroutine may call its methods. Those that block
// keep sending the bot's input, and return at once when [Bot.Playing] is false.
type Bot struct {
	// Client is for reading the world. Moves and edits made on it directly are neither measured nor recorded.
	Client *client.Client
	// Index is the bot's number in its swarm, from 0.
	Index int
	// Random is seeded by the swarm's seed and Index.
	Random *rand.Rand
	// Spawn is the world's spawn point, and the middle of the area.
	Spawn world.Vec

	swarm  *Swarm
	id     world.PlayerID
	radius int
	clock  tickClock
	// stepCount is the number of the model's steps, and lastControls the controls of the latest.
	stepCount    int
	lastControls world.Controls
	// idleTickCount is the number of ticks since the bot last moved.
	idleTickCount int
	// pendingEdits is the bot's edits that have no result yet.
	pendingEdits []*trackedEdit

	// The remaining fields are shared with other goroutines.
	expectedEdits expectedEdits
	// packedColumn is the bot's column, with x in the high half, so that choosing among many viewers takes no lock.
	packedColumn atomic.Uint64
	// probeSwitchPos, if set, is a switch of the probe that the bot must stay within reach of.
	probeSwitchPos atomic.Pointer[world.Pos]
}

func newBot(s *Swarm, index int) *Bot {
	return &Bot{Index: index, Random: rand.New(rand.NewPCG(s.options.Seed, uint64(index))), swarm: s}
}

func (b *Bot) attachClient(c *client.Client) {
	// A bot's name is new to the world, so it starts at the spawn point.
	feet := c.Body().Feet
	b.Client = c
	b.id = c.ID()
	b.radius = c.Radius()
	b.Spawn = feet.Vec()
	b.clock = newTickClock(b.swarm.startTime, b.Index, time.Now())
	b.publishColumn(feet)
}

// run runs the model, idles until the swarm stops, and closes the client.
func (b *Bot) run() {
	if b.swarm.options.Scatter && !b.Teleport(b.RandomPlace()) && !b.Client.Teacher() {
		b.swarm.addNote("scattering takes the teacher's link, so every bot started at the spawn point")
	}
	b.swarm.options.Custom(b)
	b.recordEvent(trace.Event{Verb: trace.Move, Controls: b.getIdleControls()})
	b.swarm.models.Done()
	for b.Playing() {
		b.runIdleTick()
	}
	b.waitForResults()
	b.Client.Close()
}

// Playing reports whether the model should go on: the swarm has not been stopped, nor the bot dropped.
func (b *Bot) Playing() bool { return b.swarm.playing.Err() == nil && b.Client.Err() == nil }

// Feet returns where the bot stands.
func (b *Bot) Feet() world.Vec { return b.Client.Body().Feet.Vec() }

// Step waits for the bot's next tick and applies controls. It reports whether the bot is still playing. If the terrain
// around the bot is not loaded it first waits for it, so that the same steps always give the same position.
func (b *Bot) Step(controls world.Controls) bool {
	if !b.waitUntilReady() {
		return false
	}
	if controls != b.lastControls {
		b.recordEvent(trace.Event{Verb: trace.Move, Controls: controls})
	}
	b.runTick(controls)
	b.stepCount++
	b.lastControls = controls
	return true
}

// Wait stands still for d, rounded up to whole ticks.
func (b *Bot) Wait(d time.Duration) {
	for d > 0 && b.Step(b.getIdleControls()) {
		d -= world.Tick
	}
}

// WaitFor stands still until condition, which is called once a tick, returns true. It reports whether that happened
// within limit.
func (b *Bot) WaitFor(limit time.Duration, condition func() bool) bool {
	for ; !condition(); limit -= world.Tick {
		if limit <= 0 || !b.Step(b.getIdleControls()) {
			return false
		}
	}
	return true
}

// WalkTo walks over the terrain to position, ignoring its height, and reports whether the bot arrived. It takes at
// least one tick. The bot flies only where it finds no path on foot.
func (b *Bot) WalkTo(position world.Vec) bool {
	return b.waitUntilReady() && route.Walk(routeAvatar{b}, position)
}

// routeAvatar adapts a Bot to [route.Avatar]. It waits for terrain after each step, so that a missing chunk is not
// taken for a wall.
type routeAvatar struct{ *Bot }

func (l routeAvatar) Step(c world.Controls) bool            { return l.Bot.Step(c) && l.waitUntilReady() }
func (l routeAvatar) Body() world.Body                      { return l.Client.Body() }
func (l routeAvatar) Chunk(pos world.ChunkPos) *world.Chunk { return l.Client.Blocks(pos) }

// RandomPlace returns a random position in the area, at the height of the spawn point.
func (b *Bot) RandomPlace() world.Vec { return b.pickPosition(b.Random) }

func (b *Bot) pickPosition(random *rand.Rand) world.Vec {
	offset := world.Vec{X: random.Float64() - 0.5, Z: random.Float64() - 0.5}
	return b.clampToArea(b.Spawn.Add(offset.Scale(float64(b.swarm.options.Area))))
}

// clampToArea returns the point nearest to position that is in both the area and the world.
func (b *Bot) clampToArea(position world.Vec) world.Vec {
	half := float64(b.swarm.options.Area) / 2
	clamp := func(v, center float64) float64 {
		return min(max(v, center-half, -world.Extent+1), center+half, world.Extent-1)
	}
	return world.Vec{X: clamp(position.X, b.Spawn.X), Y: position.Y, Z: clamp(position.Z, b.Spawn.Z)}
}

// vectorFromYaw returns the horizontal vector of length that points yaw radians clockwise from north.
func vectorFromYaw(yaw, length float64) world.Vec {
	sin, cos := math.Sincos(yaw)
	return world.Vec{X: sin * length, Z: -cos * length}
}

func (b *Bot) recordEvent(e trace.Event) {
	if w := b.swarm.options.Record; w != nil {
		e.Tick = b.stepCount
		w.Write(b.Index, e)
	}
}
