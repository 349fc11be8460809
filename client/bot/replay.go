package bot

import (
	"gatecraft/client/bot/trace"
	"gatecraft/world"
)

// newReplayModel returns the model that repeats the events of t at their ticks.
func newReplayModel(t *trace.Trace) Model {
	return func(b *Bot) {
		var controls world.Controls
		for _, e := range t.Events(b.Index) {
			for b.stepCount < e.Tick && b.Playing() {
				b.Step(controls)
			}
			if !b.Playing() {
				return
			}
			switch e.Verb {
			case trace.Move:
				controls = e.Controls
			case trace.Place:
				b.Place(e.Pos, e.Block)
			case trace.Set:
				b.Set(e.Pos, e.On)
			case trace.Teleport:
				if !b.Teleport(e.Feet.Vec()) && !b.Client.Teacher() {
					b.swarm.addNote("the trace has teleports, which take the teacher's link, so the bots did not follow it")
				}
			}
		}
	}
}
