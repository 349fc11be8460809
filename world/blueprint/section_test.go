package blueprint_test

import (
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"gatecraft/world"
	"gatecraft/world/blueprint"
)

// chips is in the form that Write gives it.
const chips = sampleHeader + `
chip "my and"
B  = switch label=B
A  = switch label=A
Y  = lamp label=Y
a> = and facing=east

layer 0
A
a> Y
B
end

contents rom
@00 01 02 03 04 05 06 07 08
@10 ff
end

ch = chip name="my and" facing=east
ro = rom address=5 data=8 facing=north contents=rom
ra = ram address=2 data=4 facing=north words=1,f
c1 = chip name="my and" facing=west piece=0

layer 0
ch ro ra
.  c1
`

func TestWriteChipFormat(t *testing.T) {
	parsed := mustParse(t, chips)
	batch, err := parsed.Batch(world.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	if actual := writeBlueprint(t, batch, parsed.Bounds()); actual != chips {
		t.Errorf("got:\n%s", actual)
	}
	last := batch.At(world.Pos{Z: 2})
	if last.Piece != 2 || !slices.Equal(last.Design.Inputs, []string{"B", "A"}) || parsed.Size() != 3+1+7+1 {
		t.Errorf("got %d blocks, and %+v at the end of the chip", parsed.Size(), last)
	}
}

func TestChipRowsAtNegativePositions(t *testing.T) {
	parsed := mustParse(t, sampleHeader+"w = ram facing=west\ns = ram facing=north mirrored\nlayer 0\nw\ns")
	if actual, expected := parsed.Bounds(), world.BoxOf(world.Pos{X: -6, Z: -6}, world.Pos{Z: 1}); actual != expected {
		t.Errorf("got %v, expected %v", actual, expected)
	}
	_, err := parsed.Batch(world.Pos{X: -world.Extent})
	assertLineError(t, err, "test.blueprint does not fit", "outside the world")
}

func TestAttributeDefaults(t *testing.T) {
	for text, expected := range map[string]world.Block{
		"tap facing=up":     {Kind: world.Tap, Facing: world.Up, Width: 1},
		"number value=0x1F": {Kind: world.Number, Width: 8, State: world.State{Value: 31}},
		"number value=010":  {Kind: world.Number, Width: 8, State: world.State{Value: 10}},
		"display":           {Kind: world.Display, Width: 8},
		"button":            {Kind: world.Button, Every: 20},
	} {
		if actual, err := blueprint.ParseBlock(text); err != nil || actual != expected {
			t.Errorf("%s: got %+v, %v", text, actual, err)
		}
	}
}

func TestDesignRoundTrip(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, design := range generateDesigns(t) {
			var text strings.Builder
			blocks := world.Place(world.Pos{}, design.Block(world.North))
			if err := blueprint.Write(&text, blocks, blocks.Bounds()); err != nil {
				t.Fatal(err)
			}
			if findDesign(t, text.String()) != design {
				t.Fatalf("another design came back from:\n%s", &text)
			}
			block := design.Block(world.West)
			if actual, err := blueprint.ParseBlock(blueprint.FormatBlock(block)); design.Memory != nil && actual != block {
				t.Fatalf("%s: got %+v, %v", blueprint.FormatBlock(block), actual, err)
			}
		}
	})
}

// findDesign returns that of the chip at a blueprint's origin.
func findDesign(t rapid.TB, text string) *world.Design {
	blocks, err := mustParse(t, text).Batch(world.Pos{})
	if err != nil {
		t.Fatal(err)
	}
	return blocks.At(world.Pos{}).Design
}

// formatContainerChip returns a section of six lines, whose chip holds two of another.
func formatContainerChip(name, inner string) string {
	return fmt.Sprintf("chip %s\nY = lamp label=Y\nc = chip name=%s facing=east\nlayer 0\nc c Y\nend\n", name, inner)
}

// formatDoublingChips returns nested chips, outermost first.
func formatDoublingChips(levels int) (text string) {
	for i := levels; i > 0; i-- {
		text += formatContainerChip(fmt.Sprint("c", i), fmt.Sprint("c", i-1))
	}
	return sampleHeader + text + "chip c0\nY = lamp label=Y\nlayer 0\nY\nend\n"
}

func TestSectionParsedOnce(t *testing.T) {
	design := findDesign(t, formatDoublingChips(30)+"c = chip name=c30 facing=east\nlayer 0\nc")
	if actual := len(world.ListNestedDesigns(design)); actual != 31 {
		t.Errorf("got %d designs", actual)
	}
}

func TestSectionErrors(t *testing.T) {
	for _, c := range []struct{ text, line, advice string }{
		{formatContainerChip("A", "B") + formatContainerChip("B", "A"), "10", "A holds B holds A"},
		{formatContainerChip("A", "A"), "4", "A holds A"},
		{formatDoublingChips(world.MaxChipDepth + 1)[len(sampleHeader):], "2", "at most 32 deep"},
		{formatDoublingChips(1000)[len(sampleHeader):], "202", "at most 32 deep"},
		{formatContainerChip("A", "B"), "4", `no section "chip B"`},
		{formatContainerChip("A", "B") + formatContainerChip("A", "B"), "8", "line 2"},
		{"chip\nend", "2", "no name"},
		{"chip half adder\nend", "2", "double quotes"},
		{"chip A\nlayer 0\n+", "2", "never closed"},
		{"chip A\nlayer 0\n+\nchip B\nend", "5", `close each with "end"`},
		{"chip A\nend", "2", "needs an output"},
		{"chip A\nend = stone\nend", "3", "cannot be a symbol"},
		{"chip A\nc = clock\nlayer 0\nc\nend", "2", "cannot hold a clock"},
		{"s = stone\nchip A\nend", "3", "above the main legend"},
		{"netlist A\nend", "2", "format=blif"},
		{"netlist A format=blif\nend", "2", "netlist cannot be used here"},
		{"contents A\n1 2\n3 g\nend", "4", "hexadecimal"},
		{"contents A\nend\nc = chip name=A facing=east", "4", "no section"},
		{"c = chip facing=east", "2", "name="},
		{"r = rom facing=up", "2", "upright"},
		{"r = rom facing=east words=100", "2", "does not fit"},
		{"r = rom facing=east words=1 file=a.hex", "2", "keep one"},
		{"r = rom facing=east file=a.hex", "2", "read from a folder"},
		{"r = ram facing=east piece=7", "2", "no piece 7"},
		{"r = ram facing=east state=?", "2", "remove state="},
		{"r = ram facing=east\nlayer 0\n. r\n.\n+ +", "4",
			"cell 2 of this row, is 7 blocks long and runs south into another block at 1,0,2"},
		{"r = ram facing=east\ns = ram facing=south\nlayer 0\nr\n. s", "5", "leave air"},
		{"t = tap facing=east bit=30 width=3", "2", "bus ends"},
		{"n = number width=2 value=4", "2", "does not fit"},
	} {
		_, err := blueprint.Parse("f", []byte(sampleHeader+c.text))
		assertLineError(t, err, "f:"+c.line+": ", c.advice)
	}
}

func TestSectionKeywordsAsSymbols(t *testing.T) {
	if actual := mustParse(t, sampleHeader+"chip = stone\nend = dirt\nlayer 0\nchip end\nend").Size(); actual != 3 {
		t.Errorf("got %d blocks", actual)
	}
}

func TestPinsIncludeNumbers(t *testing.T) {
	const legend = sampleHeader + "a = number label=A width=2\nb = button label=A[2]\nc = switch label=A[1]\nd = " +
		"segments label=D\ni = lamp label=D[0] inner\nlayer 0\n"
	inputs, outputs, err := mustParse(t, legend+"a b d i").Pins()
	if len(inputs) != 2 || len(outputs) != 1 {
		t.Errorf("got %v, %v, %v", inputs, outputs, err)
	}
	_, _, err = mustParse(t, legend+"a c").Pins()
	assertLineError(t, err, "test.blueprint:4: ", `two inputs are labelled "A[1]"`)
}

func TestHexFileConfinedToDirectory(t *testing.T) {
	outer := t.TempDir()
	directory := filepath.Join(outer, "lab")
	save := func(path, text string) string {
		if os.MkdirAll(filepath.Dir(path), 0o700) != nil || os.WriteFile(path, []byte(text), 0o600) != nil {
			t.Fatal("cannot write", path)
		}
		return path
	}
	load := func(file string) (*blueprint.Blueprint, error) {
		return blueprint.Reader{}.Load(
			save(filepath.Join(directory, "a.blueprint"), sampleHeader+`r = rom facing=east file="`+file+"\"\nlayer 0\nr"),
		)
	}
	save(filepath.Join(directory, "my programs", "a.hex"), "1 2 ff")
	parsed, err := load("my programs/a.hex")
	if err != nil {
		t.Fatal(err)
	}
	actual := maps.Collect(parsed.Blocks)[world.Pos{}].Design.Memory.ListWords(4)
	if !slices.Equal(actual, []uint32{1, 2, 255, 0}) {
		t.Errorf("got %v", actual)
	}
	outside := save(filepath.Join(outer, "b.hex"), "1")
	// Where links cannot be made, link.hex is one more missing file.
	_ = os.Symlink(outside, filepath.Join(directory, "link.hex"))
	for _, file := range []string{"../b.hex", outside, "link.hex", "missing.hex", "my programs"} {
		_, err := load(file)
		assertLineError(t, err, filepath.Join(directory, "a.blueprint:2: "), "within the blueprint's folder")
	}
}
