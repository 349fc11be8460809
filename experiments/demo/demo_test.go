package demo_test

import (
	"fmt"
	"strings"
	"testing"

	"gatecraft/experiments/demo"
)

func TestDemoPrintsFullAdderTable(t *testing.T) {
	var out strings.Builder
	if err := demo.Run(t.Context(), &out); err != nil {
		t.Fatal(err)
	}
	expected := "A B Cin | Sum Cout"
	for row := range 8 {
		a := row >> 2
		b := row >> 1 & 1
		c := row & 1
		expected += fmt.Sprintf(" %d %d %d | %d %d", a, b, c, (a+b+c)%2, (a+b+c)/2)
	}
	if !strings.Contains(strings.Join(strings.Fields(out.String()), " "), expected) {
		t.Errorf("the demo printed:\n%s", out.String())
	}
}
