package netlist

import (
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"gatecraft/logic/chip"
)

// benchGates gives each kind's operation, and whether it takes exactly one input.
var benchGates = map[string]struct {
	op      chip.Op
	isUnary bool
}{
	"AND": {chip.And, false}, "OR": {chip.Or, false}, "XOR": {chip.Xor, false},
	"NAND": {chip.Nand, false}, "NOR": {chip.Nor, false}, "XNOR": {chip.Xnor, false}, "NXOR": {chip.Xnor, false},
	"NOT": {chip.Nand, true}, "BUF": {chip.And, true}, "BUFF": {chip.And, true}, "DFF": {chip.FlipFlop, true},
}

// benchConstants are written as "name = gnd". A cover with no rows never matches.
var benchConstants = map[string]chip.Op{"GND": chip.Cover, "VDD": chip.NotCover}

// unusedControls follows the data in the DFFRSE that ABC writes for every flip-flop.
var unusedControls = []string{"gnd", "gnd", "gnd", "gnd"}

const benchSyntaxAdvice = "this line cannot be read: write INPUT(name), OUTPUT(name) or name = GATE(name, …)"

type benchReader struct {
	*netlistFile
	model *model
	line  int
	// coverCellCount counts the cells of the covers that look-up tables have expanded to.
	coverCellCount int64
}

func readBench(f *netlistFile, lines iter.Seq2[int, string]) error {
	name := strings.TrimSuffix(filepath.Base(f.name), filepath.Ext(f.name))
	r := benchReader{netlistFile: f, model: f.addModel(name, 1)}
	for number, line := range lines {
		r.line = number
		var err error
		if output, call, isAssignment := strings.Cut(line, "="); isAssignment {
			err = r.readAssignment(strings.TrimSpace(output), strings.TrimSpace(call))
		} else if line != "" {
			err = r.readPin(line)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

func (r *benchReader) readPin(line string) error {
	kind, arguments, isCall := cutCall(line)
	if !isCall || len(arguments) != 1 || kind != "INPUT" && kind != "OUTPUT" {
		return r.newLineError(r.line, benchSyntaxAdvice)
	}
	pin := port{r.model.getOrAddNet(arguments[0]), r.line}
	if kind == "INPUT" {
		r.model.inputs = append(r.model.inputs, pin)
	} else {
		r.model.outputs = append(r.model.outputs, pin)
	}
	return nil
}

func (r *benchReader) readAssignment(output, call string) (err error) {
	op, isConstant := benchConstants[strings.ToUpper(call)]
	kind, arguments, isCall := cutCall(call)
	gate := chip.Part{Op: op}
	switch {
	case !isName(output) || !isConstant && !isCall:
		return r.newLineError(r.line, benchSyntaxAdvice)
	case isConstant:
	case strings.HasPrefix(kind, "LUT"):
		gate, err = r.makeLookupTable(strings.TrimSpace(strings.TrimPrefix(kind, "LUT")), arguments)
	default:
		gate, err = r.makeGate(kind, arguments)
	}
	if err != nil {
		return err
	}
	r.model.parts = append(r.model.parts, part{Part: gate, out: r.model.getOrAddNet(output), line: r.line})
	return nil
}

func (r *benchReader) makeGate(kind string, arguments []string) (chip.Part, error) {
	if kind == "DFFRSE" {
		if !slices.Equal(arguments[1:], unusedControls) {
			return chip.Part{}, r.newLineError(r.line,
				"DFFRSE is read only as ABC writes it: write DFFRSE(name, gnd, gnd, gnd, gnd), or use BLIF")
		}
		kind = "DFF"
		arguments = arguments[:1]
	}
	gate, isKnown := benchGates[kind]
	switch {
	case !isKnown:
		return chip.Part{}, r.newLineError(r.line,
			"%.40q is no known gate: write AND, OR, XOR, NAND, NOR, XNOR, NOT, BUFF, LUT or DFF", kind)
	case gate.isUnary && len(arguments) != 1:
		return chip.Part{}, r.newLineError(r.line, "%s takes one input, and this one has %d", kind, len(arguments))
	}
	made := chip.Part{Op: gate.op, In: r.model.getOrAddNets(arguments)}
	if gate.op == chip.FlipFlop {
		made.In = append(made.In, sharedClock)
	}
	return made, nil
}

func (r *benchReader) makeLookupTable(hexText string, arguments []string) (chip.Part, error) {
	rows, isValid := parseLookupTable(hexText, len(arguments))
	if !isValid {
		return chip.Part{}, r.newLineError(r.line, "this LUT cannot be read: give it at most %d inputs and one bit for "+
			"each of their values, as in LUT 0x8 (a, b)", maxLookupTableInputs)
	}
	// The whole table counts, since expanding it takes time even if few rows result.
	r.coverCellCount += int64(max(len(rows)*len(arguments), 1<<len(arguments)/8))
	if r.coverCellCount > r.maxSize {
		return chip.Part{}, r.newSizeError(r.line)
	}
	return chip.Part{Op: chip.Cover, In: r.model.getOrAddNets(arguments), Rows: rows}, nil
}

// cutCall reads "KIND(name, …)". It returns the kind in upper case, and at least one argument.
func cutCall(text string) (kind string, arguments []string, isCall bool) {
	kind, rest, hasOpening := strings.Cut(text, "(")
	rest, hasClosing := strings.CutSuffix(rest, ")")
	isCall = hasOpening && hasClosing
	arguments = strings.Split(rest, ",")
	for index := range arguments {
		arguments[index] = strings.TrimSpace(arguments[index])
		isCall = isCall && isName(arguments[index])
	}
	return strings.ToUpper(strings.TrimSpace(kind)), arguments, isCall
}

func isName(text string) bool { return text != "" && !strings.ContainsAny(text, " \t=") }
