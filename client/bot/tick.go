package bot

import (
	"time"

	"gatecraft/client/bot/route"
	"gatecraft/world"
)

const (
	// phaseCount is the number of offsets within a tick that bots are spread over. Bots with one offset wake together,
	// which costs less.
	phaseCount = 10
	// maxCatchUp is the longest stall whose ticks a bot still runs, as in the window. Earlier ticks are skipped.
	maxCatchUp = 5 * world.Tick
	// sweepIntervalTicks is the number of ticks between calls of sweepExpectedEdits.
	sweepIntervalTicks = 2
)

// tickClock gives a bot one tick every [world.Tick], independent of the server.
type tickClock struct {
	due       time.Time
	tickCount int
}

func newTickClock(startTime time.Time, index int, now time.Time) tickClock {
	phase := time.Duration(index%phaseCount) * world.Tick / phaseCount
	return tickClock{due: startTime.Add(now.Sub(startTime).Truncate(world.Tick) + world.Tick + phase)}
}

// consumeTick advances past the tick that is due. It returns the number of ticks skipped before it, and whether it is
// at least one tick late at now.
func (c *tickClock) consumeTick(now time.Time) (skipped int, late bool) {
	lag := now.Sub(c.due)
	skipped = int(max(lag-maxCatchUp, 0) / world.Tick)
	c.due = c.due.Add(time.Duration(skipped+1) * world.Tick)
	c.tickCount++
	return skipped, lag >= world.Tick
}

// runTick sleeps until the next tick is due, and applies controls.
func (b *Bot) runTick(controls world.Controls) {
	time.Sleep(time.Until(b.clock.due))
	now := time.Now()
	w := b.swarm.window.Load()
	skipped, late := b.clock.consumeTick(now)
	w.ticks.Add(int64(skipped + 1))
	if late {
		w.lateTicks.Add(int64(skipped + 1))
	}

	from := b.Client.Body().Feet
	b.Client.Move(controls)
	feet := b.Client.Body().Feet
	// A displacement of a block or more is a teleport or a correction, not a step.
	if distance := route.Distance(from.Vec(), feet.Vec()); distance > 0 && distance < 1 {
		w.walkedUnits.Add(int64(distance * world.Unit))
	}
	b.publishColumn(feet)
	b.detectMoveStart(from, feet)
	b.collectResults()
	if b.clock.tickCount%sweepIntervalTicks == 0 {
		b.sweepExpectedEdits(now)
	}
}

// runIdleTick runs a tick that is not a step of the model, and so is not recorded.
func (b *Bot) runIdleTick() { b.runTick(b.getIdleControls()) }

// getIdleControls returns the controls that leave the bot where it is.
func (b *Bot) getIdleControls() world.Controls {
	body := b.Client.Body()
	if body.Flying {
		return world.Controls{Keys: world.KeyFly, Look: body.Look}
	}
	return world.Controls{Look: body.Look}
}

// waitUntilReady idles while mustWait is true, and reports whether the bot is still playing.
func (b *Bot) waitUntilReady() bool {
	for b.Playing() && b.mustWait() {
		b.runIdleTick()
	}
	return b.Playing()
}

// mustWait reports whether the model's next step must be delayed: for terrain, or to stay within reach of the probe's
// switch. A jump is never interrupted, since that would change where it ends.
func (b *Bot) mustWait() bool {
	body := b.Client.Body()
	feet := body.Feet.Block()
	isAtRest := body.OnGround || body.Flying
	margin := world.Pos{}
	if isAtRest {
		margin = world.Pos{X: 1, Z: 1}
	}
	from := feet.Sub(margin).Chunk()
	to := feet.Add(margin).Chunk()
	for x := from.X; x <= to.X; x++ {
		for z := from.Z; z <= to.Z; z++ {
			column := world.ColumnPos{X: x, Z: z}
			if column.InBounds() && b.Client.Blocks(column.Chunk(0)) == nil {
				b.swarm.window.Load().terrainTicks.Add(1)
				return true
			}
		}
	}
	switchPos := b.probeSwitchPos.Load()
	if switchPos == nil || !isAtRest {
		return false
	}
	return switchPos.Center().Sub(body.Eye()).Length() > world.Reach && !b.Client.Teacher()
}

func (b *Bot) publishColumn(feet world.Point) {
	column := feet.Column()
	b.packedColumn.Store(uint64(uint32(column.X))<<32 | uint64(uint32(column.Z)))
}

// isWithinRadius reports whether pos is within radius columns of the bot. Any goroutine may call it.
func (b *Bot) isWithinRadius(pos world.Pos, radius int) bool {
	packed := b.packedColumn.Load()
	return world.ColumnPos{X: int32(packed >> 32), Z: int32(packed)}.IsWithinRadius(pos.Chunk().Column(), radius)
}
