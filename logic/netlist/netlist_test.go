package netlist_test

import (
	"fmt"
	"strings"
	"testing"
	"unicode/utf16"

	"gatecraft/logic/circuit"
	"gatecraft/logic/netlist"
	"gatecraft/logic/table"
)

func checkTable(t *testing.T, name, text, rows string) {
	t.Helper()
	def, err := netlist.Parse(name, []byte(text))
	if err != nil {
		t.Fatal(err)
	}
	c, err := circuit.OfChip(def)
	if err != nil {
		t.Fatal(err)
	}
	parsed, err := table.Parse("rows", []byte(strings.ReplaceAll(rows, " ", "\n")), c.Pins(), table.Settle)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := parsed.Check(t.Context(), c); err != nil || !result.Passed {
		t.Errorf("%s\ngives %+v (%v)", text, result, err)
	}
}

const bench = `# Nets are used before they are defined.
INPUT(1)
input( b )
OUTPUT(b)
OUTPUT(parity)
OUTPUT(late)
parity = XOR(1, b, b, n)   # a repeated operand
n=buff(b)
late = DFF(early)
early = DFF(1)`

func TestParseAcceptsBenchVariants(t *testing.T) {
	wide := []byte{0xff, 0xfe}
	for _, unit := range utf16.Encode([]rune(bench)) {
		wide = append(wide, byte(unit), byte(unit>>8))
	}
	variants := []string{
		bench, "\ufeff" + strings.ReplaceAll(bench, "\n", "\r\n\r\n"), strings.ReplaceAll(bench, "\n", "\r"), string(wide),
	}
	for _, text := range variants {
		checkTable(t, "A.BENCH", text, "1,b,b,parity,late 1,0,0,1,0 0,1,1,1,0 1,1,1,0,1 0,0,0,0,0 0,0,0,0,1")
	}
}

func TestCoversAndConstants(t *testing.T) {
	checkTable(t, "a.blif", `.inputs a<0> \
  $b*./
.wire_load_slope 0.00
.inputs unused
.outputs zeros none zero one
.outputs dash
.names a<0> $b*./ zeros
11 0
00 0
.names none
.names zero
 0
.names one
 1
.names a<0> dash
- 0
.exdc
.names zeros
1
.end`, "a<0>,$b*./,zeros,none,zero,one,dash 0,0,0,0,0,1,0 0,1,1,0,0,1,0 1,0,1,0,0,1,0 1,1,0,0,0,1,0")
}

func TestConstantsInBench(t *testing.T) {
	checkTable(t, "a.bench", "OUTPUT(y)\nOUTPUT(z)\ny = vdd\nz = GND", "y,z 1,0")
}

func TestParseAcceptsClockAsInput(t *testing.T) {
	for _, pins := range []string{".clock k\n.inputs d k", ".inputs d k\n.clock k"} {
		checkTable(t, "a.blif", pins+"\n.outputs q\n.latch d q re k 0", "d,k,q 1,0,0 1,C,1")
	}
}

func TestParseAcceptsDuplicateOutput(t *testing.T) {
	const text = "INPUT(a)\nOUTPUT(y)\nOUTPUT(y)\ny = NOT(a)"
	checkTable(t, "a.bench", text, "a,y,y 0,1,1 1,0,0")
	checkTable(t, "a.bench", text, "a,y 0,1 1,0")
	design, err := netlist.Chip("", "a.bench", []byte(text))
	if err == nil {
		_, err = netlist.OfDesign(design)
	}
	if err != nil || strings.Join(design.Outputs, " ") != "y y~2" {
		t.Errorf("as a chip it is %+v (%v)", design, err)
	}
}

func TestLatchesAndHierarchy(t *testing.T) {
	checkTable(t, "a.blif", `.model top
.inputs d clk
.outputs rise fall second
.subckt pair in=d c=clk first=rise out=second
.latch d fall fe clk 3
.end
.model pair
.inputs in c
.outputs first out
.subckt bit d=in c=c q=first
.subckt bit q=out c=c d=first
.end
.model bit
.inputs d c
.outputs q
.latch d q re c 1
.end`, "d,clk,rise,second,fall 0,0,1,1,0 0,1,0,1,0 1,1,0,1,0 1,0,0,1,1 1,1,1,0,1 0,0,1,0,0")

	// Gates take no time, so a flip-flop sees the new level of a gate as it does that of a pin.
	checkTable(
		t,
		"a.blif",
		".inputs d Clock\n.outputs direct buffered\n.names d b\n1 1\n.latch d direct\n.latch b buffered 0",
		"d,Clock,direct,buffered 1,1,1,1 1,0,1,1 0,1,0,0",
	)
	// A ripple counter, whose second clock is a gate.
	checkTable(
		t,
		"a.blif",
		".inputs clock\n.outputs Q[0] Q[1]\n.names Q[0] n0\n0 1\n.names Q[1] n1\n0 1\n.latch n0 Q[0] re NIL\n.latch n1 "+
			"Q[1] re n0",
		"Q 0 1 2 3 0",
	)
}

// makeNestedModels returns levels of models that each hold some copies of the next.
func makeNestedModels(levels, copies int) string {
	var text strings.Builder
	for level := range levels {
		fmt.Fprintf(
			&text,
			".model m%d\n.inputs a\n.outputs a\n%s",
			level,
			strings.Repeat(fmt.Sprintf(".subckt m%d a=a\n", level+1), copies),
		)
	}
	return text.String() + fmt.Sprintf(".model m%d\n.inputs a\n", levels)
}

func TestParseErrorsIncludeLine(t *testing.T) {
	const head = ".model top\n.inputs a\n.outputs y\n"
	checkTable(t, "deep.blif", makeNestedModels(netlist.MaxDepth-1, 1), "a,a 1,1")
	for _, c := range []struct{ name, text, expected string }{
		{"a.bench", "OUTPUT(y)\ny = NOT(a)", `a.bench:2: nothing drives the net "a"`},
		{"a.bench", "INPUT(a)\nOUTPUT(y)", `a.bench:2: nothing drives the net "y"`},
		{"a.bench", "OUTPUT(a)\na = NOT(a)\nINPUT(a)", `a.bench:3: the net "a" is driven twice, here and on line 2`},
		{"a.bench", "INPUT(a)\nOUTPUT(y)\ny = MUX(a, a)", `a.bench:3: "MUX" is no known gate`},
		{"a.bench", "INPUT(a)\nOUTPUT(y)\ny = NOT(a, a)", "a.bench:3: NOT takes one input"},
		{"a.bench", "INPUT(a)\ny = AND(a,", "a.bench:2: this line cannot be read"},
		{"a.bench", "", "a.bench:1: the netlist has no outputs"},
		{"a.blif", head + ".names a y\n1 1\n.names y\n", `a.blif:6: the net "y" is driven twice, here and on line 4`},
		{"a.blif", head + ".names a y\n11 1", "a.blif:5: a row of this cover is 1 characters"},
		{"a.blif", head + ".names a y\n1 1\n0 0", "a.blif:6: this cover lists both"},
		{"a.blif", head + "1 1", "a.blif:4: this line is neither"},
		{"a.blif", head + ".latch a y re", `a.blif:4: "re" is no start value`},
		{"a.blif", head + ".gate nand2 A=a O=y", "a.blif:4: .gate needs a cell library"},
		{"a.blif", head + ".subckt absent", `a.blif:4: the model "absent" is not defined`},
		{"a.blif", head + ".subckt b z=a\n.model b\n.inputs x", `a.blif:4: the model "b" has no pin "z"`},
		{
			"a.blif", head + ".subckt b o=y\n.model b\n.inputs i\n.outputs o\n.names i o\n1 1",
			`a.blif:8: nothing drives the net "i"`,
		},
		{
			"a.blif", head + ".subckt b\n.model b\n.subckt top",
			"a.blif:6: a model cannot contain itself: top contains b contains top",
		},
		{"a.blif", head + ".model top", "a.blif:4: the model \"top\" is defined twice"},
		{"a.blif", makeNestedModels(30, 2), "which is the limit"},
		{"a.blif", makeNestedModels(10_000, 1), "nested more than 64 deep"},
	} {
		if _, err := netlist.Parse(c.name, []byte(c.text)); err == nil || !strings.Contains(err.Error(), c.expected) {
			t.Errorf("got %v, expected an error that says %q", err, c.expected)
		}
	}
}

func FuzzParse(f *testing.F) {
	f.Add(bench)
	f.Add(makeNestedModels(2, 2) + ".outputs q\n.names a q\n- 1\n.latch q r re a 1")
	f.Fuzz(func(t *testing.T, text string) {
		for _, name := range []string{"a.bench", "a.blif"} {
			def, err := netlist.Parse(name, []byte(text))
			if err != nil {
				if !strings.HasPrefix(err.Error(), name+":") {
					t.Errorf("the error %q names no file", err)
				}
				continue
			}
			step := table.Step{
				Set:    table.NewBits(def.Inputs),
				Levels: table.NewBits(def.Inputs),
				Read:   table.NewBits(len(def.Outputs)),
			}
			c, err := circuit.OfChip(def)
			if err != nil {
				t.Fatal(err)
			}
			_, _ = c.Run(t.Context(), []table.Step{step})
		}
	})
}
