package bot

import (
	"context"
	"errors"
	"math"
	"slices"
	"time"

	"gatecraft/client"
	"gatecraft/client/bot/route"
	"gatecraft/client/bot/trace"
	"gatecraft/world"
)

const (
	// responseTimeout is how long a bot waits for a result or an edit before it continues without.
	responseTimeout = 10 * time.Second
	// closeTimeout is how long a leaving bot waits for the results of its last edits.
	closeTimeout = 3 * time.Second
)

// Place places block at pos, and measures how long other bots take to receive it. It does not block: pass the receipt
// to [Bot.Await] for the result. It still works after [Swarm.Stop], for cleanup.
func (b *Bot) Place(pos world.Pos, block world.Block) *client.Receipt {
	b.recordEvent(trace.Event{Verb: trace.Place, Pos: pos, Block: block})
	return b.trackEdit(b.sendPlace(pos, block))
}

// Break is [Bot.Place] with air.
func (b *Bot) Break(pos world.Pos) *client.Receipt { return b.Place(pos, world.Block{}) }

// Set turns the switch at pos on or off. It does not block.
func (b *Bot) Set(pos world.Pos, on bool) *client.Receipt {
	b.recordEvent(trace.Event{Verb: trace.Set, Pos: pos, On: on})
	return b.trackEdit(b.sendFlip(pos, on))
}

// Await stands still until r has its result, and reports whether the request succeeded.
func (b *Bot) Await(r *client.Receipt) bool {
	return b.WaitFor(responseTimeout, func() bool { return isDone(r) }) && getResult(r) == nil
}

func isDone(r *client.Receipt) bool {
	select {
	case <-r.Done():
		return true
	default:
		return false
	}
}

// getResult returns the result of r, which must be done.
func getResult(r *client.Receipt) error { return r.Wait(context.Background()) }

// Teleport moves the bot to position, waits until it has risen or fallen to the ground there, and reports whether it
// was moved. It requires the teacher's link: with an invite it returns false at once.
func (b *Bot) Teleport(position world.Vec) bool {
	if !b.Client.Teacher() {
		return false
	}
	toUnits := func(v float64) int32 { return int32(math.Round(v * world.Unit)) }
	feet := world.Point{X: toUnits(position.X), Y: toUnits(position.Y), Z: toUnits(position.Z)}
	b.recordEvent(trace.Event{Verb: trace.Teleport, Feet: feet})
	r := b.Client.Teleport(feet)
	hasArrived := func() bool { return route.Distance(b.Feet(), feet.Vec()) < 1 }
	if !b.idleUntil(func() bool { return isDone(r) }) || getResult(r) != nil || !b.idleUntil(hasArrived) {
		return false
	}
	b.idleUntil(func() bool { return route.IsAtRest(routeAvatar{b}) })
	return true
}

// idleUntil is like [Bot.WaitFor], but its ticks are not recorded, so a replay waits as long as it needs to.
func (b *Bot) idleUntil(condition func() bool) bool {
	for remaining := responseTimeout; !condition(); remaining -= world.Tick {
		if remaining <= 0 || !b.Playing() {
			return false
		}
		b.runIdleTick()
	}
	return true
}

// sendPlace and sendFlip send and count an edit. Any goroutine may call them, and must call recordResult on the edit
// once it is done.
func (b *Bot) sendPlace(pos world.Pos, block world.Block) *trackedEdit {
	e := b.swarm.newEdit(pos, block)
	e.window.edits.Add(1)
	if b.Client.Block(pos) != e.block {
		b.swarm.chooseViewers(e, b)
	}
	e.receipt = b.Client.Place(pos, block)
	return e
}

func (b *Bot) sendFlip(pos world.Pos, on bool) *trackedEdit {
	e := b.swarm.newEdit(pos, world.Block{Kind: world.Switch})
	e.window.flips.Add(1)
	e.receipt = b.Client.Set(pos, on)
	return e
}

// recordResult counts the result of e, which must be done, and reports whether it succeeded.
func (e *trackedEdit) recordResult() bool {
	err := getResult(e.receipt)
	if err == nil {
		return true
	}
	e.failed.Store(true)
	if refusal, ok := errors.AsType[client.Refusal](err); ok {
		e.window.refused.Add(1)
		e.window.lastRefusal.Store(&refusal)
	}
	return false
}

func (b *Bot) trackEdit(e *trackedEdit) *client.Receipt {
	b.pendingEdits = append(b.pendingEdits, e)
	return e.receipt
}

func (b *Bot) collectResults() {
	b.pendingEdits = slices.DeleteFunc(b.pendingEdits, func(e *trackedEdit) bool {
		done := isDone(e.receipt)
		if done {
			e.recordResult()
		}
		return done
	})
}

func (b *Bot) waitForResults() {
	ctx, cancel := context.WithTimeout(context.Background(), closeTimeout)
	defer cancel()
	_ = b.Client.Await(ctx, func() bool { return b.Client.Unanswered() == 0 }) // The bot leaves either way.
	for _, e := range b.pendingEdits {
		// An edit without a result may never have been applied, so no viewer can be expected to receive it.
		if !isDone(e.receipt) || !e.recordResult() {
			e.failed.Store(true)
		}
	}
}
