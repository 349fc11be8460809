package server_test

import (
	"errors"
	"strings"
	"testing"
	"time"

	"gatecraft/client"
	"gatecraft/server"
	"gatecraft/terrain"
	"gatecraft/world"
)

const inverterBlueprint = "s = switch\nn = not facing=east\nl = lamp\nlayer 0\ns + n l"

var (
	switchPosition = world.Pos{X: -2, Y: 64, Z: -2}
	lampPosition   = switchPosition.Add(world.Pos{X: 3})
)

func TestCircuitReplicatesToBothPlayers(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	builder := r.join("builder")
	watcher := r.join("watcher")
	for pos, block := range r.parseBatch(inverterBlueprint, switchPosition).Blocks {
		builder.Place(pos, block)
		if builder.Block(pos) != block {
			t.Errorf("the builder's own %v does not show at once", block.Kind)
		}
	}
	for _, lit := range []bool{true, false, true} {
		for _, c := range []*client.Client{watcher, builder} {
			r.waitUntil(
				c,
				"the lamp",
				func() bool { return c.Block(lampPosition).Kind == world.Lamp && c.Lit(lampPosition) == lit },
			)
		}
		r.must(builder.Flip(switchPosition).Wait(r.ctx))
	}
	r.must(builder.Break(lampPosition).Wait(r.ctx))
	r.waitUntil(watcher, "the lamp to go", func() bool { return watcher.Block(lampPosition).Kind == world.Air })

	r.must(builder.Say("  it works "))
	if m := r.waitForMessage(watcher, "it works"); m != (client.Message{From: "builder", Text: "it works"}) {
		t.Errorf("the watcher heard %+v", m)
	}
	samples := r.fetchMetrics()
	for name, least := range map[string]float64{
		"gatecraft_players": 2, "gatecraft_gates": 1, "gatecraft_sources": 1,
		"gatecraft_chunks": 16, "gatecraft_logic_ticks_total": 1,
		"gatecraft_sent_bytes_total": 1000, `gatecraft_tick_seconds_bucket{le="0.05"}`: 1,
		`gatecraft_system_seconds_count{system="movement"}`: 1, `gatecraft_logic_stage_seconds_count{stage="rewire"}`: 1,
	} {
		if samples[name] < least {
			t.Errorf("%s is %v, expected at least %v", name, samples[name], least)
		}
	}
}

func TestRejectedEditRevertsPrediction(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.join("a")
	far := world.Pos{X: 20, Y: 66 + world.Reach}
	err := c.Place(far, world.Block{Kind: world.Stone}).Wait(r.ctx)
	if _, refused := errors.AsType[client.Refusal](err); !refused || c.Block(far).Kind != world.Air {
		t.Errorf("the edit gave %v and left %v", err, c.Block(far).Kind)
	}
	r.waitForMessage(c, "out of reach")
	if _, err := c.Export(r.ctx, world.BoxOf(far, far)); err == nil || !strings.Contains(err.Error(), "teacher") {
		t.Errorf("a player's far export gave %v", err)
	}
}

func walkForward(c *client.Client, keys world.Keys, ticks int) {
	for range ticks {
		c.Move(world.Controls{Keys: keys})
		time.Sleep(world.Tick)
	}
}

// waitForAvatarAt waits until a watcher sees one other player, where that player believes to be.
func (r *fixture) waitForAvatarAt(watcher, other *client.Client) {
	r.Helper()
	r.waitUntil(watcher, "the other player to be in place", func() bool {
		players := watcher.Players()
		return len(players) == 1 && players[0].Name == other.Name() &&
			players[0].Feet.Sub(other.Body().Feet.Vec()).Length() < 0.02
	})
}

func TestAvatarsReplicateOnlyInRange(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	walker := r.join("walker")
	watcher := r.joinWith(client.Options{Link: r.Invite(), Name: "watcher", Radius: 1})
	walkForward(walker, world.KeyForward, 20)
	walkForward(walker, 0, 1)
	r.waitForAvatarAt(watcher, walker)
	if walker.Body().Feet.Vec().Z > -5 {
		t.Errorf("the walker got only to %v", walker.Body().Feet.Vec())
	}
	walkForward(walker, world.KeyForward, 45)
	r.waitUntil(watcher, "the walker to leave the range", func() bool { return len(watcher.Players()) == 0 })
	r.waitUntil(walker, "terrain to follow the walker", func() bool {
		return walker.Loaded(world.Pos{Z: -64}) && !walker.Loaded(world.Pos{Z: 32})
	})
	if watcher.Loaded(world.Pos{Z: -32}) {
		t.Error("the watcher was sent a column out of range")
	}
}

func TestFastSignalsReplicateAsActive(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{LogicInterval: 100 * time.Microsecond})
	c := r.joinWith(client.Options{Link: r.Invite(), Name: "a", Radius: 6})
	tool := r.joinAsTool()
	for _, at := range []world.Pos{switchPosition, {X: 80, Y: 64}} {
		r.paste(tool, "k = clock\nl = lamp\nlayer 0\nk l", at)
		r.waitUntil(c, "activity", func() bool { _, active := c.Signal(at.Step(world.East)); return active })
		r.paste(tool, "k = switch on\nlayer 0\nk", at)
		r.waitUntil(c, "the lamp to rest", func() bool { return c.Lit(at.Step(world.East)) })
	}
	samples := r.fetchMetrics()
	if samples["gatecraft_logic_ticks_total"] < 490*(samples["gatecraft_tick_seconds_count"]-1) {
		t.Errorf(
			"%v logic ticks ran in %v server ticks",
			samples["gatecraft_logic_ticks_total"],
			samples["gatecraft_tick_seconds_count"],
		)
	}
}

func TestDistantClockNeverAppearsStatic(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{})
	c := r.joinWith(client.Options{Link: r.Invite(), Name: "a", Radius: 6})
	at := world.Pos{X: 80, Y: 64}
	r.paste(r.joinAsTool(), "k = clock\nlayer 0\nk", at)
	r.waitUntil(c, "the clock", func() bool { return c.Block(at).Kind == world.Clock })
	first := c.Lit(at)
	r.waitUntil(
		c,
		"the clock to show that it runs",
		func() bool { on, active := c.Signal(at); return active || on != first },
	)
}

func TestLogicIntervalAndNoLogicOptions(t *testing.T) {
	t.Parallel()
	slow := start(t, server.Config{LogicInterval: time.Second})
	c := slow.join("a")
	slow.paste(c, inverterBlueprint, switchPosition)
	slow.waitUntil(c, "the lamp", func() bool { return c.Lit(lampPosition) })
	samples := slow.fetchMetrics()
	if samples["gatecraft_logic_ticks_total"] > samples["gatecraft_tick_seconds_count"]/20+1 ||
		c.LogicInterval() != time.Second {
		t.Errorf(
			"%v logic ticks ran in %v server ticks",
			samples["gatecraft_logic_ticks_total"],
			samples["gatecraft_tick_seconds_count"],
		)
	}

	off := start(t, server.Config{NoLogic: true, Terrain: "busy-circuits", CircuitArea: terrain.Area{X: 1, Z: 1}})
	c = off.join("a")
	watcher := off.join("b")
	at := world.Pos{X: 2, Y: 70, Z: 2}
	off.paste(c, "s = switch\nl = lamp\nlayer 0\ns l\n+", at)
	off.must(c.Set(at, true).Wait(off.ctx))
	off.waitUntil(watcher, "the switch", func() bool { return watcher.Lit(at) })
	if ticks := off.fetchMetrics()["gatecraft_logic_ticks_total"]; watcher.Lit(at.Step(world.East)) ||
		watcher.Lit(at.Step(world.South)) ||
		ticks != 0 ||
		c.LogicInterval() != 0 {
		t.Errorf("with logic off, the lamp is lit or %v ticks have run", ticks)
	}
}

func TestOversizedSignalFrameUsesStream(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{LogicInterval: time.Millisecond})
	c := r.join("a")
	var w world.BatchBuilder
	pos := world.ChunkPos{Y: 5}
	for cell := range world.Cell(world.ChunkCells) {
		block := world.Block{Kind: world.Bridge}
		if p := cell.Offset(); (p.X+p.Y+p.Z)%2 == 1 {
			block = (world.Block{Kind: world.Clock, Every: 1})
			if p.Y < 8 {
				block = world.Block{Kind: world.Switch, State: world.State{On: true}}
			}
		}
		w.Set(pos.At(cell), block)
	}
	r.must(r.joinAsTool().Apply(w.Batch()).Wait(r.ctx))
	r.waitUntil(c, "the last bridge to show activity", func() bool {
		_, active := c.Signal(pos.At(world.CellAt(13, 15, 14)))
		return active
	})
	if n := len(c.Chunk(pos).Layout.SignalEncoding().Sent); n < 8000 {
		t.Errorf("%d signals would fit in a datagram", n)
	}
}

func TestOverBudgetBuilderIsThrottledAndNotified(t *testing.T) {
	t.Parallel()
	r := start(t, server.Config{LogicInterval: 10 * time.Microsecond})
	greedy := r.joinWith(client.Options{Link: r.TeacherLink(), Name: "greedy", Radius: 1})
	modest := r.join("modest")
	r.paste(
		greedy,
		"k = clock\nlayer 0\n"+strings.Repeat(strings.Repeat("k . ", 100)+"\n.\n", 100),
		world.Pos{X: 16, Y: 64},
	)
	r.paste(modest, "k = clock\nlayer 0\nk", switchPosition)
	r.waitForMessage(greedy, "run slower")
	r.waitUntil(
		modest,
		"the mark on the greedy chunk",
		func() bool { return modest.Chunk(world.ChunkPos{X: 1, Y: 4}).Slowed },
	)
	if slowed := r.fetchMetrics()["gatecraft_slowed_constructs"]; slowed != 10_000 ||
		modest.Chunk(switchPosition.Chunk()).Slowed {
		t.Errorf("%v constructs are slowed; expected the greedy player's 10,000 alone", slowed)
	}
}
