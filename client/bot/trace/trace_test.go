package trace_test

import (
	"bytes"
	"slices"
	"strings"
	"testing"

	"gatecraft/client/bot/trace"
	"gatecraft/world"
)

const text = `gatecraft trace 1
2 0 teleport -20.4990 64.0000 3.5000
2 0 move forward+jump 16384 -100
2 7 place -1,64,2 xor facing=north
2 7 place -1,64,2 switch label="A ""1"""
2 8 set -1,64,2 on
2 9 place -1,64,2 air
2 9 move none 0 0
`

var (
	pos    = world.Pos{X: -1, Y: 64, Z: 2}
	events = []trace.Event{
		{Verb: trace.Teleport, Feet: world.Point{X: -20991, Y: 65536, Z: 3584}},
		{
			Verb:     trace.Move,
			Controls: world.Controls{Keys: world.KeyForward | world.KeyJump, Look: world.Look{Yaw: 16384, Pitch: -100}},
		},
		{Tick: 7, Verb: trace.Place, Pos: pos, Block: world.Block{Kind: world.Xor, Facing: world.North}},
		{Tick: 7, Verb: trace.Place, Pos: pos, Block: world.Block{Kind: world.Switch, Label: `A "1"`}},
		{Tick: 8, Verb: trace.Set, Pos: pos, On: true},
		{Tick: 9, Verb: trace.Place, Pos: pos},
		{Tick: 9, Verb: trace.Move},
	}
)

func TestWriterFormatsEvents(t *testing.T) {
	var out bytes.Buffer
	w := trace.NewWriter(&out)
	for _, e := range events {
		w.Write(1, e)
	}
	if err := w.Flush(); err != nil || out.String() != text {
		t.Errorf("wrote %s(%v)", &out, err)
	}
}

func TestParseAcceptsTextVariants(t *testing.T) {
	reformatter := strings.NewReplacer("move ", "\tMove  ", "forward", "Forward", "\n", " \n\n")
	for name, variant := range map[string]string{
		"as written":   text,
		"from Windows": "\ufeff" + strings.ReplaceAll(text, "\n", "\r\n"),
		"by hand":      "# A note.\n\n" + reformatter.Replace(text),
	} {
		actual, err := trace.Parse("t", []byte(variant))
		if err != nil {
			t.Fatalf("%s: %v", name, err)
		}
		if actual.Bots() != 2 || len(actual.Events(0)) != 0 || !slices.Equal(actual.Events(1), events) {
			t.Errorf("%s: read %+v", name, actual)
		}
	}
}

func TestParseReportsErrorLine(t *testing.T) {
	const start = "gatecraft trace 1\n1 5 move none 0 0\n"
	for file, expected := range map[string]string{
		"":                             "t:1: the trace ends",
		"gatecraft trace 1\n":          "t:1: the trace ends",
		"gatecraft trace 2\n":          "t:1: this release reads only",
		"\ngatecraft blueprint 1\n":    "t:2: a trace must start",
		start + "1 5":                  "t:3: write a bot's number",
		start + "0 5 move none 0 0":    "t:3: a bot's number",
		start + "100001 5 set 0,1,0":   "t:3: a bot's number",
		start + "1 -1 move none 0 0":   "t:3: a tick",
		start + "1 4 move none 0 0":    "t:3: bot 1 is already at tick 5",
		start + "1 5 dance":            "t:3: after the bot and the tick",
		start + "1 5 move none 0":      "t:3: after the bot and the tick",
		start + "1 5 move up 0 0":      `t:3: "up" is not a key`,
		start + "1 5 move fly 65536 0": "t:3: the yaw",
		start + "1 5 set 0,1,0 maybe":  "t:3: after the bot and the tick",
		start + "1 5 set 0,256,0 on":   "t:3: 0,256,0 is outside the world",
		start + "1 5 place 0,1,0 lava": `t:3: "lava" is not a kind of block`,
		start + "1 5 place 0,1,0 and":  "t:3: and has a front",
		start + "1 5 teleport NaN 1 1": `t:3: "NaN" is not a coordinate`,
		start + "1 5 teleport 1 -1 1":  "t:3: 1,-1,1 is outside the world",
	} {
		if _, err := trace.Parse("t", []byte(file)); err == nil || !strings.HasPrefix(err.Error(), expected) {
			t.Errorf("%q: got %v, expected %s", file, err, expected)
		}
	}
}
