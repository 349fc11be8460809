// Package trace reads and writes what bots did, as lines of text in the format of docs/bots.md.
package trace

import "gatecraft/world"

const (
	// MaxBots is the highest number that a bot in a trace can have.
	MaxBots = 100_000
	// header is a trace's first line. Its last word is the format's version.
	header = "gatecraft trace 1"
)

// Verb is a kind of event.
type Verb uint8

// The verbs.
const (
	// Move holds Controls from this tick until the next Move.
	Move Verb = iota
	// Place puts Block at Pos.
	Place
	// Set turns the switch at Pos On or off.
	Set
	// Teleport puts the bot at Feet.
	Teleport
)

// Event is one thing that a bot did. Fields that its verb does not use are zero.
type Event struct {
	// Tick is the number of steps that the bot had taken before it.
	Tick     int
	Verb     Verb
	On       bool
	Controls world.Controls
	Pos      world.Pos
	Feet     world.Point
	Block    world.Block
}

// Trace is the recorded events of a swarm.
type Trace struct{ events [][]Event }

// Bots returns the highest bot number in the trace. Lower numbers may have no events.
func (t *Trace) Bots() int { return len(t.events) }

// Events returns one bot's events in order. Bots count from 0 here, and from 1 in the text. The caller must not change
// the result.
func (t *Trace) Events(bot int) []Event { return t.events[bot] }

var keyNames = [...]struct {
	key  world.Keys
	name string
}{
	{world.KeyForward, "forward"}, {world.KeyBack, "back"}, {world.KeyLeft, "left"}, {world.KeyRight, "right"},
	{world.KeyJump, "jump"}, {world.KeySink, "sink"}, {world.KeyFly, "fly"},
}

// noKeys stands for the empty set of keys.
const noKeys = "none"
