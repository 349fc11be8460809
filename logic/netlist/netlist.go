// Package netlist reads ISCAS .bench files and BLIF, as docs/netlists.md describes, into a chip's definition.
package netlist

import (
	"fmt"
	"iter"
	"path/filepath"
	"strings"

	"gatecraft/logic/chip"
	"gatecraft/world/textfile"
)

// The limits on a netlist. One past any of them is refused before it is flattened.
const (
	MaxBytes = 128 << 20
	// MaxDepth is how deeply models may be nested.
	MaxDepth = 64
	// MaxSize bounds a flattened netlist, counting its nets, its models' copies, its parts, their inputs and the cells
	// of their covers.
	MaxSize = 32_000_000
	// MaxChipSize is MaxSize for one that goes into a world.
	MaxChipSize = 8_000_000
)

var readersByExtension = map[string]func(*netlistFile, iter.Seq2[int, string]) error{
	".bench": readBench,
	".blif":  readBLIF,
}

// Named reports whether a file's name is that of a netlist.
func Named(path string) bool { return readersByExtension[strings.ToLower(filepath.Ext(path))] != nil }

// Load reads a netlist file.
func Load(path string) (*chip.Def, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse reads a netlist's text, in the format that its name ends in. An error gives the name, the line and what to
// change.
func Parse(name string, text []byte) (*chip.Def, error) { return parseWithinLimit(name, text, MaxSize) }

func parseWithinLimit(name string, text []byte, maxSize int64) (*chip.Def, error) {
	read := readersByExtension[strings.ToLower(filepath.Ext(name))]
	switch {
	case read == nil:
		return nil, fmt.Errorf("%s: a netlist's name ends in .bench or .blif", name)
	case len(text) > MaxBytes:
		return nil, fmt.Errorf("%s: a netlist may be at most %d MiB", name, MaxBytes>>20)
	}
	text, err := textfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	f := &netlistFile{name: name, maxSize: maxSize, models: map[string]*model{}, cells: map[cellKey]*chip.Macro{}}
	if err := read(f, scanLines(string(text))); err != nil {
		return nil, err
	}
	if f.top == nil || len(f.top.outputs) == 0 {
		return nil, f.newLineError(1, "the netlist has no outputs: declare them with OUTPUT(name) or .outputs")
	}
	if err := f.resolveCells(); err != nil {
		return nil, err
	}
	return f.flattenModels()
}

// scanLines yields each line's number and its text without its comment and surrounding space.
func scanLines(text string) iter.Seq2[int, string] {
	return func(yield func(int, string) bool) {
		number := 0
		for line := range strings.Lines(text) {
			number++
			line, _, _ = strings.Cut(line, "#")
			if !yield(number, strings.TrimSpace(line)) {
				return
			}
		}
	}
}

// netlistFile is a parsed netlist before flattening.
type netlistFile struct {
	name    string
	models  map[string]*model
	top     *model
	cells   map[cellKey]*chip.Macro
	maxSize int64
}

func (f *netlistFile) newLineError(line int, format string, args ...any) error {
	return fmt.Errorf("%s:%d: %s", f.name, line, fmt.Sprintf(format, args...))
}

// model is one circuit of a file. Its nets are numbered in order of appearance.
type model struct {
	name            string
	line            int
	nets            []string
	numbers         map[string]chip.Net
	inputs, outputs []port
	parts           []part
	copies          []instance
	blackBox        bool

	// size and depth are those of the model flattened; size is negative while it is being worked out.
	size, depth int64
}

// sharedClock stands for the clock of a flip-flop that names none.
const sharedClock chip.Net = -1

type port struct {
	net  chip.Net
	line int
}

type part struct {
	chip.Part
	// cell, unless it is nil, computes the output from In, and the other fields of Part are unused.
	cell *chip.Macro
	out  chip.Net
	line int
}

// instance is a copy of another model.
type instance struct {
	model    string
	line     int
	bindings []binding
}

type binding struct {
	pin string
	net chip.Net
}

func (f *netlistFile) addModel(name string, line int) *model {
	m := &model{name: name, line: line, numbers: map[string]chip.Net{}}
	f.models[name] = m
	if f.top == nil {
		f.top = m
	}
	return m
}

func (m *model) getOrAddNet(name string) chip.Net {
	n, ok := m.numbers[name]
	if !ok {
		n = chip.Net(len(m.nets))
		m.numbers[name] = n
		m.nets = append(m.nets, name)
	}
	return n
}

func (m *model) getOrAddNets(names []string) []chip.Net {
	nets := make([]chip.Net, len(names))
	for i, name := range names {
		nets[i] = m.getOrAddNet(name)
	}
	return nets
}
