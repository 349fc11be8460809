package table_test

import (
	"context"
	"fmt"
	"testing"

	"gatecraft/logic/table"
)

// identityDevice shows the inputs that each step sets on its outputs.
type identityDevice struct{}

func (identityDevice) Run(_ context.Context, steps []table.Step) (done int, err error) {
	for _, step := range steps {
		copy(step.Read, step.Levels)
	}
	return len(steps), nil
}

// A number of up to 61 bits is stored in another way than a wider one.
func TestCheckComparesEveryBitOfWideNumbers(t *testing.T) {
	const text = "N,Q\n0x1fffffffffffffff,2305843009213693951\n0x2000000000000000,2305843009213693952\n" +
		"0x20000000000000000,0\n1,0x20000000000000001\n"
	rows, err := table.Parse("t.csv", []byte(text), makePins("N:70", "Q:70"), table.Settle)
	if err != nil {
		t.Fatal(err)
	}
	result, err := rows.Check(t.Context(), identityDevice{})
	const expected = "[{{4 [{N 0x20000000000000000}]} [{Q 0 36893488147419103232}]} " +
		"{{5 [{N 1}]} [{Q 0x20000000000000001 0x1}]}]"
	if err != nil || fmt.Sprint(result.Failures) != expected {
		t.Errorf("result %v, error %v; expected the failures %s", result, err, expected)
	}
}

func BenchmarkCheckLongTable(b *testing.B) {
	text := []byte("A,N,P,Q\n")
	for index := range 100_000 {
		text = fmt.Appendf(text, "%d,%d,%[1]d,%#[2]x\n", index%2, index)
	}
	pins := makePins("A N:20", "P Q:20")
	for b.Loop() {
		rows, err := table.Parse("t.csv", text, pins, table.Settle)
		if err != nil {
			b.Fatal(err)
		}
		result, err := rows.Check(b.Context(), identityDevice{})
		if err != nil || !result.Passed {
			b.Fatalf("result %v, error %v; expected a pass", result, err)
		}
	}
}
