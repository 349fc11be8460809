package lab

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"gatecraft/logic/circuit"
	"gatecraft/world"
	"gatecraft/world/labdata"
	"gatecraft/world/textfile"
)

// The limits of a lab file. [Parse] rejects a file that exceeds any of them.
const (
	MaxBytes = 1 << 20
	// MaxIDBytes is the longest id.
	MaxIDBytes = 64
	// MaxTextBytes bounds the instructions and the hints together.
	MaxTextBytes   = 16 << 10
	MaxVisibleRows = 256
	MaxHiddenRows  = 4096
	MaxWrong       = 64
)

const (
	// headroom is the number of layers that count above the starting blocks.
	headroom = 3
	// minWidth leaves room for one gate, and defaultWidth and defaultDepth for a half adder.
	minWidth, defaultWidth, defaultDepth = 7, 20, 13
)

var (
	idPattern   = regexp.MustCompile(`^[a-z0-9][a-z0-9-]*$`)
	pinPattern  = regexp.MustCompile(`^\s*([^\s:\[\]][^:\[\]]*?)\s*(?::\s*([0-9]{1,2})\s*)?$`)
	sizePattern = regexp.MustCompile(`^\s*([0-9]{1,4})\s*[xX×]\s*([0-9]{1,4})\s*$`)
	blankLine   = regexp.MustCompile(`\n\s*\n`)
)

// Load reads and parses the lab file at path.
func Load(path string) (*Lab, error) {
	text, err := textfile.Read(path, MaxBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Parse parses the lab in text. An error gives name, the line number and what to change.
func Parse(name string, text []byte) (*Lab, error) {
	if len(text) > MaxBytes {
		return nil, fmt.Errorf("%s: a lab may be at most %d MiB: use fewer tests or smaller circuits", name, MaxBytes>>20)
	}
	text, err := textfile.Decode(name, text)
	if err != nil {
		return nil, err
	}
	r := parser{lab: &Lab{}}
	r.labFile, r.sourceMap, err = decodeTOML(name, text)
	if err != nil {
		return nil, err
	}
	for _, step := range []func() error{r.readText, r.readPins, r.readAllowed, r.readPlot, r.readTests, r.readAnswers} {
		if err := step(); err != nil {
			return nil, err
		}
	}
	r.lab.sourceText = string(text)
	r.lab.version = r.computeVersion()
	return r.lab, nil
}

type parser struct {
	labFile
	sourceMap
	lab *Lab
}

func (r *parser) readText() error {
	for _, required := range [][2]string{
		{"id", r.ID},
		{"title", r.Title},
		{"instructions", r.Instructions},
		{"tests", r.Tests},
		{"solution", r.Solution},
	} {
		if strings.TrimSpace(required[1]) == "" {
			return r.wrapError(
				required[0],
				fmt.Errorf("the lab has no %s: every lab needs that key, with some text", required[0]),
			)
		}
	}
	if len(r.ID) > MaxIDBytes || !idPattern.MatchString(r.ID) {
		return r.wrapError(
			"id",
			fmt.Errorf(`an id is up to %d small letters, digits and dashes, as in "half-adder"`, MaxIDBytes),
		)
	}
	if err := world.CheckText("a title", r.Title, world.MaxLabelBytes); err != nil {
		return r.wrapError("title", err)
	}
	if len(r.Instructions)+len(strings.Join(r.Hints, " ")) > MaxTextBytes {
		return r.wrapError(
			"instructions",
			fmt.Errorf("the instructions and the hints may take at most %d kB: shorten them", MaxTextBytes>>10),
		)
	}
	r.lab.location = r.formatLocation("id")
	r.lab.view = labdata.StudentView{ID: r.ID, Title: r.Title, Instructions: joinWrappedLines(r.Instructions)}
	for _, hint := range r.Hints {
		r.lab.view.Hints = append(r.lab.view.Hints, joinWrappedLines(hint))
	}
	return nil
}

// joinWrappedLines makes each paragraph one line.
func joinWrappedLines(text string) string {
	paragraphs := blankLine.Split(strings.TrimSpace(text), -1)
	for i, p := range paragraphs {
		paragraphs[i] = strings.Join(strings.Fields(p), " ")
	}
	return strings.Join(paragraphs, "\n")
}

func (r *parser) readPins() error {
	var errIn, errOut error
	r.lab.view.Inputs, errIn = r.parsePins("inputs", r.Inputs)
	r.lab.view.Outputs, errOut = r.parsePins("outputs", r.Outputs)
	return cmp.Or(errIn, errOut)
}

func (r *parser) parsePins(key string, list []string) (pins []labdata.Pin, err error) {
	if len(list) == 0 || len(list) > labdata.MaxPins {
		return nil, r.wrapError(key, fmt.Errorf(`a lab has 1 to %d %s, as in %[2]s = ["A", "B:4"]`, labdata.MaxPins, key))
	}
	for _, text := range list {
		var pin labdata.Pin
		if m := pinPattern.FindStringSubmatch(text); m != nil {
			pin.Name = m[1]
			pin.Bits, _ = strconv.Atoi(cmp.Or(m[2], "1")) // The pattern admits only digits.
		}
		switch err := world.CheckText("a pin's name", pin.Name, world.MaxLabelBytes); {
		case pin.Bits < 1 || pin.Bits > world.BusBits:
			return nil, r.wrapError(
				key,
				fmt.Errorf(`%q is no pin: write "A" for one bit, or "A:4" for a number of up to %d bits`, text, world.BusBits),
			)
		case err != nil:
			return nil, r.wrapError(key, err)
		case slices.ContainsFunc(pins, func(p labdata.Pin) bool { return p.Name == pin.Name }):
			return nil, r.wrapError(key, fmt.Errorf("two %s are named %q: give each its own name", key, pin.Name))
		}
		pins = append(pins, pin)
	}
	return pins, nil
}

func (r *parser) readAllowed() error {
	b := &r.lab.view
	for _, name := range r.Allowed {
		switch kind, known := world.ParseKind(strings.TrimSpace(name)); {
		case strings.EqualFold(name, netlistName):
			b.Netlists = true
		case !known:
			return r.wrapError(
				"allowed",
				fmt.Errorf("there is no part %q: choose from %s, %s", name, world.KindNames(), netlistName),
			)
		case isRestricted(kind) && !slices.Contains(b.Allowed, kind):
			b.Allowed = append(b.Allowed, kind)
		}
	}
	return nil
}

func (r *parser) readPlot() error {
	b := &r.lab.view
	minSize := world.Pos{X: minWidth, Y: 1, Z: b.MinDepth()}
	if r.Start != "" {
		blocks, err := r.parseBlueprint("start", r.Start)
		if err != nil {
			return err
		}
		var builder world.BatchBuilder
		builder.SetAll(blocks, world.Pos{Y: labdata.PinLayer})
		b.Template = builder.Batch()
		minSize = blocks.Bounds().Max.Add(world.Pos{X: 1, Y: 1, Z: 1})
	}
	b.Size = world.Pos{
		X: max(defaultWidth, minSize.X),
		Y: labdata.PinLayer + minSize.Y + headroom,
		Z: max(defaultDepth, minSize.Z),
	}
	if max(b.Size.X, b.Size.Y, b.Size.Z) > labdata.MaxSide {
		return r.wrapError(
			"start",
			fmt.Errorf("a plot may be at most %d blocks along each side: make the start smaller", labdata.MaxSide),
		)
	}
	if r.Size == "" {
		return nil
	}
	var width, depth int
	if m := sizePattern.FindStringSubmatch(r.Size); m != nil {
		// The pattern admits only digits.
		width, _ = strconv.Atoi(m[1])
		depth, _ = strconv.Atoi(m[2])
	}
	b.Size.X = int32(width)
	b.Size.Z = int32(depth)
	if b.Size.X < minSize.X || b.Size.Z < minSize.Z || max(width, depth) > labdata.MaxSide {
		return r.wrapError(
			"size",
			fmt.Errorf(
				`write this plot's size as west to east by north to south, from "%dx%d" to "%dx%[3]d"`,
				minSize.X,
				minSize.Z,
				labdata.MaxSide,
			),
		)
	}
	return nil
}

// parseBlueprint returns the blocks in text, the value of key, with the lowest layer at y = 0.
func (r *parser) parseBlueprint(key, text string) (*world.Batch, error) {
	b, err := circuit.ParseBlueprint(r.name, r.padToLine(key, text))
	if err != nil {
		return nil, err
	}
	box := b.Bounds()
	return b.Batch(world.Pos{X: -min(box.Min.X, 0), Y: -box.Min.Y, Z: -min(box.Min.Z, 0)})
}
