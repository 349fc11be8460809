package terrain_test

import (
	"os"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"gatecraft/assets"
	"gatecraft/terrain"
	"gatecraft/world"
)

const (
	layer      = "[[layer]]\n"
	pasteLayer = layer + "kind='calculated'\npattern='blueprint'\n"
	busyLayer  = layer + "kind='calculated'\npattern='busy'\n"
)

func TestPresetErrorsIncludeLineAndAdvice(t *testing.T) {
	for name, c := range map[string]struct{ text, line, expected string }{
		"empty":            {"", "1", "add a [[layer]]"},
		"loose key":        {"\nseed = 4\n" + plain, "2", "under a heading"},
		"single brackets":  {"[layer]\nkind='absolute'", "1", "[[layer]]"},
		"misspelt heading": {plain + "[spwan]", "6", "[spawn]"},
		"misspelt key": {
			layer + "kind='absolute'\nblock='stone'\nform=1\nto=4", "4",
			`no key "form": its keys are kind, block, from, to`,
		},
		"other kind's key": {plain + "depth=2", "6", `no key "depth"`},
		"missing key":      {plain + layer + "kind='additive'\nblock='dirt'", "6", "needs the key max"},
		"missing kind":     {layer + "block='dirt'", "1", "one of absolute, additive"},
		"key twice":        {plain + "to=11", "6", "each key once"},
		"no quotes":        {layer + "kind=absolute", "2", `block = "stone"`},
		"cut short":        {layer + "kind=", "2", "write TOML"},
		"curly quotes":     {layer + "kind=“absolute”", "2", "U+201C"},
		"not UTF-8":        {plain + "# caf\xe9 au lait", "6", "save the file as UTF-8"},
		"unknown block":    {layer + "kind='absolute'\nblock='lava'", "3", "stone, dirt"},
		"part as ground":   {layer + "kind='absolute'\nblock='Clock'", "3", "put it in a blueprint"},
		"part as crown":    {plain + layer + "kind='structure'\nshape='tree'\ncrown='wire'", "9", "put it in a blueprint"},
		"over the floor":   {layer + "kind='absolute'\nblock='dirt'\nfrom=0\nto=4", "4", "from 1 to 240"},
		"upside down":      {layer + "kind='absolute'\nblock='dirt'\nfrom=9\nto=4", "5", "from 9 to 240"},
		"fraction":         {plain + "[spawn]\nx=1.5", "7", "whole number"},
		"huge":             {plain + "[spawn]\nx=9000000000", "7", "to 1000000"},
		"too high":         {plain + layer + "kind='additive'\nblock='dirt'\nmax=231", "9", "y = 241"},
		"bare surface":     {layer + "kind='surface'\nblock='dirt'", "2", "needs ground"},
		"out of order":     {busyLayer + plain, "5", "move this layer up"},
		"many layers":      {strings.Repeat(plain, 25), "122", "at most 24"},
		"many keys":        {strings.Repeat(layer, 5000), "4097", "at most 4096"},
		"two grids":        {busyLayer + busyLayer, "6", "only one grid"},
		"huge grid":        {busyLayer + "area='129x2'", "4", "--circuit-area"},
		"grid off a chunk": {busyLayer + "y=70", "4", "such as 64"},
		"unknown example":  {pasteLayer + "blueprint='adder'\nx=0\nz=0", "4", "half-adder"},
		"missing file":     {pasteLayer + "blueprint='gone.blueprint'\nx=0\nz=0", "4", "there is no file"},
		"bad blueprint":    {pasteLayer + "x=0\nz=0\ntext=\"gatecraft blueprint 1\\nlayer 0\\nQ\"", "6", "text:3"},
		"into the floor":   {pasteLayer + "x=0\nz=0\ny=1\ntext=\"gatecraft blueprint 1\\nlayer -1\\n+\"", "6", "higher y"},
		"off the edge":     {pasteLayer + "blueprint='latch'\nx=1000000\nz=0", "1", "move the blueprint"},
		"wide blueprint": {
			pasteLayer + "x=0\nz=0\ntext='''\ngatecraft blueprint 1\nlayer 0\n" + strings.Repeat("+ ", 140_000) + "'''",
			"1", "8192 chunks",
		},
	} {
		path := writeFile(t, t.TempDir(), "mine.toml", c.text)
		_, err := terrain.LoadPreset(path)
		if err == nil || !strings.HasPrefix(err.Error(), path+":"+c.line+": ") || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("%s: got %v, expected line %s and %q", name, err, c.line, c.expected)
		}
	}
}

func TestLoadPresetRejectsUnusableFiles(t *testing.T) {
	dir := t.TempDir()
	writeFile(t, dir, "big.blueprint", "gatecraft blueprint 1\n#"+strings.Repeat("x", 3<<20)+"\nlayer 0\n+\n")
	for path, expected := range map[string]string{
		"hils": "flat, hills",
		dir:    "not a file",
		writeFile(t, dir, "big.toml", strings.Repeat("#", 4<<20+1)):                                            "4 MiB",
		writeFile(t, dir, "twice.toml", strings.Repeat(pasteLayer+"blueprint='big.blueprint'\nx=0\nz=0\n", 2)): "4 MiB",
	} {
		if _, err := terrain.LoadPreset(path); err == nil || !strings.Contains(err.Error(), expected) {
			t.Errorf("%s: got %v, expected %q", path, err, expected)
		}
	}
}

func TestLoadPresetInlinesBlueprints(t *testing.T) {
	const label = `é ''' # end`
	dir := t.TempDir()
	writeFile(
		t,
		dir,
		"sign.blueprint",
		"\ufeffgatecraft blueprint 1\r\nL = lamp label=\""+label+"\"\r\nlayer 0\r\n+ L\r\n",
	)
	source := plain + pasteLayer + "\"blueprint\" = 'sign.blueprint' # mine\nx=-1\nz=-17\n"
	text, err := terrain.LoadPreset(writeFile(t, dir, "mine.toml", source))
	if err != nil {
		t.Fatal(err)
	}
	if err := os.RemoveAll(dir); err != nil {
		t.Fatal(err)
	}
	g, err := terrain.New(terrain.Settings{Preset: text})
	if err != nil {
		t.Fatal(err)
	}
	b := newTerrainSample(g).block(world.Pos{Y: 11, Z: -17})
	if b.Kind != world.Lamp || b.Label != label || len(g.CircuitChunks()) != 2 {
		t.Errorf("got %+v and circuits in %v, expected the lamp on the ground and two chunks", b, g.CircuitChunks())
	}
	_, err = terrain.New(terrain.Settings{Preset: source})
	if err == nil ||
		!strings.Contains(err.Error(), "LoadPreset") {
		t.Errorf("New with a preset that names a file: got %v, expected a refusal", err)
	}
}

func TestLoadPresetNormalizesWindowsText(t *testing.T) {
	windows := strings.ReplaceAll(plain, "\n", "\r\n")
	wide, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(windows)
	if err != nil {
		t.Fatal(err)
	}
	for _, saved := range []string{windows, "\ufeff" + windows, wide} {
		if actual, err := terrain.LoadPreset(writeFile(t, t.TempDir(), "mine.toml", saved)); actual != plain {
			t.Errorf("%q loads as %q (%v)", saved, actual, err)
		}
	}
}

func TestDocumentedPresetLoads(t *testing.T) {
	page, err := os.ReadFile("../docs/terrain.md")
	if err != nil {
		t.Fatal(err)
	}
	_, rest, _ := strings.Cut(string(page), "```toml")
	example, _, _ := strings.Cut(rest, "```")
	if len(samplePresetText(t, example).CircuitChunks()) == 0 {
		t.Error("the example has no circuit")
	}
}

func FuzzPreset(f *testing.F) {
	for _, name := range assets.PresetNames() {
		f.Add(loadShippedPreset(f, name, terrain.Settings{}).Settings().Preset)
	}
	f.Fuzz(func(t *testing.T, text string) {
		g, err := terrain.New(terrain.Settings{Preset: text})
		if err != nil {
			if !strings.HasPrefix(err.Error(), "preset:") {
				t.Errorf("the error names no place: %v", err)
			}
			return
		}
		if kind := g.Column(world.ColumnPos{X: -9, Z: 9})[0].Kind(0); kind != world.Floor {
			t.Errorf("y = 0 holds %v", kind)
		}
	})
}
