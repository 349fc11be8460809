package netlist

import (
	"iter"
	"slices"
	"strings"

	"gatecraft/logic/chip"
	"gatecraft/logic/yosys"
)

// ignoredDirectives lists the directives that say nothing about what a circuit computes.
var ignoredDirectives = []string{
	".area",
	".delay",
	".wire_load_slope",
	".wire",
	".input_arrival",
	".default_input_arrival",
	".output_required",
	".default_output_required",
	".input_drive",
	".default_input_drive",
	".output_load",
	".default_output_load",
	".max_input_load",
	".default_max_input_load",
	".cycle",
	".clock_event",
	".latch_order",
	".code",
	".attr",
	".param",
	".cname",
}

// latchCells has the cell of Yosys for each level-sensitive type of .latch.
var latchCells = map[string]string{"ah": "$_DLATCH_P_", "al": "$_DLATCH_N_"}

type blifReader struct {
	*netlistFile
	// model is nil between models.
	model *model
	line  int
	// inCover is set while rows belong to the model's last part.
	inCover bool
	// skipUntil, if set, is the directive that ends a section which is not read.
	skipUntil string
	// declared has the directive that last named each input.
	declared map[modelNet]string
}

type modelNet struct {
	model *model
	net   chip.Net
}

func readBLIF(f *netlistFile, lines iter.Seq2[int, string]) error {
	r := blifReader{netlistFile: f, declared: map[modelNet]string{}}
	var words []string
	for number, line := range lines {
		if len(words) == 0 {
			r.line = number
		}
		line, continued := strings.CutSuffix(line, `\`)
		words = slices.AppendSeq(words, strings.FieldsSeq(line))
		if continued || len(words) == 0 {
			continue
		}
		if err := r.readStatement(words); err != nil {
			return err
		}
		words = words[:0]
	}
	if len(words) > 0 {
		return r.readStatement(words)
	}
	return nil
}

func (r *blifReader) readStatement(words []string) error {
	directive := strings.ToLower(words[0])
	args := words[1:]
	if r.skipUntil != "" && directive != r.skipUntil {
		return nil
	}
	r.skipUntil = ""
	if directive[0] != '.' {
		return r.readCoverRow(words)
	}
	r.inCover = false
	switch {
	case directive == ".model":
		name := strings.Join(args, " ")
		if earlier := r.models[name]; earlier != nil {
			return r.newLineError(r.line, "the model %q is defined twice, first on line %d: rename one", name, earlier.line)
		}
		r.model = r.addModel(name, r.line)
		return nil
	case directive == ".end":
		r.model = nil
		return nil
	case r.model == nil && r.top != nil:
		return r.newLineError(r.line, "%.40s comes after .end: move it up, or start another model with .model", directive)
	case r.model == nil:
		r.model = r.addModel("", r.line)
	}
	return r.readModelDirective(r.model, directive, args)
}

func (r *blifReader) readModelDirective(m *model, directive string, args []string) error {
	switch directive {
	case ".inputs", ".clock":
		for _, net := range m.getOrAddNets(args) {
			// A clock may be declared as an input as well, before or after.
			earlier := r.declared[modelNet{m, net}]
			r.declared[modelNet{m, net}] = directive
			if earlier == "" || earlier == ".inputs" && directive == ".inputs" {
				m.inputs = append(m.inputs, port{net, r.line})
			}
		}
	case ".outputs":
		for _, net := range m.getOrAddNets(args) {
			m.outputs = append(m.outputs, port{net, r.line})
		}
	case ".names":
		if len(args) == 0 {
			return r.newLineError(r.line, ".names needs the name of its output")
		}
		nets := m.getOrAddNets(args)
		m.parts = append(m.parts, part{Op: chip.Cover, In: nets[:len(nets)-1], out: nets[len(nets)-1], line: r.line})
		r.inCover = true
	case ".conn", ".barbuf":
		if len(args) != 2 {
			return r.newLineError(r.line, "write %s INPUT OUTPUT", directive)
		}
		nets := m.getOrAddNets(args)
		m.parts = append(m.parts, part{Op: chip.And, In: nets[:1], out: nets[1], line: r.line})
	case ".latch":
		return r.readLatch(m, args)
	case ".subckt":
		return r.readSubcircuit(m, args)
	case ".blackbox":
		m.blackBox = true
	case ".exdc":
		// What follows says which outputs do not matter; the circuit above is one right answer.
		r.skipUntil = ".end"
	case ".start_kiss":
		r.skipUntil = ".end_kiss"
	case ".end_kiss":
	case ".gate", ".mlatch":
		if directive == ".gate" && len(args) > 0 && yosys.IsGate(args[0]) {
			return r.readSubcircuit(m, args)
		}
		return r.newLineError(
			r.line,
			"%s needs a cell library, which cannot be read: write the netlist with .names and .latch",
			directive,
		)
	default:
		if !slices.Contains(ignoredDirectives, directive) {
			return r.newLineError(
				r.line,
				"%.40s is no directive that can be read: use .model, .inputs, .outputs, .names, .latch, .subckt and .end",
				directive,
			)
		}
	}
	return nil
}

func (r *blifReader) readCoverRow(words []string) error {
	if !r.inCover {
		return r.newLineError(r.line, "this line is neither a directive nor a row under .names")
	}
	p := &r.model.parts[len(r.model.parts)-1]
	inputs := strings.Join(words[:len(words)-1], "")
	output := words[len(words)-1]
	if len(p.In) == 0 && inputs == "-" {
		inputs = ""
	}
	op := chip.Cover
	if output == "0" {
		op = chip.NotCover
	}
	switch {
	case len(inputs) != len(p.In) || strings.Trim(inputs, "01-") != "" || output != "0" && output != "1":
		return r.newLineError(
			r.line,
			"a row of this cover is %d characters of 0, 1 or -, a space, and then 0 or 1",
			len(p.In),
		)
	case len(p.Rows) > 0 && op != p.Op:
		return r.newLineError(r.line, "this cover lists both ones and zeros: list only one or the other")
	}
	p.Op = op
	p.Rows = append(p.Rows, inputs)
	return nil
}

// readLatch reads "INPUT OUTPUT [TYPE CLOCK] [START]".
func (r *blifReader) readLatch(m *model, args []string) error {
	if len(args) < 2 || len(args) > 5 {
		return r.newLineError(
			r.line,
			"write .latch INPUT OUTPUT, then perhaps a type and a clock, then perhaps a start value",
		)
	}
	data := m.getOrAddNet(args[0])
	latch := part{Op: chip.FlipFlop, out: m.getOrAddNet(args[1]), line: r.line}
	if start := args[len(args)-1]; len(args)%2 == 1 {
		latch.On = start == "1"
		if !slices.Contains([]string{"0", "1", "2", "3"}, start) {
			return r.newLineError(r.line,
				"%.40q is no start value of a latch: write 0, 1, 2 or 3, and a clock after any type", start)
		}
	}
	latchType := "re"
	clock := sharedClock
	if len(args) >= 4 {
		latchType = strings.ToLower(args[2])
		if args[3] != "NIL" {
			clock = m.getOrAddNet(args[3])
		}
	}
	latch.In = []chip.Net{data, clock}
	switch latchType {
	case "re":
	case "fe":
		latch.Op = chip.FallingFlipFlop
	case "ah", "al":
		cell, err := r.loadCell(cellKey{latchCells[latchType], latch.On})
		if err != nil {
			return r.newLineError(r.line, "%v", err)
		}
		latch.cell = cell
		latch.In = []chip.Net{clock, data}
	default:
		return r.newLineError(r.line, "a latch of type %.40q cannot be simulated: write re, fe, ah or al", args[2])
	}
	m.parts = append(m.parts, latch)
	return nil
}

func (r *blifReader) readSubcircuit(m *model, args []string) error {
	if len(args) == 0 {
		return r.newLineError(r.line, ".subckt needs the name of a model")
	}
	c := instance{model: args[0], line: r.line}
	for _, arg := range args[1:] {
		pin, net, _ := strings.Cut(arg, "=")
		if pin == "" || net == "" {
			return r.newLineError(r.line, "%.40q connects nothing: write PIN=NET", arg)
		}
		c.bindings = append(c.bindings, binding{pin, m.getOrAddNet(net)})
	}
	m.copies = append(m.copies, c)
	return nil
}
