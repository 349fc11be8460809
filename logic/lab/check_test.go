package lab_test

import (
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"
	"sync"
	"testing"

	"gatecraft/assets"
	"gatecraft/logic/circuit"
	"gatecraft/logic/lab"
	"gatecraft/world"
	"gatecraft/world/labdata"
)

var loadCourse = sync.OnceValues(func() (lab.Course, error) { return lab.ParseCourse(assets.Labs()) })

func must[T comparable](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func getBuiltInCourse(t *testing.T) lab.Course {
	t.Helper()
	c, err := loadCourse()
	if err != nil {
		t.Fatal(err)
	}
	return c
}

func parseBlocks(text string) *world.Batch {
	return must(
		must(circuit.ParseBlueprint("test", []byte("gatecraft blueprint 1\n"+text))).Batch(world.Pos{X: -3, Y: 70, Z: 14}),
	)
}

func checkAnswer(t *testing.T, l *lab.Lab, answer *world.Batch) labdata.Report {
	t.Helper()
	r, err := l.Check(t.Context(), answer)
	if err != nil {
		t.Fatal(err)
	}
	return r
}

const (
	notPins  = "A = switch label=A\nY = lamp label=Y\nn = not facing=east\n"
	notGate  = notPins + "layer 0\nA n Y\n"
	nandGate = notPins + "m = nand facing=east\nlayer 0\n+ +\nA m Y\n+ +\n"
)

// formatChip returns a section, and formatChipAnswer a NOT lab's answer that is one chip.
func formatChip(name, body string) string { return "chip " + name + "\n" + body + "end\n" }
func formatChipAnswer(name string) string {
	return notPins + "C = chip facing=east name=" + name + "\nlayer 0\nA C Y\n"
}

func TestBuiltInCourseVerifiesAndSpacesPins(t *testing.T) {
	var before []world.Kind
	for _, l := range getBuiltInCourse(t) {
		b := l.StudentView()
		if _, err := l.Verify(t.Context()); err != nil {
			t.Error(err)
		}
		if slices.ContainsFunc(before, func(k world.Kind) bool { return !slices.Contains(b.Allowed, k) }) {
			t.Errorf("%s refuses the chips of earlier labs", b.ID)
		}
		before = b.Allowed
		start := b.Start()
		if int64(start.Size()) != b.Box(world.Pos{}).Volume() || start.Bounds().Min != (world.Pos{}) ||
			start.Check() != nil ||
			b.Size.X > 40 ||
			b.Size.Z > 30 ||
			len(b.Hints) < 2 {
			t.Errorf("%s has the plot %v and %d hints", b.ID, start.Bounds(), len(b.Hints))
		}
		last := map[int32]int32{1: -2, b.Size.X - 2: -2}
		for z := range b.Size.Z {
			for x, above := range last {
				if start.At(world.Pos{X: x, Y: labdata.PinLayer, Z: z}).Label == "" {
					continue
				}
				last[x] = z
				if z-above < 4 || z > b.Size.Z-3 {
					t.Errorf("%s has a cramped pin in row %d", b.ID, z)
				}
			}
		}
		r := checkAnswer(t, l, start)
		if r.Passed || !strings.Contains(r.Problem, "Nothing is built") || len(r.Failures) == 0 {
			t.Errorf("%s: the starting plot gives %+v", b.ID, r)
		}
	}
}

func TestCheckExplainsUntestableAnswers(t *testing.T) {
	for _, c := range []struct{ id, answer, expected string }{
		{"not", "s = stone\nlayer 0\ns s\n", "plot is empty"},
		{"not", notPins + "layer 0\nA n\n", "output Y is missing. Place a lamp"},
		{"not", notPins + "layer 0\nn Y\n", "input A is missing. Place a switch"},
		{"not", notGate + ".\nA\n", "2 inputs labelled A"},
		{
			"not",
			strings.Replace(notGate, "switch", "number width=1", 1),
			"must be a switch, but it is a number of width 1",
		},
		{
			"counter",
			"R = switch label=Reset\nC = switch label=clock\nN = display label=Count\nlayer 0\nR C N\n",
			"a display of width 4, but it is a display of width 8",
		},
		{"not", nandGate, "does not allow the part NAND. You may use wires, NOT."},
		{
			"not",
			formatChip("a", nandGate) + formatChip("b", formatChipAnswer("a")) +
				formatChip("c", formatChipAnswer("b")) + formatChipAnswer("c"),
			`"c" has the part NAND inside`,
		},
		{
			"not",
			"netlist a format=bench\nINPUT(A)\nOUTPUT(Y)\nY = NOT(A)\nend\n" +
				formatChip("b", formatChipAnswer("a")) + formatChipAnswer("b"),
			"NETLIST",
		},
		{"not", notPins + "R = rom address=1 data=1 words=1 facing=east\nlayer 0\nA n Y . R\n", "ROM"},
		{"not", notPins + "C = clock\nlayer 0\nA n Y . C\n", "CLOCK"},
		{"not", notGate + ".\n+ n +\n+ + +\n", "never settles in row 1"},
		{
			"not",
			formatChip("a", notGate+".\n+ n +\n+ + +\n") + formatChipAnswer("a"),
			"never settles in row 1 of the table: the chip a at",
		},
		{"not", notGate + ".\n" + strings.Repeat("n ", lab.MaxParts) + "\n", "at most 65536"},
		{
			"not",
			notGate + ".\n+ n " + strings.Repeat("n ", 20000) + "+\n+ " +
				strings.Repeat(". ", 20001) + "+\n" + strings.Repeat("+ ", 20003) + "\n",
			"too many steps",
		},
	} {
		r := checkAnswer(t, getBuiltInCourse(t).Find(c.id), parseBlocks(c.answer))
		if r.Passed || !strings.Contains(r.Problem, c.expected) {
			t.Errorf("got %+v, expected the problem %q", r, c.expected)
		}
	}
}

func TestCheckReportsEveryMismatch(t *testing.T) {
	swapped := "A = switch label=A\nB = switch label=B\nS = lamp label=Sum\nC = lamp label=Carry\nlayer 0\nA + C\n.\n" +
		"B . S\n"
	r := checkAnswer(t, getBuiltInCourse(t).Find("half-adder"), parseBlocks(swapped))
	expected := labdata.Failure{
		Row:    2,
		Inputs: []labdata.Value{{Name: "A", Text: "1", Number: 1}, {Name: "B", Text: "0", Number: 0}},
		Wrong:  []labdata.Mismatch{{Name: "Sum", Expected: "1", Actual: "0"}, {Name: "Carry", Expected: "0", Actual: "1"}},
	}
	if r.Passed || r.Problem != "" || len(r.Failures) != 2 || !reflect.DeepEqual(r.Failures[1], expected) {
		t.Errorf("got %+v", r)
	}
}

func TestCheckMeasuresGatesAndDelay(t *testing.T) {
	for id, expected := range map[string][2]int{
		"half-adder":  {2, 1},
		"full-adder":  {5, 3},
		"4-bit-adder": {20, 9},
		"sr-latch":    {2, 2},
		"register":    {20, 3},
	} {
		l := getBuiltInCourse(t).Find(id)
		if r := checkAnswer(t, l, l.Solution()); [2]int{r.Gates, r.Delay} != expected {
			t.Errorf("%s: got %+v, expected %v", id, r, expected)
		}
	}
	buffered := "A = switch label=A\nB = switch label=B\nS = lamp label=Sum\nC = lamp label=Carry\n" +
		"x = xor facing=east\nu = buffer facing=east\n" +
		"a = and facing=west\nlayer 0\n. + A +\nC a . x u u S\n. + B +\n"
	r := checkAnswer(t, getBuiltInCourse(t).Find("half-adder"), parseBlocks(buffered))
	if !r.Passed || r.Gates != 4 || r.Delay != 3 {
		t.Errorf("with two buffers: got %+v", r)
	}
}

// randomizeState returns a circuit with its switches, numbers, gates and flip-flops in any state.
func randomizeState(answer *world.Batch, random *rand.Rand) *world.Batch {
	var builder world.BatchBuilder
	for pos, b := range answer.Blocks {
		b.On = b.Kind.Role().Drives() && random.IntN(2) == 0
		if b.Kind == world.Number {
			b.Value = random.Uint32N(1 << b.Width)
		}
		builder.Set(pos, b)
	}
	return builder.Batch()
}

func TestCheckIgnoresInitialState(t *testing.T) {
	// The flip-flop is two latches of loose NOR gates, which race when they start alike.
	const flipFlop = `D = switch label=D
C = switch label=clock
Q = lamp label=Q
n = not facing=east
a = and facing=east
R = nor facing=east
r = wire color=red
b = wire color=blue
g = wire color=green
p = wire color=purple
% = bridge
layer 0
. . g n + . . . . . . . g n +
. . g . a + + . . . . . g . a + +
. . g p p . R r r r r + g p p . R r r r r Q
. . g p . . b b % b . . g p . . b b % b
D g g p . . . . r b . . g p . . . . r b
. . g p . . r r r b . . g p . . r r r b
. . g p . . R b b b . . g p . . R b b b
. . g % g . + . . . . . g % g . +
. . . p a + + . . . . . . p a + +
. C n p p . . . . . . . . p p
. p . . . . . . . . . . . p
. p p p p p p p p p p p p p
`
	answers := map[*lab.Lab][]*world.Batch{getBuiltInCourse(t).Find("flip-flop"): {parseBlocks(flipFlop)}}
	for _, l := range getBuiltInCourse(t) {
		random := rand.New(rand.NewPCG(1, 2))
		for i, answer := range append(answers[l], l.Solution()) {
			for try := range 20 {
				if r := checkAnswer(t, l, answer); !r.Passed {
					t.Fatalf("%s, answer %d, state %d: %+v", l.StudentView().ID, i, try, r)
				}
				answer = randomizeState(answer, random)
			}
		}
	}
}

// A stray flip-flop sends an answer down the path that runs tick by tick, and changes nothing else.
func TestCheckBackendsAgree(t *testing.T) {
	l := getBuiltInCourse(t).Find("alu")
	random := rand.New(rand.NewPCG(3, 4))
	failed := 0
	for range 20 {
		var compiled, ticked world.BatchBuilder
		for pos, b := range l.Solution().Blocks {
			if !b.Kind.Role().Conducts() || random.IntN(100) > 0 {
				compiled.Set(pos, b)
				ticked.Set(pos, b)
			}
		}
		ticked.Set(world.Pos{Y: 3}, world.Block{Kind: world.DFF})
		a := checkAnswer(t, l, compiled.Batch())
		b := checkAnswer(t, l, ticked.Batch())
		b.Gates = a.Gates
		if !reflect.DeepEqual(a, b) {
			t.Fatalf("compiled: %+v\nticked: %+v", a, b)
		}
		failed += a.HiddenFailed
	}
	if failed == 0 {
		t.Error("no cut wire made a row fail")
	}
}

func TestCheckDisablesClockParts(t *testing.T) {
	l := getBuiltInCourse(t).Find("counter")
	for _, on := range []bool{false, true} {
		var builder world.BatchBuilder
		builder.SetAll(l.Solution(), world.Pos{})
		builder.Set(world.Pos{X: 2, Y: 1, Z: 1}, world.Block{Kind: world.Clock, Every: 1, State: world.State{On: on}})
		if r := checkAnswer(t, l, builder.Batch()); !r.Passed {
			t.Errorf("with the clock on: %v, got %+v", on, r)
		}
	}
}
