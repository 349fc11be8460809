package table_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"gatecraft/logic/table"
)

// passThroughDevice is a device whose every output copies the input with the same index. It logs its steps.
type passThroughDevice struct {
	pins   table.Pins
	levels table.Bits
	log    []string
	// err, if set, is the outcome of the step with the index failAt.
	err    error
	failAt int
}

// makePins takes names with spaces between them, in which A:3 stands for A[0], A[1] and A[2].
func makePins(inputs, outputs string) table.Pins {
	expand := func(list string) (names []string) {
		for word := range strings.FieldsSeq(list) {
			name, count, _ := strings.Cut(word, ":")
			var width int
			if _, err := fmt.Sscan(count, &width); err != nil {
				names = append(names, name)
			}
			for bit := range width {
				names = append(names, fmt.Sprintf("%s[%d]", name, bit))
			}
		}
		return names
	}
	return table.Pins{Inputs: expand(inputs), Outputs: expand(outputs)}
}

func newPassThroughDevice(pins table.Pins) *passThroughDevice {
	return &passThroughDevice{pins: pins, levels: table.NewBits(max(len(pins.Inputs), len(pins.Outputs)))}
}

func (w *passThroughDevice) Run(_ context.Context, steps []table.Step) (int, error) {
	for i, step := range steps {
		if w.err != nil && len(w.log) == w.failAt {
			return i, w.err
		}
		var words []string
		for pin, on := range step.Inputs {
			w.levels.Put(pin, on)
			words = append(words, w.pins.Inputs[pin]+map[bool]string{false: "=0", true: "=1"}[on])
		}
		words = append(words, map[table.Pace]string{table.Settle: "settle", table.Tick: "tick"}[step.Pace])
		if copy(step.Read, w.levels) > 0 {
			words = append(words, "read")
		}
		w.log = append(w.log, strings.Join(words, " "))
	}
	return len(steps), nil
}

func (w *passThroughDevice) check(t *testing.T, text string, pace table.Pace) *table.Result {
	t.Helper()
	tests, err := table.Parse("t.csv", []byte(text), w.pins, pace)
	if err != nil {
		t.Fatal(err)
	}
	result, err := tests.Check(t.Context(), w)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func printResult(t *testing.T, r *table.Result) string {
	t.Helper()
	var text strings.Builder
	if err := r.Print(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

func TestCheckGeneratesSteps(t *testing.T) {
	for _, c := range []struct {
		name, inputs, outputs, text string
		pace                        table.Pace
		expected                    string
	}{
		{"empty keeps", "A B", "Q", "B,A,Q\n1,0,0\n,1,x\n0", table.Settle, "A=0 B=1 settle read; A=1 settle; B=0 settle"},
		{"clock after", "A CLOCK", "Q", "A,Q\n1,1", table.Settle, "A=1 settle read; CLOCK=1 settle; CLOCK=0 settle"},
		{"clock column", "clock", "Q", "Clock,Q\n,0", table.Settle, "settle read"},
		{"C before", "A B D", "Q", "A,B,D,Q\nC,c,1,0", table.Settle, "D=1 settle; A=1 B=1 settle; A=0 B=0 settle read"},
		{"ticks", "A clock", "Q", "A,Q\n1,1\n,X", table.Tick, "A=1 tick read; tick"},
		{
			"numbers", "A:2", "Q", "a,Q\n2,0\n0B01,1\n0X3,1", table.Settle,
			"A[0]=0 A[1]=1 settle read; A[0]=1 A[1]=0 settle read; A[0]=1 A[1]=1 settle read",
		},
		{"exact name wins", "a A", "Q", "A, a,q\n0,1,1", table.Settle, "a=1 A=0 settle read"},
		{"exact output wins", "q", "Q", "Q,q\n1,1", table.Settle, "q=1 settle read"},
		{"pin before number", "A A:1", "Q", "A,Q\n1,1", table.Settle, "A=1 settle read"},
		{"input first", "A", "A", "A,A\n1,x\n,1", table.Settle, "A=1 settle; settle read"},
		{
			"pins named like values", "1 C", "x", "Test,1\n1,C,x\n1,C,1", table.Settle,
			"1=1 settle; C=1 settle; C=0 settle read",
		},
	} {
		t.Run(c.name, func(t *testing.T) {
			w := newPassThroughDevice(makePins(c.inputs, c.outputs))
			result := w.check(t, c.text, c.pace)
			if actual := strings.Join(w.log, "; "); actual != c.expected || !result.Passed {
				t.Errorf("got  %s\nwant %s\n%s", actual, c.expected, printResult(t, result))
			}
		})
	}
}

func TestResultListsEveryMismatch(t *testing.T) {
	result := newPassThroughDevice(
		makePins("A B N:4", "P Q M:4"),
	).check(t, "A,B,N,P,Q,M\n1,0,0xC,1,0,12\n\n,C,,0,1,0b11\n", table.Settle)
	const expected = `t.csv:4: A=1 B=C N=0xc
    P: expected 0, actual 1
    Q: expected 1, actual 0
    M: expected 0b11, actual 0b1100
FAIL: 1 of 2 rows wrong
`
	if actual := printResult(t, result); actual != expected {
		t.Errorf("got:\n%swant:\n%s", actual, expected)
	}
}

func TestResultJSON(t *testing.T) {
	actual, err := json.Marshal(newPassThroughDevice(makePins("A", "Q")).check(t, "A,Q\n1,0", table.Settle))
	const expected = `{"table":"t.csv","passed":false,"rows":1,` +
		`"failures":[{"line":2,"inputs":[{"name":"A","value":"1"}],` +
		`"outputs":[{"name":"Q","expected":"0","actual":"1"}]}]}`
	if err != nil || string(actual) != expected {
		t.Errorf("got %s, %v", actual, err)
	}
}

func TestWideNumbers(t *testing.T) {
	const twoTo129 = "680564733841876926926749214863536422912"
	text := "A,Q\n" + twoTo129 + ",0x2" + strings.Repeat("0", 32) + "\n,0\n"
	result := newPassThroughDevice(makePins("A:130", "Q:130")).check(t, text, table.Settle)
	if f := result.Failures; len(f) != 1 || f[0].Line != 3 || f[0].Outputs[0].Actual != twoTo129 {
		t.Error(printResult(t, result))
	}
}

func TestResultKeepsAllFailuresAndPrintsFew(t *testing.T) {
	result := newPassThroughDevice(makePins("A", "Q")).check(t, "A,Q\n1,1\n"+strings.Repeat(",0\n", 3000), table.Settle)
	if len(result.Failures) != 3000 || result.Failures[2999].Line != 3002 || result.Failures[2999].Inputs[0].Value != "1" {
		t.Errorf("got %d failures, expected every row but the first", len(result.Failures))
	}
	text := printResult(t, result)
	if strings.Count(text, "t.csv:") != table.MaxPrintedRows ||
		!strings.Contains(text, "and 2980 more") {
		t.Error(text)
	}
}

func TestCheckStopsOnOscillation(t *testing.T) {
	// Each row is three steps: its own, and two for the clock.
	for step, expected := range []struct{ line, failures int }{{2, 0}, {2, 1}, {2, 1}, {3, 1}, {3, 1}, {3, 1}} {
		w := newPassThroughDevice(makePins("A clock", "Q"))
		w.err = table.ErrUnsettled
		w.failAt = step
		r := w.check(t, "A,Q\n1,0\n1,1", table.Settle)
		if r.Passed || r.Unsettled == nil || r.Unsettled.Line != expected.line || len(r.Failures) != expected.failures ||
			!strings.Contains(printResult(t, r), "FAIL: the circuit does not settle") {
			t.Errorf("oscillating in step %d: %s", step, printResult(t, r))
		}
	}
}

func TestCheckReturnsDeviceError(t *testing.T) {
	w := newPassThroughDevice(makePins("A", "Q"))
	w.err = io.ErrClosedPipe
	tests, err := table.Parse("t.csv", []byte("Q\n0"), w.pins, table.Settle)
	if err != nil {
		t.Fatal(err)
	}
	if result, err := tests.Check(t.Context(), w); !errors.Is(err, w.err) {
		t.Errorf("got %+v, %v", result, err)
	}
}

func TestResultCountsUnlistedFailures(t *testing.T) {
	const rows = 5000
	text := "Y,A\n1,0b1" + strings.Repeat("0", 15_999) + "\n" + strings.Repeat("1\n", rows-1)
	result := newPassThroughDevice(makePins("A:16000", "Y")).check(t, text, table.Settle)
	var printed strings.Builder
	if err := result.Print(&printed); err != nil || result.Unlisted == 0 || len(result.Failures)+result.Unlisted != rows ||
		!strings.HasSuffix(printed.String(), "and 4980 more failing rows\nFAIL: 5000 of 5000 rows wrong\n") {
		t.Errorf("%d rows are listed and %d are not (%v)", len(result.Failures), result.Unlisted, err)
	}
}
