package trace

import (
	"bytes"
	"errors"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"gatecraft/world"
	"gatecraft/world/blueprint"
	"gatecraft/world/textfile"
)

// maxBytes is the size of the largest trace. A larger one is refused.
const maxBytes = 256 << 20

// Load reads the trace at path.
func Load(path string) (*Trace, error) {
	text, err := textfile.Read(path, maxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse decodes the trace in text. Its errors start with name and the line number.
func Parse(name string, text []byte) (*Trace, error) {
	if len(text) > maxBytes {
		return nil, fmt.Errorf("%s: a trace may be at most %d MiB: keep only its first lines", name, maxBytes>>20)
	}
	text, err := textfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	r := parser{}
	lineNumber := 0
	for line := range bytes.Lines(text) {
		lineNumber++
		if err := r.parseLine(string(bytes.TrimSpace(line))); err != nil {
			return nil, fmt.Errorf("%s:%d: %w", name, lineNumber, err)
		}
	}
	if r.trace.Bots() == 0 {
		return nil, fmt.Errorf("%s:%d: the trace ends before any bot has done anything", name, max(lineNumber, 1))
	}
	return &r.trace, nil
}

type parser struct {
	trace     Trace
	hasHeader bool
}

func (r *parser) parseLine(text string) error {
	words := strings.Fields(text)
	switch {
	case len(words) == 0 || text[0] == '#':
		return nil
	case !r.hasHeader:
		r.hasHeader = true
		return checkHeader(words)
	case len(words) < 3:
		return errors.New("write a bot's number, a tick and what it does, as in: 1 0 move forward 0 0")
	}
	bot, err := parseInteger("a bot's number", words[0], 1, MaxBots)
	if err != nil {
		return err
	}
	tick, err := parseInteger("a tick", words[1], 0, math.MaxInt32)
	if err != nil {
		return err
	}
	e, err := parseEvent(strings.ToLower(words[2]), words[3:], text)
	if err != nil {
		return err
	}
	for r.trace.Bots() < bot {
		r.trace.events = append(r.trace.events, nil)
	}
	events := r.trace.events[bot-1]
	if n := len(events); n > 0 && events[n-1].Tick > tick {
		return fmt.Errorf("bot %d is already at tick %d: put each bot's lines in order of their ticks", bot, events[n-1].Tick)
	}
	e.Tick = tick
	r.trace.events[bot-1] = append(events, e)
	return nil
}

func checkHeader(words []string) error {
	switch line := strings.ToLower(strings.Join(words, " ")); {
	case line == header:
		return nil
	case len(words) == 3 && strings.HasPrefix(line, "gatecraft trace "):
		return fmt.Errorf(
			"this release reads only %q, not version %.20q: replay it with the release that recorded it",
			header,
			words[2],
		)
	default:
		return fmt.Errorf("a trace must start with the line %q", header)
	}
}

func parseEvent(verb string, args []string, line string) (e Event, err error) {
	switch {
	case verb == "move" && len(args) == 3:
		e.Verb = Move
		e.Controls, err = parseControls(args)
	case verb == "place" && len(args) >= 2:
		e.Verb = Place
		e.Pos, err = world.ParsePos(args[0])
		if err == nil {
			_, block, _ := strings.Cut(line, args[0])
			e.Block, err = blueprint.ParseBlock(block)
		}
	case verb == "set" && len(args) == 2 && slices.Contains([]string{"on", "off"}, strings.ToLower(args[1])):
		e.Verb = Set
		e.On = strings.EqualFold(args[1], "on")
		e.Pos, err = world.ParsePos(args[0])
	case verb == "teleport" && len(args) == 3:
		e.Verb = Teleport
		e.Feet, err = parsePoint(args)
	default:
		err = errors.New(
			"after the bot and the tick write one of: move KEYS YAW PITCH; place X,Y,Z BLOCK; set X,Y,Z on|off; " +
				"teleport X Y Z",
		)
	}
	return e, err
}

func parseInteger(description, word string, minimum, maximum int) (int, error) {
	n, err := strconv.Atoi(word)
	if err != nil || n < minimum || n > maximum {
		return 0, fmt.Errorf("%s must be a whole number from %d to %d, not %.20q", description, minimum, maximum, word)
	}
	return n, nil
}

func parseControls(args []string) (world.Controls, error) {
	keys, err := parseKeys(strings.ToLower(args[0]))
	if err != nil {
		return world.Controls{}, err
	}
	yaw, err := parseInteger("the yaw", args[1], 0, math.MaxUint16)
	if err != nil {
		return world.Controls{}, err
	}
	pitch, err := parseInteger("the pitch", args[2], math.MinInt16, math.MaxInt16)
	return world.Controls{Keys: keys, Look: world.Look{Yaw: uint16(yaw), Pitch: int16(pitch)}}, err
}

func parseKeys(word string) (keys world.Keys, err error) {
	if word == noKeys {
		return 0, nil
	}
	for name := range strings.SplitSeq(word, "+") {
		var key world.Keys
		for _, k := range keyNames {
			if k.name == name {
				key = k.key
			}
		}
		if key == 0 {
			return 0, fmt.Errorf("%.20q is not a key: write %s, or some of %s", name, noKeys, formatKeys(math.MaxUint8))
		}
		keys |= key
	}
	return keys, nil
}

func parsePoint(args []string) (world.Point, error) {
	var units [3]int32
	for i, word := range args {
		v, err := strconv.ParseFloat(word, 64)
		if err != nil || math.IsNaN(v) || math.Abs(v) > world.Extent+1 {
			return world.Point{}, fmt.Errorf(
				"%.20q is not a coordinate: write a number of blocks within ±%d, such as -20.5",
				word,
				world.Extent,
			)
		}
		units[i] = int32(math.Round(v * world.Unit))
	}
	feet := world.Point{X: units[0], Y: units[1], Z: units[2]}
	return feet, feet.Block().Check()
}
