package blueprint_test

import (
	"maps"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

const sampleHeader = "gatecraft blueprint 1\n"

const sample = sampleHeader + `# Every attribute.
Out = lamp label="Carry out"
A = switch label=A on
a = dff facing=up seen=off
c = clock every=4 elapsed=3
r = wire color=red
_ = air
unused = switch label=A

layer 2
.
_ Out
layer -1
A + a
# A comment takes no row.

c . r
`

var sampleBlocks = map[world.Pos]world.Block{
	{X: 1, Y: 2, Z: 1}:  {Kind: world.Lamp, Label: "Carry out"},
	{Y: -1}:             {Kind: world.Switch, Label: "A", State: world.State{On: true}},
	{X: 1, Y: -1}:       {Kind: world.Wire},
	{X: 2, Y: -1}:       {Kind: world.DFF, Facing: world.Up, State: world.State{LastClock: world.ClockWasOff}},
	{Y: -1, Z: 1}:       {Kind: world.Clock, Every: 4, State: world.State{Elapsed: 3}},
	{X: 2, Y: -1, Z: 1}: {Kind: world.Wire, Color: world.Red},
}

// reader keeps a netlist's text as it is.
var reader = blueprint.Reader{Netlist: func(name, file string, text []byte) (*world.Design, error) {
	return world.NetlistChip(name, world.Netlist{Format: filepath.Ext(file), Text: string(text)}, []string{"a", "b"},
		[]string{"y"})
}}

func mustParse(t rapid.TB, text string) *blueprint.Blueprint {
	t.Helper()
	parsed, err := reader.Parse("test.blueprint", []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	return parsed
}

func assertLineError(t *testing.T, err error, start, advice string) {
	t.Helper()
	if err == nil || !strings.HasPrefix(err.Error(), start) || !strings.Contains(err.Error(), advice) {
		t.Errorf("got %v, expected %s … %s", err, start, advice)
	}
}

func TestParseAcceptsEditorEncodings(t *testing.T) {
	utf16, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(sample)
	if err != nil {
		t.Fatal(err)
	}
	capitals := strings.NewReplacer("dff facing=up seen=off", "DFF Facing=UP SEEN=Off", "red", "Red", " on", " ON",
		"layer", "Layer")
	for name, text := range map[string]string{
		"plain":            sample,
		"CR LF":            strings.ReplaceAll(sample, "\n", "\r\n"),
		"CR":               strings.ReplaceAll(sample, "\n", "\r"),
		"no final newline": strings.TrimSpace(sample),
		"byte-order mark":  "\ufeff" + sample,
		"UTF-16":           utf16,
		"padded":           strings.ReplaceAll(sample, "\n", " \t\n\t "),
		"comment on top":   "\n# Mine.\n" + sample,
		"capitals":         capitals.Replace(sample),
	} {
		t.Run(name, func(t *testing.T) {
			if actual := maps.Collect(mustParse(t, text).Blocks); !maps.Equal(actual, sampleBlocks) {
				t.Errorf("got %v", actual)
			}
		})
	}
}

func TestParseLabels(t *testing.T) {
	for written, expected := range map[string]string{
		`""`: "", ``: "", `a=b`: "a=b", `#1`: "#1", `5"`: `5"`, `"a\"`: `a\`, `a\\b`: `a\\b`,
		`" say ""hi"" # = "`: ` say "hi" # = `, `💡`: "💡",
	} {
		actual := maps.Collect(mustParse(t, sampleHeader+"s = switch label="+written+" on\nlayer 0\ns").Blocks)[world.Pos{}]
		if actual.Label != expected || !actual.On {
			t.Errorf("label=%s: got %+v, expected %q and on", written, actual, expected)
		}
	}
}

func TestParseErrors(t *testing.T) {
	for _, c := range []struct{ text, line, advice string }{
		{"", "1", "empty"},
		{"A,B,Sum\n", "1", "starts with the line"},
		{"gatecraft blueprint 2\n", "1", "newer"},
		{sampleHeader + "A = swich", "2", "switch"},
		{sampleHeader + "A =", "2", "kind of block is missing"},
		{sampleHeader + "A=switch", "2", "spaces around ="},
		{sampleHeader + "+ = stone", "2", "always means wire"},
		{sampleHeader + "layer = stone", "2", "cannot be a symbol"},
		{sampleHeader + "= = stone", "2", "cannot be a symbol"},
		{sampleHeader + "A = stone\r\n\rA = dirt", "4", "line 2"},
		{sampleHeader + "A = and", "2", "add facing="},
		{sampleHeader + "A = and facing=left", "2", "north"},
		{sampleHeader + "A = and facing = east", "2", "no spaces"},
		{sampleHeader + "A = and facing=east facing=west", "2", "twice"},
		{sampleHeader + "A = switch facing=east", "2", "remove it"},
		{sampleHeader + "A = lamp on", "2", "remove it"},
		{sampleHeader + "A = switch on=0", "2", "no value"},
		{sampleHeader + "A = wire color=pink", "2", "purple"},
		{sampleHeader + "A = clock every=0", "2", "from 1 to"},
		{sampleHeader + "A = clock every=4294967297", "2", "from 1 to"},
		{sampleHeader + "A = clock elapsed=1", "2", "less than its every"},
		{sampleHeader + "A = dff facing=up seen=1", "2", "seen=off"},
		{sampleHeader + "A = lamp label=Carry out", "2", "double quotes"},
		{sampleHeader + `A = lamp label="Carry out`, "2", "never closed"},
		{sampleHeader + `A = lamp label="a \"b\""`, "2", `write ""`},
		{sampleHeader + "A = lamp label=caf\xe9", "2", "UTF-8"},
		{sampleHeader + "A = lamp label=" + strings.Repeat("a", world.MaxLabelBytes+1), "2", "at most"},
		{sampleHeader + "A = lamp # lit", "2", "line of its own"},
		{sampleHeader + "+ + +", "2", "layer 0"},
		{sampleHeader + "layer", "2", "whole number"},
		{sampleHeader + "layer 256", "2", "to 255"},
		{sampleHeader + "layer 0\nlayer 1\nlayer 0", "4", "line 2"},
		{sampleHeader + "layer 0\nA = stone", "3", "above the first layer"},
		{sampleHeader + "layer 0\n+ # +", "3", "line of its own"},
		{sampleHeader + "layer 0\n+..+", "3", "space between cells"},
		{sampleHeader + "A = stone\nlayer 0\n. a", "4", "cell 2 of this row, is not in the legend: case matters"},
		{sampleHeader + "layer 0\n" + strings.Repeat(". ", blueprint.MaxSpan+1), "3", "at most"},
		{sampleHeader + "layer 0\n" + strings.Repeat(".\n", blueprint.MaxSpan+1), "2000004", "at most"},
	} {
		_, err := blueprint.Parse("f", []byte(c.text))
		assertLineError(t, err, "f:"+c.line+": ", c.advice)
	}
}

func TestParsePlacesBlocks(t *testing.T) {
	parsed := mustParse(t, sample)
	actual, expected := parsed.Bounds(), world.BoxOf(world.Pos{Y: -1}, world.Pos{X: 2, Y: 2, Z: 1})
	if actual != expected {
		t.Errorf("bounds: got %v, expected %v", actual, expected)
	}
	if parsed.Size() != len(sampleBlocks) || mustParse(t, sampleHeader+"c = clock").Size() != 0 {
		t.Error("Size must count the placed blocks, and only those")
	}
}

func TestPinsFollowLegendOrder(t *testing.T) {
	inputs, outputs, err := mustParse(t, sampleHeader+`b = switch label=B
a = switch label=A
unused = switch label=A
s = switch
l = lamp label=A
layer 3
a s s b
l`).Pins()
	expected := [][]blueprint.Pin{{{"B", world.Pos{X: 3, Y: 3}}, {"A", world.Pos{Y: 3}}}, {{"A", world.Pos{Y: 3, Z: 1}}}}
	if actual := [][]blueprint.Pin{inputs, outputs}; err != nil || !reflect.DeepEqual(actual, expected) {
		t.Errorf("got %v, %v; expected %v", actual, err, expected)
	}
}

func TestPinsRejectsDuplicateLabel(t *testing.T) {
	_, _, err := mustParse(t, sampleHeader+"a = switch label=A\nb = switch label=A\nlayer 0\na b").Pins()
	assertLineError(t, err, "test.blueprint:3: ", `two inputs are labelled "A"`)
	_, _, err = mustParse(t, sampleHeader+"a = lamp label=A\nlayer 0\na\na").Pins()
	assertLineError(t, err, "test.blueprint:5: ", `two outputs are labelled "A"`)
}

func TestBatchRejectsOutOfBounds(t *testing.T) {
	parsed := mustParse(t, sample)
	for _, pos := range []world.Pos{{}, {Y: world.Height - 2}, {X: world.Extent - 1, Y: 1}, {Y: 1, Z: -world.Extent - 1}} {
		_, err := parsed.Batch(pos)
		assertLineError(t, err, "test.blueprint does not fit at "+pos.String(), "outside the world")
	}
	if _, err := parsed.Batch(world.Pos{X: world.Extent - 2, Y: 1, Z: -world.Extent}); err != nil {
		t.Error(err)
	}
}

func TestBatchRefusesTooManyChunks(t *testing.T) {
	row := strings.Repeat(
		"+"+strings.Repeat(" .", world.ChunkSize-1)+" ",
		1<<10,
	) + strings.Repeat(
		"\n.",
		world.ChunkSize-1,
	) + "\n"
	_, err := mustParse(t, sampleHeader+"layer 0\n"+strings.Repeat(row, world.MaxBatchChunks>>10+1)).Batch(world.Pos{})
	assertLineError(t, err, "test.blueprint ", "split it")
}
